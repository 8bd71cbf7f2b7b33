// The page as lines of readable text, with a ref on each control.

import { describeControl } from "./describe.js";
import { childrenOf, isInline, isVisible, squash, UNREAD } from "./dom.js";
import { nameOf } from "./names.js";
import { elementOf, refOf } from "./refs.js";
import { FIELDS, isControl, LIKELY_CONTROL, roleOf } from "./roles.js";

const LONGEST_CLICKABLE = 150;
const ANNOUNCED = new Set(["dialog", "alertdialog", "alert", "menu", "listbox"]);
const OPAQUE = new Set(["canvas", "video", "audio", "object", "embed"]);

/** Elements with click listeners, which only the page's own world can see. @type {WeakSet<EventTarget>} */
const listening = new WeakSet();
window.addEventListener("webken-listener", (event) => listening.add(event.composedPath()[0]), true);

class Outline {
  /** @type {string[]} */
  lines = [];
  /** Where each frame's own lines belong. @type {{ref: string, line: number}[]} */
  frames = [];
  line = "";
  /** Marks the next line that has text: a heading's hashes, a list item's dash. */
  prefix = "";
  /** Inside a heading or a table row, which stay on one line. */
  joined = 0;
  /** Inside a label or a control, whose text is already a name. */
  muted = 0;

  /** @param {boolean} withUrls */
  constructor(withUrls) {
    this.withUrls = withUrls;
  }

  endLine() {
    if (this.joined) this.line += " ";
    else if (this.line) {
      const text = squash(this.line);
      this.line = "";
      if (!text) return;
      this.lines.push(this.prefix + text);
      this.prefix = "";
    }
  }

  /** @param {string} text */
  ownLine(text) {
    this.endLine();
    this.line += text;
    this.endLine();
  }

  /** @param {Element} element @param {string} parentCursor */
  element(element, parentCursor) {
    const tag = element.localName;
    if (UNREAD.has(tag)) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || isDecoration(element)) return;
    const block = tag === "br" || !isInline(style);
    if (block) this.endLine();
    if (style.visibility === "visible") this.visible(element, style, parentCursor);
    else for (const child of childrenOf(element)) if (child instanceof Element) this.element(child, parentCursor);
    if (block) this.endLine();
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {string} parentCursor */
  visible(element, style, parentCursor) {
    const role = roleOf(element);
    if (isControl(element, role)) this.control(element, role, style);
    else if (role === "iframe") this.frame(element);
    else if (this.muted) this.children(element, style);
    else if (element instanceof HTMLLabelElement && element.control) this.label(element, element.control, style);
    else if (isClickable(element, style, parentCursor)) this.clickable(element, role, style);
    else if (OPAQUE.has(element.localName)) this.line += ` ${describeControl(element, element.localName)} `;
    else if (role === "img" || element instanceof SVGSVGElement) this.image(element, style);
    else this.container(element, role, style);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  children(element, style) {
    if (element.hasAttribute("hidden") && style.contentVisibility === "hidden") return;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.element(child, style.cursor);
      else if (child instanceof Text && !this.muted) this.text(child.data, style);
    }
  }

  /** @param {string} text @param {CSSStyleDeclaration} style */
  text(text, style) {
    if (!text.includes("\n") || style.whiteSpace === "normal" || style.whiteSpace === "nowrap") this.line += text;
    else {
      for (const [index, piece] of text.split("\n").entries()) {
        if (index) this.endLine();
        this.line += piece;
      }
    }
  }

  /** Only the controls among the children. @param {Element} element @param {CSSStyleDeclaration} style */
  mutedChildren(element, style) {
    this.muted++;
    this.children(element, style);
    this.muted--;
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  control(element, role, style) {
    const text = describeControl(element, role, this.withUrls);
    if (FIELDS.has(role) || role === "listbox") this.ownLine(text);
    else this.line += text;
    if (element.localName !== "select" && element.querySelector(`${LIKELY_CONTROL},[role]`)) {
      this.mutedChildren(element, style);
    }
  }

  /** @param {Element} label @param {Element} control @param {CSSStyleDeclaration} style */
  label(label, control, style) {
    // A styled checkbox or file button often hides the real one, and the label takes the clicks.
    if (!control.checkVisibility({ visibilityProperty: true })) this.ownLine(describeControl(control, roleOf(control)));
    if (control.hasAttribute("aria-label") || control.hasAttribute("aria-labelledby") || !isControl(control)) {
      this.children(label, style);
    } else this.mutedChildren(label, style);
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  clickable(element, role, style) {
    const simple = role !== "row" && !element.shadowRoot && !element.querySelector(`${LIKELY_CONTROL},[role],slot`);
    if (simple && (element.textContent ?? "").trim().length <= LONGEST_CLICKABLE && !hasCustomChild(element)) {
      this.line += describeControl(element, "clickable");
      return;
    }
    if (style.cursor === "pointer" && !element.shadowRoot) this.line += `[${refOf(element)} clickable] `;
    this.container(element, role, style);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  image(element, style) {
    const name = nameOf(element, "img");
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
    if (role === "heading") this.prefix = `${"#".repeat(levelOf(element))} `;
    else if (role === "listitem") this.prefix = "- ";
    else if (role === "progressbar" || role === "meter") this.line += ` ${describeControl(element, role)} `;
    else if (ANNOUNCED.has(role) && element.textContent?.trim()) this.ownLine(describeControl(element, role));
    const oneLine = role === "heading" || (role === "row" && !element.querySelector("table,h1,h2,h3,pre,form"));
    if (oneLine) this.joined++;
    this.children(element, style);
    if (oneLine) this.joined--;
    if (this.joined && /cell|header/.test(role) && element.nextElementSibling) this.line += " | ";
    if (role === "heading" || role === "listitem") {
      this.endLine();
      if (!this.joined) this.prefix = "";
    }
  }
}

/** @param {Element} heading */
function levelOf(heading) {
  return Math.min(6, Number(heading.getAttribute("aria-level")) || Number(heading.localName[1]) || 2);
}

/** A web component may hold controls that no selector sees. @param {Element} element */
function hasCustomChild(element) {
  return [...element.querySelectorAll("*")].some((child) => child.shadowRoot);
}

/** Libraries also hide the whole page from screen readers behind a menu; that page stays. @param {Element} element */
function isDecoration(element) {
  return element.ariaHidden === "true" && !element.querySelector(LIKELY_CONTROL) && !element.matches("input");
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {string} parentCursor */
function isClickable(element, style, parentCursor) {
  if (element === document.body || element === document.documentElement) return false;
  if (style.cursor === "pointer" && parentCursor !== "pointer") return true;
  return listening.has(element) || element.hasAttribute("onclick") || element.getAttribute("draggable") === "true";
}

/** @param {string | null} ref @param {boolean} withUrls */
export function snapshot(ref, withUrls) {
  window.dispatchEvent(new Event("webken-listeners"));
  const outline = new Outline(withUrls);
  const root = elementOf(ref);
  outline.element(root, "auto");
  outline.endLine();
  if (ref && root instanceof HTMLSelectElement) outline.lines.push(...[...root.options].map((option) => option.label));
  return { text: outline.lines.join("\n"), frames: outline.frames, title: document.title };
}
