// Custom widgets. Most keep a real field out of sight, and draw something else for a person to use.

import { isVisible, lineage, parentOf, queryAll } from "./dom.js";
import { drawnText, isGutter } from "./lines.js";
import { labelsOf, nameOf } from "./names.js";
import { FIELDS, isControl, roleOf } from "./roles.js";
import { isSeen } from "./sight.js";
import { copiedText } from "./terminals.js";

const SMALLEST_FIELD = 5;
const SMALLEST_SURFACE = 8;
const SMALLEST_PANEL = 30;
const TALLEST_ROW = 70;
const NATIVE_FIELD = "input:not([type=hidden]),select,textarea";
const OPERABLE = "[role],[aria-haspopup],[tabindex],[contenteditable],button,input,textarea,iframe,li";
const LAYER = "dialog,[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[aria-modal=true],:popover-open";

/** @param {Element} element */
export function isField(element) {
  return element.matches(NATIVE_FIELD) || FIELDS.has(roleOf(element));
}

/** @param {Element} element @param {number} size */
function isAtLeast(element, size) {
  const { width, height } = element.getBoundingClientRect();
  return width >= size && height >= size;
}

/** A person can see it and point at it. @param {Element} element */
export function isInPlainSight(element) {
  return isAtLeast(element, SMALLEST_FIELD) && !(Number(getComputedStyle(element).zIndex) < 0) && isSeen(element);
}

