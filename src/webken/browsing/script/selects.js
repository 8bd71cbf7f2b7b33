// Native lists, which are set without being opened.

import { queryAll, squash } from "./dom.js";
import { announceChange } from "./fields.js";
import { markUsed } from "./identity.js";
import { drawnText } from "./lines.js";
import { elementOf, lookUp } from "./refs.js";
import { isBackingField, surfaceOf } from "./widgets.js";

/** @param {string} text */
export const folded = (text) => squash(text).normalize("NFKC").toLowerCase();

/** Chooses by value or label. Returns what there is to choose from if something is missing. @param {string} ref @param {string[][]} readings */
export function choose(ref, readings) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(ref));
  const options = [...select.options].filter((option) => !option.matches(":disabled"));
  const chosen = readings
    .map((values) => values.map((wanted) => nativeOption(options, wanted)))
    .find((found) => found.every(Boolean) && (select.multiple || found.length === 1));
  if (!chosen) return { options: options.map((option) => option.label).filter(Boolean), takesOne: !select.multiple };
  markUsed(select);
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  const labels = chosenIn(ref);
  announceChange(select);
  return { chosen: labels };
}

/** @param {HTMLOptionElement[]} options @param {string} wanted */
export function nativeOption(options, wanted) {
  return options.find((each) => each.value === wanted) ?? options.find((each) => folded(each.label) === folded(wanted));
}

/** @param {string} ref */
export function chosenIn(ref) {
  const select = lookUp(ref);
  return select instanceof HTMLSelectElement ? [...select.selectedOptions].map((option) => option.label) : null;
}

/** A hidden list's choice counts only if the widget around it shows it. @param {string} ref */
export function showsChoice(ref) {
  const select = lookUp(ref);
  const surface = select && isBackingField(select) ? surfaceOf(select) : null;
  if (!surface) return true;
  const shown = folded(
    [drawnText(surface), ...queryAll("input", surface).map((each) => Reflect.get(each, "value"))].join(" "),
  );
  return (chosenIn(ref) ?? []).every((label) => shown.includes(folded(label)));
}
