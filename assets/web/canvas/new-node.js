// Asking for a new node on the canvas, and finding a place for it.

/** @import { Canvas } from "./canvas.js" */
/** @import { Point } from "./scene.js" */
import { element } from "../dom.js";
import { Prompt } from "./prompt.js";

/** @typedef {{ name: string, type: string, states: string, place: number[] }} NewNode */

/**
 * A point of the surface with room for a new card: the first in reading order, or else the middle, from
 * which Python moves the card to the nearest free place.
 * @param {Canvas} canvas
 */
export function freePoint(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas.surface, scale = canvas.network.getScale();
  const boxes = [...canvas.boxes().values()], [across, down] = [(canvas.data.card.width + 50) * scale, 150 * scale];
  for (let y = down / 2; y < height - down / 3; y += down) {
    for (let x = across / 2 + 10; x < width - across / 2.5; x += across) {
      const at = canvas.network.DOMtoCanvas({ x, y });
      if (boxes.every((box) => Math.abs(box.x - at.x) > 2 * box.w + 10 || Math.abs(box.y - at.y) > box.h + 60)) return { x, y };
    }
  }
  return { x: width / 2, y: height / 2 };
}

/**
 * Ask for the name of a node to put at a point of the surface.
 * @param {Canvas} canvas @param {Point} point @param {{ name: string, kind: string, states: string }} offered
 * @param {(node: NewNode) => void} add
 */
export function askNode(canvas, point, offered, add) {
  const prompt = new Prompt(canvas);
  const [nameLabel, kindLabel, statesLabel] = ["Name", "Kind", "States, with commas between"].map((textContent) =>
    element("label", prompt.form, { textContent }));
  const name = element("input", nameLabel, { ariaLabel: nameLabel.textContent, value: offered.name, required: true });
  const kinds = element("select", kindLabel, { ariaLabel: kindLabel.textContent });
  const states = element("input", statesLabel, { ariaLabel: statesLabel.textContent, value: offered.states });
  for (const kind of ["discrete", "continuous", "choice", "utility"]) kinds.add(new Option(kind, kind, false, kind === offered.kind));
  const showStates = () => {
    statesLabel.hidden = kinds.value !== "discrete" && kinds.value !== "choice";
  };
  kinds.onchange = showStates;
  showStates();
  const { x, y } = canvas.network.DOMtoCanvas(point);
  prompt.show({ x: point.x - 50, y: point.y - 50 }, "Add", () => {
    canvas.viewport.keep();
    add({ name: name.value, type: kinds.value, states: states.value, place: [x, y].map(Math.round) });
  });
  name.focus({ preventScroll: true });
  name.select();
}
