// Waiting for the page to finish what it has begun.

import { lineage } from "./dom.js";
import { isSeen } from "./sight.js";

const LONGEST_MOTION = 1000;
const LONGEST_REDRAW = 700;
const SLOWEST_LOADER = 2500;
const WORKING =
  /^\s*(load|sav|runn|search|process|submitt|send|upload|fetch|connect|updat|sign)ing[\w ]{0,20}(\.\.\.|…)\s*$/i;
const PAINT_ONLY = /^(offset|easing|composite|computedOffset|fill|stroke)$|color|shadow|background|outline|filter/i;
const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:indeterminate";

/** After the next frame is drawn. A hidden frame draws none, so a timer stands in. @returns {Promise<void>} */
export function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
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

/** The elements that a short animation is moving, showing or hiding. @param {Document | ShadowRoot} root */
export function inMotion(root = document) {
  const moves = (/** @type {Keyframe} */ frame) => Object.keys(frame).some((key) => !PAINT_ONLY.test(key));
  const effects = runningEffects(root).filter(({ end, frames }) => end <= LONGEST_MOTION && frames.some(moves));
  return effects.map(({ target }) => target);
}

function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots)
    for (const each of root.querySelectorAll("*")) if (each.shadowRoot) roots.push(each.shadowRoot);
  return roots;
}

/** A spinner, or a grey box that pulses where content will be. @param {ReturnType<typeof runningEffects>[number]} effect */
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

/** What shows, in the viewport, that the page is working. @param {(Document | ShadowRoot)[]} roots */
export function loadingSigns(roots = allRoots()) {
  const loaders = roots
    .flatMap(runningEffects)
    .filter(isLoader)
    .map(({ target }) => target);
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
  await nextFrame();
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

/** Milliseconds until the last of the short timers, and of the longer ones, that main/timers.js has counted. */
function timersLeft() {
  let left = [0, 0];
  const hear = (/** @type {Event} */ event) => {
    left = String(/** @type {CustomEvent} */ (event).detail)
      .split(" ")
      .map(Number);
  };
  window.addEventListener("webken-timers-left", hear);
  window.dispatchEvent(new Event("webken-timers"));
  window.removeEventListener("webken-timers-left", hear);
  return { short: left[0] || 0, long: left[1] || 0 };
}

/** What is still under way, a frame from now. */
export async function activity() {
  const redraws = await isRedrawing();
  const [roots, timers] = [allRoots(), timersLeft()];
  return {
    busy: redraws || timers.short > 0 || roots.some((root) => inMotion(root).length > 0),
    spinner: loadingSigns(roots).some((sign) => !restless.has(sign)),
    timer: timers.long / 1000,
  };
}

export function ignoreSpinners() {
  for (const sign of loadingSigns()) restless.add(sign);
}
