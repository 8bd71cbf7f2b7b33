// One element as a snapshot writes it: [e3 checkbox "Accept terms" checked]

import { clip, isDisabled, squash } from "./dom.js";
import { textIn } from "./fields.js";
import { iconIn } from "./icons.js";
import { shownRef } from "./identity.js";
import { drawnText } from "./lines.js";
import { struckIn } from "./marks.js";
import { labelsOf, nameOf } from "./names.js";
import { refOf } from "./refs.js";
import { isControl, isEditor, NAMED_BY_CONTENT, roleOf } from "./roles.js";
import { tickOf } from "./ticks.js";
import { editorOf, focusedElement } from "./widgets.js";

const HINTS = ["data-tooltip", "data-tooltip-content", "data-original-title", "data-icon", "data-testid"];
const LONGEST_VALUE = 1000;
const OPTIONS_SHOWN = 12;
const UNREMARKABLE_TYPES = new Set(
  "text email search tel url number range checkbox radio submit button image reset".split(" "),
);
const ARIA_STATES = [
  ["aria-selected", "true", "selected"],
  ["aria-pressed", "true", "pressed"],
  ["aria-expanded", "true", "expanded"],
  ["aria-expanded", "false", "collapsed"],
  ["aria-current", "page", "current"],
  ["aria-current", "step", "current"],
  ["aria-invalid", "true", "invalid"],
];

/** A "show password" button changes the field's type; it stays secret. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** Search boxes claim "new-password" only to keep the browser's suggestions away. @param {HTMLInputElement} input */
function isRevealedPassword(input) {
  const isSearch = input.matches("[role=combobox],[role=searchbox],[type=search],[aria-autocomplete]") || !input.name;
  if (input.autocomplete.includes("new-password") && isSearch) return /pass/i.test(input.id + nameOf(input));
  return input.autocomplete.includes("password");
}

/** @param {Element} element */
export function isPassword(element) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (isField && !/^(none)?$/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security")))
    passwordFields.add(element);
  if (element instanceof HTMLInputElement && (element.type === "password" || isRevealedPassword(element))) {
    passwordFields.add(element);
  }
  return passwordFields.has(element);
}

/** @param {Element} element @param {string} role @param {boolean} withUrl */
export function describeControl(element, role, withUrl = false) {
  const name = nameOf(element, role);
  let text = `[${shownRef(element, role, name)} ${role}`;
  if (name) text += ` ${JSON.stringify(name)}`;
  else if (hintOf(element)) text += ` ${hintOf(element)}`;
  if (role === "link" && (withUrl || !name) && element instanceof HTMLAnchorElement) {
    text += ` ${clip(element.origin === location.origin ? element.href.slice(element.origin.length) : element.href, 300)}`;
  }
  return `${[text, ...contentsOf(element, role, name), ...strikeOf(element, role, name), ...statesOf(element, role)].join(" ")}]`;
}

/** A name takes no marks, since selectors must match it. @param {Element} element @param {string} role @param {string} name */
function strikeOf(element, role, name) {
  const own = NAMED_BY_CONTENT.has(role) || role === "clickable" ? [element] : [];
  const struck = name && squash([...own, ...labelsOf(element)].map(struckIn).join(" "));
  if (!struck) return [];
  return [struck.toLowerCase() === name.toLowerCase() ? "struck" : `(struck: ${JSON.stringify(clip(struck, 100))})`];
}

/** Any element, for a message about it. @param {Element} element */
export function describe(element) {
  const role = roleOf(element);
  if (isControl(element, role)) return describeControl(element, role);
  const text = clip(squash(element instanceof HTMLElement ? element.innerText : (element.textContent ?? "")), 80);
  const hint = element.id ? `#${element.id}` : element.classList.length ? `.${element.classList[0]}` : "";
  return `[${refOf(element)} ${element.localName}${clip(hint, 40)}${text ? ` ${JSON.stringify(text)}` : ""}]`;
}

