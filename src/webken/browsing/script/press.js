// A page may shift between the last look and the press. A press that would land elsewhere is swallowed.

import { aim, elementAt, operated, reaches } from "./aim.js";
import { markUsed } from "./identity.js";
import { roleOf } from "./roles.js";
import { needsFrame, nextFrame } from "./settle.js";
import { tickOf } from "./ticks.js";

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "dblclick",
  "auxclick",
  "contextmenu",
];
/** Milliseconds. If the step is cut off, the user's own clicks must work again. */
const LONGEST_PRESS = 5000;

/** @type {{listening: AbortController, missed?: boolean, wasTicked?: boolean} | undefined} */
let press;

/** Aims again a frame after the mouse arrived, and guards the press that follows. @param {Parameters<typeof aim>} aiming */
export async function confirmAim(...aiming) {
  if (needsFrame()) await nextFrame();
  const found = aim(...aiming);
  const element = operated(aiming[0]);
  if (element && !("problem" in found)) guardPress(element);
  return found;
}

/** @param {Element} element */
function guardPress(element) {
  endPress();
  markUsed(element);
  /** @type {NonNullable<typeof press>} */
  const current = { listening: new AbortController(), wasTicked: plainTick(element) };
  press = current;
  /** @param {Event} event */
  function judge(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const hits = [/** @type {Element} */ (event.composedPath()[0]), elementAt({ x: event.clientX, y: event.clientY })];
    // The first event decides: what the page does in answer to it is no miss.
    current.missed ??= !hits.some((hit) => reaches(hit, element, "click"));
    if (!current.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of PRESS_EVENTS) addEventListener(type, judge, { capture: true, signal: current.listening.signal });
  setTimeout(() => current.listening.abort(), LONGEST_PRESS);
}

/** Whether the press was swallowed, and for a tick box whether it was ticked before. */
export function endPress() {
  const ended = press;
  press = undefined;
  ended?.listening.abort();
  return { missed: Boolean(ended?.missed), wasTicked: ended?.wasTicked ?? null };
}

/** Undefined for anything but a box, or its label, that is plainly ticked or not. @param {Element | undefined} element */
function plainTick(element) {
  const box = element instanceof HTMLLabelElement ? element.control : element;
  if (!box || !/^(checkbox|switch)$/.test(roleOf(box))) return undefined;
  const tick = tickOf(box, roleOf(box));
  return tick === "checked" || tick === "unchecked" ? tick === "checked" : undefined;
}

/** @param {string} ref */
export function tickState(ref) {
  return plainTick(operated(ref)) ?? null;
}
