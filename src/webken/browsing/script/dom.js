// The page as it is drawn: shadow roots in place of their hosts' children, slots filled.

/** Elements whose children are never text to read. */
export const UNREAD = new Set(["script", "style", "noscript", "template", "head", "title", "desc", "defs", "metadata"]);

/** @param {Element} element @returns {Iterable<Node>} */
export function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length) return assigned;
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
  // Most elements have one child, and making a live list for each is slow.
  const first = element.firstChild;
  return first && !first.nextSibling ? [first] : element.childNodes;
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
  const found = [...root.querySelectorAll(css)];
  const hosts = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let host = /** @type {Node | null} */ (root); host; host = hosts.nextNode()) {
    const inner = /** @type {Element} */ (host).shadowRoot;
    if (inner) found.push(...queryAll(css, inner));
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
export function isInline(style) {
  const display = style.display;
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
