// From a selector to elements.

import { holdsText, inPageOrder, piecesOf, select, wantedText } from "./css.js";
import { describe, hasState } from "./describe.js";
import { childrenOf, isUnread, isVisible, lineage, queryAll, squash } from "./dom.js";
import { formerIdentity } from "./identity.js";
import { bareLabel, labelsOf, nameOf } from "./names.js";
import { lookUp, refOf } from "./refs.js";
import { isControl, levelOf, roleOf } from "./roles.js";
import { isSeen } from "./sight.js";
import { isBackingField, isField, isInPlainSight, surfaceOf, twinOf } from "./widgets.js";

const CANDIDATES_SHOWN = 8;
const MOST_WEIGHED = 200;
const REF = /^(?:aria-ref=|ref=|@|\[ref=)?(e\d+)\]?$/;
const STATES = new Set(["checked", "selected", "pressed", "expanded", "disabled"]);
const BY_ATTRIBUTE = /^(id|data-testid|data-test-id|data-test|placeholder|alt|title)$/;

/** @typedef {import("./css.js").Wanted} Wanted */
/** @typedef {Document | Element} Scope */

/** Those that pass the test, or all of them if none does. @param {Element[]} elements @param {(element: Element) => boolean} test */
function preferring(elements, test) {
  const passing = elements.length > 1 ? elements.filter(test) : elements;
  return passing.length ? passing : elements;
}

/** A person sees it, or what is drawn for it. @param {Element} element */
function isShown(element) {
  if (isSeen(element)) return true;
  return isField(element) && (labelsOf(element).some(isSeen) || Boolean(surfaceOf(element) ?? twinOf(element)));
}

/** @param {Element[]} elements */
function preferShown(elements) {
  if (elements.length > MOST_WEIGHED) return preferring(elements, isVisible);
  const shown = elements.filter(isShown);
  return shown.length ? shown : preferring(elements, isVisible);
}

/**
 * What shows before what is hidden; then the whole text before a part of it.
 * @param {Element[]} elements @param {(element: Element) => string} textOf @param {Wanted} wanted @param {boolean} exact
 */
function withText(elements, textOf, wanted, exact) {
  const isWhole = (/** @type {Element} */ each) => bareLabel(textOf(each)) === bareLabel(wanted.words);
  const matching = elements.filter((each) => holdsText(textOf(each), wanted));
  if (wanted.pattern) return preferShown(matching);
  const fitting = exact ? matching.filter((each) => isWhole(each) && textOf(each).includes(wanted.words)) : matching;
  return preferring(
    preferring(preferShown(fitting), isWhole),
    (each) => !isWhole(each) || textOf(each) === wanted.words,
  );
}

