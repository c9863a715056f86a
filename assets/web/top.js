// Scrolls to the top, once for each token. pages/parts/shell/switching.py says why.

/** @import { Mounted } from "./component.js" */

/** @typedef {{ token: string }} Data */

let lastToken = "";

/** @param {HTMLElement} parent @param {Data} data @returns {Mounted<Data>} */
export function mount(parent, data) {
  /** @param {Data} data */
  function update(data) {
    if (data.token === lastToken) return;
    lastToken = data.token;
    for (let box = parent; box; box = box.parentElement) box.scrollTop = 0;
  }

  update(data);
  return { update };
}
