// What `check` looks for in the page itself.

import { describe } from "./describe.js";
import { clip, isVisible, lineage, queryAll } from "./dom.js";
import { nameOf } from "./names.js";
import { isControl } from "./roles.js";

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
      isVisible(each) &&
      !nameOf(each) &&
      !lineage(each).some((holder) => holder.ariaHidden === "true"),
  );
  return {
    images: broken.map((image) =>
      image.currentSrc.startsWith("data:") ? clip(image.currentSrc, 60) : image.currentSrc,
    ),
    overflow: overflow(elements),
    unnamed: unnamed.map(describe),
  };
}
