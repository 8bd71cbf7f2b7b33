// The page's text and HTML.

import { isPassword } from "./describe.js";
import { childrenOf, isInline, lineage, queryAll, UNREAD } from "./dom.js";
import { elementOf } from "./refs.js";

/** innerText, which stops at shadow roots, continued through them. @param {string | null} ref */
export function visibleText(ref) {
  const root = ref ? elementOf(ref) : (document.body ?? document.documentElement);
  const composed = [root, ...queryAll("*", root)].filter((each) => each.shadowRoot || each.localName === "slot");
  const holders = new Set(composed.flatMap(lineage));
  /** @param {Node} node @returns {string} */
  const textOf = (node) => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, " ") : "";
    const style = getComputedStyle(node);
    if (style.display === "none" || UNREAD.has(node.localName)) return "";
    const whole = node instanceof HTMLElement && !holders.has(node);
    const text = whole ? node.innerText : [...childrenOf(node)].map(textOf).join("");
    return isInline(style) ? text : `\n${text}\n`;
  };
  return (holders.size ? textOf(root).replace(/ *\n\s*/g, "\n") : textOf(root)).trim();
}

/**
 * HTML without passwords: as the page holds it, with shadow roots put in place, or only what is also displayed.
 * @param {string | null} ref @param {"source" | "flat" | "displayed"} form
 */
export function markup(ref, form) {
  // Nothing loads or runs in this document.
  const inert = document.implementation.createHTMLDocument();
  /** @param {Node} node @returns {Node[]} */
  const copy = (node) => {
    if (!(node instanceof Element) || node instanceof HTMLTemplateElement) return [inert.importNode(node, true)];
    if (node.localName === "webken-overlay" || (form !== "source" && node.localName === "noscript")) return [];
    if (form === "displayed" && getComputedStyle(node).display === "none") return [];
    const closed = node instanceof HTMLDetailsElement && form === "flat";
    const children = [...(form === "source" || closed ? node.childNodes : childrenOf(node))].flatMap(copy);
    if (form !== "source" && node instanceof HTMLSlotElement) return children;
    const element = inert.importNode(node, false);
    if (isPassword(node)) element.removeAttribute("value");
    for (const child of children) element.appendChild(child);
    return [element];
  };
  const doctype = !ref && document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "";
  const copies = copy(elementOf(ref)).map((node) => (node instanceof Element ? node.outerHTML : ""));
  return doctype + copies.join("");
}