/** Something to tell an element by when it has no name. @param {Element} element */
function hintOf(element) {
  const id = element.getAttribute("id") ?? "";
  const field = element.getAttribute("name");
  // An id with a serial number in it was made up by a library.
  if (/^[a-z][\w-]*$/i.test(id) && !/\d\d|-\d/.test(id)) return clip(`#${id}`, 40);
  if (field) return clip(`[name=${field}]`, 40);
  const icon = element.childElementCount === 1 ? element.firstElementChild : null;
  const hints = HINTS.map((name) => element.getAttribute(name) ?? icon?.getAttribute(name));
  const hint = hints.find(Boolean) ?? icon?.querySelector("use")?.getAttribute("href")?.split("#")[1];
  if (hint) return `(${clip(squash(hint), 40)})`;
  const drawn = element.textContent?.trim() ? "" : iconIn(element);
  return drawn.includes(" ") ? `(${drawn})` : "";
}

/** @param {Element} element @param {string} role @param {string} name @returns {string[]} */
function contentsOf(element, role, name) {
  // Its own value is only a scrap of the text, which follows on lines of its own.
  if (role === "textbox" && editorOf(element)) return [];
  if (element instanceof HTMLSelectElement) return choicesOf(element);
  if (element instanceof HTMLInputElement) {
    if (isPassword(element)) return [element.value ? "password filled" : "password"];
    const kind = UNREMARKABLE_TYPES.has(element.type) ? [] : [element.type];
    if (element.files) return [...kind, ...valueWords([...element.files].map((file) => file.name).join(", "))];
    return role === "button" || element.type === "radio" || element.type === "checkbox"
      ? kind
      : [...kind, ...valueWords(element.value)];
  }
  if (element instanceof HTMLTextAreaElement) return isPassword(element) ? ["password"] : valueWords(element.value);
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return valueWords(`${element.value} of ${element.max}`);
  }
  if (!(element instanceof HTMLElement) || !element.hasAttributes()) return [];
  return valueWords(element.ariaValueText ?? element.ariaValueNow ?? drawnValue(element, role, name));
}

/** @param {Element} element @param {string} role @param {string} name */
function drawnValue(element, role, name) {
  if (isEditor(element) || role === "textbox") return textIn(element);
  const isRenamed =
    NAMED_BY_CONTENT.has(role) && (element.matches("[aria-label],[aria-labelledby]") || element.matches("button[id]"));
  if (role !== "combobox" && !isRenamed) return "";
  const isList = (/** @type {Element} */ each) =>
    /^(listbox|menu|group|dialog)$/.test(roleOf(each)) ||
    (each.childElementCount > 1 && getComputedStyle(each).position === "absolute");
  const lines = drawnText(element, (each) => isList(each) || (role === "combobox" && each.matches("label"))).split(
    "\n",
  );
  // Each tag of a list of several is a line, and its cross another.
  const tags = lines.filter((line) => /[\p{L}\p{N}]/u.test(line)).map((line) => line.replace(/,$/, ""));
  const text = squash(role === "combobox" && tags.length > 1 ? tags.join(", ") : lines.join(" "));
  const isNews = /[\p{L}\p{N}]/u.test(text) && !name.toLowerCase().includes(text.toLowerCase());
  return isNews || (role === "combobox" && text !== name) ? clip(text, 200) : "";
}

/** @param {string} value */
function valueWords(value) {
  return value ? ["=", JSON.stringify(clip(value, LONGEST_VALUE))] : [];
}

/** @param {HTMLSelectElement} select */
function choicesOf(select) {
  if (!select.options.length) return ["empty"];
  const labels = [...select.options].map(({ label }) => (label.includes("|") ? JSON.stringify(label) : label));
  const more = labels.length > OPTIONS_SHOWN ? `|…${labels.length - OPTIONS_SHOWN} more` : "";
  const chosen = [...select.selectedOptions].map((option) => option.label).join(", ");
  return [...valueWords(chosen), `of ${labels.slice(0, OPTIONS_SHOWN).join("|")}${more}`];
}

/** @param {Element} element @param {string} state */
export function hasState(element, state) {
  return statesOf(element).includes(state) || (state === "selected" && element.matches("option:checked"));
}

/** @param {Element} element @param {string} role */
function statesOf(element, role = roleOf(element)) {
  const states = new Set();
  const tick = tickOf(element, role);
  if (tick && tick !== "unchecked") states.add(tick === "unknown" ? "(tick unknown)" : tick);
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
  if (element === focusedElement() && document.hasFocus() && roleOf(element) !== "iframe") states.add("focused");
  return [...states];
}
