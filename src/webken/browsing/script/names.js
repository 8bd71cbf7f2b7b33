// Accessible names, in the order that Chromium tries their sources.

import { childrenOf, squash, UNREAD } from "./dom.js";
import { PRIVATE_USE } from "./icons.js";
import { spelledScript } from "./marks.js";
import { FIELDS, NAMED_BY_CONTENT, roleOf } from "./roles.js";
import { concealment } from "./sight.js";

const LONGEST_UNSEEN = 60;
const BUTTON_DEFAULTS = new Map([
  ["submit", "Submit"],
  ["image", "Submit"],
  ["reset", "Reset"],
  ["button", ""],
]);

/** Reading `element.labels` searches the whole tree each time, so each root is searched once for every command. */
/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelsByRoot = new Map();

export function forgetLabels() {
  labelsByRoot.clear();
}

/** @param {Element} element */
export function labelsOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = new Map();
    for (const label of root.querySelectorAll("label")) {
      if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    }
    labelsByRoot.set(root, labels);
  }
  return labels.get(element) ?? [];
}

/** @param {Element} element @param {string} role */
export function nameOf(element, role = roleOf(element)) {
  const seen = new Set([element]);
  const name =
    givenName(element, seen) ||
    ((NAMED_BY_CONTENT.has(role) || role === "clickable") &&
      contentOf(element, seen, false).replace(PRIVATE_USE, "").trim()) ||
    attribute(element, "title") ||
    attribute(element, "placeholder") ||
    attribute(element, "aria-placeholder") ||
    hostName(element, seen);
  const words = squash(name.replace(PRIVATE_USE, ""));
  // An icon's label often repeats the text beside it.
  const text = squash(element.textContent ?? "");
  if (text && words.length > 2 * text.length && `${words} `.split(`${text} `).length > 2) return text;
  const repeat = words.length < 200 ? /^(.{2,}?) \1(?= |$)/.exec(words) : null;
  // A field may be labelled both by itself and by its group.
  if (repeat?.[0] === words && attribute(element, "aria-labelledby").includes(" ") && !text) return repeat[1];
  return repeat && text && !text.startsWith(repeat[0]) ? words.slice(repeat[1].length + 1) : words;
}

/** A web component's label is meant for the field inside it. @param {Element} element @param {Set<Element>} seen */
function hostName(element, seen) {
  const root = element.getRootNode();
  return root instanceof ShadowRoot && FIELDS.has(roleOf(element))
    ? givenName(root.host, seen) || attribute(root.host, "label")
    : "";
}

/** A label without its case, and without the marks that forms add to it. @param {string} label */
export function bareLabel(label) {
  return squash(label)
    .toLowerCase()
    .replace(/^\* ?|[\s:*]+$/g, "");
}

/** @param {Element} element @param {string} name */
function attribute(element, name) {
  return element.getAttribute(name)?.trim() ?? "";
}

/** A name from anything but the element's content and tooltip. @param {Element} element @param {Set<Element>} seen */
function givenName(element, seen) {
  return referencedName(element, seen) || attribute(element, "aria-label") || nativeName(element, seen);
}

/** @param {Element} element @param {Set<Element>} seen @returns {string} */
function referencedName(element, seen) {
  const ids = attribute(element, "aria-labelledby");
  if (!ids) return "";
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const names = ids.split(/\s+/).map((id) => {
    const label = root.getElementById(id);
    if (!label || (seen.has(label) && label !== element)) return "";
    seen.add(label);
    const hidden = !label.checkVisibility({ visibilityProperty: true }) || label.ariaHidden === "true";
    return attribute(label, "aria-label") || nativeName(label, seen) || contentOf(label, seen, hidden);
  });
  return names.join(" ").trim();
}

/** @param {Element} element @param {Set<Element>} seen @returns {string} */
function nativeName(element, seen) {
  if (element instanceof SVGElement) return element.querySelector(":scope > title")?.textContent?.trim() ?? "";
  if (element.localName === "img" || element.localName === "area") return attribute(element, "alt");
  // A web component may take part in a form, which only its labels reveal.
  if (!("labels" in element) && !element.localName.includes("-")) return "";
  const labels = labelsOf(element).filter((label) => !seen.has(label));
  const labelled = labels.map((label) => partOf(label, seen, false)).join(" ");
  if (labelled.trim() || !(element instanceof HTMLInputElement)) return labelled.trim();
  const fallback = BUTTON_DEFAULTS.get(element.type);
  if (fallback === undefined) return "";
  if (element.type === "image") return element.alt || element.value || element.title || fallback;
  return element.getAttribute("value") ?? fallback;
}

/** @param {Element} element @param {Set<Element>} seen @param {boolean} withHidden @returns {string} */
function contentOf(element, seen, withHidden) {
  let text = generated(element, "::before");
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += asShown(child.data, element);
    else if (child instanceof Element) text += partOf(child, seen, withHidden);
  }
  return text + generated(element, "::after");
}

/** @param {string} text @param {Element} parent */
function asShown(text, parent) {
  const transform = text.trim() && getComputedStyle(parent).textTransform;
  if (transform === "capitalize") return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;
}

/** The layer of options that an open control holds. @param {Element} element @param {CSSStyleDeclaration} style */
export function isDroppedList(element, style) {
  return element.matches("[aria-expanded=true] > :has(li)") && style.position === "absolute";
}

/** What an element adds to the name of another. @param {Element} element @param {Set<Element>} seen @param {boolean} withHidden */
function partOf(element, seen, withHidden) {
  if (seen.has(element) || UNREAD.has(element.localName)) return "";
  seen.add(element);
  const style = getComputedStyle(element);
  const hidden = style.display === "none" || style.visibility !== "visible" || element.ariaHidden === "true";
  if (hidden && !withHidden) return "";
  // A branch is not named by its twigs, nor a button by its menu. Text for screen readers is short.
  if (element.matches("[role=group],[role=menu],[role=listbox]") || isDroppedList(element, style)) return "";
  if (!withHidden && (element.textContent?.length ?? 0) > LONGEST_UNSEEN && concealment(element, style)) return "";
  if (element.localName === "br") return " ";
  if (element instanceof HTMLSelectElement) return ` ${element.selectedOptions[0]?.label ?? ""} `;
  if (element instanceof HTMLTextAreaElement) return " ";
  const given = givenName(element, seen);
  if (given) return ` ${given} `;
  const content = spelledScript(element) || contentOf(element, seen, withHidden);
  const tooltip =
    content.replace(PRIVATE_USE, "").trim() || element.hasAttribute("alt") ? "" : attribute(element, "title");
  const flows = style.display === "inline" || style.display === "contents";
  return flows && !tooltip ? content : ` ${tooltip || content} `;
}

/** @param {Element} element @param {string} pseudo */
function generated(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (!content.includes('"') || content.startsWith("url(") || style.display === "none") return "";
  // After a slash comes the text that stands in for the content.
  const spoken = content.split(/(?<=") \/ (?=")/).at(-1) ?? "";
  const text = [...spoken.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map((match) => match[1]).join("");
  const plain = text.replace(/\\[0-9a-f]+ ?/g, " ").replace(/\\(.)/g, "$1");
  return style.display === "inline" ? plain : ` ${plain} `;
}
