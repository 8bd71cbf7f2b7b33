// The page's text and HTML.

import { isPassword } from "./describe.js";
import { childrenOf, isInline, lineage, parentOf, queryAll, squash, UNREAD } from "./dom.js";
import { textIn } from "./fields.js";
import { isStruck, spelledScript, spellStrikes, standsApart, withStrike } from "./marks.js";
import { elementOf } from "./refs.js";
import { isEditor } from "./roles.js";
import { childrenOnScreen, concealment, escapingFrom, isLegible, seenElements } from "./sight.js";
import { undrawnRows } from "./undrawn.js";
import { editorOf, editorText } from "./widgets.js";

/** @param {Element} element */
function hasOwnText(element) {
  return [...element.childNodes].some((child) => child instanceof Text && child.data.trim());
}

/** Where innerText is wrong: it stops at shadow roots, and knows nothing of marks, or of what is out of sight or order. @param {Element} element */
function needsCare(element) {
  if (element.shadowRoot || element.localName === "slot") return true;
  if (!element.textContent || !element.checkVisibility()) return false;
  const style = getComputedStyle(element);
  const [written, shown] = [[...childrenOf(element)], [...childrenOnScreen(element, style)]];
  if (concealment(element, style) || written.some((child, at) => child !== shown[at])) return true;
  if (spelledScript(element) || written.some(standsApart)) return true;
  return hasOwnText(element) && (isStruck(element) || !isLegible(element, style));
}

/** The text that a person sees. @param {string | null} ref */
export function visibleText(ref) {
  const root = ref ? elementOf(ref) : (document.body ?? document.documentElement);
  if (root.matches("textarea,input") || isEditor(root) || editorOf(root)) return isPassword(root) ? "" : textIn(root);
  const editors = new Set(queryAll("textarea,[role=textbox]", root).flatMap((field) => editorOf(field) ?? []));
  const holders = new Set([...editors, ...[root, ...queryAll("*", root)].filter(needsCare)].flatMap(lineage));
  // Marks where blocks meet, so that only those line breaks are merged.
  const BREAK = "\0";
  /** @param {Element} element @returns {string} */
  const textOf = (element) => {
    const style = getComputedStyle(element);
    if (style.display === "none" || UNREAD.has(element.localName) || element.matches("textarea")) return "";
    if (element.localName === "br") return "\n";
    const reason = holders.has(element) && element !== root && concealment(element, style);
    if (reason) return reason === "cropped" ? escapingFrom(element).map(textOf).join("") : "";
    let text = "";
    if (editors.has(element)) text = editorText(element);
    else if (element instanceof HTMLElement && !holders.has(element)) text = element.innerText;
    else {
      const shows = style.visibility === "visible" && isLegible(element, style);
      if (shows && element !== root && spelledScript(element)) return withStrike(spelledScript(element), element);
      for (const child of childrenOnScreen(element, style)) {
        if (standsApart(child)) text += " ";
        if (child instanceof Element) text += textOf(child);
        else if (child instanceof Text && shows)
          text += withStrike(
            style.whiteSpaceCollapse === "collapse" ? child.data.replace(/\s+/g, " ") : child.data,
            element,
          );
      }
    }
    if (style.display === "table-cell") return `${text.replaceAll(BREAK, " ").trim()}\t`;
    return isInline(style) ? text : BREAK + text + BREAK;
  };
  const blocks = spellStrikes(textOf(root))
    .split(BREAK)
    .map((block) => block.replace(/^ (?! )/, "").trimEnd());
  return blocks.filter(Boolean).join("\n").replace(/^\n+/, "");
}

/** What a reading of the text lacks: how many characters are hidden, and whether a list is drawn in part. @param {string | null} ref */
export function leftOut(ref) {
  const root = ref ? elementOf(ref) : (document.body ?? document.documentElement);
  const seen = seenElements(root);
  /** @param {Element} element @returns {number} */
  const hiddenIn = (element) => {
    if (UNREAD.has(element.localName) || element.matches("select,textarea,canvas,video,audio,iframe")) return 0;
    const shows = seen.has(element) && (!hasOwnText(element) || isLegible(element, getComputedStyle(element)));
    let count = 0;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) count += hiddenIn(child);
      else if (child instanceof Text && !shows) count += squash(child.data).length;
    }
    return count;
  };
  return { hidden: hiddenIn(root), hasMoreRows: [...undrawnRows(root).keys()].some((list) => seen.has(list)) };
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
    if (form === "flat" && node.localName === "style") return [];
    const style = form === "displayed" ? getComputedStyle(node) : null;
    if (style?.display === "none") return [];
    const reason = style && !node.matches("input") && concealment(node, style);
    if (reason) return reason === "cropped" ? escapingFrom(node).flatMap(copy) : [];
    const isMute = style && hasOwnText(node) && !(style.visibility === "visible" && isLegible(node, style));
    const closed = node instanceof HTMLDetailsElement && form === "flat";
    const children = [...(form === "source" || closed ? node.childNodes : childrenOf(node))]
      .filter((child) => !(isMute && child instanceof Text))
      .flatMap(copy);
    if (form !== "source" && node instanceof HTMLSlotElement) return children;
    const element = inert.importNode(node, false);
    if (isPassword(node)) element.removeAttribute("value");
    for (const child of children) element.appendChild(child);
    if (form !== "source") writeLook(node, element);
    return [element];
  };
  const doctype = !ref && document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "";
  const copies = copy(elementOf(ref)).map((node) => (node instanceof Element ? node.outerHTML : ""));
  // The link stands for the sheets that were left out, so that their absence is not taken for a white page.
  return doctype + copies.join("") + (form === "flat" ? "<link rel=stylesheet>" : "");
}

/**
 * Put on a copy what only the browser knows: that the element is hidden or struck through, and the state of a control.
 * The reader of the HTML decides whether something hidden is a tab, which it keeps.
 * @param {Element} element @param {Element} copy
 */
function writeLook(element, copy) {
  const style = getComputedStyle(element);
  const isLaidOut = element.checkVisibility();
  const parent = parentOf(element);
  const hidesAll =
    style.visibility !== "visible" &&
    ![...element.children].some((child) => child.checkVisibility({ visibilityProperty: true }));
  const isInvisible = hidesAll && (!parent || getComputedStyle(parent).visibility === "visible");
  const isConcealed =
    isLaidOut && !element.matches("input") && concealment(element, style) && !escapingFrom(element).length;
  const isIllegible = isLaidOut && !element.childElementCount && hasOwnText(element) && !isLegible(element, style);
  if (style.display === "none" || isInvisible || isConcealed || isIllegible) copy.setAttribute("style", "display:none");
  else if (style.textDecorationLine.includes("line-through"))
    copy.setAttribute("style", "text-decoration:line-through");
  else if (element.matches("[hidden],.hidden,.hide,.is-hidden,.d-none")) {
    copy.setAttribute("style", `display:${style.display}`);
    copy.removeAttribute("hidden");
  }
  if (element instanceof HTMLInputElement) copy.toggleAttribute("checked", element.checked);
  if (element instanceof HTMLTextAreaElement && element.readOnly) copy.textContent = element.value;
}
