// Finding the field that takes typed text, preparing it, and reading it back.

import { isPassword } from "./describe.js";
import { lineage, queryAll } from "./dom.js";
import { handlesIn } from "./handles.js";
import { markUsed } from "./identity.js";
import { drawnText } from "./lines.js";
import { elementOf, lookUp, refOf } from "./refs.js";
import { gridCellOf, isControl, isEditor, roleOf } from "./roles.js";
import { isSeen } from "./sight.js";
import {
  editorOf,
  editorText,
  focusedElement,
  isBackingField,
  isInPlainSight,
  isTerminal,
  surfaceOf,
  twinOf,
} from "./widgets.js";

/** These take no typed text: their value is set, as their picker would set it. */
const PICKERS = new Map([
  ["date", "2025-12-31"],
  ["time", "23:59"],
  ["datetime-local", "2025-12-31T23:59"],
  ["month", "2025-12"],
  ["week", "2025-W52"],
  ["color", "#ff8800"],
]);
export const TEXT_INPUT =
  "textarea,input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[type=submit],[type=button],[type=image],[type=reset])";

/**
 * How an element takes text. An "editor" draws its own text, and a "rich" one is edited in place.
 * @param {Element} element
 * @returns {"line" | "lines" | "rich" | "editor" | "terminal" | "picker" | "slider" | "frame" | null}
 */
function kindOf(element) {
  const role = roleOf(element);
  if (role === "iframe") return "frame";
  if (role === "slider" && !element.querySelector("input[type=range]")) return "slider";
  if (editorOf(element)) return isTerminal(element) ? "terminal" : "editor";
  if (element instanceof HTMLTextAreaElement) return "lines";
  if (element instanceof HTMLInputElement && element.matches(TEXT_INPUT))
    return PICKERS.has(element.type) ? "picker" : "line";
  if (isEditor(element) || Reflect.get(element, "editContext")) return "rich";
  return role === "spinbutton" && !element.querySelector("input") ? "slider" : null;
}

/** @param {Element[]} handles */
function asSliders(handles) {
  const parts = handles.map(refOf);
  return { ref: parts[0], kind: parts.length > 1 ? "sliders" : "slider", parts };
}

/** The fields that a person could type in, in an element or in the widget drawn for it. @param {Element} element @returns {Element[]} */
function fieldsIn(element) {
  const twin = twinOf(element);
  if (twin) return fieldsIn(twin);
  if (kindOf(element)) return [element];
  const control = element.closest("label")?.control;
  if (control && (kindOf(control) || twinOf(control))) return fieldsIn(control);
  const holder = lineage(element).find((each) => isEditor(each) || roleOf(each) === "slider");
  if (holder) return kindOf(holder) ? [holder] : queryAll("input", holder);
  const usable = queryAll("*", element).filter(
    (each) => kindOf(each) && !isBackingField(each) && (isSeen(each) || surfaceOf(each)),
  );
  const outermost = usable.filter((each) => !usable.some((other) => other !== each && other.contains(each)));
  const editors = outermost.filter((each) => editorOf(each) || (isEditor(each) && isInPlainSight(each)));
  if (outermost.length) return editors.length === 1 && !outermost.every(isSegment) ? editors : outermost;
  // A line that an editor has drawn stands for the editor.
  return queryAll("textarea,[role=textbox]").filter((each) => editorOf(each)?.contains(element));
}

/** One box of a date or of a code. @param {Element} element */
function isSegment(element) {
  const isShort = element instanceof HTMLInputElement && element.maxLength >= 1 && element.maxLength <= 4;
  return isShort || (roleOf(element) === "spinbutton" && !element.matches("input")) || element.clientWidth < 70;
}

