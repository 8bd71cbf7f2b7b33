// A terminal that draws on a canvas holds no text in the page. It gives its text as it would to a person: by copying.

/** @param {Element} target @param {string} type @param {number} x @param {number} y @param {boolean} shiftKey */
function sendMouse(target, type, x, y, shiftKey) {
  const buttons = type === "mouseup" ? 0 : 1;
  const options = { bubbles: true, cancelable: true, view: window, detail: 1, buttons, shiftKey };
  target.dispatchEvent(new MouseEvent(type, { ...options, clientX: x, clientY: y }));
}

/** Selects the whole screen, copies it without touching the clipboard, and unselects it. @param {Element} field @param {Element} canvas */
export function copiedText(field, canvas) {
  const { left, top, right, bottom } = canvas.getBoundingClientRect();
  // A program that takes the mouse changes its pointer, and then Shift keeps the mouse from it.
  const withShift = getComputedStyle(canvas).cursor !== "text";
  sendMouse(canvas, "mousedown", left + 1, top + 1, withShift);
  sendMouse(canvas, "mousemove", right - 1, bottom - 1, withShift);
  sendMouse(canvas, "mouseup", right - 1, bottom - 1, withShift);
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent("copy", { bubbles: true, cancelable: true, clipboardData }));
  sendMouse(canvas, "mousedown", left + 1, top + 1, withShift);
  sendMouse(canvas, "mouseup", left + 1, top + 1, withShift);
  return clipboardData.getData("text/plain").trimEnd();
}
