// Custom lists to choose from. One is known by what appears when it is opened, whatever its roles.

import { wholeText } from "./css.js";
import { hasState } from "./describe.js";
import { childrenOf, isDisabled, isInline, lineage, parentOf, queryAll, squash } from "./dom.js";
import { heldTexts, holdsValue, shownValue } from "./dropdown_values.js";
import { TEXT_INPUT } from "./fields.js";
import { drawnText } from "./lines.js";
import { nameOf } from "./names.js";
import { elementOf, refOf } from "./refs.js";
import { gridCellOf, roleOf } from "./roles.js";
import { folded, nativeOption } from "./selects.js";
import { isSeen, seenElements } from "./sight.js";
import { focusedElement, isBackingField, isInPlainSight, isRendered, surfaceOf, twinOf } from "./widgets.js";

export const OPTION_ROLE = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;
export const OPENER = "[role=combobox],[aria-haspopup]:not([aria-haspopup=false])";
const TALLEST_WIDGET = 130;
const TALLEST_FIELD = 70;

/** The custom list that is in use. @type {{widget: Element, opener: Element, backing?: HTMLSelectElement, closed: Set<Element>, offered: Element[], ticked: Set<string>, closedHeight: number, hasTags: boolean, shownAtFirst: string, heldAtFirst: string, heldOnceOpen?: string}} */
export let dropdown;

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
    closedHeight: opener.getBoundingClientRect().height,
    hasTags: false,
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
  // A field may fold its tags into a button that lists them.
  return !others.some((each) => isInPlainSight(each) && !each.matches("button,[role=button][aria-haspopup=dialog]"));
}

/** What has appeared since the list was closed, and what the widget names as its list. */
export function listElements() {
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
export function isChip(element) {
  const { opener, widget, closedHeight } = dropdown;
  if (!lineage(element).includes(widget)) return false;
  const [box, field] = [element.getBoundingClientRect(), opener.getBoundingClientRect()];
  const middle = box.top + box.height / 2;
  if (floats(element) || middle < field.top - 2) return false;
  if (opener.matches(`${OPENER},${TEXT_INPUT}`)) return middle <= field.bottom + 2;
  // With no role, it may be the list itself, or grow to hold it.
  const isInField = closedHeight <= TALLEST_FIELD && middle <= field.top + closedHeight && box.left < field.right;
  return isInField && !lineage(element).some((each) => OPTION_ROLE.test(roleOf(each)));
}

/** It lies in a layer that drops from the widget. @param {Element} element */
export function floats(element) {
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
  if (options.length) {
    dropdown.offered = options;
    // A field may unfold its tags only when it is in use.
    dropdown.heldOnceOpen ??= heldTexts();
  }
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
export function isTicked(option) {
  const box = option.querySelector("input[type=checkbox],[role=checkbox]");
  if (box) return hasState(box, "checked");
  const takesSeveral = lineage(option).some((each) => each.ariaMultiSelectable === "true");
  return (
    hasState(option, "checked") ||
    (!dropdown.backing && takesSeveral && hasState(option, "selected") && !mayBeCursor(option))
  );
}

/** Some lists mark the option under the cursor as selected. @param {Element} option */
function mayBeCursor(option) {
  const { opener, widget, offered } = dropdown;
  if (!opener.matches(TEXT_INPUT)) return false;
  if (folded(drawnText(widget, (each) => each === option)).includes(folded(labelOf(option)))) return false;
  if (option.id && option.id === opener.getAttribute("aria-activedescendant")) return true;
  if (offered.some((each) => each !== option && hasState(each, "selected"))) return false;
  return option.matches(":hover") || option === offered.find((each) => !isDisabled(each));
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
