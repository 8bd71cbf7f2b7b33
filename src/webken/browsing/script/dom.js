// The page as it is drawn: shadow roots in place of their hosts' children, slots filled.

/** Elements whose children are never text to read. */
export const UNREAD = new Set(["script", "style", "noscript", "template", "head", "title", "desc", "defs", "metadata"]);

/** Like UNREAD, but for a script that is displayed and holds elements, as a dev server's overlay may. @param {Element} element */
export function isUnread(element) {
  return UNREAD.has(element.localName) && !(element.localName === "script" && element.firstElementChild);
}

/** @param {Element} element @returns {Iterable<Node>} */
export function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length) return assigned;
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
  // A live list is slow to make and to go through.
  const children = [];
  for (let child = element.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** @param {Element} element @returns {Element | null} */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The element, then its ancestors. @param {Element | null} element */
export function lineage(element) {
  const elements = [];
  for (let each = element; each; each = parentOf(each)) elements.push(each);
  return elements;
}

/**
 * Like querySelectorAll, and inside shadow roots too.
 * @param {string} css @param {Document | ShadowRoot | Element} root @returns {Element[]}
 */
export function queryAll(css, root = document) {
  return rootsUnder(root).flatMap((each) => [...each.querySelectorAll(css)]);
}

/** Finding the whole page's takes a visit to each element, so they are kept until the script next waits. @type {(Document | ShadowRoot)[] | undefined} */
let pageRoots;

/** The document and every shadow root in it. */
export function allRoots() {
  if (!pageRoots) queueMicrotask(() => (pageRoots = undefined));
  pageRoots ??= [document, ...shadowRootsIn(document)];
  return pageRoots;
}

/** @param {Document | ShadowRoot | Element} root */
function rootsUnder(root) {
  const isPage = root === document || root === document.documentElement;
  return [root, ...(isPage ? allRoots().slice(1) : shadowRootsIn(root))];
}

/** @param {Node} root @param {ShadowRoot[]} found */
function shadowRootsIn(root, found = []) {
  const hosts = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let host = /** @type {Node | null} */ (root); host; host = hosts.nextNode()) {
    const inner = /** @type {Element} */ (host).shadowRoot;
    if (!inner) continue;
    found.push(inner);
    shadowRootsIn(inner, found);
  }
  return found;
}

/** @param {Element} element @returns {boolean} */
export function isVisible(element) {
  if (getComputedStyle(element).display === "contents") {
    return [...childrenOf(element)].some((child) =>
      child instanceof Element ? isVisible(child) : Boolean(child.textContent?.trim()),
    );
  }
  const box = element.getBoundingClientRect();
  return box.width > 0 && box.height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(":disabled") || element.getAttribute("aria-disabled") === "true";
}

/** @param {CSSStyleDeclaration} style */
export function isInline(style, display = style.display) {
  return display.startsWith("inline") || display === "contents" || display.startsWith("ruby") || display === "math";
}

/** @param {string} text */
export function squash(text) {
  return text.replace(/\s+/g, " ").trim();
}

/** @param {string} text @param {number} limit */
export function clip(text, limit) {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).toWellFormed()}…`;
}

/** Every element below this one, as drawn. @param {Element} element @returns {Element[]} */
export function descendantsOf(element) {
  return [...childrenOf(element)].flatMap((child) =>
    child instanceof Element ? [child, ...descendantsOf(child)] : [],
  );
}
