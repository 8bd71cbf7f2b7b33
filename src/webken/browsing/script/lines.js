// Text as the lines in which it is drawn.

import { isInline, squash, UNREAD } from "./dom.js";
import { childrenOnScreen, concealment, isIconFont, isLegible } from "./sight.js";

/** Stand for the spaces and tabs that are drawn, while the rest are collapsed. */
const [KEPT_SPACE, KEPT_TAB] = ["\u00a0", "\u2001"];
const WIDEST_GUTTER = 100;

export class Lines {
  /** @type {string[]} */
  lines = [];
  line = "";
  /** Marks the next line that has text: a heading's hashes, a list item's dash. */
  prefix = "";
  /** How deep that line lies in a tree or a nested list. */
  depth = 0;
  /** Inside a heading or a table row, which stay on one line. */
  joined = 0;
  /** How many characters were left out because they cannot be seen. */
  hidden = 0;

  endLine() {
    if (this.joined) this.line += " ";
    else if (this.line) {
      const collapsed = this.line.replace(/[ \t\n\r\f]+/g, " ").replace(/^ /, "");
      const text = collapsed.trimEnd().replaceAll(KEPT_SPACE, " ").replaceAll(KEPT_TAB, "\t");
      this.line = "";
      if (!/[^\s\u200b\ufeff]/.test(text)) return;
      this.push("  ".repeat(this.depth) + this.prefix + text);
      [this.prefix, this.depth] = ["", 0];
    }
  }

  /** @param {string} line */
  push(line) {
    this.lines.push(line);
  }

  /** A field's text is read back, so here it gets no marks. @param {string} text @param {Element} _parent */
  marked(text, _parent) {
    return text;
  }

  /** @param {string} text */
  ownLine(text) {
    this.endLine();
    this.verbatim(text);
    this.endLine();
  }

  /** @param {string} text */
  verbatim(text) {
    this.line += text.replaceAll(" ", KEPT_SPACE).replaceAll("\t", KEPT_TAB);
  }

  /** @param {string} text @param {Element} parent @param {CSSStyleDeclaration} style */
  text(text, parent, style) {
    let spaces = /\s\s|[\t\n]|^\s|\s$/.test(text) ? style.whiteSpaceCollapse : "collapse";
    // A file is often shown as a table, with a line of code in each row.
    if (spaces !== "collapse" && this.joined && !parent.closest("code,pre")) spaces = "collapse";
    if (text.trim() && !isLegible(parent, style)) {
      this.hidden += squash(text).length;
      return;
    }
    if (/^\s*[a-z][a-z_\d]+\s*$/.test(text) && isIconFont(style)) return;
    if (spaces === "collapse") {
      this.line += this.marked(text, parent);
      return;
    }
    const pieces = text.split("\n");
    for (const [index, piece] of pieces.entries()) {
      if (index) this.endLine();
      if (spaces === "preserve-breaks") this.line += this.marked(piece, parent);
      else if (!piece && !this.joined && index && index < pieces.length - 1 && this.lines.length) this.lines.push("");
      else this.verbatim(this.marked(piece, parent));
    }
  }
}

/**
 * The text that an element shows, with its indentation and blank lines.
 * @param {Element} root @param {(element: Element) => boolean} skips
 */
export function drawnText(root, skips = () => false) {
  const drawn = new Lines();
  /** @param {Element} element */
  const add = (element) => {
    const style = getComputedStyle(element);
    if (UNREAD.has(element.localName) || element.matches("textarea,select") || style.display === "none") return;
    if (element !== root && (skips(element) || concealment(element, style))) return;
    const isBlock = element.localName === "br" || !isInline(style);
    if (isBlock) drawn.endLine();
    const before = drawn.lines.length;
    for (const child of childrenOnScreen(element, style)) {
      if (child instanceof Element) add(child);
      else if (child instanceof Text && style.visibility === "visible") drawn.text(child.data, element, style);
    }
    if (isBlock) drawn.endLine();
    if (isBlock && before && drawn.lines.length === before && isBlankLine(element)) drawn.lines.push("");
  };
  add(root);
  drawn.endLine();
  return drawn.lines.join("\n").trimEnd();
}

/** An empty row, as tall as one of its like that has text. @param {Element} element */
function isBlankLine(element) {
  if (element.localName === "br") return element.previousSibling?.nodeName === "BR" && Boolean(element.nextSibling);
  const rows = element.parentElement?.children ?? [];
  const written = Array.prototype.find.call(
    rows,
    (row) => row.localName === element.localName && row.textContent.trim(),
  );
  const height = element.clientHeight;
  return (
    Boolean(written) && height > 0 && height < 40 && (element.querySelector("br") || written.clientHeight === height)
  );
}

/** An editor's line numbers. @param {Element} element */
export function isGutter(element) {
  if (!/^[\d\s›⌄]*\d[\d\s›⌄]*$/.test(element.textContent ?? "") || isInline(getComputedStyle(element))) return false;
  return element.getBoundingClientRect().width < WIDEST_GUTTER;
}
