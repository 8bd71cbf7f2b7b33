// What Python may call. All of this runs in an isolated world, out of the page's sight.

import { aim, aimThrough, hasMovedAway, mask, pointedAt } from "./aim.js";
import { leftOut, markup, visibleText } from "./content.js";
import { describe } from "./describe.js";
import { blur, dropdownState, noteClosed, otherChoices } from "./dropdown_values.js";
import { findDropdown, lookForOption } from "./dropdowns.js";
import { faults, ownFileText, showsNothingYet } from "./faults.js";
import {
  cellEditor,
  fileInput,
  focus,
  focusedField,
  isPressable,
  markCell,
  paste,
  prepareToType,
  readBack,
  secrets,
  selectWhole,
  setPicker,
  textField,
} from "./fields.js";
import { handleState } from "./handles.js";
import { forgetMarks } from "./marks.js";
import { namedSecret } from "./named_secrets.js";
import { forgetLabels } from "./names.js";
import { confirmAim, endPress, tickState } from "./press.js";
import { elementOf, numbering, refOf } from "./refs.js";
import { boxOf, mainPane, paneOf, paneView, viewport } from "./scrolling.js";
import { locate } from "./selectors.js";
import { choose, chosenIn, showsChoice } from "./selects.js";
import { activity, ignoreSpinners, nextFrame } from "./settle.js";
import { forgetBackdrops } from "./sight.js";
import { slideNear, sliderState } from "./sliders.js";
import { snapshot } from "./snapshot.js";
import { blame } from "./sourcemaps.js";
import { scrollToOption } from "./virtual_lists.js";

/** @type {Record<string, (...parameters: any[]) => unknown>} */
const COMMANDS = {
  activity,
  aim,
  aimThrough,
  blame,
  blur,
  boxOf,
  cellEditor,
  choose,
  chosenIn,
  confirmAim,
  describe: (ref) => describe(elementOf(ref)),
  dropdownState,
  endPress,
  faults,
  fileInput,
  findDropdown,
  focus,
  focusedField,
  handleState,
  hasMovedAway,
  ignoreSpinners,
  isPressable,
  leftOut,
  locate,
  lookForOption,
  showsChoice,
  showsNothingYet,
  mainPane,
  markCell,
  markup,
  nextFrame,
  noteClosed,
  otherChoices,
  ownFileText,
  paneOf,
  paneView,
  paste,
  pointedAt,
  prepareToType,
  readBack,
  scrollToOption,
  secrets,
  selectWhole,
  setPicker,
  slideNear,
  sliderState,
  snapshot,
  textField,
  tickState,
  viewport,
  visibleText,
};

/** @param {string} command @param {unknown[]} parameters @param {number} nextRef */
async function run(command, parameters, nextRef) {
  numbering.next = Math.max(numbering.next, nextRef);
  forgetLabels();
  forgetBackdrops();
  forgetMarks();
  const value = await COMMANDS[command](...parameters);
  return { value, nextRef: numbering.next, url: location.href };
}

/** A ref for an element that Python found through CDP. @param {Element} element @param {number} nextRef */
function adopt(element, nextRef) {
  numbering.next = Math.max(numbering.next, nextRef);
  return refOf(element);
}

Object.assign(globalThis, { webken: { run, elementOf, adopt, mask, namedSecret } });
