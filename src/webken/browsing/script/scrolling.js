// The window and the panes that scroll inside it.

import { elementAt } from "./aim.js";
import { lineage, queryAll } from "./dom.js";
import { elementOf, lookUp, refOf } from "./refs.js";
import { expectFrame } from "./settle.js";
import { isSeen } from "./sight.js";

/** Scrolls to the element and gives its box within the frame's viewport. @param {string} ref @param {boolean} scroll */
export function boxOf(ref, scroll) {
  const element = elementOf(ref);
  if (scroll) {
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    expectFrame();
  }
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height, border: element.clientLeft };
}

export function viewport() {
  const page = document.scrollingElement ?? document.documentElement;
  const [x, y] = [Math.round(scrollX), Math.round(scrollY)];
  const whole = { pageWidth: page.scrollWidth, pageHeight: page.scrollHeight };
  return { x, y, width: innerWidth, height: innerHeight, ratio: devicePixelRatio, ...whole };
}

/** @param {Element} element */
function isPane(element) {
  if (element === document.scrollingElement || element === document.documentElement) return false;
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === "visible") return false;
  return element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/** @param {Element[]} elements */
function largestOf(elements) {
  const area = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  return elements.filter((each) => isPane(each) && isSeen(each)).sort((a, b) => area(b) - area(a))[0];
}

/** The pane that a wheel over this element, or over the middle of the window, scrolls. @param {string | null} ref */
export function paneOf(ref) {
  const start = ref ? elementOf(ref) : elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  if (!start) return null;
  // A grid holds the pane in which its rows scroll.
  const inner = ref && !isPane(start) ? largestOf(queryAll("*", start)) : undefined;
  const pane = inner && inner.clientHeight > start.clientHeight / 2 ? inner : lineage(start).find(isPane);
  return pane ? refOf(pane) : null;
}

/** The pane that holds most of what a page does not show. */
export function mainPane() {
  const pane = largestOf(queryAll(":not(textarea,select)"));
  return pane && pane.clientWidth * pane.clientHeight > (innerWidth * innerHeight) / 10 ? refOf(pane) : null;
}

/** @param {string} ref @param {number} [top] */
export function paneView(ref, top) {
  const pane = lookUp(ref);
  if (top !== undefined) pane?.scrollTo({ top, behavior: "instant" });
  return (
    pane && {
      x: Math.round(pane.scrollLeft),
      y: Math.round(pane.scrollTop),
      height: pane.clientHeight,
      pageHeight: pane.scrollHeight,
    }
  );
}
