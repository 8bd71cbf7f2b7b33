// Where the mouse must go to reach an element, or why it cannot.

import { describe } from "./describe.js";
import { isDisabled, isVisible, lineage } from "./dom.js";
import { labelsOf } from "./names.js";
import { elementOf, lookUp, refOf } from "./refs.js";
import { isControl, roleOf } from "./roles.js";
import { expectFrame, inMotion, nextFrame } from "./settle.js";
import { isInPlainSight, isOwnSurface, surfaceOf, twinOf } from "./widgets.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point | {problem: string, culprit?: string, isGone?: boolean}} Aim */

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
  const layers = lineage(hit);
  if (layers.includes(element)) return true;
  const label = layers.findIndex((each) => each instanceof HTMLLabelElement && each.control === element);
  // A link inside a label keeps the click for itself.
  if (label >= 0) return !layers.slice(0, label).some((each) => each.matches("a[href],button"));
  // Text given to a web component is reported as the component; an icon may leave its clicks to its button.
  const passesOn =
    getComputedStyle(element).pointerEvents === "none" && !isControl(element) && !hit.matches("html,body");
  if (
    lineage(element).includes(hit) &&
    (hit.shadowRoot || passesOn || hit.matches("a,button,[role]:not([role=dialog])"))
  )
    return true;
  return (passesOn && isShapeUnder(hit, element)) || isOwnSurface(hit, element);
}

/** In a drawing, a label leaves its clicks to a shape of its group. @param {Element} shape @param {Element} label */
function isShapeUnder(shape, label) {
  const isEarlier = shape.compareDocumentPosition(label) === Node.DOCUMENT_POSITION_FOLLOWING;
  return shape instanceof SVGGeometryElement && isEarlier && Boolean(shape.parentElement?.contains(label));
}

/** A chosen value's button, for one, would remove it and not open the list. @param {Point} point @param {Element} element */
function hitsInnerButton(point, element) {
  const layers = lineage(elementAt(point));
  return layers
    .slice(0, Math.max(0, layers.indexOf(element)))
    .some((each) => isControl(each) && !each.matches("input"));
}

/** A double click there would use a link, a button or a tick box. @param {Point} point @param {Element} cell */
function hitsOwnTarget(point, cell) {
  const layers = lineage(elementAt(point));
  const invites = (/** @type {Element} */ each) => getComputedStyle(each).cursor === "pointer";
  return layers
    .slice(0, Math.max(0, layers.indexOf(cell)))
    .some((each) => isControl(each) || each.matches("label,[onclick]") || (invites(each) && !invites(cell)));
}

/** @param {Element | null} hit @param {Element} element @returns {Aim} */
function coveredBy(hit, element) {
  if (!hit) return { problem: "is outside the part of the page that can be scrolled to" };
  const shared = new Set(lineage(element));
  const layers = lineage(hit).filter((each) => !shared.has(each));
  const overlay = layers.findLast((each) => getComputedStyle(each).position !== "static") ?? hit;
  return { problem: "is covered by another element", culprit: describe(overlay) };
}

/** Where a person would point to use the element, the likeliest first. @param {Element} element */
function surfacesOf(element) {
  const labels = labelsOf(element);
  const surface = surfaceOf(element);
  if (!surface) return [element, ...labels].filter(isVisible);
  const isTicked = element.matches("[type=checkbox],[type=radio]");
  const own = element.getBoundingClientRect().width > 4 && isTicked ? [element] : [];
  return (isTicked ? [...own, ...labels.filter(isInPlainSight), surface] : [surface, ...labels]).filter(isVisible);
}

/** The element of a ref, or the widget that replaces it. @param {string} ref */
export function operated(ref) {
  const element = lookUp(ref);
  return element && (twinOf(element) ?? element);
}

/** @type {Point | undefined} */
let lastAim;

/**
 * @param {string} ref @param {"click" | "open" | "edit" | "type" | "hover" | "drop"} purpose
 * @param {Point | null} offset A point from the element's top left corner, in place of its middle.
 * @returns {Aim}
 */
export function aim(ref, purpose, offset = null) {
  const element = operated(ref);
  if (!element) return { problem: "has gone", isGone: true };
  const surfaces = surfacesOf(element);
  if (!surfaces.length) return { problem: "is not visible" };
  const holders = lineage(element);
  const isOff = (/** @type {Element} */ each) => each.localName !== "fieldset" && isDisabled(each);
  if (purpose !== "hover" && purpose !== "drop" && holders.some(isOff)) return { problem: "is disabled" };
  if (inMotion().some((each) => holders.includes(each))) return { problem: "keeps moving" };
  const box = surfaces[0].getBoundingClientRect();
  if (offset && !(offset.x >= 0 && offset.x <= box.width && offset.y >= 0 && offset.y <= box.height)) {
    return { problem: `does not hold that point: it is ${Math.round(box.width)}×${Math.round(box.height)} pixels` };
  }
  const points = () => (offset ? [shifted(surfaces[0], offset)] : surfaces.flatMap(pointsOn));
  const reachable = () => {
    const reached = (/** @type {Point} */ point) => reaches(elementAt(point), element, purpose);
    const avoided = purpose === "edit" ? hitsOwnTarget : purpose === "open" && hitsInnerButton;
    const clear = avoided ? points().find((point) => reached(point) && !avoided(point, element)) : undefined;
    return clear ?? points().find(reached);
  };
  let point = reachable();
  if (!point) expectFrame();
  const scrollBack = point || !points().length ? undefined : keepScroll(holders);
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (point) break;
    surfaces[0].scrollIntoView({ block, inline: "center", behavior: "instant" });
    if (offset && !elementAt(points()[0])) {
      scrollBy({ left: points()[0].x - innerWidth / 2, top: points()[0].y - innerHeight / 2, behavior: "instant" });
    }
    point = reachable();
  }
  if (point && purpose === "edit" && hitsOwnTarget(point, element))
    return { problem: "is filled by a control, which a double click would use" };
  lastAim = point;
  const [first] = points();
  if (point) return point;
  const cover = coveredBy(first ? elementAt(first) : null, element);
  scrollBack?.();
  return cover;
}

/** Scrolling that uncovers nothing is undone, so that the points of an earlier picture still hold. @param {Element[]} panes */
function keepScroll(panes) {
  const places = panes.map((pane) => ({ pane, left: pane.scrollLeft, top: pane.scrollTop }));
  return () => {
    for (const { pane, left, top } of places) pane.scrollTo({ left, top, behavior: "instant" });
  };
}

/** @param {Element} element @param {Point} offset */
function shifted(element, offset) {
  const { left, top } = element.getBoundingClientRect();
  return { x: left + offset.x, y: top + offset.y };
}

/** What lies at a point of the viewport. For a frame, also where the point is inside it. @param {Point} point */
export function pointedAt(point) {
  const element = elementAt(point);
  if (!element) return { outside: `${innerWidth}×${innerHeight}` };
  const { left, top } = element.getBoundingClientRect();
  const inner = { x: point.x - left - element.clientLeft, y: point.y - top - element.clientTop };
  return { ref: refOf(element), inner: roleOf(element) === "iframe" ? inner : null };
}

/** Whether the element shows, but no longer where it was aimed at. @param {string} ref */
export async function hasMovedAway(ref) {
  await nextFrame();
  const element = operated(ref);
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
