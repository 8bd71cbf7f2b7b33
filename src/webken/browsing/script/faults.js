// What `check` looks for in the page itself.

import { describe } from "./describe.js";
import { clip, isVisible, lineage, queryAll, squash } from "./dom.js";
import { drawnText } from "./lines.js";
import { nameOf } from "./names.js";
import { isControl } from "./roles.js";
import { loadingSigns } from "./settle.js";
import { isSeen, seenElements } from "./sight.js";

const ERROR_WORDS = /error\b|exception\b|traceback|failed|went wrong/i;
const BUILD_ERROR = /\w\.[a-z]{1,6}[:(]\d+|failed to compile|compiled with problems|(build|syntax|runtime) ?error/i;
const WAITING_WORDS = /^(loading|please wait|connecting|starting|initiali[sz]ing)\b[^.…]{0,30}[.…]*$/i;
const PICTURES = "img,svg,canvas,video,iframe,embed,object,input,button,select,textarea";
const LONGEST_TOOLBAR = 100;
const LONGEST_QUOTE = 600;

/** @param {Element} element */
function isClipped(element) {
  const holders = lineage(element).filter((each) => each !== document.body && each !== document.documentElement);
  return holders.some((each) => {
    const style = getComputedStyle(each);
    return style.position === "fixed" || (each !== element && style.overflowX !== "visible");
  });
}

/** @param {Element[]} elements */
function overflow(elements) {
  const root = document.documentElement;
  const excess = (document.scrollingElement ?? root).scrollWidth - root.clientWidth;
  const locked = [root, document.body ?? root].some((each) => /hidden|clip/.test(getComputedStyle(each).overflowX));
  if (excess <= 1 || locked) return [];
  /** @param {Element} element */
  const reach = (element) => {
    const { left, right } = element.getBoundingClientRect();
    const spills = !element.firstElementChild && getComputedStyle(element).overflowX === "visible";
    return Math.max(right, spills ? left + element.scrollWidth : 0, root.clientWidth - left);
  };
  const culprit = elements.find((each) => reach(each) > root.clientWidth + 1 && !isClipped(each));
  return [`${excess} px too wide${culprit ? `: ${describe(culprit)}` : ""}`];
}

/** No text, picture or control shows. */
function isBlank() {
  if (!document.body) return false;
  const isDrawn = (/** @type {Element} */ each) =>
    isVisible(each) && (each.matches(PICTURES) || getComputedStyle(each).backgroundImage.includes("url("));
  return !squash(document.body.innerText) ? !drawnText(document.body) && ![...seenElements()].some(isDrawn) : false;
}

/** A dev server lays its error over the page, apart from the app: in a shadow root, a frame or a fixed layer. */
function overlayErrors() {
  return [...(document.body?.children ?? [])].flatMap((layer) => {
    const inner = layer instanceof HTMLIFrameElement ? layer.contentDocument?.body : null;
    const parts = [layer, ...(layer.shadowRoot?.querySelectorAll("*") ?? [])];
    const covers = parts.some(
      (each) => getComputedStyle(each).position === "fixed" && each.clientHeight >= innerHeight / 2 && isSeen(each),
    );
    if (!covers && !(layer.shadowRoot && layer.localName.includes("error"))) return [];
    const text = inner ? inner.innerText : drawnText(layer);
    const isApart = Boolean(inner || layer.shadowRoot) || ERROR_WORDS.test(text);
    return isApart && BUILD_ERROR.test(text) ? [clip(text, LONGEST_QUOTE)] : [];
  });
}

function alerts() {
  const texts = queryAll("[role=alert],[role=alertdialog]")
    .filter(isSeen)
    .map((each) => squash(drawnText(each)));
  return texts.filter((text) => ERROR_WORDS.test(text)).map((text) => clip(text, LONGEST_QUOTE));
}

/** All that it shows is that it is loading, or a part of it is. */
function looksUnfinished() {
  return loadingSigns().length > 0 || WAITING_WORDS.test(squash(document.body?.innerText ?? ""));
}

/** @param {boolean} awaitsServer */
export function showsNothingYet(awaitsServer) {
  const text = squash(document.body?.innerText ?? "");
  return isBlank() || WAITING_WORDS.test(text) || (awaitsServer && text.length < LONGEST_TOOLBAR && isOnlyToolbar());
}

/** An app that its server draws shows a few buttons of its own first. */
function isOnlyToolbar() {
  if (!document.body || queryAll("input,textarea,select,canvas,video,iframe").some(isVisible)) return false;
  return !drawnText(document.body, (each) => each.matches("header,[role=banner],[role=toolbar]"));
}

export async function faults() {
  const images = /** @type {HTMLImageElement[]} */ (queryAll("img")).filter((image) => image.checkVisibility());
  for (const image of images) image.loading = "eager";
  const loaded = Promise.allSettled(images.filter((image) => !image.complete).map((image) => image.decode()));
  await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, 3000))]);
  const broken = images.filter((image) => image.complete && image.currentSrc && !image.naturalWidth);
  const elements = queryAll("*");
  const unnamed = elements.filter(
    (each) =>
      isControl(each) &&
      !each.matches("input[type=file]") &&
      isSeen(each) &&
      !nameOf(each) &&
      !lineage(each).some((holder) => holder.ariaHidden === "true"),
  );
  return {
    images: broken.map((image) =>
      image.currentSrc.startsWith("data:") ? clip(image.currentSrc, 60) : image.currentSrc,
    ),
    overflow: overflow(elements),
    unnamed: unnamed.map(describe),
    overlays: overlayErrors(),
    alerts: alerts(),
    isBlank: isBlank(),
    isUnfinished: looksUnfinished(),
    asksPassword: queryAll("input[type=password]").filter(isSeen).length === 1,
    title: document.title,
  };
}

/** The start of a file of the page's own origin, whatever its status. @param {string} url */
export async function ownFileText(url) {
  try {
    const response = await fetch(url, { mode: "same-origin", signal: AbortSignal.timeout(2000) });
    return (await response.text()).slice(0, LONGEST_QUOTE);
  } catch {
    return null;
  }
}
