// The page as lines of readable text, with a ref on each control.

import { watchLook } from "./changes.js";
import {
  hasCustomChild,
  holdsTargets,
  isClickable,
  isListOfItems,
  learnListeners,
  onlyHoldsControls,
} from "./clickables.js";
import { describeControl } from "./describe.js";
import { childrenOf, descendantsOf, isInline, isUnread, isVisible, queryAll, squash, UNREAD } from "./dom.js";
import { placeOn, railOf } from "./handles.js";
import { iconIn, switchesIn } from "./icons.js";
import { shownRef } from "./identity.js";
import { isGutter, Lines } from "./lines.js";
import { itemMarker, spelledScript, spellStrikes, standsApart, withStrike } from "./marks.js";
import { bareLabel, isDroppedList, nameOf } from "./names.js";
import { elementOf, refOf } from "./refs.js";
import { FIELDS, isControl, isEditor, LIKELY_CONTROL, levelOf, roleOf } from "./roles.js";
import { childrenOnScreen, concealment, escapingFrom, isSeen } from "./sight.js";
import { tickOf } from "./ticks.js";
import { Depths } from "./trees.js";
import { undrawnRows } from "./undrawn.js";
import { editorOf, editorText, isBackingField, isRendered, surfaceOf } from "./widgets.js";

const LONGEST_CLICKABLE = 150;
const ITEM_MARKER = /^(-|-?\d+\.) /;
const ANNOUNCED = new Set(["dialog", "alertdialog", "alert", "menu", "listbox"]);
const EDITED_IN_PLACE = new Set(["paragraph", "heading", "listitem", "cell", "gridcell"]);
/** A form with none of these is only a button, such as a row's Delete. */
const FORM_FIELD = "input:not([type=hidden],[type=submit],[type=image]),select,textarea";
const OPAQUE = new Set(["canvas", "video", "audio", "object", "embed"]);

class Outline extends Lines {
  /** Where each frame's own lines belong. @type {{ref: string, line: number}[]} */
  frames = [];
  /** @type {HTMLCanvasElement[]} */
  canvases = [];
  /** Inside a label or a control, whose text is already a name. */
  muted = 0;
  /** Inside a box that takes clicks, perhaps on behalf of its items. */
  delegating = 0;
  /** The name of the field on the last line, which the text beside it need not repeat. */
  lastName = "";
  /** @type {Set<Element>} */
  items = new Set();
  /** @type {Set<Element>} */
  described = new Set();
  /** The cells of frozen panes that were written in their places in the grid. @type {Set<Element>} */
  copies = new Set();
  depths = new Depths();
  treeDepth = 0;

  /** @param {Element} root @param {boolean} withUrls */
  constructor(root, withUrls) {
    super();
    this.undrawn = undrawnRows(root);
    this.withUrls = withUrls;
    const named = queryAll("[aria-labelledby]:is(input,textarea,[aria-haspopup],[role=combobox],[role=spinbutton])");
    /** The ids of labels, whose clicks only focus their fields. */
    this.labels = new Set(named.flatMap((field) => field.getAttribute("aria-labelledby")?.split(" ") ?? []));
    /** The field of each box that is a code editor or a terminal. */
    this.editors = new Map(queryAll("textarea,[role=textbox]").map((field) => [editorOf(field), field]));
  }

  /** @param {string} line */
  push(line) {
    if (!this.lastName || bareLabel(line) !== this.lastName) this.lines.push(spellStrikes(line));
    this.lastName = "";
  }

  /** @param {string} text @param {Element} parent */
  marked(text, parent) {
    return withStrike(text, parent);
  }

  /** @param {Element} element @param {string} parentCursor */
  element(element, parentCursor) {
    const tag = element.localName;
    if (isUnread(element)) return;
    const style = getComputedStyle(element);
    if (this.copies.has(element)) return;
    const display = style.display;
    if (display === "none") {
      this.leaveOut(element);
      return;
    }
    const reason = concealment(element, style, display);
    const block = tag === "br" || !isInline(style, display);
    if (block) this.endLine();
    if (style.visibility !== "visible") this.invisible(element, style, parentCursor);
    else if (reason) this.concealed(element, reason, style);
    else {
      this.visible(element, style, parentCursor);
      if (this.undrawn.has(element) && !this.muted) this.ownLine(this.undrawn.get(element) ?? "");
    }
    if (block) this.endLine();
  }

