// A lesson's graph: drawn large for a projector, and closed to clicks until the student has made a prediction.

/** @import { Mounted, Send } from "../component.js" */
/** @import { Action as CanvasAction, Data as CanvasData } from "./canvas.js" */
import { Canvas } from "./canvas.js";

/** @typedef {CanvasData & { extension: { locked: boolean } }} Data */
/** @typedef {CanvasAction | { kind: "early" }} Action */

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const canvas = new Canvas(parent, send);
  canvas.viewport.largest = 1.7;
  canvas.viewport.adapts = false; // A step shares out the window's height itself.
  canvas.extension.click = (hit) => {
    const { extension } = /** @type {Data} */ (canvas.data);
    if (!hit || !extension.locked) return false;
    send({ kind: "early" });
    return true;
  };
  canvas.update(data);
  return canvas;
}
