// The glow, the dot and the Stop button. They live in an isolated world and a closed shadow root, so a page's
// scripts can neither see nor press them. They go by themselves unless `watch` keeps being called.
(() => {
  if (Object.hasOwn(globalThis, "overlay")) return;
  const HEARTBEAT = 1000;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial !important; position: fixed !important; inset: 0 !important; z-index: 2147483647 !important;
      pointer-events: none !important }
    main { position: absolute; inset: 0; box-shadow: inset 0 0 24px 4px #3b82f6aa }
    div { position: absolute; width: 16px; height: 16px; margin: -8px; border-radius: 50%; background: #2563eb;
      box-shadow: 0 0 0 3px #fff, 0 0 8px 3px #2563eb; translate: 50vw 50vh; transition: translate .25s }
    button { position: absolute; bottom: 16px; left: 50%; translate: -50%; padding: 8px 16px; border: 0;
      border-radius: 20px; background: #1d4ed8; color: #fff; font: 600 14px system-ui; cursor: pointer;
      pointer-events: auto }
    button.aside { top: 16px; bottom: auto }`);
  const host = document.createElement("webken-overlay");
  host.popover = "manual";
  const root = host.attachShadow({ mode: "closed" });
  const [glow, dot, button] = ["main", "div", "button"].map((tag) => document.createElement(tag));
  root.adoptedStyleSheets = [sheet];
  root.append(glow);
  glow.append(dot, button);
  let isPressed = false;
  let wake = () => {};
  let expiry = 0;

  button.addEventListener("click", (event) => {
    event.stopPropagation();
    isPressed ||= event.isTrusted;
    wake();
  });

  const overlay = {
    /** Shows it for a moment more. Resolves to whether Stop was pressed. @param {string} label */
    async watch(label) {
      button.textContent = label;
      // All that is outside a modal dialog takes no clicks.
      const parent = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement;
      if (parent && host.parentNode !== parent) {
        parent.append(host);
        host.showPopover();
      }
      clearTimeout(expiry);
      expiry = window.setTimeout(overlay.remove, 3 * HEARTBEAT);
      if (!isPressed) {
        await new Promise((resolve) => {
          wake = () => resolve(null);
          setTimeout(resolve, HEARTBEAT);
        });
      }
      const wasPressed = isPressed;
      isPressed = false;
      return wasPressed;
    },
    /** @param {number} x @param {number} y @param {boolean} isClick */
    point(x, y, isClick) {
      // The agent's own input must never land on the button.
      if (root.elementFromPoint(x, y) === button) button.classList.toggle("aside");
      dot.style.translate = `${x}px ${y}px`;
      if (isClick) dot.animate({ scale: [1, 1.8, 1] }, { duration: 300, delay: 200 });
    },
    /** @param {boolean} hidden */
    hide(hidden) {
      glow.style.display = hidden ? "none" : "";
    },
    remove: () => host.remove(),
  };
  Object.assign(globalThis, { overlay });
})();
