// Lists to choose from. A custom one is known by what appears when it is opened, whatever its roles.

import { wholeText } from "./css.js";
import { hasState } from "./describe.js";
import { childrenOf, descendantsOf, isDisabled, isInline, lineage, parentOf, queryAll, squash } from "./dom.js";
import { announceChange, TEXT_INPUT } from "./fields.js";
import { markUsed } from "./identity.js";
import { drawnText } from "./lines.js";
import { nameOf } from "./names.js";
import { elementOf, lookUp, refOf } from "./refs.js";
import { gridCellOf, roleOf } from "./roles.js";
import { isSeen, seenElements } from "./sight.js";
import { focusedElement, isBackingField, isInPlainSight, isRendered, surfaceOf, twinOf } from "./widgets.js";

const OPTION_ROLE = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;
const OPENER = "[role=combobox],[aria-haspopup]:not([aria-haspopup=false])";
const BUTTON = "button,[role=button],input[type=button],input[type=submit],[tabindex='0']:not(input)";
const TALLEST_WIDGET = 130;

/** @param {string} text */
const folded = (text) => squash(text).normalize("NFKC").toLowerCase();

/** The custom list that is in use. @type {{widget: Element, opener: Element, backing?: HTMLSelectElement, closed: Set<Element>, offered: Element[], ticked: Set<string>, shownAtFirst: string, heldAtFirst: string}} */
let dropdown;

/** Says what kind of list an element stands for, and remembers how the page looks with it closed. @param {string} ref */
export function findDropdown(ref) {
  const given = elementOf(ref);
  const element = given.closest("label")?.control ?? given;
  const selects = /** @type {HTMLSelectElement[]} */ (
    element.matches("select") ? [element] : queryAll("select", element)
  );
  const plain = selects.filter((each) => !isBackingField(each));
  if (plain.length === 1) return { kind: "native", ref: refOf(plain[0]) };
  if (element instanceof HTMLInputElement && element.list) return { kind: "suggestions", ref: refOf(element) };
  const widget = twinOf(element) ?? element;
  if (widget.matches("select")) return { kind: "native", ref: refOf(widget) };
  const usable = (/** @type {string} */ css) =>
    [widget, ...queryAll(css, widget)].find(
      (each) => each.matches(css) && !isBackingField(each) && (isSeen(each) || surfaceOf(each)),
    );
  const opener = usable(OPENER) ?? usable(TEXT_INPUT) ?? widget;
  const backing = /** @type {HTMLSelectElement[]} */ (queryAll("select")).find((each) => {
    const twin = twinOf(each);
    return twin && (twin.contains(opener) || widget.contains(twin));
  });
  const box =
    lineage(opener)
      .slice(0, 6)
      .findLast((each) => isOneWidget(each, opener)) ?? widget;
  dropdown = {
    widget: widget.contains(box) ? widget : box,
    opener,
    backing,
    closed: seenElements(),
    offered: [],
    ticked: new Set(),
    shownAtFirst: "",
    heldAtFirst: "",
  };
  dropdown.shownAtFirst = shownValue();
  dropdown.heldAtFirst = heldTexts();
  const inDialog = lineage(opener).some((each) => each.matches("dialog,[role=dialog],[aria-modal=true]"));
  const isPlainButton = opener.matches("a[href]:not([href^='#'],[href^=javascript]),input[type=submit]");
  return {
    kind: isPlainButton ? null : "custom",
    ref: refOf(opener),
    inDialog,
    isCell: !holdsValue() && Boolean(gridCellOf(opener)),
    shows: dropdown.shownAtFirst,
    isField: holdsValue(),
  };
}

/** @param {Element} box @param {Element} opener */
function isOneWidget(box, opener) {
  if (box.matches("html,body,form,tr,[role=row]") || box.querySelector("tr,[role=row]")) return false;
  if (box.getBoundingClientRect().height > TALLEST_WIDGET) return false;
  const others = queryAll(`${OPENER},${TEXT_INPUT}`, box).filter(
    (each) => !each.contains(opener) && !opener.contains(each),
  );
  return !others.some((each) => isInPlainSight(each) && !each.matches("button"));
}

/** Chooses by value or label. Returns what there is to choose from if something is missing. @param {string} ref @param {string[][]} readings */
export function choose(ref, readings) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(ref));
  const options = [...select.options].filter((option) => !option.matches(":disabled"));
  const chosen = readings
    .map((values) => values.map((wanted) => nativeOption(options, wanted)))
    .find((found) => found.every(Boolean) && (select.multiple || found.length === 1));
  if (!chosen) return { options: options.map((option) => option.label).filter(Boolean), takesOne: !select.multiple };
  markUsed(select);
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  const labels = chosenIn(ref);
  announceChange(select);
  return { chosen: labels };
}

/** @param {HTMLOptionElement[]} options @param {string} wanted */
function nativeOption(options, wanted) {
  return options.find((each) => each.value === wanted) ?? options.find((each) => folded(each.label) === folded(wanted));
}

/** @param {string} ref */
export function chosenIn(ref) {
  const select = lookUp(ref);
  return select instanceof HTMLSelectElement ? [...select.selectedOptions].map((option) => option.label) : null;
}

