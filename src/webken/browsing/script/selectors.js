// From a selector to elements.

import { describe } from "./describe.js";
import { childrenOf, isVisible, lineage, queryAll, squash, UNREAD } from "./dom.js";
import { labelsOf, nameOf } from "./names.js";
import { lookUp, refOf } from "./refs.js";
import { FIELDS, isControl, roleOf } from "./roles.js";

const CANDIDATES_SHOWN = 8;

/** Those that pass the test, or all of them if none does. @param {Element[]} elements @param {(element: Element) => boolean} test */
function preferring(elements, test) {
  const passing = elements.filter(test);
  return passing.length ? passing : elements;
}

/** @param {string} written */
function unquote(written) {
  const quoted = /^(["'])(.*)\1$/s.exec(written.trim());
  return { wanted: squash(quoted ? quoted[2].replace(/\\(.)/g, "$1") : written), quoted: Boolean(quoted) };
}

/**
 * Visible before hidden; then the whole text before a part of it.
 * @param {Element[]} elements @param {(element: Element) => string} textOf @param {string} wanted @param {boolean} exact
 */
function withText(elements, textOf, wanted, exact) {
  const lower = wanted.toLowerCase();
  const matching = elements.filter((each) =>
    exact ? textOf(each) === wanted : textOf(each).toLowerCase().includes(lower),
  );
  return preferring(preferring(matching, isShown), (each) => textOf(each).toLowerCase() === lower);
}

/** @param {Element} element */
function isShown(element) {
  return isVisible(element) || ("labels" in element && labelsOf(element).some(isVisible));
}

/** @param {string} written */
function byRole(written) {
  const parsed = /^([a-z]+)\s*(?:\[\s*name\s*=(.*?)(?<=["'])\s*([is])?\s*\]|\[\s*name\s*=(.*)\])?$/s.exec(
    written.trim(),
  );
  if (!parsed) throw new SyntaxError("Write it as role=button or role=button[name='Save'].");
  const elements = queryAll("*").filter((element) => roleOf(element) === parsed[1]);
  const name = parsed[2] ?? parsed[4];
  return name === undefined
    ? elements
    : withText(elements, (each) => nameOf(each), unquote(name).wanted, parsed[3] === "s");
}

/** @param {string} written */
function byLabel(written) {
  const { wanted, quoted } = unquote(written);
  const labelled = queryAll(
    "input,select,textarea,button,[role],[contenteditable],[aria-label],[aria-labelledby]",
  ).filter(
    (each) =>
      FIELDS.has(roleOf(each)) || each.matches("select,[aria-label],[aria-labelledby]") || labelsOf(each).length,
  );
  return preferring(
    withText(labelled, (each) => nameOf(each), wanted, quoted),
    (each) => isControl(each),
  );
}

/** The innermost elements that hold the text. @param {string} written */
function byText(written) {
  const { wanted, quoted } = unquote(written);
  const lower = wanted.toLowerCase();
  /** @type {Map<Element, string>} */
  const holders = new Map();
  /** @param {Element} element @returns {string} */
  const search = (element) => {
    if (UNREAD.has(element.localName)) return "";
    const found = holders.size;
    let text = element.matches("input[type=submit],input[type=button]") ? nameOf(element) : "";
    for (const child of childrenOf(element)) {
      if (child instanceof Text) text += child.data;
      else if (child instanceof Element) text += child.localName === "br" ? " " : search(child);
    }
    if (holders.size > found) return "";
    if (text.length >= lower.length && squash(text).toLowerCase().includes(lower)) holders.set(element, squash(text));
    return text;
  };
  search(document.documentElement);
  const elements = withText([...holders.keys()], (each) => holders.get(each) ?? "", wanted, quoted);
  // A slot has no box of its own. Between a heading and a button with the same words, the button is meant.
  const boxes = elements.map((each) => lineage(each).find((holder) => holder.localName !== "slot") ?? each);
  return preferring(boxes, (each) => lineage(each).some((holder) => isControl(holder)));
}

/** @param {string} selector @returns {Element[]} */
function matches(selector) {
  if (/^e\d+$/.test(selector)) return [lookUp(selector) ?? []].flat();
  const [, engine, rest] = /^(?:(role|text|label|css)=)?(.*)$/s.exec(selector) ?? [];
  if (engine === "role") return byRole(rest);
  if (engine === "label") return byLabel(rest);
  return engine === "text" ? byText(rest) : queryAll(rest);
}

/** @param {string} selector */
export function locate(selector) {
  try {
    const found = preferring(matches(selector), isShown);
    return {
      count: found.length,
      visible: found.some(isVisible),
      ref: found.length ? refOf(found[0]) : null,
      candidates: found.length > 1 ? found.slice(0, CANDIDATES_SHOWN).map(inContext) : [],
    };
  } catch (error) {
    if (/** @type {Error} */ (error).name !== "SyntaxError") throw error;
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