/** @param {string} written @param {Scope} scope */
function byRole(written, scope) {
  const [, role, rest] = /^\s*([a-z]+)\s*(.*?)\s*$/s.exec(written) ?? [];
  const conditions = [
    ...(rest ?? "").matchAll(/\[\s*([\w-]+)\s*(?:=\s*((["'/])(?:\\.|(?!\3).)*\3|[^\]]*)\s*([a-z]*))?\s*\]/gs),
  ];
  if (!role || conditions.map(([whole]) => whole).join("") !== rest.replace(/\]\s+\[/g, "]["))
    throw new SyntaxError(written);
  let elements = queryAll("*", scope).filter((element) => roleOf(element) === role);
  let exact = false;
  /** @type {Wanted | undefined} */
  let name;
  for (const [, key, value = "true", opener, flags = ""] of conditions) {
    const isTrue = wantedText(value).words !== "false";
    if (key === "name") {
      name = wantedText(opener === "/" ? value + flags : value);
      exact ||= opener !== "/" && flags === "s";
    } else if (key === "exact") exact = isTrue;
    else if (key === "level") elements = elements.filter((each) => levelOf(each) === Number(wantedText(value).words));
    else if (STATES.has(key)) elements = elements.filter((each) => hasState(each, key) === isTrue);
    else if (key !== "include-hidden") throw new SyntaxError(key);
  }
  if (!name) return preferShown(elements);
  const named = withText(elements, (each) => nameOf(each), name, exact);
  if (named.some(isShown)) return named;
  // A widget often leaves its label to the field that it hides.
  const labelled = byLabel(name, scope, exact).map((field) => twinOf(field) ?? field);
  const drawn = elements.filter((each) => isShown(each) && labelled.some((widget) => widget.contains(each)));
  return drawn.length ? drawn : named;
}

/** @param {Wanted} wanted @param {Scope} scope @param {boolean} exact */
function byLabel(wanted, scope, exact) {
  const candidates = queryAll(
    "input,select,textarea,button,[role],[contenteditable],[aria-label],[aria-labelledby]",
    scope,
  );
  const labelled = candidates.filter(
    (each) => isField(each) || each.matches("[aria-label],[aria-labelledby]") || labelsOf(each).length,
  );
  const named = withText(labelled, (each) => nameOf(each), wanted, exact);
  const isExact = (/** @type {Element} */ each) => bareLabel(nameOf(each)) === bareLabel(wanted.words);
  if (!named.some((each) => isShown(each) && (wanted.pattern || isExact(each)))) {
    const beside = fieldsBesideText(wanted, scope);
    if (beside.length) return beside;
  }
  return preferring(preferring(named, isField), (each) => isControl(each));
}

/** For a label that is tied to nothing but stands by its field. @param {Wanted} wanted @param {Scope} scope */
function fieldsBesideText(wanted, scope) {
  const texts = byText(wanted, scope, false).filter(
    (each) => isSeen(each) && !lineage(each).some((it) => isControl(it)),
  );
  return texts.flatMap((text) => {
    if (!wanted.pattern && bareLabel(text.textContent ?? "") !== bareLabel(wanted.words)) return [];
    const label = text.closest("label");
    const named = label?.control ?? (label?.htmlFor ? document.getElementById(label.htmlFor) : null);
    if (named) return [named];
    const fieldsIn = (/** @type {Element} */ box) =>
      [box, ...queryAll("*", box)].filter((each) => isField(each) && isShown(each));
    for (const holder of lineage(label ?? text).slice(0, 3)) {
      if (squash(holder.textContent ?? "") !== squash((label ?? text).textContent ?? "")) break;
      // A tick box stands before its label, and any other field after it.
      const before = holder.previousElementSibling;
      if (before?.matches("[type=checkbox],[type=radio],[role=checkbox],[role=switch]")) return [before];
      const next = holder.nextElementSibling;
      if (!next) continue;
      const fields = fieldsIn(next);
      if (fields.length > 1) return label || fields.every((each) => !nameOf(each)) ? [next] : [];
      return fields.length || !label ? fields : [twinOf(next) ?? next];
    }
    return [];
  });
}

/** The innermost elements that hold the text. @param {Wanted} wanted @param {Scope} scope @param {boolean} exact */
function byText(wanted, scope, exact) {
  /** @type {Map<Element, string>} */
  const holders = new Map();
  /** @param {Element} element @returns {string} */
  const search = (element) => {
    if (isUnread(element)) return "";
    const found = holders.size;
    let text = element.matches("input[type=submit],input[type=button]") ? nameOf(element) : "";
    for (const child of childrenOf(element)) {
      if (child instanceof Text) text += child.data;
      else if (child instanceof Element) text += child.localName === "br" ? " " : search(child);
    }
    if (holders.size > found) return "";
    if (text.length >= wanted.words.length && holdsText(squash(text), wanted)) holders.set(element, squash(text));
    return text;
  };
  search(scope instanceof Element ? scope : document.documentElement);
  // A slot has no box of its own.
  for (const [element, text] of [...holders]) {
    const box = lineage(element).find((holder) => holder.localName !== "slot") ?? element;
    holders.delete(element);
    holders.set(box, text);
  }
  return withText([...holders.keys()], (each) => holders.get(each) ?? "", wanted, exact);
}

/** @param {string} path @param {Scope} scope */
function byPath(path, scope) {
  const relative = scope instanceof Element && path.startsWith("/") ? `.${path}` : path;
  const found = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
}

/** @param {string} part @param {Scope} scope @returns {Element[]} */
function byPart(part, scope) {
  const ref = REF.exec(part)?.[1];
  if (ref) return [lookUp(ref) ?? []].flat();
  const [, engine = "", rest] = /^(?:([a-z-]+)=)?(.*)$/s.exec(part) ?? [];
  if (engine === "xpath" || (!engine && /^\(*\.{0,2}\/|^\.\.$/.test(part))) return byPath(rest, scope);
  if (engine === "role") return byRole(rest, scope);
  if (engine === "css" || (!engine && !/^["']/.test(part))) return select(rest, scope);
  const wanted = wantedText(rest);
  if (engine === "label") return byLabel(wanted, scope, wanted.quoted);
  if (engine === "text" || !engine) return byText(wanted, scope, wanted.quoted);
  const attribute = engine === "testid" ? "data-testid" : engine;
  if (!BY_ATTRIBUTE.test(attribute)) throw new SyntaxError(engine);
  const textOf = (/** @type {Element} */ each) => each.getAttribute(attribute) ?? "";
  return withText(queryAll(`[${attribute}]`, scope), textOf, wanted, wanted.quoted || /^(id|data-)/.test(attribute));
}

/** @param {string[]} parts */
function matches(parts) {
  /** @type {Element[] | undefined} */
  let found;
  for (const part of parts) {
    const [, filter, value] = /^(nth|visible)=(-?\d+|true|false)$/.exec(part) ?? [];
    if (found && filter === "nth") found = [found.at(Number(value)) ?? []].flat();
    else if (found && filter) found = found.filter((each) => isVisible(each) === (value === "true"));
    else found = found ? inPageOrder(found.flatMap((scope) => byPart(part, scope))) : byPart(part, document);
  }
  return found ?? [];
}

/** Of several matches, those that a person would mean. @param {Element[]} elements @param {string} lastPart */
function likeliest(elements, lastPart) {
  let found = preferShown(elements);
  if (found.length < 2 || found.length > MOST_WEIGHED) return found;
  const modal = queryAll(":modal,[aria-modal=true]").findLast(isSeen);
  // A list that a dialog opens may hang outside it.
  found = preferring(found, (each) =>
    lineage(each).some((it) => it === modal || (/^(listbox|menu)$/.test(roleOf(it)) && Boolean(modal))),
  );
  found = preferring(found, (each) => !lineage(each).some((holder) => holder.matches("[inert],[aria-hidden=true]")));
  found = preferring(found, (each) => !isBackingField(each));
  if (!/^(text=|label=|role=|["'])/.test(lastPart)) return found;
  // Between a heading and a button with the same words, the button is meant.
  found = preferring(found, (each) => lineage(each).some((holder) => isControl(holder)));
  const inner = preferring(found, (each) => !found.some((other) => other !== each && each.contains(other)));
  return preferring(inner, (each) => !isField(each) || isInPlainSight(each) || Boolean(surfaceOf(each)));
}

/** @param {string} selector */
export function locate(selector) {
  try {
    const parts = piecesOf(selector, />>/).map((part) => part.trim());
    const ref = REF.exec(parts[0])?.[1];
    const element = ref ? lookUp(ref) : undefined;
    const was = ref && formerIdentity(ref);
    if (element && was) return { count: 0, visible: false, reused: [`was ${was}`, `now ${inContext(element)}`] };
    const found = likeliest(matches(parts), parts[parts.length - 1]);
    return {
      count: found.length,
      visible: found.some((each) => isVisible(each) || Boolean(surfaceOf(each))),
      ref: found.length ? refOf(found[0]) : null,
      missingRef: ref && !element ? ref : null,
      candidates: found.length > 1 ? found.slice(0, CANDIDATES_SHOWN).map(inContext) : [],
    };
  } catch (error) {
    if (!/^(SyntaxError|TypeError)$/.test(/** @type {Error} */ (error).name)) throw error;
    return { invalid: true };
  }
}

/** Twins are told apart by the row or card that they are in. @param {Element} element */
function inContext(element) {
  const own = squash(element.textContent ?? "");
  const around = lineage(element).find((each) => squash(each.textContent ?? "") !== own);
  const text = around instanceof HTMLElement && around !== document.body ? squash(around.innerText) : "";
  return text && text.length <= 200 ? `${describe(element)} in ${JSON.stringify(text)}` : describe(element);
}
