// Runs in the page's own world. Notes whether the page has any script that the drawing of a frame would run.
// If it has none, settle.js need not wait for a frame to see what an input did.
(() => {
  // Of a page that was here before us, we cannot tell.
  if (document.readyState !== "loading") return;
  const FRAME_EVENTS = /^(scroll|resize|animation|transition|(mouse|pointer)(over|enter|move|out|leave))/;
  let usesFrames = false;
  /** @param {any} owner @param {string} name @param {(parameters: any[]) => boolean} counts */
  const watch = (owner, name, counts = () => true) => {
    owner[name] = new Proxy(owner[name], {
      apply(target, self, parameters) {
        usesFrames ||= counts(parameters);
        return Reflect.apply(target, self, parameters);
      },
    });
  };
  for (const name of ["requestAnimationFrame", "requestIdleCallback", "setInterval", "matchMedia"]) watch(window, name);
  for (const { prototype } of [ResizeObserver, IntersectionObserver]) watch(prototype, "observe");
  watch(EventTarget.prototype, "addEventListener", ([type]) => FRAME_EVENTS.test(type));
  window.addEventListener("webken-frames", (event) => usesFrames || event.preventDefault());
})();
