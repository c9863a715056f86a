// A method's graph is the figure of its answer, so it opens whole, unless it is all of a large network.

/** @import { Mounted, Send } from "../component.js" */
/** @import { Action, Data } from "./canvas.js" */
import { Canvas } from "./canvas.js";

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const canvas = new Canvas(parent, send);
  canvas.extension.update = () => {
    canvas.viewport.opensWhole = canvas.data.scope !== "all";
  };
  canvas.update(data);
  return canvas;
}
