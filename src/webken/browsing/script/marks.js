// Looks that change what text means: a line through it, a raised or lowered place, a gap, an item's number.

import { childrenOf, isInline, parentOf, squash } from "./dom.js";

/** Pixels. */
const NARROWEST_GAP = 3;
const LONGEST_SCRIPT = 20;
/** A code point that no text uses. */
const STRIKE = "\ufdd0";

/** Kept for one command. @type {Map<Element, boolean>} */
const struckElements = new Map();
/** @type {Map<Element, number>} */
const itemNumbers = new Map();

export function forgetMarks() {
  struckElements.clear();
  itemNumbers.clear();
}

/** A line is not inherited, but drawn through all that flows in its element. @param {Element} element @returns {boolean} */
export function isStruck(element) {
  let struck = struckElements.get(element);
  if (struck === undefined) {
    const [style, parent] = [getComputedStyle(element), parentOf(element)];
    struck =
      element.localName === "del" ||
      style.textDecorationLine.includes("line-through") ||
      Boolean(parent && isStruck(parent) && flowsInParent(style));
    struckElements.set(element, struck);
  }
  return struck;
}

/** @param {CSSStyleDeclaration} style */
function flowsInParent(style) {
  return !style.display.startsWith("inline-") && style.float === "none" && !/absolute|fixed/.test(style.position);
}

/** Text between STRIKE marks, if its element is struck. @param {string} text @param {Element} parent */
export function withStrike(text, parent) {
  return text.trim() && isStruck(parent) ? text.replace(/\S(.*\S)?/g, `${STRIKE}$&${STRIKE}`) : text;
}

/** Struck pieces that follow one another become one. @param {string} text */
export function spellStrikes(text) {
  return text.replace(new RegExp(`${STRIKE}( ?)${STRIKE}`, "g"), "$1").replaceAll(STRIKE, "~~");
}

/** The struck text that shows in an element. @param {Element} element @returns {string} */
export function struckIn(element) {
  let text = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += child.data.trim() && isStruck(element) ? child.data : " ";
    else if (child instanceof Element && child.textContent && child.checkVisibility()) text += struckIn(child);
  }
  return text;
}

/** `^6` or `_i` for a superscript or a subscript that would else run into the text before it. @param {Element} element */
export function spelledScript(element) {
  const sign = element.localName === "sup" ? "^" : element.localName === "sub" ? "_" : "";
  if (!sign || !/[\p{L}\p{N})\]]$/u.test(nodeBefore(element)?.textContent ?? "")) return "";
  const text = squash(/** @type {HTMLElement} */ (element).innerText);
  const isPlain = text.length <= LONGEST_SCRIPT && !element.querySelector("a,button,[role]");
  if (!isPlain || !/[\p{L}\p{N}]/u.test(text) || /^(st|nd|rd|th)$|^\[/.test(text)) return "";
  const runsOn = /^[\p{L}\p{N}]/u.test(element.nextSibling?.textContent ?? "");
  return /^[-−+]?[\p{L}\p{N}]+$/u.test(text) && !runsOn ? sign + text : `${sign}(${text})`;
}

/** @param {Node} node */
function nodeBefore(node) {
  let before = node.previousSibling;
  while (before && (before instanceof Comment || before.nodeValue === "")) before = before.previousSibling;
  return before;
}

/** Whether only layout parts a node's first word from the word before it, as with two badges. @param {Node} node */
export function standsApart(node) {
  const before = nodeBefore(node);
  if (!before || ![before, node].every((each) => !(each instanceof Element) || isInline(getComputedStyle(each))))
    return false;
  const [left, right] = [edgeText(before, "lastChild"), edgeText(node, "firstChild")];
  if (!left || !right || !/[\p{L}\p{N}]$/u.test(left.data) || !/^[\p{L}\p{N}]/u.test(right.data)) return false;
  const [end, start] = [boxesOfText(left).at(-1), boxesOfText(right)[0]];
  return Boolean(end && start && Math.max(start.left - end.right, end.left - start.right) >= NARROWEST_GAP);
}

/** @param {Node} node @param {"firstChild" | "lastChild"} edge */
function edgeText(node, edge) {
  const text = node instanceof Text ? node : document.createTreeWalker(node, NodeFilter.SHOW_TEXT)[edge]();
  return /** @type {Text | null} */ (text);
}

/** @param {Text} text */
function boxesOfText(text) {
  const range = new Range();
  range.selectNodeContents(text);
  return [...range.getClientRects()];
}

/** A list item's number as it is drawn, or else a dash. @param {Element} item @param {CSSStyleDeclaration} style */
export function itemMarker(item, style) {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || style.display !== "list-item" || style.listStyleType !== "decimal")
    return "-";
  if (!itemNumbers.has(item)) {
    const items = [...list.children].filter((each) => getComputedStyle(each).display === "list-item");
    let next = list.reversed && !list.hasAttribute("start") ? items.length : list.start;
    for (const each of items) {
      const number = each instanceof HTMLLIElement && each.hasAttribute("value") ? each.value : next;
      itemNumbers.set(each, number);
      next = number + (list.reversed ? -1 : 1);
    }
  }
  return `${itemNumbers.get(item)}.`;
}
