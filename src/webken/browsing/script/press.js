// A page may shift between the last look and the press. A press that would land elsewhere is swallowed.

import { elementAt, reaches } from "./aim.js";
import { lookUp } from "./refs.js";

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
/** Milliseconds. If the step is cut off, the user's own clicks must work again. */
const LONGEST_PRESS = 5000;

/** @type {{listening: AbortController, missed?: boolean} | undefined} */
let press;

/** @param {string} ref */
export function guardPress(ref) {
  endPress();
  const element = lookUp(ref);
  /** @type {NonNullable<typeof press>} */
  const current = { listening: new AbortController() };
  press = current;
  /** @param {Event} event */
  function judge(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const hits = [/** @type {Element} */ (event.composedPath()[0]), elementAt({ x: event.clientX, y: event.clientY })];
    // The first event decides: what the page does in answer to it is no miss.
    current.missed ??= !hits.some((hit) => element && reaches(hit, element, "click"));
    if (!current.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of PRESS_EVENTS) addEventListener(type, judge, { capture: true, signal: current.listening.signal });
  setTimeout(() => current.listening.abort(), LONGEST_PRESS);
}

/** Whether the press was swallowed. */
export function endPress() {
  const ended = press;
  press = undefined;
  ended?.listening.abort();
  return Boolean(ended?.missed);
}
