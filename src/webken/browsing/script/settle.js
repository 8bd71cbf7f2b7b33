// Waiting for the page to finish what it has begun.

import { allRoots, lineage } from "./dom.js";
import { isControl } from "./roles.js";
import { isSeen } from "./sight.js";
import { editorOf, editorText, focusedElement, isTerminal } from "./widgets.js";

const LONGEST_MOTION = 1000;
const LONGEST_REDRAW = 700;
/** Up to this length, a timer may match an animation by chance. */
const USUAL_DEBOUNCE = 500;
const SLOWEST_LOADER = 2500;
const WORKING =
  /^\s*(load|sav|runn|search|process|submitt|send|upload|fetch|connect|updat|sign)ing[\w ]{0,20}(\.\.\.|…)\s*$/i;
const PAINT_ONLY = /^(offset|easing|composite|computedOffset|fill|stroke)$|color|shadow|background|outline|filter/i;
const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:indeterminate";

/** After the next frame is drawn. A hidden frame draws none, so a timer stands in. @returns {Promise<void>} */
export function nextFrame() {
  isFrameDue = false;
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/** A page takes no input before its first frame, and learns of a scroll or a key's effect with the next. */
let isFrameDue = true;
for (const type of ["keydown", "wheel"]) addEventListener(type, expectFrame, { capture: true, passive: true });

export function expectFrame() {
  isFrameDue = true;
}

/** Whether a frame could change anything. main/drawing.js cancels this event if no script waits for one. */
export function needsFrame() {
  if (isFrameDue || window.length > 0 || window !== window.top) return true;
  return window.dispatchEvent(new Event("webken-frames", { cancelable: true }));
}

/** False if the page's own tasks, such as a long render, leave no pause. @returns {Promise<boolean>} */
function hasPause() {
  return new Promise((resolve) => {
    Reflect.get(globalThis, "scheduler").postTask(() => resolve(true), { priority: "background" });
    setTimeout(resolve, 100, false);
  });
}

/** @param {Document | ShadowRoot} root */
function runningEffects(root) {
  return root.getAnimations().flatMap(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return [];
    const { endTime, duration } = effect.getComputedTiming();
    return [{ target: effect.target, end: Number(endTime), period: Number(duration), frames: effect.getKeyframes() }];
  });
}

/** @typedef {ReturnType<typeof runningEffects>[number]} Effect */

/** A short animation that moves, shows or hides its element. @param {Effect} effect */
function isMotion({ end, frames }) {
  return end <= LONGEST_MOTION && frames.some((frame) => Object.keys(frame).some((key) => !PAINT_ONLY.test(key)));
}

export function inMotion() {
  return runningEffects(document)
    .filter(isMotion)
    .map(({ target }) => target);
}

/** The layer of a ripple or the like: it lies in a control, says nothing and lets the mouse through. @param {Element} element */
function ornamentOf(element) {
  const holders = lineage(element);
  const solid = holders.findIndex((each) => getComputedStyle(each).pointerEvents !== "none");
  const [layer, control] = [holders[solid - 1], holders[solid]];
  if (!layer || layer.textContent?.trim() || layer.querySelector("img,svg,canvas,input")) return null;
  return isControl(control) || control.querySelector(":scope > input") ? layer : null;
}

/** A spinner, or a grey box that pulses where content will be. @param {Effect} effect */
function isLoader({ target, end, period, frames }) {
  // A logo may turn for ever, but slowly.
  if (end !== Infinity || period > SLOWEST_LOADER) return false;
  if (frames.some((frame) => "rotate" in frame || String(frame.transform).includes("rotate"))) return true;
  const isBar = target.clientWidth > 3 * target.clientHeight && target.clientWidth >= 60 && target.clientHeight >= 8;
  return isBar && !target.textContent?.trim() && !target.closest("button,a,[role=button],[role=progressbar]");
}

/** The elements that say no more than "Saving…". */
function waitingWords() {
  const named = [...document.querySelectorAll("img[alt],[role=img][aria-label],[role=status][aria-label]")];
  const found = named.filter((each) => WORKING.test(each.ariaLabel ?? each.getAttribute("alt") ?? ""));
  if (!/ing[\w ]{0,20}(\.\.\.|…)/.test(document.body?.textContent ?? "")) return found;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const parent = WORKING.test(text.nodeValue ?? "") ? text.parentElement : null;
    if (parent && !parent.closest("pre,code,select,a,[contenteditable]")) found.push(parent);
  }
  return found;
}

