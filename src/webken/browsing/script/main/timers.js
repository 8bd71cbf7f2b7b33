// Runs in the page's own world. Counts the timers that a load or an input starts, such as a search box's debounce,
// so that a step can wait for them and for nothing else.
(() => {
  /** Milliseconds after an event in which a new timer counts as its effect. */
  const CAUSED_WITHIN = 600;
  /** How long after an event its timers are awaited. Typing is debounced for longest. */
  const [USUAL, AFTER_CHOICE, AFTER_TYPING] = [600, 1100, 1700];
  const LONGEST_COUNTED = 10_000;
  const EVENTS = [
    "DOMContentLoaded",
    "pointermove",
    "pointerup",
    "keydown",
    "input",
    "change",
    "paste",
    "scroll",
    "resize",
  ];
  const now = performance.now.bind(performance);
  /** A page may put off drawing a late answer for this long. */
  const LONGEST_LOOSE = 300;
  const MOST_LOOSE_LINKS = 3;
  /** A "loose" timer has no cause that we know, but is no poll or clock. @type {Map<unknown, {due: number, delay: number, kind: "short" | "long" | "loose"}>} */
  const pending = new Map();
  let [lastEvent, awaitedUntil] = [Number.POSITIVE_INFINITY, 0];
  /** Inside a timer's callback, whether that timer was counted. One that was not is a poll or a clock. @type {boolean | undefined} */
  let parentCounted;
  /** How many timers, each set by the one before, led to the code that is running. */
  let links = 0;

  /** @param {Event} event */
  const restart = (event) => {
    const field = event.composedPath()[0];
    const isTyping = field instanceof HTMLInputElement && event instanceof InputEvent;
    const patience = event.type !== "input" ? USUAL : isTyping ? AFTER_TYPING : AFTER_CHOICE;
    lastEvent = now();
    awaitedUntil = Math.max(awaitedUntil, lastEvent + patience);
  };
  for (const type of EVENTS) window.addEventListener(type, restart, { capture: true, passive: true });

  window.addEventListener("webken-timers", () => {
    const timers = [...pending.values()].map(({ due, delay, kind }) => `${kind} ${delay} ${Math.max(due - now(), 1)}`);
    window.dispatchEvent(new CustomEvent("webken-timers-left", { detail: timers.join(",") }));
  });

  /** The code after an `await` on the timer runs a few microtasks later. */
  const leaveCallback = async () => {
    for (let turn = 0; turn < 4; turn++) await null;
    [parentCounted, links] = [undefined, 0];
  };

  window.setTimeout = new Proxy(window.setTimeout, {
    apply(target, self, [callback, ...rest]) {
      if (typeof callback !== "function") return Reflect.apply(target, self, [callback, ...rest]);
      const delay = Number(rest[0]) || 0;
      const isLoading = lastEvent === Number.POSITIVE_INFINITY;
      const isShort = isLoading ? delay <= 500 : now() + delay <= awaitedUntil;
      const isCaused = parentCounted !== false && (now() - lastEvent <= CAUSED_WITHIN || (parentCounted && isShort));
      const chain = links + 1;
      const watched = new Proxy(callback, {
        apply(inner, innerSelf, parameters) {
          parentCounted = pending.has(timer) && pending.get(timer)?.kind !== "loose";
          links = chain;
          pending.delete(timer);
          try {
            return Reflect.apply(inner, innerSelf, parameters);
          } finally {
            leaveCallback();
          }
        },
      });
      const timer = Reflect.apply(target, self, [watched, ...rest]);
      const due = now() + delay;
      if (isCaused && delay <= LONGEST_COUNTED) pending.set(timer, { due, delay, kind: isShort ? "short" : "long" });
      else if (chain <= MOST_LOOSE_LINKS && delay <= LONGEST_LOOSE) pending.set(timer, { due, delay, kind: "loose" });
      return timer;
    },
  });
  // Either function clears either kind of timer.
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval"])) {
    window[name] = new Proxy(window[name], {
      apply(target, self, parameters) {
        pending.delete(parameters[0]);
        return Reflect.apply(target, self, parameters);
      },
    });
  }
})();
