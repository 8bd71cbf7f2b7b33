// One element as a snapshot writes it: [e3 checkbox "Accept terms" checked]

import { clip, isDisabled, squash } from "./dom.js";
import { nameOf } from "./names.js";
import { refOf } from "./refs.js";
import { isControl, isEditor, roleOf } from "./roles.js";

const LONGEST_VALUE = 1000;
const OPTIONS_SHOWN = 12;
const UNREMARKABLE_TYPES = new Set(
  "text email search tel url number range checkbox radio submit button image reset".split(" "),
);
const ARIA_STATES = [
  ["aria-checked", "true", "checked"],
  ["aria-checked", "mixed", "mixed"],
  ["aria-selected", "true", "selected"],
  ["aria-pressed", "true", "pressed"],
  ["aria-expanded", "true", "expanded"],
  ["aria-expanded", "false", "collapsed"],
  ["aria-invalid", "true", "invalid"],
];

/** A "show password" button changes the field's type; it stays secret. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** @param {Element} element */
export function isPassword(element) {
  if (element instanceof HTMLInputElement && (element.type === "password" || /password/.test(element.autocomplete))) {
    passwordFields.add(element);
  }
  return passwordFields.has(element);
}

/** @param {Element} element @param {string} role @param {boolean} withUrl */
export function describeControl(element, role, withUrl = false) {
  const name = nameOf(element, role);
  let text = `[${refOf(element)} ${role}`;
  if (name) text += ` ${JSON.stringify(name)}`;
  else if (hintOf(element)) text += ` ${hintOf(element)}`;
  if (role === "link" && (withUrl || !name) && element instanceof HTMLAnchorElement) {
    text += ` ${clip(element.origin === location.origin ? element.href.slice(element.origin.length) : element.href, 300)}`;
  }
  return `${[text, ...contentsOf(element, role), ...statesOf(element)].join(" ")}]`;
}

/** Any element, for a message about it. @param {Element} element */
export function describe(element) {
  const role = roleOf(element);
  if (isControl(element, role)) return describeControl(element, role);
  const text = clip(squash(element instanceof HTMLElement ? element.innerText : (element.textContent ?? "")), 80);
  return `[${refOf(element)} ${element.localName}${hintOf(element)}${text ? ` ${JSON.stringify(text)}` : ""}]`;
}

/** Something to tell an element by when it has no name. @param {Element} element */
function hintOf(element) {
  const id = element.getAttribute("id");
  const field = element.getAttribute("name");
  const style = element.classList[0];
  return clip((id && `#${id}`) || (field && `[name=${field}]`) || (style && `.${style}`) || "", 40);
}

/** @param {Element} element @param {string} role @returns {string[]} */
function contentsOf(element, role) {
  if (element instanceof HTMLSelectElement) return choicesOf(element);
  if (element instanceof HTMLInputElement) {
    if (isPassword(element)) return [element.value ? "password filled" : "password"];
    const kind = UNREMARKABLE_TYPES.has(element.type) ? [] : [element.type];
    if (element.files) return [...kind, ...valueWords([...element.files].map((file) => file.name).join(", "))];
    return role === "button" || element.type === "radio" || element.type === "checkbox"
      ? kind
      : [...kind, ...valueWords(element.value)];
  }
  if (element instanceof HTMLTextAreaElement) return valueWords(element.value);
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return valueWords(`${element.value} of ${element.max}`);
  }
  if (!(element instanceof HTMLElement) || !element.hasAttributes()) return [];
  const holdsText = isEditor(element) || (role === "combobox" && !element.querySelector("[role=option]"));
  return valueWords(element.ariaValueText ?? element.ariaValueNow ?? (holdsText ? element.innerText.trim() : ""));
}

/** @param {string} value */
function valueWords(value) {
  return value ? ["=", JSON.stringify(clip(value, LONGEST_VALUE))] : [];
}

/** @param {HTMLSelectElement} select */
function choicesOf(select) {
  const labels = [...select.options].map((option) => option.label);
  const more = labels.length > OPTIONS_SHOWN ? `|…${labels.length - OPTIONS_SHOWN} more` : "";
  const chosen = [...select.selectedOptions].map((option) => option.label).join(", ");
  return [...valueWords(chosen), `of ${labels.slice(0, OPTIONS_SHOWN).join("|")}${more}`];
}

/** @param {Element} element */
function statesOf(element) {
  const states = new Set();
  if (element instanceof HTMLInputElement && element.checked) states.add("checked");
  if (element.localName === "summary") states.add(element.closest("details")?.open ? "expanded" : "collapsed");
  if (element.hasAttributes()) {
    for (const [name, value, word] of ARIA_STATES) if (element.getAttribute(name) === value) states.add(word);
  }
  if (isDisabled(element)) states.add("disabled");
  if (element.getAttribute("draggable") === "true") states.add("draggable");
  if (element.hasAttribute("readonly")) states.add("readonly");
  // The browser's own complaint is a bubble outside the page, and the usual reason why a form does not submit.
  if ("validationMessage" in element && element.validationMessage && element.matches(":user-invalid")) {
    states.delete("invalid");
    states.add(`invalid: ${element.validationMessage}`);
  }
  return [...states];
}
