// What Python may call. All of this runs in an isolated world, out of the page's sight.

import { aim, aimThrough, boxOf, hasMovedAway, mask, pane, viewport } from "./aim.js";
import { markup, visibleText } from "./content.js";
import { describe } from "./describe.js";
import { faults } from "./faults.js";
import { choose, fieldOf, focus, prepareToType, secrets } from "./fields.js";
import { forgetLabels } from "./names.js";
import { endPress, guardPress } from "./press.js";
import { elementOf, numbering, refOf } from "./refs.js";
import { locate } from "./selectors.js";
import { isBusy, nextFrame } from "./settle.js";
import { snapshot } from "./snapshot.js";
import { blame } from "./sourcemaps.js";

/** @type {Record<string, (...parameters: any[]) => unknown>} */
const COMMANDS = {
  aim,
  aimThrough,
  blame,
  boxOf,
  choose,
  describe: (ref) => describe(elementOf(ref)),
  endPress,
  faults,
  fieldOf,
  focus,
  guardPress,
  hasMovedAway,
  isBusy,
  locate,
  markup,
  nextFrame,
  pane,
  prepareToType,
  secrets,
  snapshot,
  viewport,
  visibleText,
};

/** @param {string} command @param {unknown[]} parameters @param {number} nextRef */
async function run(command, parameters, nextRef) {
  numbering.next = Math.max(numbering.next, nextRef);
  forgetLabels();
  const value = await COMMANDS[command](...parameters);
  return { value, nextRef: numbering.next, url: location.href };
}

/** A ref for an element that Python found through CDP. @param {Element} element @param {number} nextRef */
function adopt(element, nextRef) {
  numbering.next = Math.max(numbering.next, nextRef);
  return refOf(element);
}

Object.assign(globalThis, { webken: { run, elementOf, adopt, mask } });
