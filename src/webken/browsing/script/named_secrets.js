// A named secret in this document. Each function gets the node that Python has checked the origin of.

import { queryAll } from "./dom.js";

let wasGivenSecret = false;

/** @param {Element} element */
function drawAsDots(element) {
  /** @type {HTMLElement} */ (element).style?.setProperty("-webkit-text-security", "disc", "important");
}

/** The fields, and the elements whose own text, hold the value. A word in running text is only a word.
 * @param {string} value @param {boolean} isWord */
function showingSecret(value, isWord) {
  return queryAll("*").filter((element) => {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      return isWord ? element.value === value : element.value.includes(value);
    }
    return !isWord && [...element.childNodes].some((node) => node instanceof Text && node.data.includes(value));
  });
}

/** @param {string} value */
function isInStorage(value) {
  return [localStorage, sessionStorage].some((storage) => Object.values(storage).some((item) => item.includes(value)));
}

export const namedSecret = {
  /** Where the field's form can be sent. @param {HTMLInputElement} field */
  destinations(field) {
    if (!field.form) return [];
    const buttons = queryAll("[formaction]").filter(
      (each) => /** @type {HTMLButtonElement} */ (each).form === field.form,
    );
    // A control named "action" would hide the form's own property.
    const action = Reflect.get(HTMLFormElement.prototype, "action", field.form);
    return [action, ...buttons.map((each) => /** @type {HTMLButtonElement} */ (each).formAction)];
  },

  /** In one go, where key presses would follow the focus into another frame. Returns what went wrong, if anything.
   * @param {Element} field @param {string} value */
  fill(field, value) {
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return "not a field";
    field.focus();
    field.select();
    if (field.readOnly || /** @type {Document} */ (field.getRootNode()).activeElement !== field) return "not ready";
    wasGivenSecret = true;
    drawAsDots(field);
    document.execCommand("insertText", false, value);
    // Some forms enable their button only when a key comes up.
    field.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true }));
    if (field.value === value || !field.isConnected) return null;
    field.value = "";
    return "changed";
  },

  /** @param {Document} _ @param {string} value @param {boolean} isWord */
  holds(_, value, isWord) {
    return wasGivenSecret || showingSecret(value, isWord).length > 0 || (!isWord && isInStorage(value));
  },

  /** @param {Document} _ @param {string} value @param {boolean} isWord */
  conceal(_, value, isWord) {
    showingSecret(value, isWord).forEach(drawAsDots);
    return true;
  },
};