/** The field that an element stands for. With no ref, the page's only one. @param {string | null} ref */
export function textField(ref) {
  const element = elementOf(ref);
  const fields = fieldsIn(element);
  // A whole slider may have the role, and leave its value to the place of its handles.
  const isMute = fields.length === 1 && fields[0].matches("[role=slider]:not(input,[aria-valuenow],[aria-valuetext])");
  const inner = isMute ? handlesIn(fields[0]) : [];
  if (inner.length) return asSliders(inner);
  if (fields.length === 1) return { ref: refOf(fields[0]), kind: kindOf(fields[0]) };
  if (fields.length && fields.every((each) => kindOf(each) === "slider" && roleOf(each) === "slider")) {
    return { ref: refOf(fields[0]), kind: "sliders", parts: fields.map(refOf) };
  }
  if (fields.length)
    return { ref: refOf(fields[0]), kind: fields.every(isSegment) ? "segments" : "several", parts: fields.map(refOf) };
  const widget = twinOf(element) ?? element;
  // A slider with no role keeps its value in the input that it replaces.
  const holdsNumber =
    widget !== element && element instanceof HTMLInputElement && /^-?\d+(\.\d+)?$/.test(element.value);
  if (holdsNumber) return { ref: refOf(element), kind: "slider" };
  const handles = handlesIn(widget);
  if (handles.length) return asSliders(handles);
  const opens = widget !== element || /^(combobox|textbox|searchbox)$/.test(roleOf(element));
  const cell = opens || isControl(element) ? null : gridCellOf(element);
  if (cell) return { ref: refOf(cell), kind: "cell" };
  return { ref: refOf(widget), kind: opens && widget.localName !== "select" ? "closed" : null };
}

/** @param {string} ref */
export function isPressable(ref) {
  const element = elementOf(ref);
  return element === document.body || (isControl(element) && roleOf(element) !== "combobox");
}

/** Where a cell is. A grid may replace the cell, and its row, to edit it. @type {{box: DOMRect, holders: Element[]} | undefined} */
let cellPlace;

/** @param {string} ref */
export function markCell(ref) {
  const cell = elementOf(ref);
  cellPlace = { box: cell.getBoundingClientRect(), holders: lineage(cell) };
}

/** The focused field, if it is drawn in or over the marked cell, and is no part of another view or a dialog. */
export function cellEditor() {
  const field = focusedElement();
  if (!cellPlace || !field || !kindOf(field) || !isInPlainSight(field)) return null;
  const { box: place, holders } = cellPlace;
  const grid = holders.find((each) => each.role?.endsWith("grid"));
  const dialog = field.closest(":modal,[aria-modal=true]");
  if ((grid && !grid.isConnected) || (dialog && !holders.includes(dialog))) return null;
  const { left, right, top, bottom } = field.getBoundingClientRect();
  const isOver = left < place.x + place.width && right > place.x && top < place.y + place.height && bottom > place.y;
  return isOver ? { ref: refOf(field), kind: kindOf(field) } : null;
}

export function focusedField() {
  const element = focusedElement() ?? document.documentElement;
  return { ref: refOf(element), kind: kindOf(element) };
}

/** @param {string} ref */
export function fileInput(ref) {
  const element = elementOf(ref);
  const inputs = [element, element.closest("label")?.control, ...queryAll("input", element)];
  const found = [...new Set(inputs)].filter((each) => each?.matches("input[type=file]"));
  return found.length === 1 && found[0] ? refOf(found[0]) : null;
}

/** Focuses the element, or else the field or the control that it stands for. @param {string} ref */
export function focus(ref) {
  const element = elementOf(ref);
  const twin = twinOf(element);
  const takes = (/** @type {Element} */ each) => {
    /** @type {HTMLElement} */ (each).focus({ preventScroll: true });
    const focused = focusedElement();
    return focused !== null && (each === focused || (each !== document.body && lineage(focused).includes(each)));
  };
  markUsed(element);
  // Focusing the body of a frame does not give that frame the keyboard.
  if (window !== window.top) window.focus();
  const host = lineage(element).find(isEditor) ?? twin ?? element;
  if (takes(host)) return true;
  const [fields, focusable] = [
    fieldsIn(element),
    queryAll("[tabindex]:not([tabindex='-1']),button", host).filter(isSeen),
  ];
  const holder = lineage(element).find((each) => each.matches("[tabindex],button,a[href]"));
  const other = fields.length === 1 ? fields[0] : focusable.length === 1 ? focusable[0] : holder;
  return Boolean(other && takes(other));
}

/** @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Focuses a field. To replace, it selects what a plain field holds; else the caret stays, or goes to the end.
 * @param {string} ref @param {boolean} replace
 */
