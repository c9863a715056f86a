// Drawing a chart or the graph again on paper, for a download. Each function is a `Redraw` of buttons.js.

/** @import { Scene } from "../canvas/scene.js" */
/** @import { Plot } from "../plotly.js" */
import { extentOf, paintScene } from "../canvas/still.js";
import { PAPER } from "../theme.js";
import { Recorder } from "./recorder.js";
import { shape } from "./shapes.js";

const PLOT = { narrowest: 760, widest: 1100, height: 380 }; // A lower Plotly figure grows toward this height, by half at most.
const WIDEST_GRAPH = 1300; // A wider one is scaled down, so that its title can still be read.

/**
 * What depends on the theme is in the template, and only concerns letters.
 * @param {Plot} plot @param {HTMLElement} place
 */
export async function redrawPlot(plot, place) {
  const { data, layout } = plot;
  const letters = new Map([["color", PAPER.text], ["family", PAPER.font]]);
  const template = JSON.parse(JSON.stringify(layout.template), (name, value) => letters.get(name) ?? value);
  const width = Math.min(Math.max(layout.width, PLOT.narrowest), PLOT.widest);
  const height = Math.max(layout.height, Math.min(1.5 * layout.height, PLOT.height));
  const looks = { ...structuredClone(layout), width, height, template, font: { ...layout.font, family: PAPER.font } };
  await Plotly.newPlot(place, structuredClone(data), looks, { staticPlot: true });
  return 1;
}

/**
 * All the cards of the drawing, wherever the user has panned and zoomed.
 * @param {Scene} scene @param {HTMLElement} place
 */
export function redrawGraph(scene, place) {
  const { width, height } = extentOf(scene), zoom = Math.min(1.1, WIDEST_GRAPH / width);
  const svg = shape("svg", place, { width: width * zoom, height: height * zoom });
  paintScene(new Recorder(shape("g", svg, { transform: `scale(${zoom})` })), scene, PAPER);
  return Math.min(zoom, 1);
}
