// Whether a box is ticked. A custom one may say so only in its paint, and then nothing is claimed.

import { lineage, queryAll } from "./dom.js";

const TICKED_ROLE = /^(checkbox|switch|radio|menuitemcheckbox|menuitemradio)$/;
const NATIVE_BOX = "input[type=checkbox],input[type=radio]";
const PAINTED_MIXED = "[class*=-indeterminate],[class*=partial-check],[class*=half-check]";
const MOST_WRAPPERS = 3;

/** @typedef {"checked" | "unchecked" | "mixed" | "unknown"} Tick */

/** Null for what is no box. @param {Element} element @param {string} role @returns {Tick | null} */
export function tickOf(element, role) {
  if (element instanceof HTMLInputElement && element.matches(NATIVE_BOX)) {
    if (element.indeterminate && element.type === "checkbox") return "mixed";
    if (element.checked) return "checked";
    return element.type === "checkbox" && isPaintedMixed(element) ? "mixed" : "unchecked";
  }
  const said = element.getAttribute("aria-checked");
  if (said) return said === "true" ? "checked" : said === "mixed" ? "mixed" : "unchecked";
  if (role === "box") return storedTick(element, isUnlabelledAndUndrawn);
  if (!TICKED_ROLE.test(role)) return null;
  const stored = storedTick(element, () => true);
  if (stored) return stored;
  const item = element.parentElement?.closest("[role=treeitem],[role=option]");
  if (item?.getAttribute("aria-checked")) return tickOf(item, "");
  // Some widgets mark only the boxes that are ticked.
  const group = element.closest("[role=radiogroup],[role=group],[role=menu],fieldset");
  return group?.querySelector(`[role=${role}][aria-checked=true]`) ? "unchecked" : "unknown";
}

/** A group's real box is often left plain, with a class on its row for the dash. @param {Element} input */
function isPaintedMixed(input) {
  const row = input.closest(PAINTED_MIXED);
  return Boolean(row) && row?.querySelector(NATIVE_BOX) === input && lineage(input).indexOf(row) <= MOST_WRAPPERS;
}

/** The tick of the one real box that a drawn box holds. @param {Element} element @param {(input: Element) => boolean} counts */
function storedTick(element, counts) {
  const [input, another] = element.firstElementChild || element.shadowRoot ? queryAll(NATIVE_BOX, element) : [];
  return input && !another && counts(input) ? tickOf(input, "") : null;
}

/** Any other box is shown as itself. @param {Element} input */
function isUnlabelledAndUndrawn(input) {
  return !input.closest("label") && input.parentElement?.checkVisibility() === true && !input.checkVisibility();
}
