// Scrolls to the top or to an element, once for each token. pages/parts/shell/switching.py says why.

/** @import { Mounted } from "./component.js" */

/** @typedef {{ token: string, selector: string }} Data */

const ARRIVING = 4000; // ms for which the page may still be growing round the element

let lastToken = "";

/** Follow an element while the page is drawn, until the user takes over. @param {string} selector */
function keepInSight(selector) {
  const timer = setInterval(() => document.querySelector(selector)?.scrollIntoView(), 100);
  const stop = () => clearInterval(timer);
  setTimeout(stop, ARRIVING);
  for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, stop, { once: true, capture: true });
}

/** @param {HTMLElement} parent @param {Data} data @returns {Mounted<Data>} */
export function mount(parent, data) {
  /** @param {Data} data */
  function update(data) {
    if (data.token === lastToken) return;
    lastToken = data.token;
    for (let box = parent; box; box = box.parentElement) box.scrollTop = 0;
    if (data.selector) keepInSight(data.selector);
  }

  update(data);
  return { update };
}
