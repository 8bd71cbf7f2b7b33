// Icons that have no name: a glyph of an icon font, or a drawing.

import { clip, squash } from "./dom.js";
import { isSeen } from "./sight.js";

/** Icon fonts draw with these characters, which say nothing. */
export const PRIVATE_USE = /[\ue000-\uf8ff]/g;
const LONGEST_CLASSES = 50;
const MOST_LOOKED_AT = 4;

/** @param {Element} element */
function isIcon(element) {
  const isDrawn = element instanceof SVGSVGElement || getComputedStyle(element, "::before").content.match(PRIVATE_USE);
  return Boolean(isDrawn) && isSeen(element);
}

/** The tick box and the expander of a row, where each is only an icon. @param {Element} row */
export function switchesIn(row) {
  return [...row.querySelectorAll("[class*=checkbox],[class*=expander]")].filter(isIcon);
}

/** The element's icon, by its classes: they are not interpreted, but usually say what it shows. @param {Element} element */
export function iconIn(element) {
  const icon = [element, ...element.querySelectorAll("*")].slice(0, MOST_LOOKED_AT).find(isIcon);
  if (!icon) return "";
  return squash(`icon ${clip(icon.getAttribute("class") ?? "", LONGEST_CLASSES)}`);
}
