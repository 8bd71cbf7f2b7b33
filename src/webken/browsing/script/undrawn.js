// A virtual list draws the rows in view, and keeps room for the rest by a height or a padding that its script sets.

import { lineage, queryAll } from "./dom.js";

const LEAST_ROOM = 200;
const FEWEST_ROWS = 3;

/** For each list that is drawn in part, a line that says so. @param {Element} root @returns {Map<Element, string>} */
export function undrawnRows(root) {
  const notes = new Map();
  const grids = [root, ...queryAll("[aria-rowcount]", root)].filter((grid) => Number(grid.ariaRowCount) > 0);
  for (const grid of grids) {
    const drawn = new Set([...grid.querySelectorAll("tr,[role=row]")].map((row) => row.ariaRowIndex ?? row)).size;
    if (drawn < Number(grid.ariaRowCount))
      notes.set(grid, `(${drawn} of ${grid.ariaRowCount} rows are drawn: scroll for more.)`);
  }
  const sized = queryAll("[style*=px]:not(svg,svg *,img,canvas,video,iframe,textarea)", root);
  const lists = sized.flatMap((each) => {
    if (each.scrollHeight < LEAST_ROOM || !/height|padding|flex/.test(each.getAttribute("style") ?? "")) return [];
    // An empty spacer stands beside the rows, or is a row itself.
    return lineage(each).find((holder) => holder.textContent?.trim()) ?? [];
  });
  for (const list of new Set(lists)) {
    if (grids.some((grid) => grid.contains(list))) continue;
    const pane = lineage(list).find(scrolls) ?? null;
    if (notes.has(pane ?? list) || (!pane && list === document.body)) continue;
    const ways = waysToMore(list, pane);
    if (ways)
      notes.set(
        pane && root.contains(pane) ? pane : list,
        `(Only some of these rows are drawn: scroll ${ways} for more.)`,
      );
  }
  return notes;
}

/** @param {Element} element */
function scrolls(element) {
  if (element === document.documentElement || element.scrollHeight < element.clientHeight + LEAST_ROOM) return false;
  return element.clientHeight > 0 && /auto|scroll|hidden/.test(getComputedStyle(element).overflowY);
}

/** Rows that fill the view, and then stop short of their list's end. @param {Element} list @param {Element | null} pane */
function waysToMore(list, pane) {
  const view = pane ? pane.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight);
  if (list.scrollHeight < (pane ? view.height + LEAST_ROOM : 3 * view.height)) return "";
  const boxes = drawnBoxes(list);
  const rows = new Set(boxes.map((box) => Math.round(box.top))).size;
  if (rows < FEWEST_ROWS) return "";
  const first = boxes.reduce((top, box) => Math.min(top, box.top), Infinity);
  const last = boxes.reduce((bottom, box) => Math.max(bottom, box.bottom), -Infinity);
  const slack = (2 * (last - first)) / (rows - 1);
  const top = list.getBoundingClientRect().top - list.scrollTop;
  const bottom = top + list.scrollHeight;
  // Room that shows in the view is only empty.
  if (last - first < view.height / 2 || first - slack > Math.max(top, view.top)) return "";
  if (last + slack < Math.min(bottom, view.bottom)) return "";
  const least = Math.max(slack, LEAST_ROOM / 2);
  return [first - top > least && "up", bottom - last > least && "down"].filter(Boolean).join(" or ");
}

/** Where the text and pictures of an element are. @param {Element} element */
function drawnBoxes(element) {
  const boxes = queryAll("img,svg,canvas,video,iframe,input,textarea", element).map((each) =>
    each.getBoundingClientRect(),
  );
  const [texts, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range()];
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (!text.nodeValue?.trim()) continue;
    range.selectNodeContents(text);
    boxes.push(range.getBoundingClientRect());
  }
  return boxes.filter((box) => box.height > 0);
}
