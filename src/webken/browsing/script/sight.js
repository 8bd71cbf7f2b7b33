// What a person can see: which elements and texts show, and in what order.

import { childrenOf, isVisible, lineage, parentOf, UNREAD } from "./dom.js";

const FAINTEST = 0.02;
const SMALLEST_FONT = 3;
const FAR = 500;
/** Two handles of a range may stand in one place, and neither is a panel. */
const WIDEST_HANDLE = 48;
const NO_AREA = /^(inset\((50|100)%|circle\(0|polygon\(0px 0px(, 0px 0px)+\))/;
const CLEAR = /^rgba\(.*, 0\)$/;

/**
 * Why an element that is laid out does not show. What is "cropped" by overflow may still hold a layer that does.
 * @param {Element} element @param {CSSStyleDeclaration} style @returns {"transparent" | "cropped" | "away" | ""}
 */
export function concealment(element, style = getComputedStyle(element), display = style.display) {
  if (Number(style.opacity) < FAINTEST && !fadesIn(element, style)) return "transparent";
  if (style.position === "static" && style.clipPath === "none" && staysInPlace(element, style, display)) return "";
  if (display === "contents" || element === document.body || element === document.documentElement) return "";
  if (NO_AREA.test(style.clipPath) || isClippedAway(style)) return "away";
  const box = element.getBoundingClientRect();
  if (element instanceof HTMLElement && element.offsetWidth > 1 && element.offsetHeight > 1) {
    if (box.width < 1 || box.height < 1) return "away";
  }
  const crops = (box.width <= 1 && style.overflowX !== "visible") || (box.height <= 1 && style.overflowY !== "visible");
  return (crops && display !== "inline") || isOutOfReach(element, box, style) ? "cropped" : "";
}

/** Each reading of a style is slow, so none is made that cannot apply. @param {Element} element @param {CSSStyleDeclaration} style @param {string} display */
function staysInPlace(element, style, display) {
  if (display !== "inline" && style.overflowY !== "visible") return false;
  if (display !== "table-cell" && display !== "table-row" && Number.parseFloat(style.marginLeft) < -FAR) return false;
  // `style.transform` works out a matrix from the layout, and takes three times as long.
  return element.computedStyleMap().get("transform") instanceof CSSKeywordValue;
}

/** It is fading in, or will when it is scrolled to. @param {Element} element @param {CSSStyleDeclaration} style */
function fadesIn(element, style) {
  if (element.getAnimations().some((animation) => animation.playState === "running")) return true;
  const isAnimated = Number.parseFloat(style.transitionDuration) > 0 || style.transform !== "none";
  const flows = style.position === "static" || style.position === "relative";
  return isAnimated && flows && element.getBoundingClientRect().top >= innerHeight;
}

/** @param {CSSStyleDeclaration} style */
function isClippedAway(style) {
  if (style.position !== "absolute" && style.position !== "fixed") return false;
  const [top, right, bottom, left] = (style.getPropertyValue("clip").match(/-?[\d.]+/g) ?? []).map(Number);
  return right - left <= 1 || bottom - top <= 1;
}

/** No scrolling brings it into view. @param {Element} element @param {DOMRect} box @param {CSSStyleDeclaration} style */
function isOutOfReach(element, box, style) {
  const isPinned = style.position === "fixed" && element instanceof HTMLElement && !element.offsetParent;
  if (isPinned && box.width && box.height && (box.left >= innerWidth || box.top >= innerHeight)) return true;
  if (box.left >= 0 && box.top >= 0) return false;
  const spills = style.overflow === "visible";
  let right = Math.max(box.right, spills ? box.left + element.scrollWidth : box.right);
  let bottom = Math.max(box.bottom, spills ? box.top + element.scrollHeight : box.bottom);
  for (let pane = parentOf(element); pane && !isPinned && (right <= 0 || bottom <= 0); pane = parentOf(pane)) {
    const isPage = pane === document.scrollingElement;
    right += style.direction === "rtl" ? pane.scrollWidth - pane.clientWidth : pane.scrollLeft;
    // A pane that is filled from the bottom, as a chat is, scrolls to above its own top.
    const isReversed = !isPage && getComputedStyle(pane).flexDirection === "column-reverse";
    bottom += isReversed ? pane.scrollHeight : pane.scrollTop;
  }
  return (box.left < 0 && right <= 0) || (box.top < 0 && bottom <= 0);
}

/** Whether the element shows, or would when scrolled to. @param {Element} element */
export function isSeen(element) {
  if (!isVisible(element)) return false;
  let placement = "static";
  for (const each of lineage(element)) {
    const style = getComputedStyle(each);
    const escapes = placement === "fixed" || (placement === "absolute" && style.position === "static");
    const reason = concealment(each, style);
    if (reason && !(reason === "cropped" && escapes)) return false;
    if (each.matches(":popover-open,:modal")) return true;
    if (placement !== "fixed" && style.position !== "static") placement = style.position;
  }
  return true;
}

/** The layers that show although they are inside a cropped element. @param {Element} element @returns {Element[]} */
export function escapingFrom(element) {
  return [...childrenOf(element)].flatMap((child) => {
    if (!(child instanceof Element)) return [];
    const { display, position } = getComputedStyle(child);
    if (display === "none") return [];
    return (position === "fixed" || position === "absolute") && isSeen(child) ? [child] : escapingFrom(child);
  });
}

/** Whether the element's own text can be read. @param {Element} element @param {CSSStyleDeclaration} style */
export function isLegible(element, style) {
  if (Number.parseFloat(style.fontSize) < SMALLEST_FONT && !(element instanceof SVGElement)) return false;
  if (Number.parseFloat(style.textIndent) < -FAR) return false;
  const ink = style.webkitTextFillColor;
  if (element instanceof SVGElement || !(CLEAR.test(ink) || blendsIn(element, style, ink))) return true;
  const isOutlined = style.textShadow !== "none" || Number.parseFloat(style.webkitTextStrokeWidth) > 0;
  return isOutlined || lineage(element).some((each) => getComputedStyle(each).backgroundClip.includes("text"));
}

/** The colour behind each element, or "" where a picture or another layer may be. @type {Map<Element, string>} */
const backdrops = new Map();
let pageInk = "";

export function forgetBackdrops() {
  backdrops.clear();
  pageInk = "";
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {string} ink */
function blendsIn(element, style, ink) {
  // Most text has the page's own colour, and then only its own box is looked at, for speed.
  pageInk ||= getComputedStyle(document.documentElement).color;
  const isUsual = ink === pageInk && backdropOf(document.body) !== ink;
  return (isUsual ? style.backgroundColor : backdropOf(element)) === ink && style.mixBlendMode === "normal";
}

/** @param {Element | null} element @returns {string} */
function backdropOf(element) {
  if (!element) return getComputedStyle(document.documentElement).colorScheme === "normal" ? "rgb(255, 255, 255)" : "";
  let backdrop = backdrops.get(element);
  if (backdrop === undefined) {
    const style = getComputedStyle(element);
    if (style.backgroundImage !== "none" || style.position !== "static" || style.display === "grid") backdrop = "";
    else backdrop = CLEAR.test(style.backgroundColor) ? backdropOf(parentOf(element)) : style.backgroundColor;
    backdrops.set(element, backdrop);
  }
  return backdrop;
}

/** An icon font draws a word, such as "expand_more", as a picture. @param {CSSStyleDeclaration} style */
export function isIconFont(style) {
  return /^[^,]*(icons?|symbols)\b/i.test(style.fontFamily);
}

/**
 * The children in the order of the screen. A virtual list places its rows by coordinates, in any order.
 * @param {Element} element @param {CSSStyleDeclaration} style @returns {Iterable<Node>}
 */
export function childrenOnScreen(element, style) {
  if (style.contentVisibility === "hidden") return [];
  const nodes = childrenOf(element);
  const last = element.lastElementChild;
  if (!last || last === element.firstElementChild || element.shadowRoot) return nodes;
  const isFlexible = /flex|grid/.test(style.display);
  if (!isFlexible && getComputedStyle(last).position !== "absolute") return nodes;
  if ([...nodes].some((node) => node instanceof Text && node.data.trim())) return nodes;
  const children = [...element.children].map((child) => ({ child, style: getComputedStyle(child) }));
  const shown = children.filter((each) => each.style.display !== "none");
  if (shown.every((each) => each.style.position === "absolute")) return placed(shown.map((each) => each.child));
  if (!isFlexible) return nodes;
  const ordered = shown.sort((a, b) => Number(a.style.order) - Number(b.style.order)).map((each) => each.child);
  return style.flexDirection === "column-reverse" ? ordered.reverse() : ordered;
}

/** From top to bottom, without the panels that lie under another. @param {Element[]} layers */
function placed(layers) {
  const boxes = layers.map((layer) => ({ layer, box: layer.getBoundingClientRect() }));
  boxes.sort((a, b) => Math.round(a.box.top - b.box.top) || Math.round(a.box.left - b.box.left));
  const isStacked = (/** @type {number} */ at) =>
    boxes[at].box.width > WIDEST_HANDLE &&
    [boxes[at - 1], boxes[at + 1]].some(
      (other) => other && JSON.stringify(other.box) === JSON.stringify(boxes[at].box),
    );
  return boxes.filter(({ layer, box }, at) => !(isStacked(at) && isBuried(layer, box))).map(({ layer }) => layer);
}

/** @param {Element} layer @param {DOMRect} box */
function isBuried(layer, box) {
  const root = /** @type {Document | ShadowRoot} */ (layer.getRootNode());
  const stack = root.elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  const above = stack.slice(0, Math.max(0, stack.indexOf(layer)));
  return above.some((each) => {
    const { backgroundColor, opacity } = getComputedStyle(each);
    const covers = each.parentNode === layer.parentNode && each.clientHeight >= layer.clientHeight;
    return covers && backgroundColor.startsWith("rgb(") && opacity === "1";
  });
}

/** Every element that shows. @param {Element} element @param {Set<Element>} seen */
export function seenElements(element = document.documentElement, seen = new Set()) {
  const style = getComputedStyle(element);
  if (style.display === "none" || UNREAD.has(element.localName)) return seen;
  const reason = concealment(element, style);
  if (!reason && style.visibility === "visible") seen.add(element);
  if (reason === "cropped") for (const layer of escapingFrom(element)) seenElements(layer, seen);
  if (reason || style.contentVisibility === "hidden") return seen;
  for (const child of childrenOf(element)) if (child instanceof Element) seenElements(child, seen);
  return seen;
}
