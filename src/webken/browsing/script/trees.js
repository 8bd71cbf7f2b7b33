// How deep an item lies in a tree or a nested list.

import { lineage } from "./dom.js";

const SMALLEST_INDENT = 6;
const DEEPEST = 20;

export class Depths {
  /** The open branches above the last item of a tree whose depth is only drawn. @type {{tree: Element, left: number}[]} */
  branches = [];

  /** From 0. Items must come in their order. @param {Element} item @param {string} role */
  of(item, role) {
    const level = Number(item.getAttribute("aria-level"));
    if (level > 0) return Math.min(DEEPEST, Math.floor(level) - 1);
    if (role === "row") return 0;
    const holders = lineage(item).slice(1);
    if (role === "listitem") return Math.min(DEEPEST, holders.filter((each) => each.localName === "li").length);
    const tree = holders.find((each) => each.role === "tree");
    if (!tree) return 0;
    const within = holders.slice(0, holders.indexOf(tree));
    return Math.min(DEEPEST, within.filter((each) => each.role === "treeitem").length || this.drawn(item, tree));
  }

  /** An item is under the open branch before it whose text starts further left. @param {Element} item @param {Element} tree */
  drawn(item, tree) {
    const left = startOfText(item);
    this.branches = this.branches.filter((branch) => branch.tree === tree && left - branch.left >= SMALLEST_INDENT);
    const depth = this.branches.length;
    if (item.ariaExpanded === "true") this.branches.push({ tree, left });
    return depth;
  }
}

/** @param {Element} item */
function startOfText(item) {
  const texts = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  let text = texts.nextNode();
  while (text && !/[\p{L}\p{N}]/u.test(text.nodeValue ?? "")) text = texts.nextNode();
  const range = new Range();
  range.selectNodeContents(text ?? item);
  const { left, right } = range.getBoundingClientRect();
  return getComputedStyle(item).direction === "rtl" ? -right : left;
}
