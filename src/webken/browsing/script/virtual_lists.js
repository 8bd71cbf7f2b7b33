// Lists that draw only the rows in sight.

import { labelOf, listPane, lookForOption, optionsInSight } from "./dropdowns.js";
import { forgetLabels } from "./names.js";
import { nextFrame } from "./settle.js";

const ORDER = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const MOST_HALVINGS = 20;

/** The options that lie in the pane, from the top. @param {Element} pane */
function rowsIn(pane) {
  const { top, bottom } = pane.getBoundingClientRect();
  const rows = optionsInSight().map((row) => ({ row, box: row.getBoundingClientRect() }));
  const inside = rows.filter(({ row, box }) => pane.contains(row) && box.bottom > top && box.top < bottom);
  return inside.sort((a, b) => a.box.top - b.box.top).map(({ row }) => labelOf(row));
}

/** Scrolls, and waits for the rows of that place to be drawn. @param {Element} pane @param {number} top */
async function scrollPane(pane, top) {
  const [before, from] = [rowsIn(pane).join(), pane.scrollTop];
  pane.scrollTo({ top, behavior: "instant" });
  for (let frames = 0; frames < 6 && pane.scrollTop !== from; frames++) {
    await nextFrame();
    forgetLabels();
    const rows = rowsIn(pane).join();
    if (rows && rows !== before) return;
  }
}

/** If the list is sorted, halving finds a row among thousands. @param {Element} pane @param {string} value */
async function halve(pane, value) {
  let [low, high] = [0, pane.scrollHeight];
  for (let turn = 0; turn < MOST_HALVINGS && high - low > pane.clientHeight / 2; turn++) {
    const middle = (low + high) / 2;
    await scrollPane(pane, middle - pane.clientHeight / 2);
    if (lookForOption(value).option?.isExact) return true;
    const rows = rowsIn(pane);
    if (!rows.length || ORDER.compare(rows[0], rows[rows.length - 1]) > 0) return false;
    if (ORDER.compare(value, rows[0]) < 0) high = middle;
    else low = middle;
  }
  return false;
}

/**
 * Scrolls the open list until the option is in it, for some milliseconds at most.
 * @param {string} value @param {boolean} fromTop @param {number} milliseconds
 * @returns {Promise<{outcome: "found" | "end" | "more", height: number}>}
 */
export async function scrollToOption(value, fromTop, milliseconds) {
  const [pane, until] = [listPane(), performance.now() + milliseconds];
  if (!pane) return { outcome: "end", height: 0 };
  const result = (/** @type {"found" | "end" | "more"} */ outcome) => ({ outcome, height: pane.scrollHeight });
  const drawn = optionsInSight().reduce((sum, row) => sum + row.getBoundingClientRect().height, 0);
  if (drawn > pane.scrollHeight * 0.8) {
    // Every row is drawn, but more may load at the end.
    await scrollPane(pane, pane.scrollHeight);
    return result(lookForOption(value).option?.isExact ? "found" : "end");
  }
  if (fromTop && (await halve(pane, value))) return result("found");
  if (fromTop) await scrollPane(pane, 0);
  while (performance.now() < until) {
    if (lookForOption(value).option) return result("found");
    const from = pane.scrollTop;
    await scrollPane(pane, from + pane.clientHeight);
    if (pane.scrollTop <= from) return result("end");
  }
  return result("more");
}