  /** Counts the text of a node, but for that of some layers in it. @param {Node} node @param {Element[]} shown */
  leaveOut(node, shown = []) {
    if (this.muted) return;
    if (node instanceof Text) this.hidden += squash(node.data).length;
    if (!(node instanceof Element) || UNREAD.has(node.localName) || node.matches("select,textarea")) return;
    if (!shown.includes(node)) for (const child of childrenOf(node)) this.leaveOut(child, shown);
  }

  /** Its children may show all the same. @param {Element} element @param {CSSStyleDeclaration} style @param {string} parentCursor */
  invisible(element, style, parentCursor) {
    const role = roleOf(element);
    const copy = /cell|header/.test(role) ? frozenCopyOf(element) : null;
    if (copy) {
      this.children(copy, getComputedStyle(copy));
      this.copies.add(copy);
      if (this.joined && element.nextElementSibling) this.line += " | ";
    } else if (role === "row") this.container(element, role, style);
    else {
      for (const child of childrenOf(element)) {
        if (child instanceof Element) this.element(child, parentCursor);
        else this.leaveOut(child);
      }
    }
  }

  /** Its text is left out. @param {Element} element @param {string} reason @param {CSSStyleDeclaration} style */
  concealed(element, reason, style) {
    // A row's buttons may be transparent until the mouse comes. A closed menu lets the mouse through.
    const appearsOnHover = reason === "transparent" && style.pointerEvents !== "none";
    for (const each of [element, ...descendantsOf(element)]) {
      if (!isControl(each) || !isRendered(each) || isBackingField(each)) continue;
      const awaitsMouse = appearsOnHover && isVisible(each) && !/^(option|menuitem)/.test(roleOf(each));
      const isWorking = awaitsMouse || surfaceOf(each) || (each === element && each.matches("input[type=file]"));
      if (isWorking) this.control(each, roleOf(each));
    }
    const layers = reason === "cropped" ? escapingFrom(element) : [];
    for (const layer of layers) this.element(layer, "auto");
    this.leaveOut(element, layers);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {string} parentCursor */
  visible(element, style, parentCursor) {
    const role = roleOf(element);
    const field = this.editors.get(element);
    const start = this.line.length;
    if (field) this.editor(element, field, style);
    else if (isControl(element, role)) {
      if (!isBackingField(element)) this.control(element, role);
      const holdsControls = element.localName !== "select" && element.querySelector(`${LIKELY_CONTROL},[role],ul`);
      if (holdsControls || element.shadowRoot) this.mutedChildren(element, style);
    } else if (role === "iframe") this.frame(element);
    else if (this.muted) this.withinName(element, role, style);
    else if (EDITED_IN_PLACE.has(role) && isEditor(element)) this.control(element, "textbox");
    else if (element instanceof HTMLLabelElement && element.control) this.label(element, element.control, style);
    else if (this.labels.has(element.id)) this.container(element, role, style);
    else if (OPAQUE.has(element.localName)) this.opaque(element);
    else if (railOf(element)) this.handle(element);
    else if (this.items.has(element) || isClickable(element, role, style, parentCursor))
      this.clickable(element, role, style);
    else if (role === "img" || element instanceof SVGSVGElement) this.image(element, style);
    else if (spelledScript(element)) this.text(spelledScript(element), element, style);
    else if (!numbersAnEditor(element)) this.container(element, role, style);
    if (/cell|header/.test(role) && !this.muted) this.endCell(element, start);
  }

  /** @param {Element} cell @param {number} start Where on the line it began. */
  endCell(cell, start) {
    // A tick or a cross would read as an empty cell.
    const icon = this.joined && cell.firstElementChild && !this.line.slice(start).trim() && iconIn(cell);
    if (icon) this.line += `(${icon})`;
    if (/^(ascending|descending)$/.test(cell.ariaSort ?? "")) this.line += ` (${cell.ariaSort})`;
    if (this.joined && cell.nextElementSibling) this.line += " | ";
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  children(element, style) {
    if (this.delegating && !this.muted && isListOfItems(element, style)) {
      for (const item of element.children) this.items.add(item);
    }
    let cursor;
    for (const child of childrenOnScreen(element, style)) {
      if (!this.muted && /[\p{L}\p{N}]/u.test(this.line.slice(-1)) && standsApart(child)) this.line += " ";
      if (child instanceof Element) {
        cursor ??= style.cursor;
        this.element(child, cursor);
      } else if (child instanceof Text && !this.muted) this.text(child.data, element, style);
    }
  }

  /** Only the controls among the children. @param {Element} element @param {CSSStyleDeclaration} style */
  mutedChildren(element, style) {
    this.muted++;
    this.children(element, style);
    this.muted--;
  }

  /** A list that drops from a control is no part of its name. @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  withinName(element, role, style) {
    const isList = role === "list" || ANNOUNCED.has(role) || isListOfItems(element, style);
    if (!(isList || isDroppedList(element, style)) || style.position !== "absolute") {
      this.children(element, style);
      return;
    }
    const muted = this.muted;
    this.muted = 0;
    this.delegating++;
    this.container(element, role, style);
    this.delegating--;
    this.muted = muted;
  }

  /** @param {Element} element @param {string} role */
  control(element, role) {
    if (this.described.has(element)) return;
    const text = describeControl(element, role, this.withUrls);
    if (role === "treeitem" && !this.joined) {
      this.endLine();
      this.treeDepth = this.depths.of(element, role);
    }
    // An item's own controls stand at its depth.
    const depth = (role === "treeitem" || this.muted) && element.closest("[role=treeitem]") ? this.treeDepth : 0;
    if (!FIELDS.has(role) && role !== "listbox") {
      if (role === "treeitem" && !this.joined) this.depth = depth;
      else this.depth ||= depth;
      this.line += text;
      return;
    }
    this.described.add(element);
    const name = bareLabel(nameOf(element, role));
    this.endLine();
    const repeats = name && !this.joined && bareLabel(this.lines.at(-1) ?? "") === name;
    if (repeats) this.lines.pop();
    this.depth ||= depth;
    this.ownLine(text);
    if (!repeats && !this.joined) this.lastName = name;
  }

  /** @param {Element} surface @param {Element} field @param {CSSStyleDeclaration} style */
  editor(surface, field, style) {
    this.control(field, "textbox");
    const text = editorText(surface);
    if (this.joined) this.line += text;
    else if (text) this.lines.push(...text.split("\n"));
    else for (const canvas of surface.querySelectorAll("canvas")) this.opaque(canvas);
    this.mutedChildren(surface, style);
  }

  /** @param {Element} label @param {Element} control @param {CSSStyleDeclaration} style */
  label(label, control, style) {
    const isReplaced = isBackingField(control);
    // A styled checkbox or file button often hides the real one, and the label takes the clicks.
    if (!isReplaced && !isSeen(control) && control.matches("input")) this.control(control, roleOf(control));
    if (isReplaced || control.matches("[aria-label],[aria-labelledby]") || !isControl(control))
      this.children(label, style);
    else this.mutedChildren(label, style);
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  clickable(element, role, style) {
    const isSimple =
      role !== "row" &&
      element.localName !== "slot" &&
      (element.textContent ?? "").trim().length <= LONGEST_CLICKABLE &&
      !element.shadowRoot &&
      !element.querySelector(`${LIKELY_CONTROL},[role]:not([role=img],[role=presentation]),slot,canvas,pre,table`) &&
      !hasCustomChild(element) &&
      !holdsTargets(element, style) &&
      ![element, ...element.querySelectorAll("*")].some((each) => isListOfItems(each) && isVisible(each));
    if (isSimple) {
      const isDrawn = style.cursor !== "auto" || element.textContent?.trim() || element.firstElementChild || element.id;
      if (!(isDrawn && isVisible(element))) return;
      const parts = element.textContent?.trim() ? switchesIn(element) : [];
      for (const each of [...parts, element]) this.line += describeControl(each, "clickable");
      return;
    }
    const invites =
      this.items.has(element) || style.cursor === "pointer" || element.getAttribute("draggable") === "true";
    const hasOwnControl = element.shadowRoot && descendantsOf(element).some((each) => isControl(each));
    if (invites && !ANNOUNCED.has(role) && !hasOwnControl && !onlyHoldsControls(element)) {
      const tick = tickOf(element, "box");
      this.prefix += `[${shownRef(element, "box", nameOf(element, "box"))} clickable${tick ? ` ${tick}` : ""}] `;
    }
    if (this.joined || this.line.trim()) [this.line, this.prefix] = [this.line + this.prefix, ""];
    this.delegating++;
    this.container(element, role, style);
    this.delegating--;
    if (this.prefix && !this.line.trim()) [this.line, this.prefix] = [this.prefix, ""];
  }

  /** A slider with no role has only a place to show. @param {Element} element */
  handle(element) {
    const rail = railOf(element);
    const share = rail ? Math.round(100 * placeOn(element, rail)) : 0;
    this.ownLine(`[${shownRef(element, "slider", nameOf(element, "slider"))} slider, ${share}% along]`);
  }

  /** @param {Element} element */
  opaque(element) {
    if (!isVisible(element)) return;
    this.line += ` ${describeControl(element, element.localName)} `;
    if (!(element instanceof HTMLCanvasElement)) return;
    this.canvases.push(element);
    const rows = [...element.querySelectorAll("tr,[role=row]")];
    const cells = rows.map((row) => [...row.children].map((cell) => squash(cell.textContent ?? "")).join(" | "));
    for (const line of rows.length ? cells : [squash(element.textContent ?? "")]) if (line) this.ownLine(line);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  image(element, style) {
    const name = element.ariaHidden === "true" ? "" : nameOf(element, "img");
    if (name) this.line += ` [img ${JSON.stringify(name)}] `;
    if (element instanceof SVGSVGElement) this.children(element, style);
  }

  /** @param {Element} element */
  frame(element) {
    if (!isVisible(element)) return;
    this.ownLine(describeControl(element, "iframe"));
    this.frames.push({ ref: refOf(element), line: this.lines.length + (this.joined ? 1 : 0) });
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  container(element, role, style) {
    const isItem = (role === "listitem" || role === "row") && !this.joined && !this.line;
    if (isItem) this.depth = this.depths.of(element, role);
    if (role === "heading") {
      this.prefix = `${"#".repeat(Math.min(6, levelOf(element)))} ${this.prefix.replace(/^- /, "")}`;
      this.depth = 0;
    } else if (role === "listitem" && !ITEM_MARKER.test(this.prefix))
      this.prefix = `${itemMarker(element, style)} ${this.prefix}`;
    else if (role === "progressbar" || role === "meter") this.line += ` ${describeControl(element, role)} `;
    else if (ANNOUNCED.has(role) && element.textContent?.trim()) this.ownLine(describeControl(element, role));
    const oneLine = role === "heading" || (role === "row" && !holdsLayout(element));
    if (oneLine) this.joined++;
    this.children(element, style);
    if (role === "row" && element.ariaSelected === "true") this.line += " (selected)";
    if (role === "row" && element.ariaExpanded)
      this.line += element.ariaExpanded === "true" ? " (expanded)" : " (collapsed)";
    if (role === "row" && oneLine) this.line = this.line.replace(/ \| +$/, "");
    if (oneLine) this.joined--;
    if (role === "heading" || role === "listitem") {
      this.endLine();
      if (!this.joined && !this.prefix.includes("[")) this.prefix = "";
    }
    if (isItem && !this.line) this.depth = 0;
  }
}

/** @param {Element} row */
function holdsLayout(row) {
  const forms = [...row.querySelectorAll("form")];
  return Boolean(row.querySelector("table,h1,h2,h3,pre")) || forms.some((form) => form.querySelector(FORM_FIELD));
}

/** A grid hides its own headers, and draws copies over them that do not scroll. @param {Element} cell */
function frozenCopyOf(cell) {
  const { left, top, width, height } = cell.getBoundingClientRect();
  const root = /** @type {Document | ShadowRoot} */ (cell.getRootNode());
  const copy = root.elementFromPoint(left + width / 2, top + height / 2)?.closest(cell.localName);
  const isLater = copy && cell.compareDocumentPosition(copy) === Node.DOCUMENT_POSITION_FOLLOWING;
  return isLater && copy.textContent === cell.textContent ? copy : null;
}

/** @param {Element} element */
function numbersAnEditor(element) {
  const next = element.ariaHidden === "true" ? element.nextElementSibling : null;
  return Boolean(next && isEditor(next) && isGutter(element));
}

/** @param {string | null} ref @param {boolean} withUrls */
export function snapshot(ref, withUrls) {
  learnListeners();
  const root = elementOf(ref);
  const outline = new Outline(root, withUrls);
  outline.element(editorOf(root) ?? root, "auto");
  outline.endLine();
  if (ref && root instanceof HTMLSelectElement) outline.lines.push(...[...root.options].map((option) => option.label));
  const look = ref ? null : watchLook(outline.canvases);
  return {
    text: outline.lines.join("\n"),
    frames: outline.frames,
    title: document.title,
    look,
    hidden: outline.hidden,
  };
}
