// Elements that take clicks and have no role to say so.

import { isInline, isVisible } from "./dom.js";
import { railOf } from "./handles.js";
import { isControl, LIKELY_CONTROL } from "./roles.js";
import { isRendered } from "./widgets.js";

const INVITING = /^(pointer|grab|move)$/;

/** Elements with click listeners, which only the page's own world can see. @type {WeakSet<EventTarget>} */
const listening = new WeakSet();
window.addEventListener("webken-listener", (event) => listening.add(event.composedPath()[0]), true);

export function learnListeners() {
  window.dispatchEvent(new Event("webken-listeners"));
}

/** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {string} parentCursor */
export function isClickable(element, role, style, parentCursor) {
  if (element.localName === "body" || element.localName === "html") return false;
  const cursor = style.cursor;
  if (cursor !== parentCursor && INVITING.test(cursor)) return true;
  // A grid listens on every cell, to move its focus.
  if (role === "gridcell" || role === "columnheader" || cursor.endsWith("resize")) return false;
  return listening.has(element) || element.hasAttribute("onclick") || element.getAttribute("draggable") === "true";
}

/** Whether the children are like items, each of which may be clicked. @param {Element} element @param {CSSStyleDeclaration} [style] */
export function isListOfItems(element, style) {
  const [first, second] = element.children;
  if (!second || first.matches("td,th,tr,br,p,[role$=cell],[role=columnheader]")) return false;
  const isAlike = (/** @type {Element} */ child) =>
    child.localName === first.localName &&
    child.classList[0] === first.classList[0] &&
    Boolean(child.textContent?.trim());
  if (first.localName === "li") return second.localName === "li";
  const last = element.lastElementChild ?? second;
  const isMarked = first.hasAttribute("data-value") || first.classList.length > 0 || element.childElementCount > 2;
  if (!isMarked || !(isAlike(second) || isAlike(last))) return false;
  const invites =
    (style ?? getComputedStyle(element)).cursor === "pointer" || first.matches("[data-value],[data-id],[data-key]");
  return (invites || listening.has(element) || element.hasAttribute("onclick")) && !isRunningText(element, first);
}

/** @param {Element} element @param {Element} child */
function isRunningText(element, child) {
  return isInline(getComputedStyle(child)) && [...element.childNodes].some((node) => node.nodeValue?.trim());
}

/** It takes clicks on behalf of parts that invite them, as a calendar does for its days. @param {Element} element @param {CSSStyleDeclaration} style */
export function holdsTargets(element, style) {
  const parts = [...element.querySelectorAll("*")];
  if (parts.some(railOf)) return true;
  if (style.cursor === "pointer") return false;
  const invites = (/** @type {Element | null} */ each) => each && INVITING.test(getComputedStyle(each).cursor);
  return parts.filter((each) => invites(each) && !invites(each.parentElement) && isVisible(each)).length > 1;
}

/** A web component may hold controls that no selector sees. @param {Element} element */
export function hasCustomChild(element) {
  return [...element.querySelectorAll("*")].some((child) => child.shadowRoot);
}

/** A toolbar, say, or the box around one link: its controls stand for it. @param {Element} element */
export function onlyHoldsControls(element) {
  const controls = [...element.querySelectorAll(`${LIKELY_CONTROL},[role]`)].filter(
    (each) => isControl(each) && isRendered(each),
  );
  const length = (/** @type {Element} */ each) => each.textContent?.replace(/\s/g, "").length ?? 0;
  return controls.length > 0 && controls.reduce((sum, each) => sum + length(each), 0) >= length(element);
}
