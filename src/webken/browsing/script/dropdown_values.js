// What a custom list holds, and whether it took a choice.

import { hasState } from "./describe.js";
import { childrenOf, descendantsOf, lineage, queryAll, squash } from "./dom.js";
import { dropdown, floats, isChip, isTicked, labelOf, listElements, OPTION_ROLE, optionsInSight } from "./dropdowns.js";
import { TEXT_INPUT } from "./fields.js";
import { drawnText } from "./lines.js";
import { nameOf } from "./names.js";
import { lookUp } from "./refs.js";
import { roleOf } from "./roles.js";
import { folded } from "./selects.js";
import { isSeen, seenElements } from "./sight.js";
import { focusedElement } from "./widgets.js";

const BUTTON = "button,[role=button],input[type=button],input[type=submit],[tabindex='0']:not(input)";

/** What the closed widget shows and stores. */
export function shownValue() {
  const { widget, backing } = dropdown;
  const inputs = /** @type {HTMLInputElement[]} */ (
    [widget, ...queryAll("input", widget)].filter((each) => each.matches("input:not([type=password])"))
  );
  const values = inputs.map((each) =>
    /radio|checkbox/.test(each.type) ? (each.checked ? nameOf(each) : "") : each.value,
  );
  return squash(
    [
      drawnText(widget),
      // A style sheet may write the value.
      dropdown.opener.textContent?.trim() ? "" : nameOf(dropdown.opener),
      ...values,
      ...[...(backing?.selectedOptions ?? [])].map((each) => each.label),
    ].join(" "),
  );
}

/** Each text of the field itself, between commas: not its list's, nor what is typed to search. */
export function heldTexts() {
  const rows = dropdown.offered.filter((each) => !isChip(each) && !dropdown.closed.has(each));
  const isListed = (/** @type {Element} */ each) =>
    floats(each) || each.closest("[role=listbox] [role=option]") || rows.some((row) => row.contains(each));
  const texts = [dropdown.widget, ...descendantsOf(dropdown.widget)].flatMap((each) => {
    const own = [...childrenOf(each)].filter((child) => child instanceof Text).map((child) => child.data);
    const text = folded(each instanceof HTMLInputElement && each.readOnly ? each.value : own.join(""));
    return text && isSeen(each) && !isListed(each) ? [text] : [];
  });
  return `, ${texts.join(", ")},`;
}

/** @param {string} texts @param {string} label */
const isIn = (texts, label) => texts.includes(`, ${folded(label)},`);

/** Of the labels that were clicked, those that the field held before and has now let go. @param {string[]} labels */
function undoneAmong(labels) {
  const before = dropdown.heldAtFirst + (dropdown.heldOnceOpen ?? "");
  const held = holdsValue() ? labels.filter((label) => isIn(before, label)) : [];
  return held.filter((label) => !isIn(heldTexts(), label));
}

/** The tags that were drawn meanwhile are not to pass for its options when it is opened again. */
export function noteClosed() {
  dropdown.closed = seenElements();
}

/** Whether the open list has buttons that are no options after this option, as for OK and Cancel. @param {Element | undefined} option */
function hasFooter(option) {
  const isOption = (/** @type {Element} */ each) => OPTION_ROLE.test(roleOf(each)) || roleOf(each) === "checkbox";
  if (!option || (!isOption(option) && (option.matches(BUTTON) || option.querySelector(BUTTON)))) return false;
  const buttons = listElements().filter((each) => each.matches(BUTTON) && !lineage(each).some(isOption));
  return buttons.some((each) => option.compareDocumentPosition(each) === Node.DOCUMENT_POSITION_FOLLOWING);
}

/** Whether the list is still open, and which of these labels the widget has taken. @param {string[]} labels @param {string} lastRef */
export function dropdownState(labels, lastRef) {
  const { backing, opener, widget } = dropdown;
  const last = lookUp(lastRef);
  const says = [opener, widget].find((each) => each.ariaExpanded !== null)?.ariaExpanded;
  const isFixed = Boolean(last && (dropdown.closed.has(last) || (last.matches("input") && !says)) && says !== "true");
  const hasOptions = optionsInSight().some((each) => OPTION_ROLE.test(roleOf(each)));
  const isOpen =
    !isFixed && says !== "false" && (hasOptions || dropdown.offered.some((each) => isSeen(each) && !isChip(each)));
  const [shows, held] = [shownValue(), heldTexts()];
  // A menu of commands closes, and does not gain or lose their names.
  if (isOpen && labels.some((label) => isIn(held, label) !== isIn(dropdown.heldAtFirst, label)))
    dropdown.hasTags = true;
  const isLabelled = backing && [...backing.options].some((each) => each.label);
  const stored = isLabelled ? [...backing.selectedOptions].map((each) => folded(each.label)) : undefined;
  const holds = (/** @type {string} */ label) =>
    stored?.some((each) => each && (folded(label).includes(each) || each.includes(folded(label)))) ??
    folded(shows).includes(folded(label));
  const isMarked = Boolean(last && (hasState(last, "checked") || hasState(last, "selected")));
  // A widget may sum up its choices as "2 selected", so their ticks are noted while they show.
  for (const option of backing ? [] : optionsInSight()) if (isTicked(option)) dropdown.ticked.add(labelOf(option));
  const taken = isFixed && isMarked ? labels : labels.filter((label) => holds(label) || dropdown.ticked.has(label));
  return {
    isOpen,
    shows,
    taken,
    undone: undoneAmong(labels),
    awaitsConfirming: isOpen && held === dropdown.heldAtFirst && hasFooter(last ?? optionsInSight()[0]),
    isField: holdsValue(),
    isStored: Boolean(backing),
    isGone: !opener.isConnected,
  };
}

/** The choices that a list of several holds besides these. @param {string[]} labels */
export function otherChoices(labels) {
  const { backing, ticked } = dropdown;
  const stored = backing?.multiple ? [...backing.selectedOptions].map((each) => each.label) : [];
  const isOurs = (/** @type {string} */ choice) =>
    labels.some((label) => folded(label) === folded(choice) || folded(label).startsWith(`${folded(choice)} (`));
  const held = stored.length ? stored : [...ticked, ...labels.flatMap(tagsBeside)];
  return [...new Set(held)].filter((choice) => /[\p{L}\p{N}]/u.test(choice) && !isOurs(choice));
}

/** The words of the tags that are drawn as this label's is. @param {string} label */
function tagsBeside(label) {
  const shapeOf = (/** @type {Element} */ element) =>
    lineage(element)
      .slice(0, 3)
      .map((each) => `${each.localName}.${each.classList[0]}`)
      .join();
  const parts = queryAll("*", dropdown.widget).filter((each) => isSeen(each) && !dropdown.offered.includes(each));
  const tag = parts.findLast((each) => folded(drawnText(each)) === folded(label));
  const alike = tag?.classList.length ? parts.filter((each) => shapeOf(each) === shapeOf(tag)) : [];
  return alike.map((each) => squash(drawnText(each))).filter((words) => dropdown.shownAtFirst.includes(words));
}

/** It shows a value, which a menu of commands does not. */
export function holdsValue() {
  const { backing, hasTags, opener } = dropdown;
  return Boolean(backing) || hasTags || opener.matches(`[role=combobox],[aria-haspopup=listbox],${TEXT_INPUT}`);
}

export function blur() {
  /** @type {HTMLElement | null} */ (focusedElement())?.blur();
}