export function prepareToType(ref, replace) {
  const element = elementOf(ref);
  // main/listeners.js cancels this event if no handler would notice the focus moving, or tell keys from inserted text.
  const isHeard = [element, focusedElement()].some((each) =>
    each?.dispatchEvent(new Event("webken-keys", { cancelable: true, composed: true })),
  );
  const hasCaret =
    element === focusedElement() ||
    Boolean(Reflect.get(element, "selectionEnd")) ||
    (isEditor(element) && element.contains(getSelection()?.anchorNode ?? null));
  if ((element !== document.body || isEditor(element)) && !focus(ref)) return { problem: "does not take the focus" };
  if (element.hasAttribute("readonly") || element.ariaReadOnly === "true")
    return { problem: "is read-only", isReadOnly: true };
  const kind = kindOf(element);
  const isPlain = kind === "line" || kind === "lines";
  if (isPlain && (replace || !hasCaret)) /** @type {HTMLInputElement} */ (element).select();
  if (kind === "rich" && !replace && !hasCaret) getSelection()?.selectAllChildren(element);
  if ((isPlain || kind === "rich") && !replace && !hasCaret)
    getSelection()?.modify("move", "forward", "documentboundary");
  return { password: isPassword(element), before: textIn(element), isHeard };
}

/** Returns an example of the format if the value is refused. @param {string} ref @param {string} text */
export function setPicker(ref, text) {
  const input = /** @type {HTMLInputElement} */ (elementOf(ref));
  const before = input.value;
  input.value = input.type === "datetime-local" ? text.replace(" ", "T") : text;
  if (input.type === "color" ? input.value !== text.toLowerCase() : text && !input.value) {
    input.value = before;
    return PICKERS.get(input.type);
  }
  announceChange(input);
  return null;
}

/** Some editors ignore the key that selects all, or undo it as they take the focus. @param {string} ref */
export function selectWhole(ref) {
  const element = elementOf(ref);
  const letters = (/** @type {unknown} */ text) => String(text).replace(/[^\p{L}\p{N}]/gu, "");
  if (!isEditor(element) || letters(getSelection()).length >= letters(textIn(element)).length) return false;
  getSelection()?.selectAllChildren(element);
  return true;
}

/** An editor indents and closes brackets as keys come, but takes pasted text as it is.
 * True if the editor says that it took the text. @param {string} text @param {"paste" | "beforeinput"} type */
export function paste(text, type) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, composed: true };
  const event =
    type === "paste"
      ? new ClipboardEvent(type, { ...options, clipboardData })
      : new InputEvent(type, { ...options, inputType: "insertFromPaste", dataTransfer: clipboardData });
  return focusedElement()?.dispatchEvent(event) === false;
}

/** @param {Element} element */
export function textIn(element) {
  const surface = editorOf(element);
  if (surface) return editorText(surface);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  return drawnText(element, (each) => isPlaceholder(each));
}

/** What a field holds after typing, and what its widget shows around it. Null if it has gone. @param {string} ref */
export function readBack(ref) {
  const element = lookUp(ref);
  if (!element) return null;
  const focused = focusedElement();
  const widget =
    lineage(element)
      .slice(0, 5)
      .findLast((each) => each.clientHeight < 120 && each !== document.body) ?? element;
  const boxes = queryAll(TEXT_INPUT, widget).map((each) => (isPassword(each) ? "" : textIn(each)));
  const limit = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.maxLength : -1;
  const movedOn = focused !== element && Boolean(focused && kindOf(focused));
  return {
    text: textIn(element),
    around: drawnText(widget) + boxes.join(""),
    limit,
    movedOn,
    spread: focused && movedOn ? textFromTo(element, focused) : "",
    password: isPassword(element),
  };
}

/** A code's box passes what is typed on to the next. @param {Element} first @param {Element} last */
function textFromTo(first, last) {
  const boxes = queryAll(TEXT_INPUT).filter((each) => !isBackingField(each));
  return boxes
    .slice(boxes.indexOf(first), boxes.indexOf(last) + 1)
    .map(textIn)
    .join("");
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

/** @param {Element} element */
function isPlaceholder(element) {
  return element.matches("[contenteditable=false]") && getComputedStyle(element).pointerEvents === "none";
}
