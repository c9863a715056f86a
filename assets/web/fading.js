// A figure fades as soon as it is known to be out of date, so that it never stands beside a newer answer.
//
// That is known in two ways. A run begins by naming its question (pages/parts/shell/fading.py), and a figure of any other
// question fades. Before that, a click on the graph fades every figure until it has had an answer to that click.
// A screen fades as a whole, so its parts name no question.

/** @import { Receipt } from "./component.js" */

/** @type {WeakMap<Element, Receipt>} */
const awaited = new WeakMap();

/**
 * Fade each figure, or else these, until it shows the answer to an action.
 * @param {Receipt} receipt @param {Iterable<Element>} figures
 */
export function fadeUntil(receipt, figures = document.querySelectorAll("[data-question]")) {
  for (const figure of figures) {
    awaited.set(figure, receipt);
    figure.classList.add("mi-faded");
  }
}

/** @param {Element} figure */
export const isFaded = (figure) => awaited.has(figure);

/**
 * Call this when a figure shows new data.
 * @param {HTMLElement} figure @param {{ question?: string }} data
 */
export function markShown(figure, data) {
  if (awaited.get(figure)?.answeredBy(data)) awaited.delete(figure);
  figure.classList.toggle("mi-faded", isFaded(figure));
  figure.dataset.question = data.question ?? "";
}