/** It is laid out, and so can take the focus. @param {Element} element */
export function isRendered(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/** Whether a box holds a field that has a purpose of its own. @param {Element} box @param {Element} field */
function holdsAnotherField(box, field) {
  return [box, ...box.querySelectorAll(NATIVE_FIELD)].some((other) => {
    if (other === field || !other.matches(NATIVE_FIELD) || !isInPlainSight(other)) return false;
    return (
      other.hasAttribute("name") || labelsOf(other).some((label) => label.htmlFor !== field.id && isOwn(label, field))
    );
  });
}

/** A widget may move its field's label to the input that it draws. @param {HTMLLabelElement} label @param {Element} field */
function isOwn(label, field) {
  return !(field.id && label.htmlFor.startsWith(field.id));
}

/** The box that is drawn for a working field that is out of sight: an editor, a slider's thumb, a tick box. @param {Element} field */
export function surfaceOf(field) {
  if (!isField(field) || !isRendered(field) || isInPlainSight(field)) return null;
  for (const holder of lineage(field).slice(1)) {
    if (holder.matches("body,form")) return null;
    if (isAtLeast(holder, SMALLEST_SURFACE) && isSeen(holder)) return holdsAnotherField(holder, field) ? null : holder;
    // A closed panel is larger than its field needs, or hides words along with it.
    if (
      isAtLeast(holder, SMALLEST_PANEL) &&
      !field.matches(":focus,[type=checkbox],[type=radio],[type=range],[type=file]")
    )
      return null;
    const hidesWords = holder.textContent?.trim() && holder.textContent !== field.textContent;
    if (hidesWords && isVisible(holder) !== isSeen(holder) && !holder.contains(document.activeElement)) return null;
    if (hidesWords && getComputedStyle(holder).overflow !== "visible") return null;
  }
  return null;
}

/** A field that only stores the value of the widget that replaces it. @param {Element} field */
export function isBackingField(field) {
  if (!field.matches("input,select,textarea") || field.matches("[type=checkbox],[type=radio],[type=file]"))
    return false;
  if (!isRendered(field)) return true;
  if (isInPlainSight(field) || field.matches("[type=range]:enabled,:focus:not(select)")) return false;
  if (field.matches("[type=range]")) return Boolean(field.parentElement?.querySelector(":scope > [role=slider]"));
  // A transparent list that lies over its own drawing is the real thing.
  const isShunned = field.ariaHidden === "true" || field.getAttribute("tabindex") === "-1";
  return isShunned || (field.localName === "select" && !(isAtLeast(field, SMALLEST_SURFACE) && isSeenIfOpaque(field)));
}

/** @param {Element} field */
function isSeenIfOpaque(field) {
  const parent = parentOf(field);
  return getComputedStyle(field).opacity === "0" && Boolean(parent && isSeen(parent));
}

/** The widget that replaces a backing field: it stands beside it, or around it. @param {Element} field */
export function twinOf(field) {
  if (!isBackingField(field)) return null;
  const parent = parentOf(field);
  const wrappers = lineage(field).slice(1, 4);
  // A field inside a closed panel is not replaced by anything.
  const anchor =
    parent && !parent.textContent?.replace(field.textContent ?? "", "").trim() && !isSeen(parent) ? parent : field;
  const next = anchor.nextElementSibling;
  const after = next?.nextElementSibling;
  // The tags of its choices may stand between a list of several and its widget.
  const isTags =
    field.matches("select[multiple]") && next?.matches("ul:not([role])") && after?.matches("div[tabindex]");
  const beside = [isTags ? after : next, next && !isVisible(next) ? after : null, anchor.previousElementSibling];
  const around = wrappers.find((each) => each.matches("[role=combobox],[role=listbox],[aria-haspopup],[tabindex='0']"));
  const wrapper =
    field.localName === "select" && parent && getComputedStyle(parent).cursor === "pointer" ? parent : null;
  const candidates = [around, wrapper, ...beside.filter((each) => each && couldReplace(each, field))];
  const box = parentOf(anchor);
  const isOneList = box && box.clientHeight <= TALLEST_ROW && box.querySelectorAll("select").length === 1;
  if (isOneList && field.localName === "select") candidates.push(box.querySelector("[role=combobox],input[readonly]"));
  return candidates.find((each) => each && isInPlainSight(each) && !holdsAnotherField(each, field)) ?? null;
}

/** @param {Element} widget @param {Element} field */
function couldReplace(widget, field) {
  if (widget.matches("label,a[href],select") || widget.querySelector("select:not([aria-hidden]),label[for]:not(li *)"))
    return false;
  // Another field of the form has an id of its own.
  if (widget.matches("input,textarea")) return !widget.id || widget.matches("[role=combobox]");
  if (widget.matches("button")) return widget.matches("[aria-haspopup],[aria-expanded],[role=combobox]");
  if (field instanceof HTMLSelectElement && getComputedStyle(widget).cursor === "pointer") return true;
  const isOperable = widget.matches(OPERABLE) || queryAll(OPERABLE, widget).length > 0;
  const shown = field instanceof HTMLSelectElement ? field.selectedOptions[0]?.label : "";
  return isOperable || Boolean(shown && widget.textContent?.includes(shown));
}

/** Whether what lies over a field is a part of its own widget, such as a placeholder. @param {Element} cover @param {Element} field */
export function isOwnSurface(cover, field) {
  if (!isField(field)) return false;
  const holders = lineage(field);
  const layers = lineage(cover);
  const shared = layers.find((each) => holders.includes(each));
  if (!shared || shared.matches("body,html")) return false;
  const between = layers.slice(0, layers.indexOf(shared));
  const isForeign = (/** @type {Element} */ each) => each.matches(LAYER) || getComputedStyle(each).position === "fixed";
  if (between.some((each) => isForeign(each) || (isControl(each) && !isField(each)))) return false;
  const surface = surfaceOf(field) ?? field;
  if (shared === surface) return true;
  const tallest = Math.max(TALLEST_ROW, 1.5 * surface.getBoundingClientRect().height);
  return shared.getBoundingClientRect().height <= tallest && !holdsAnotherField(shared, field);
}

/** The box in which a code editor or terminal draws the text that this field takes. @param {Element} field */
export function editorOf(field) {
  const takesKeys = field.localName === "textarea" || Boolean(Reflect.get(field, "editContext"));
  const surface = takesKeys && !isBackingField(field) ? surfaceOf(field) : null;
  return surface && !surface.querySelector("table,[role=row]") ? surface : null;
}

/** Its keys go to a program, so nothing in it can be selected and replaced. @param {Element} field */
export function isTerminal(field) {
  return /terminal/i.test(nameOf(field));
}

/** @param {Element} surface */
export function editorText(surface) {
  const text = drawnText(surface, (each) => isGutter(each) || each.matches(LAYER) || isControl(each));
  const [field, canvas] = [focusedElement(), surface.querySelector("canvas")];
  // Copying would take the focus, so it is done only to a terminal that has it.
  return !text && canvas && field && surface.contains(field) && isTerminal(field) ? copiedText(field, canvas) : text;
}

/** @returns {Element | null} */
export function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
