// Runs in the page's own world. Counts the short timers that follow a load or an input, such as a search box's
// debounce, so that a step can wait for them and for nothing else.
(() => {
  const LONGEST_DELAY = 500;
  const WINDOW = 600;
  const start = window.setTimeout.bind(window);
  const now = performance.now.bind(performance);
  const pending = new Set();
  let until = Number.POSITIVE_INFINITY;

  for (const type of [
    "DOMContentLoaded",
    "pointermove",
    "pointerup",
    "keydown",
    "input",
    "change",
    "scroll",
    "resize",
  ]) {
    const restart = () => {
      until = now() + WINDOW;
    };
    window.addEventListener(type, restart, { capture: true, passive: true });
  }
  window.addEventListener("webken-timers", (event) => pending.size && event.preventDefault());
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(target, self, parameters) {
      const timer = Reflect.apply(target, self, parameters);
      const delay = Number(parameters[1]) || 0;
      if (delay <= LONGEST_DELAY && now() + delay <= until) {
        pending.add(timer);
        start(() => pending.delete(timer), delay);
      }
      return timer;
    },
  });
  window.clearTimeout = new Proxy(window.clearTimeout, {
    apply(target, self, parameters) {
      pending.delete(parameters[0]);
      return Reflect.apply(target, self, parameters);
    },
  });
})();
