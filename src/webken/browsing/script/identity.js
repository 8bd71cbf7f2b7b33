// What each ref stood for when it was shown. A list may reuse an element for another item, and its ref must not follow.

import { parentOf } from "./dom.js";
import { nameOf } from "./names.js";
import { lookUp, refOf, renewRef } from "./refs.js";
import { FIELDS } from "./roles.js";

const ITEM = "tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem]";
const DEEPEST_IN_ITEM = 5;

/** @typedef {{role: string, name: string, item: Element | null, key: string}} Identity */
/** For each element, the identity under each of its refs. @type {WeakMap<Element, Map<string, Identity>>} */
const identities = new WeakMap();
/** A control may rename itself when it is used: "Play" becomes "Pause". @type {Element | undefined} */
let lastUsed;

/** The row or card that an element belongs to. @param {Element} element @param {string} role */
function itemOf(element, role) {
  const item = element.closest(ITEM);
  if (item || (FIELDS.has(role) && role !== "checkbox")) return item;
  let holder = parentOf(element);
  for (let depth = 0; holder && depth < DEEPEST_IN_ITEM; depth++, holder = parentOf(holder)) {
    if (keyOf(holder, element)) return isRepeated(holder) ? holder : null;
  }
  return null;
}

/** @param {Element} element */
function isRepeated(element) {
  const shape = (/** @type {Element | null} */ each) =>
    each && `${each.localName} ${each.classList[0]} ${each.childElementCount} ${each.lastElementChild?.localName}`;
  return [element.previousElementSibling, element.nextElementSibling].some((each) => shape(each) === shape(element));
}

/** An item's first words outside its controls. @param {Element} item @param {Element} element */
function keyOf(item, element) {
  const texts = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  let key = "";
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const words = text.nodeValue?.trim();
    if (!words || element.contains(text) || text.parentElement?.closest("button,select,textarea,style")) continue;
    key += words;
    // A row's number says nothing of what is in the row.
    if (/\p{L}/u.test(words)) break;
  }
  return key;
}

/** @param {Identity} was @param {Element} element @param {string} name */
function isSame(was, element, name) {
  if (was.item && keyOf(was.item, element) !== was.key) return false;
  if (name === was.name) return true;
  // A label gains an error message, or a placeholder goes.
  if (FIELDS.has(was.role) && !was.item && (name.startsWith(was.name) || was.name.startsWith(name))) return true;
  return element === lastUsed && (was.item ? Boolean(was.key) : was.role !== "clickable" || !isRepeated(element));
}

/** The ref to show: a new one if the element now stands for something else. @param {Element} element @param {string} role @param {string} name */
export function shownRef(element, role, name) {
  const known = identities.get(element) ?? new Map();
  identities.set(element, known);
  let ref = refOf(element);
  const was = known.get(ref);
  if (was && isSame(was, element, name)) {
    was.name = name;
    return ref;
  }
  if (was) ref = renewRef(element);
  const item = itemOf(element, role);
  known.set(ref, { role, name, item, key: item ? keyOf(item, element) : "" });
  return ref;
}

/** What a ref stood for, if its element now stands for something else. @param {string} ref */
export function formerIdentity(ref) {
  const element = lookUp(ref);
  const was = element && identities.get(element)?.get(ref);
  if (!was || (ref === refOf(element) && isSame(was, element, nameOf(element, was.role)))) return null;
  return `[${ref} ${was.role} ${JSON.stringify(was.name)}]${was.key ? ` in ${JSON.stringify(was.key)}` : ""}`;
}

/** Input is about to go to this element. @param {Element} element */
export function markUsed(element) {
  const earlier = lastUsed;
  const was = earlier && earlier !== element ? identities.get(earlier)?.get(refOf(earlier)) : undefined;
  if (earlier && was && isSame(was, earlier, nameOf(earlier, was.role))) was.name = nameOf(earlier, was.role);
  lastUsed = element;
}
