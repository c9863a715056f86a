// Plotly is large, so a host may leave it off the page until the first chart needs it.

/** @typedef {HTMLElement & Record<string, any>} Plot  An element that Plotly has drawn in, and keeps its figure on. */

/** @type {() => Promise<unknown>} */
let load = () => Promise.resolve();

/** @param {() => Promise<unknown>} loader  It must leave the global `Plotly` on the page. */
export function loadPlotlyWith(loader) {
  load = loader;
}

export const hasPlotly = () => "Plotly" in window;

export async function loadPlotly() {
  if (!hasPlotly()) await load();
}