/** What shows, in the viewport, that the page is working. */
export function loadingSigns(effects = allRoots().flatMap(runningEffects)) {
  const [roots, loaders] = [allRoots(), effects.filter(isLoader).map(({ target }) => target)];
  const signs = [...loaders, ...waitingWords(), ...roots.flatMap((root) => [...root.querySelectorAll(BUSY)])];
  return signs.filter((sign) => isSeen(sign) && sign.getBoundingClientRect().top < innerHeight);
}

/** What goes on whatever we do, such as a clock or a stuck spinner, is waited for only once. @type {WeakSet<Node>} */
const restless = new WeakSet();
let redrawingSince = 0;

/** Whether scripts are still changing the page from one frame to the next. */
async function isRedrawing() {
  /** @type {Node[]} */
  const changed = [];
  const observer = new MutationObserver((records) => {
    for (const { target } of records) changed.push(target instanceof Element ? target : (target.parentNode ?? target));
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["style"] });
  if (needsFrame()) await nextFrame();
  if (!(await hasPause())) changed.push(document);
  observer.disconnect();
  const isOurs = (/** @type {Node} */ node) =>
    node instanceof Element && lineage(node).some((each) => each.localName === "webken-overlay");
  const fresh = [...new Set(changed)].filter((node) => !restless.has(node) && !isOurs(node));
  redrawingSince = fresh.length ? redrawingSince || performance.now() : 0;
  if (!fresh.length || performance.now() - redrawingSince < LONGEST_REDRAW) return fresh.length > 0;
  for (const node of fresh) restless.add(node);
  redrawingSince = 0;
  return false;
}

/** The timers that main/timers.js has counted. */
function pendingTimers() {
  let told = "";
  const hear = (/** @type {Event} */ event) => {
    told = String(/** @type {CustomEvent} */ (event).detail);
  };
  window.addEventListener("webken-timers-left", hear);
  window.dispatchEvent(new Event("webken-timers"));
  window.removeEventListener("webken-timers-left", hear);
  const timers = told.split(",").map((timer) => timer.split(" "));
  return timers.map(([kind, delay, left]) => ({ kind, delay: Number(delay), left: Number(left) || 0 }));
}

/** Seconds until the last timer of each kind. @param {Effect[]} ornaments */
function timersLeft(ornaments) {
  const timers = pendingTimers();
  // A long ripple is taken away by one timer of just its own length.
  for (const length of new Map(ornaments.map(({ target, end }) => [ornamentOf(target), end])).values()) {
    const at = length > USUAL_DEBOUNCE ? timers.findIndex(({ delay }) => delay === length) : -1;
    if (at >= 0) timers.splice(at, 1);
  }
  const last = (/** @type {string} */ wanted) =>
    timers.reduce((most, { kind, left }) => (kind === wanted ? Math.max(most, left / 1000) : most), 0);
  return { short: last("short"), long: last("long"), loose: last("loose") };
}

/** A terminal that has the focus and shows nothing is still connecting, and may lose what is typed. */
function blankTerminal() {
  const field = focusedElement();
  const surface = field && !restless.has(field) && field.matches("textarea") && isTerminal(field) && editorOf(field);
  if (!field || !surface) return null;
  if (!editorText(surface)) return field;
  restless.add(field);
  return null;
}

/** What is still under way, a frame from now. @param {boolean} hasSocket */
export async function activity(hasSocket) {
  const redraws = await isRedrawing();
  const effects = allRoots().flatMap(runningEffects);
  const motions = effects.filter(isMotion);
  const ornaments = motions.filter(({ target }) => ornamentOf(target));
  return {
    busy: redraws || motions.length > ornaments.length,
    spinner: loadingSigns(effects).some((sign) => !restless.has(sign)) || Boolean(hasSocket && blankTerminal()),
    timers: timersLeft(ornaments),
  };
}

export function ignoreSpinners() {
  for (const sign of [...loadingSigns(), blankTerminal()]) if (sign) restless.add(sign);
}
