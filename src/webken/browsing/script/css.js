// CSS selectors that reach through shadow roots, with the pseudo-classes that Playwright adds.

import { childrenOf, isVisible, lineage, parentOf, queryAll, squash, UNREAD } from "./dom.js";

const ADDED = /:(has-text|text|text-is|text-matches|contains|visible|nth-match)(?![\w-])/;

/** Splits outside quotes, brackets and /patterns/, and keeps the separators at odd places. @param {string} text @param {RegExp} separator */
export function splitOutside(text, separator) {
  const sticky = new RegExp(separator.source, "y");
  // A quote inside a word, as in text=Don't, opens nothing.
  const literal = /\\.|(?<![\p{L}\p{N}])(["'])(?:\\.|(?!\1).)*\1|(?<==)\/(?:\\.|[^/])+\/(?=[a-z]*\s*(?:$|\]|>>))/suy;
  const parts = [""];
  for (let at = 0, depth = 0; at < text.length; ) {
    sticky.lastIndex = literal.lastIndex = at;
    const found = depth <= 0 ? sticky.exec(text)?.[0] : undefined;
    const piece = found ?? literal.exec(text)?.[0] ?? text[at];
    if (found) parts.push(found, "");
    else parts[parts.length - 1] += piece;
    if (piece === "(" || piece === "[") depth++;
    if (piece === ")" || piece === "]") depth--;
    at += piece.length;
  }
  return parts;
}

/** @param {string} text @param {RegExp} separator */
export function piecesOf(text, separator) {
  return splitOutside(text, separator).filter((_, index) => index % 2 === 0);
}

/** @typedef {{words: string, quoted: boolean, pattern?: RegExp}} Wanted */

/** Text as a selector writes it: bare, in quotes, or as /pattern/flags. @param {string} written @returns {Wanted} */
export function wantedText(written) {
  const pattern = /^\/(.+)\/([imsu]*)g?$/s.exec(written.trim());
  if (pattern) return { words: "", quoted: false, pattern: new RegExp(pattern[1], pattern[2]) };
  const quoted = /^(["'])(.*)\1$/s.exec(written.trim());
  return { words: squash(quoted ? quoted[2].replace(/\\(.)/g, "$1") : written), quoted: Boolean(quoted) };
}

/** @param {string} text @param {Wanted} wanted */
export function holdsText(text, wanted) {
  return wanted.pattern ? wanted.pattern.test(text) : text.toLowerCase().includes(wanted.words.toLowerCase());
}

/** Like textContent, through shadow roots. @param {Node} node @returns {string} */
export function wholeText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node instanceof HTMLInputElement) return /submit|button/.test(node.type) ? node.value : "";
  if (UNREAD.has(node.localName)) return "";
  return node.localName === "br" ? " " : [...childrenOf(node)].map(wholeText).join("");
}

/** @typedef {(element: Element) => boolean} Test */

/** @param {string} name @param {string} argument @returns {Test | undefined} */
function addedTest(name, argument) {
  const innermost = (/** @type {(text: string) => boolean} */ fits) => (/** @type {Element} */ element) =>
    fits(squash(wholeText(element))) &&
    ![...childrenOf(element)].some((child) => child instanceof Element && fits(squash(wholeText(child))));
  const [first, second = ""] = piecesOf(argument, /,/);
  if (name === "visible") return isVisible;
  if (name === "has-text" || name === "contains") {
    const wanted = wantedText(argument);
    return (element) => holdsText(squash(wholeText(element)), wanted);
  }
  if (name === "text") return innermost((text) => holdsText(text, wantedText(argument)));
  if (name === "text-is") return innermost((text) => text === wantedText(argument).words);
  if (name === "text-matches") {
    const pattern = new RegExp(wantedText(first).words, wantedText(second).words.replace("g", ""));
    return innermost((text) => pattern.test(text));
  }
  if (name === "nth-match") {
    const chosen = select(first, document)[Number(second) - 1];
    return (element) => element === chosen;
  }
  if (!ADDED.test(argument)) return undefined;
  if (name === "has") return (element) => select(argument, element).length > 0;
  if (name !== "not" && name !== "is" && name !== "where") return undefined;
  const matching = new Set(select(argument, document));
  return (element) => matching.has(element) !== (name === "not");
}

/** A compound selector, as the part that the browser knows and a test for the rest. @param {string} written */
function compound(written) {
  let [native, ...pseudos] = piecesOf(written, /:/);
  /** @type {Test[]} */
  const tests = [];
  for (const pseudo of pseudos) {
    const [, name = "", argument = "", rest = ""] = /^([\w-]+)(?:\((.*)\))?([^()]*)$/s.exec(pseudo) ?? [];
    const test = addedTest(name, argument);
    if (test) tests.push(test);
    native += test ? rest : `:${pseudo}`;
  }
  return { native: native || "*", passes: (/** @type {Element} */ element) => tests.every((test) => test(element)) };
}

/** The elements from which a combinator leads to this one. @param {Element} element @param {string} combinator */
function leadingTo(element, combinator) {
  if (combinator === ">") return [element.parentElement ?? parentOf(element)];
  if (combinator === "+") return [element.previousElementSibling];
  if (combinator !== "~") return lineage(element).slice(1);
  const siblings = [...(element.parentNode?.children ?? [])];
  return siblings.slice(0, siblings.indexOf(element));
}

/** @param {string} written @param {Document | Element} scope */
function selectOne(written, scope) {
  const parts = splitOutside(written.trim(), /\s*[>+~]\s*|\s+/);
  const isRelative = (parts[0] === "" || parts[0] === ":scope") && scope instanceof Element;
  /** @type {Element[] | undefined} */
  let found = isRelative ? [scope] : undefined;
  const root = isRelative && /[+~]/.test(parts[1] ?? "") ? (scope.parentElement ?? scope) : scope;
  for (let at = isRelative ? 2 : 0; at < parts.length; at += 2) {
    if (!parts[at]) throw new SyntaxError("A combinator leads nowhere.");
    const { native, passes } = compound(parts[at]);
    const earlier = found && new Set(found);
    const follows = (/** @type {Element} */ element) =>
      !earlier || leadingTo(element, parts[at - 1].trim()).some((each) => each && earlier.has(each));
    found = queryAll(native, root).filter((element) => follows(element) && passes(element));
  }
  return found ?? [];
}

/** @param {string} css @param {Document | Element} scope @returns {Element[]} */
export function select(css, scope) {
  if (!ADDED.test(css) && !/^\s*[>+~]/.test(css)) {
    const found = queryAll(css, scope);
    if (found.length) return found;
  }
  return inPageOrder(piecesOf(css, /,/).flatMap((each) => selectOne(each, scope)));
}

/** @param {Element[]} elements */
export function inPageOrder(elements) {
  const wanted = new Set(elements);
  return wanted.size < 2 ? [...wanted] : queryAll("*").filter((element) => wanted.has(element));
}
