// Runs in the page's own world, the only one from which its listeners can be seen.
// When snapshot.js asks, it points out the elements that take clicks and have no role to say so.
(() => {
  const CLICKS = new Set(["click", "mousedown", "pointerdown"]);
  /** A framework listens for every kind of event on its root, which says nothing of what can be clicked. */
  const MOST_LISTENERS = 60;
  const KEYS = "keydown keypress keyup beforeinput input textInput change focus blur focusin focusout".split(" ");
  const hearsKeys = new WeakSet();
  const listening = new WeakSet();
  const counts = new WeakMap();
  /** @param {Document | ShadowRoot} root */
  const search = (root) => {
    for (const element of root.querySelectorAll(":not(a[href],button,input,select,option,textarea,svg *)")) {
      const { onclick, onmousedown, onpointerdown } = /** @type {HTMLElement} */ (element);
      if (
        (listening.has(element) || onclick || onmousedown || onpointerdown) &&
        !(counts.get(element) > MOST_LISTENERS)
      ) {
        element.dispatchEvent(new Event("webken-listener", { composed: true }));
      }
      if (element.shadowRoot) search(element.shadowRoot);
    }
  };
  window.addEventListener("webken-listeners", () => search(document));
  // fields.js asks whether any handler would hear typing in a field. Of a page that was here before us, we cannot tell.
  if (document.readyState === "loading") {
    /** @param {EventTarget} target */
    const hears = (target) => hearsKeys.has(target) || KEYS.some((type) => Reflect.get(target, `on${type}`));
    window.addEventListener("webken-keys", (event) => event.composedPath().some(hears) || event.preventDefault(), true);
  }
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(target, self, parameters) {
      if (self) counts.set(self, (counts.get(self) ?? 0) + 1);
      if (KEYS.includes(parameters[0])) hearsKeys.add(self ?? window);
      if (self && CLICKS.has(parameters[0])) listening.add(self);
      return Reflect.apply(target, self, parameters);
    },
  });
})();
