// Runs in the page's own world, the only one from which its listeners can be seen, with the console's helpers.
// Points out to snapshot.js the elements that take clicks and have no role to say so.
(() => {
  /** @type {(element: Element) => Record<string, unknown>} */
  // @ts-expect-error: one of the console's helpers
  const listenersOf = getEventListeners;
  /** @param {Document | ShadowRoot} root */
  const search = (root) => {
    for (const element of root.querySelectorAll(":not(a[href],button,input,select,option,textarea,svg *)")) {
      const { click, mousedown, pointerdown } = listenersOf(element);
      if (click || mousedown || pointerdown) element.dispatchEvent(new Event("webken-listener", { composed: true }));
      if (element.shadowRoot) search(element.shadowRoot);
    }
  };
  search(document);
})();