/** A hidden list's choice counts only if the widget around it shows it. @param {string} ref */
export function showsChoice(ref) {
  const select = lookUp(ref);
  const surface = select && isBackingField(select) ? surfaceOf(select) : null;
  if (!surface) return true;
  const shown = folded(
    [drawnText(surface), ...queryAll("input", surface).map((each) => Reflect.get(each, "value"))].join(" "),
  );
  return (chosenIn(ref) ?? []).every((label) => shown.includes(folded(label)));
}

/** What has appeared since the list was closed, and what the widget names as its list. */
function listElements() {
  const seen = seenElements();
  // If the list was open at the start, our first click has closed it.
  for (const element of dropdown.closed) if (!seen.has(element)) dropdown.closed.delete(element);
  const root = /** @type {Document | ShadowRoot} */ (dropdown.opener.getRootNode());
  const ids = ["aria-controls", "aria-owns"].flatMap((name) => dropdown.opener.getAttribute(name)?.split(" ") ?? []);
  const named = ids.flatMap((id) => root.getElementById?.(id) ?? []).filter((each) => !each.contains(dropdown.opener));
  const own = [dropdown.widget, ...named].flatMap((each) => queryAll("[role],input[type=radio]", each));
  const options = new Set(own.filter((each) => OPTION_ROLE.test(roleOf(each)) && !isChip(each)));
  const inNamed = new Set(
    named.filter((each) => /^(listbox|menu|tree|list)$/.test(roleOf(each))).flatMap((each) => queryAll("*", each)),
  );
  const fresh = [...seen].filter(
    (each) => options.has(each) || inNamed.has(each) || (!dropdown.closed.has(each) && !isChip(each)),
  );
  return [...new Set([...fresh, ...[...options].filter((each) => each.matches("input") && isRendered(each))])];
}

/** The chosen values lie within the field's own box, and the list outside it. @param {Element} element */
function isChip(element) {
  const { opener, widget } = dropdown;
  if (!opener.matches(`${OPENER},${TEXT_INPUT}`) || !lineage(element).includes(widget)) return false;
  const [box, field] = [element.getBoundingClientRect(), opener.getBoundingClientRect()];
  const middle = box.top + box.height / 2;
  return !floats(element) && middle >= field.top - 2 && middle <= field.bottom + 2;
}

/** It lies in a layer that drops from the widget. @param {Element} element */
function floats(element) {
  const holders = lineage(element);
  const tallest = dropdown.opener.getBoundingClientRect().height + 8;
  return holders
    .slice(0, holders.indexOf(dropdown.widget))
    .some((each) => /absolute|fixed/.test(getComputedStyle(each).position) && each.clientHeight > tallest);
}

/** The options in sight: those with a role, or else each block of text. */
export function optionsInSight() {
  const elements = listElements();
  const withRole = elements.filter((each) => OPTION_ROLE.test(roleOf(each)));
  if (withRole.length) return withRole;
  const fresh = new Set(elements);
  const worded = elements.filter(
    (each) =>
      [...childrenOf(each)].some((child) => child instanceof Text && child.data.trim()) ||
      (!each.firstChild && nameOf(each, "option") && !each.matches("input,img,svg *,svg")),
  );
  const rows = worded.map((each) => {
    const holders = lineage(each).filter((holder) => fresh.has(holder));
    return (
      holders.find((holder) => holder.matches("li,tr,a,button,label")) ??
      holders.find((holder) => !isInline(getComputedStyle(holder))) ??
      each
    );
  });
  return [...new Set(rows)];
}

/** @param {Element} option */
export function labelOf(option) {
  const isNested = (/** @type {Element} */ each) => each.matches("ul,ol,[role=group]");
  return (option.matches("input") ? "" : squash(drawnText(option, isNested))) || nameOf(option, "option");
}

