// Where the mouse must go to reach an element, or why it cannot.

import { describe } from "./describe.js";
import { isDisabled, isVisible, lineage } from "./dom.js";
import { labelsOf } from "./names.js";
import { elementOf, lookUp } from "./refs.js";
import { inMotion } from "./settle.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point | {problem: string, culprit?: string}} Aim */

/** Fractions of a box: its middle, then towards each side, for an element that is partly covered. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
];

/** @param {Point} point */
export function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  // Our Stop button moves aside before input lands.
  if (element?.localName === "webken-overlay") element = document.elementsFromPoint(x, y)[1] ?? null;
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

/** Points of the element that lie inside the viewport. @param {Element} element @returns {Point[]} */
function pointsOn(element) {
  return [...element.getClientRects()].flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width > 0 && height > 0 ? SPOTS.map(([x, y]) => ({ x: left + width * x, y: top + height * y })) : [];
  });
}

/** @param {Element | null} hit @param {Element} element @param {string} purpose */
export function reaches(hit, element, purpose) {
  // What is being dragged lies over its destination.
  if (!hit || purpose === "drop") return Boolean(hit);
  if (lineage(hit).some((each) => each === element || (each instanceof HTMLLabelElement && each.control === element))) {
    return true;
  }
  // Text given to a web component is reported as the component; an icon may leave its clicks to its button.
  if (lineage(element).includes(hit) && (hit.shadowRoot || hit.matches("a,button,[role]"))) return true;
  // A placeholder drawn over a field does not stop typing.
  const slight = hit.getBoundingClientRect().height <= 2 * element.getBoundingClientRect().height;
  return purpose === "type" && slight && Boolean(element.parentElement?.contains(hit));
}

/** @param {Element | null} hit @param {Element} element @returns {Aim} */
function coveredBy(hit, element) {
  if (!hit) return { problem: "is outside the part of the page that can be scrolled to" };
  const shared = new Set(lineage(element));
  const layers = lineage(hit).filter((each) => !shared.has(each));
  const overlay = layers.findLast((each) => getComputedStyle(each).position !== "static") ?? hit;
  return { problem: "is covered by another element", culprit: describe(overlay) };
}

/** @param {Element} element */
function surfacesOf(element) {
  return [element, ...("labels" in element ? labelsOf(element) : [])].filter(isVisible);
}

/** @type {Point | undefined} */
let lastAim;

/** @param {string} ref @param {"click" | "type" | "hover" | "drop"} purpose @returns {Aim} */
export function aim(ref, purpose) {
  const element = lookUp(ref);
  if (!element) return { problem: "keeps being replaced" };
  const surfaces = surfacesOf(element);
  if (!surfaces.length) return { problem: "is not visible" };
  const holders = lineage(element);
  if (
    (purpose === "click" || purpose === "type") &&
    holders.some((each) => each.localName !== "fieldset" && isDisabled(each))
  ) {
    return { problem: "is disabled" };
  }
  if (inMotion().some((each) => holders.includes(each))) return { problem: "keeps moving" };
  const reachable = () => surfaces.flatMap(pointsOn).find((point) => reaches(elementAt(point), element, purpose));
  let point = reachable();
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (point) break;
    surfaces[0].scrollIntoView({ block, inline: "center", behavior: "instant" });
    point = reachable();
  }
  lastAim = point;
  const [first] = surfaces.flatMap(pointsOn);
  return point ?? coveredBy(first ? elementAt(first) : null, element);
}

/** Whether the element shows, but no longer where it was aimed at. @param {string} ref */
export function hasMovedAway(ref) {
  const element = lookUp(ref);
  if (!element || !lastAim) return false;
  const { x, y } = lastAim;
  const boxes = surfacesOf(element).flatMap((surface) => [...surface.getClientRects()]);
  return boxes.length > 0 && !boxes.some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
}

/** A point inside a frame, as a point of the page that holds the frame. @param {string} ref @param {Point} inner @returns {Aim} */
export function aimThrough(ref, inner) {
  const frame = /** @type {HTMLElement} */ (elementOf(ref));
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = box.width / frame.offsetWidth;
  const point = {
    x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft) + inner.x) * scale,
    y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop) + inner.y) * scale,
  };
  const hit = elementAt(point);
  if (hit === frame) return point;
  scrollBy({ top: point.y - innerHeight / 2, left: point.x - innerWidth / 2, behavior: "instant" });
  if (!hit) frame.scrollIntoView({ block: "nearest", behavior: "instant" });
  return coveredBy(hit, frame);
}

/** Scrolls to the element and gives its box within the frame's viewport. @param {string} ref @param {boolean} scroll */
export function boxOf(ref, scroll) {
  const element = elementOf(ref);
  if (scroll) element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height, border: element.clientLeft };
}

export function viewport() {
  const page = document.scrollingElement ?? document.documentElement;
  const [x, y] = [Math.round(scrollX), Math.round(scrollY)];
  const whole = { pageWidth: page.scrollWidth, pageHeight: page.scrollHeight };
  return { x, y, width: innerWidth, height: innerHeight, ratio: devicePixelRatio, ...whole };
}

/** The pane that a wheel over this element, or over the middle of the window, scrolls. @param {string | null} ref */
export function pane(ref) {
  const start = ref ? elementOf(ref) : elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const found = (start ? lineage(start) : []).find(
    (each) =>
      !each.matches("html,body") &&
      each.scrollHeight > each.clientHeight &&
      /auto|scroll/.test(getComputedStyle(each).overflowY),
  );
  return found && { y: Math.round(found.scrollTop), height: found.clientHeight, pageHeight: found.scrollHeight };
}

/** Greys out a frame for a screenshot, or brings it back. @param {HTMLElement} frame @param {boolean} masked */
export function mask(frame, masked) {
  if (masked) {
    unmasked.set(frame, frame.style.cssText);
    frame.style.setProperty("transition", "none", "important");
    // A filter keeps what is transparent so, and the text on it would show.
    frame.style.setProperty("background", "black", "important");
    frame.style.setProperty("filter", "brightness(0) invert(0.5)", "important");
  } else frame.style.cssText = unmasked.get(frame) ?? "";
}

/** @type {WeakMap<Element, string>} */
const unmasked = new WeakMap();
