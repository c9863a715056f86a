// The download buttons of a component's figure. mapind_core/screens/pictures.py makes them, and download.js answers them.

import { element } from "../dom.js";

/** @typedef {(place: HTMLElement) => number | Promise<number>} Redraw  Draws a figure on paper, and returns by how much it shrank. */

/** @type {WeakMap<Element, Redraw>} For each figure that is not plain HTML, and so cannot just be copied. */
export const redrawers = new WeakMap();

/**
 * Give a figure the buttons in this markup. Old ones keep their focus.
 * @param {HTMLElement} figure @param {string} markup
 */
export function offerPicture(figure, markup) {
  const buttons = element("template", null, { innerHTML: markup }).content.querySelector("details");
  /** @type {HTMLElement} */
  const old = figure.querySelector(":scope > .mi-save");
  if (buttons && old?.dataset.name === buttons.dataset.name) {
    old.dataset.sheet = buttons.dataset.sheet;
    return;
  }
  old?.remove();
  figure.classList.add("mi-saves");
  if (buttons) figure.append(buttons);
}