/** 3 for the whole label, 2 for its value or a part that stands alone, 1 for a label that adds a remark. @param {Element} option @param {string} wanted */
function closeness(option, wanted) {
  const [label, words] = [folded(labelOf(option)), folded(wanted)];
  if (label === words || folded(option.ariaLabel ?? "") === words) return 3;
  if (["data-value", "value"].some((name) => option.getAttribute(name) === wanted && !option.matches("li[value]")))
    return 2;
  // An offer to create what was typed, or word that it was not found.
  if (!label.includes(words) || /^(add|create|new|use|no|search)\b/.test(label.replace(words, "…"))) return 0;
  const parts = queryAll("*", option).filter((part) => !part.matches("b,strong,em,mark,u") && standsAlone(part));
  if (parts.some((part) => folded(wholeText(part)) === words)) return 2;
  const rest = label.replace(/^[^\p{L}\p{N}]+/u, "");
  return rest.startsWith(words) && /^\s*($|[(<[,:|·•–—✓✔]|- )/.test(rest.slice(words.length)) ? 1 : 0;
}

/** Not a highlight within a longer text. @param {Element} part */
function standsAlone(part) {
  const isText = (/** @type {Node | null} */ node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data);
  return !isInline(getComputedStyle(part)) || ![part.previousSibling, part.nextSibling].some(isText);
}

/** One look at the list. @param {string} value */
export function lookForOption(value) {
  const { backing } = dropdown;
  const native = backing && nativeOption([...backing.options], value);
  const wanted = native?.label || value;
  const [options, search] = [optionsInSight(), searchField()];
  if (options.length) dropdown.offered = options;
  const scores = options.map((option) => closeness(option, wanted));
  const top = [3, 2, 1].find((score) => scores.some((each) => each === score));
  const best = options.filter((_, at) => top && scores[at] === top);
  // A group's heading may have the same words as an option in it.
  const option =
    top === 3 || best.length === 1 ? (best.findLast((each) => best[0].contains(each)) ?? best[0]) : undefined;
  return {
    wanted,
    labels: options.map(labelOf).filter(Boolean),
    search: search && refOf(search),
    isSearchNew: Boolean(
      search && search !== dropdown.opener && !dropdown.closed.has(search) && isInPlainSight(search),
    ),
    isChosen: drawnText(holdsValue() ? dropdown.widget : dropdown.opener)
      .split("\n")
      .some((line) => folded(line) === folded(wanted)),
    isKept: Boolean(backing?.multiple && native?.selected),
    option: option && {
      ref: refOf(option),
      label: labelOf(option),
      isExact: top === 3,
      isDisabled: lineage(option).slice(0, 3).some(isDisabled),
      isKept: isTicked(option),
    },
  };
}

/** In a list of several choices, another click would undo this one. @param {Element} option */
function isTicked(option) {
  const box = option.querySelector("input[type=checkbox],[role=checkbox]");
  if (box) return hasState(box, "checked");
  const takesSeveral = lineage(option).some((each) => each.ariaMultiSelectable === "true");
  return (
    hasState(option, "checked") ||
    (!dropdown.backing && takesSeveral && hasState(option, "selected") && isShownAsChosen(labelOf(option), option))
  );
}

/** Some lists mark the option under the cursor as selected. @param {string} label @param {Element} option */
function isShownAsChosen(label, option) {
  return (
    !dropdown.opener.matches(TEXT_INPUT) ||
    folded(drawnText(dropdown.widget, (each) => each === option)).includes(folded(label))
  );
}

function searchField() {
  const takesText = (/** @type {Element} */ each) =>
    (each.matches(TEXT_INPUT) && !each.matches("[readonly],[inputmode=none],:disabled")) ||
    each.matches("[contenteditable]:read-write");
  const focused = focusedElement();
  const isOurs = focused && (!dropdown.closed.has(focused) || lineage(focused).includes(dropdown.widget));
  const field = focused && isOurs && takesText(focused) ? focused : listElements().find(takesText);
  return field ?? null;
}

/** The pane in which the options scroll. */
export function listPane() {
  const [first] = optionsInSight().slice(-1);
  const holders = first ? lineage(parentOf(first)) : [];
  const isPane = (/** @type {Element} */ each) =>
    each.scrollHeight > each.clientHeight + 2 &&
    getComputedStyle(each).overflowY !== "visible" &&
    !each.matches("html,body");
  return holders.find((each) => isPane(each) && !(each.contains(dropdown.opener) && each !== dropdown.opener));
}

/** What the closed widget shows and stores. */
function shownValue() {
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
function heldTexts() {
  const isListed = (/** @type {Element} */ each) => floats(each) || each.closest("[role=listbox] [role=option]");
  const texts = [dropdown.widget, ...descendantsOf(dropdown.widget)].flatMap((each) => {
    const own = [...childrenOf(each)].filter((child) => child instanceof Text).map((child) => child.data);
    const text = folded(each instanceof HTMLInputElement && each.readOnly ? each.value : own.join(""));
    return text && isSeen(each) && !isListed(each) ? [text] : [];
  });
  return `, ${texts.join(", ")},`;
}

/** Of the labels that were clicked, those that the field held before and has now let go. @param {string[]} labels */
function undoneAmong(labels) {
  const isIn = (/** @type {string} */ texts, /** @type {string} */ label) => texts.includes(`, ${folded(label)},`);
  const held = holdsValue() ? labels.filter((label) => isIn(dropdown.heldAtFirst, label)) : [];
  return held.filter((label) => !isIn(heldTexts(), label));
}

/** The tags that were drawn meanwhile are not to pass for its options when it is opened again. */
export function noteClosed() {
  dropdown.closed = seenElements();
}

/** Whether the open list has buttons that are no options after this option, as for OK and Cancel. @param {Element | undefined} option */
function hasFooter(option) {
  const isOption = (/** @type {Element} */ each) => OPTION_ROLE.test(roleOf(each));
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
  const shows = shownValue();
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
    awaitsConfirming: isOpen && heldTexts() === dropdown.heldAtFirst && hasFooter(last ?? optionsInSight()[0]),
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
function holdsValue() {
  return Boolean(dropdown.backing) || dropdown.opener.matches(`[role=combobox],[aria-haspopup=listbox],${TEXT_INPUT}`);
}

export function blur() {
  /** @type {HTMLElement | null} */ (focusedElement())?.blur();
}
