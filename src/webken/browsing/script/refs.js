// Refs. The caller hands out the numbers, so that none is ever used twice, in any frame or page.

/** @type {WeakMap<Element, string>} */
const refByElement = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const elementByRef = new Map();
const collected = new FinalizationRegistry((/** @type {string} */ ref) => elementByRef.delete(ref));

export const numbering = { next: 1 };

/** @param {Element} element */
export function refOf(element) {
  return refByElement.get(element) ?? renewRef(element);
}

/** @param {Element} element */
export function renewRef(element) {
  const ref = `e${numbering.next++}`;
  refByElement.set(element, ref);
  elementByRef.set(ref, new WeakRef(element));
  collected.register(element, ref);
  return ref;
}

/** @param {string} ref */
export function lookUp(ref) {
  const element = elementByRef.get(ref)?.deref();
  return element?.isConnected ? element : undefined;
}

/** For an element that was just found; with no ref, the whole page. @param {string | null} ref */
export function elementOf(ref) {
  const element = ref ? lookUp(ref) : document.documentElement;
  if (!element) throw new Error("The element left the page.");
  return element;
}
