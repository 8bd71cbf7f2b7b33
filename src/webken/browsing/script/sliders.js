// Sliders, native or drawn.

import { lineage, queryAll } from "./dom.js";
import { announceChange } from "./fields.js";
import { railOf } from "./handles.js";
import { elementOf } from "./refs.js";
import { nextFrame } from "./settle.js";
import { isBackingField, surfaceOf } from "./widgets.js";

/** @param {string} ref */
export async function sliderState(ref) {
  await nextFrame();
  const slider = elementOf(ref);
  const number = (/** @type {string | null} */ text) => (text && Number.isFinite(Number(text)) ? Number(text) : null);
  const thumb = (surfaceOf(slider) ?? slider).getBoundingClientRect();
  const isUpright = slider.ariaOrientation === "vertical";
  const lengthOf = (/** @type {DOMRect} */ box) => (isUpright ? box.height : box.width);
  const shortest = Math.max(60, lengthOf(thumb) > 60 ? 0 : 2 * lengthOf(thumb));
  const track =
    lineage(slider).find((each) => lengthOf(each.getBoundingClientRect()) > shortest && !isFill(each, slider)) ??
    slider;
  const shared = {
    words: slider.ariaValueText ?? "",
    isUpright,
    length: lengthOf(track.getBoundingClientRect()),
    isBare: Boolean(railOf(slider)),
    neighbours: neighboursOn(track, slider),
  };
  if (slider instanceof HTMLInputElement && slider.type !== "range") {
    return { ...shared, now: number(slider.value), min: null, max: null, isNative: false };
  }
  if (slider instanceof HTMLInputElement) {
    return {
      ...shared,
      now: slider.valueAsNumber,
      min: number(slider.min) ?? 0,
      max: number(slider.max) ?? 100,
      isNative: true,
    };
  }
  return {
    ...shared,
    now: number(slider.ariaValueNow),
    min: number(slider.ariaValueMin),
    max: number(slider.ariaValueMax),
    isNative: false,
  };
}

/** A handle may hang from an end of the part of its track that is filled. @param {Element} holder @param {Element} slider */
function isFill(holder, slider) {
  if (!(holder instanceof HTMLElement) || !holder.style.width.endsWith("%")) return false;
  const [now, min, max] = [slider.ariaValueNow, slider.ariaValueMin, slider.ariaValueMax].map(Number);
  const [left, width] = [holder.style.left, holder.style.width].map(Number.parseFloat);
  return (
    width < 100 && [left, (left || 0) + width].some((end) => Math.abs(end - (100 * (now - min)) / (max - min)) < 1)
  );
}

/** The values of the other handles of a range. @param {Element} track @param {Element} slider */
function neighboursOn(track, slider) {
  const surface = surfaceOf(slider) ?? slider;
  const others = queryAll("input[type=range],[role=slider]", track).filter(
    (each) => !surface.contains(each) && !each.contains(slider) && !isBackingField(each),
  );
  return others
    .map((each) => Number.parseFloat(each.ariaValueNow ?? Reflect.get(each, "value")))
    .filter(Number.isFinite);
}

/** Brings a native slider to one step short of a value, so that a real key takes the last. @param {string} ref @param {number} value */
export function slideNear(ref, value) {
  const slider = /** @type {HTMLInputElement} */ (elementOf(ref));
  const step = slider.step === "any" ? 0 : Number(slider.step) || 1;
  slider.valueAsNumber = value - Math.sign(value - slider.valueAsNumber) * step;
  announceChange(slider);
}
