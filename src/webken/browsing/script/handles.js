// Sliders that have no role and no value: a handle that a script places along a rail, and a number shown elsewhere.

import { isClickable, learnListeners } from "./clickables.js";
import { lineage, queryAll } from "./dom.js";
import { elementOf } from "./refs.js";
import { isControl } from "./roles.js";
import { nextFrame } from "./settle.js";
import { isSeen } from "./sight.js";

const [SMALLEST_HANDLE, LARGEST_HANDLE] = [8, 48];
const [SHORTEST_RAIL, THICKEST_RAIL] = [80, 24];
const TALLEST_SLIDER = 80;
const LONGEST_READOUT = 80;
const SHOWN_NUMBER = /(?:(?<![\d\s]\s?)-)?(?:\d{1,3}(?:[, \u00a0\u202f]\d{3})+(?!\d)|\d+)(?:\.\d+)?/g;

/** The rail that runs through a handle, or null if the element is no handle. @param {Element} element */
export function railOf(element) {
  if (!element.hasAttribute("style") || !(element instanceof HTMLElement)) return null;
  const isPlaced = element.style.left || element.style.insetInlineStart;
  if (!isPlaced || isControl(element)) return null;
  const style = getComputedStyle(element);
  if (style.position !== "absolute" || element.querySelector("input,[role=slider]")) return null;
  const takesFocus = element.tabIndex >= 0 || element.querySelector("[tabindex='0']");
  if (!takesFocus && !isClickable(element, "", style, "auto")) return null;
  const handle = element.getBoundingClientRect();
  if ([handle.width, handle.height].some((size) => size < SMALLEST_HANDLE || size > LARGEST_HANDLE)) return null;
  if (hasWords(element)) return null;
  const holders = lineage(element)
    .slice(1, 3)
    .filter((each) => each.clientHeight <= TALLEST_SLIDER);
  const rails = holders
    .flatMap((each) => [each, ...each.querySelectorAll("*")])
    .map((each) => each.getBoundingClientRect());
  const isRail = (/** @type {DOMRect} */ box) =>
    box.width >= SHORTEST_RAIL &&
    box.height > 0 &&
    box.height <= Math.min(THICKEST_RAIL, handle.height) &&
    Math.abs(box.top + box.height / 2 - (handle.top + handle.height / 2)) <= handle.height / 4;
  return rails.filter(isRail).sort((a, b) => b.width - a.width)[0] ?? null;
}

/** Other than in a tooltip. @param {Element} element @returns {boolean} */
function hasWords(element) {
  return [...element.childNodes].some((child) =>
    child instanceof Element ? !isTooltip(child) && hasWords(child) : child instanceof Text && child.data.trim(),
  );
}

/** @param {Element} element */
function isTooltip(element) {
  return getComputedStyle(element).position === "absolute" && !/\p{L}{4}/u.test(element.textContent ?? "");
}

/** @param {Element} element */
export function handlesIn(element) {
  learnListeners();
  return [element, ...queryAll("[style]", element)].filter((each) => railOf(each) && isSeen(each));
}

/** How far along its rail a handle stands, from 0 to 1. @param {Element} handle @param {DOMRect} rail */
export function placeOn(handle, rail) {
  const { left, width } = handle.getBoundingClientRect();
  return Math.min(1, Math.max(0, (left + width / 2 - rail.left) / rail.width));
}

/** @param {Element} element */
function readoutText(element) {
  if (element instanceof HTMLInputElement) return /^(text|number|hidden)$/.test(element.type) ? element.value : "";
  const texts = [...element.childNodes].filter((child) => child instanceof Text);
  const text = texts.map((child) => child.data).join("");
  return /\d/.test(text) && text.length <= LONGEST_READOUT && isSeen(element) ? text : "";
}

/** Where a handle is, and every short number of the page under a key of its own, the nearest first. @param {string} ref */
export async function handleState(ref) {
  await nextFrame();
  const handle = elementOf(ref);
  await Promise.allSettled(handle.getAnimations().map((animation) => animation.finished));
  const [rail, holders] = [railOf(handle), lineage(handle)];
  const readouts = queryAll("body *")
    .map((element) => ({ element, numbers: readoutText(element).replaceAll("−", "-").match(SHOWN_NUMBER) ?? [] }))
    .filter(({ numbers }) => numbers.length)
    .map((each) => ({ ...each, distance: holders.findIndex((holder) => holder.contains(each.element)) }))
    .sort((a, b) => a.distance - b.distance);
  const numbers = readouts.flatMap(({ element, numbers }) =>
    numbers.map((number, at) => [readoutKey(element, at), Number(number.replace(/[^\d.-]/g, ""))]),
  );
  return { place: rail ? placeOn(handle, rail) : 0, length: rail?.width ?? 0, numbers };
}

/** By its place in the page, since a script may replace the element with each value. @param {Element} element @param {number} at */
function readoutKey(element, at) {
  const path = lineage(element).map((each) => [...(each.parentNode?.children ?? [])].indexOf(each));
  return `${path.join(".")} ${at}`;
}
