// Waiting for the page to finish what it has begun.

const LONGEST_MOTION = 1000;
const PAINT_ONLY = /^(offset|easing|composite|computedOffset|fill|stroke)$|color|shadow|background|outline|filter/i;

/** After the next frame is drawn. A hidden frame draws none, so a timer stands in. @returns {Promise<void>} */
export function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/** The elements that a short animation is moving, showing or hiding. @param {Document | ShadowRoot} root */
export function inMotion(root = document) {
  return root.getAnimations().flatMap(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return [];
    const brief = Number(effect.getComputedTiming().endTime) <= LONGEST_MOTION;
    const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => !PAINT_ONLY.test(key)));
    return brief && moves ? [effect.target] : [];
  });
}

/** Whether short timers or animations are still to finish, a frame from now. */
export async function isBusy() {
  await nextFrame();
  // timers.js cancels this event while a timer is pending.
  const timers = !window.dispatchEvent(new Event("webken-timers", { cancelable: true }));
  const roots = [...document.querySelectorAll("*")].flatMap((element) => element.shadowRoot ?? []);
  return timers || [document, ...roots].some((root) => inMotion(root).length > 0);
}
