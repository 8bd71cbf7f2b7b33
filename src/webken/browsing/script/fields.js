// Preparing fields for input.

import { isPassword } from "./describe.js";
import { lineage, queryAll, squash } from "./dom.js";
import { elementOf, refOf } from "./refs.js";

/** These take no typed text: their value is set, as their picker would set it. */
const PICKERS = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);
const FIELD_KINDS = {
  text: "textarea,[contenteditable]:not([contenteditable=false]),input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[type=submit],[type=button],[type=image],[type=reset])",
  select: "select",
  file: "input[type=file]",
};

/**
 * The field that an element stands for: itself, its label's control, or the only one inside it.
 * @param {string} ref @param {keyof typeof FIELD_KINDS} kind
 */
export function fieldOf(ref, kind) {
  const element = elementOf(ref);
  const control = element.closest("label")?.control;
  const editable = kind === "text" && element instanceof HTMLElement && element.isContentEditable;
  if (editable || element.matches(FIELD_KINDS[kind])) return ref;
  const fields = control?.matches(FIELD_KINDS[kind]) ? [control] : queryAll(FIELD_KINDS[kind], element);
  return fields.length === 1 ? refOf(fields[0]) : null;
}

/** @param {string} ref */
export function focus(ref) {
  const element = /** @type {HTMLElement} */ (elementOf(ref));
  const host = lineage(element).findLast((each) => each instanceof HTMLElement && each.isContentEditable) ?? element;
  /** @type {HTMLElement} */ (host).focus({ preventScroll: true });
  return /** @type {Document | ShadowRoot} */ (host.getRootNode()).activeElement === host;
}

/** @param {Element} element */
function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Focuses a field and selects what it holds, or puts the caret after that.
 * @param {string} ref @param {string} text @param {boolean} replace
 * @returns {{problem?: string, lasting?: boolean, password?: boolean, done?: boolean}}
 */
export function prepareToType(ref, text, replace) {
  const element = elementOf(ref);
  if (element.hasAttribute("readonly")) return { problem: "is read-only" };
  const wasFocused = element.matches(":focus");
  if (!focus(ref)) return { problem: "does not take the focus" };
  if (element instanceof HTMLInputElement && PICKERS.has(element.type)) {
    const before = element.value;
    element.value = text;
    if (element.value !== text.toLowerCase() && element.value !== text) {
      element.value = before;
      return { problem: `does not accept that value: it is an input of type ${element.type}`, lasting: true };
    }
    announceChange(element);
    return { done: true };
  }
  if (replace || !wasFocused) {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
    else getSelection()?.selectAllChildren(element);
    if (!replace) getSelection()?.modify("move", "forward", "documentboundary");
  }
  return { password: isPassword(element) };
}

/** Chooses by value or label. Returns what there is to choose from if something is missing. @param {string} ref @param {string[][]} readings */
export function choose(ref, readings) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(ref));
  const options = [...select.options].filter((option) => !option.matches(":disabled"));
  /** @param {string} wanted */
  const optionFor = (wanted) =>
    options.find((option) => option.value === wanted) ??
    options.find((option) => squash(option.label).toLowerCase() === squash(wanted).toLowerCase());
  const chosen = readings
    .map((values) => values.map(optionFor))
    .find((found) => found.every(Boolean) && (select.multiple || found.length === 1));
  if (!chosen) return options.map((option) => option.label);
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  announceChange(select);
  return null;
}

/** What must stay out of every reply. */
export function secrets() {
  const inputs = /** @type {HTMLInputElement[]} */ (queryAll("input").filter(isPassword));
  let cookies = "";
  try {
    cookies = document.cookie;
  } catch {
    // A sandboxed or blank document has no cookies to read.
  }
  return { passwords: inputs.flatMap((input) => [input.value, input.defaultValue]), cookies };
}
