// The lines of the nearest numbers. Python sends them as markup whose names are escaped. A click on one asks for its
// trial, which holds all that the slider shows at each stop (see present/sensitivity/tipping.py), so sliding asks for nothing.

/** @import { Mounted, Send } from "../component.js" */
import { element } from "../dom.js";
import { offerPicture } from "../pictures/buttons.js";
import { shape } from "../pictures/shapes.js";

/**
 * @typedef {object} Trial  Each list has an item for each stop of the slider.
 * @property {string} number  Names the number that is tried.
 * @property {number} own  The stop of its present value.
 * @property {number} tip  Where the answer tips, from 0 to 1 along the slider.
 * @property {number[]} places
 * @property {number[]} values
 * @property {string[]} shown
 * @property {string[]} said  As markup.
 * @property {boolean[]} holds
 * @property {[top: string, bottom: string]} ends  Of the curves' scale, on which a height is from 0 to 1.
 * @property {{ height: number, label: string, colour: string } | null} level  The threshold of the user's stakes.
 * @property {{ label: string, colour: string, heights: number[], shown: string[] }[]} answers
 */
/** @typedef {{ markup: string, trial: Trial | null, picture: string }} Data */
/** @typedef {{ kind: "open" | "close", entry: string } | { kind: "keep", entry: string, value: number }} Action */

/**
 * Each answer's curve, and a function that marks one stop on them.
 * @param {HTMLElement} parent @param {Trial} trial
 */
function drawCurves(parent, trial) {
  const axis = element("div", parent, { className: "mi-axis" });
  const ends = element("span", axis, { className: "mi-ends" });
  for (const textContent of trial.ends) element("span", ends, { textContent });
  const svg = shape("svg", axis, { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" });
  /** @param {number} x */
  const upright = (x) => `${x},0 ${x},1`;
  shape("polyline", svg, { points: upright(trial.tip), stroke: "#E06C1B", "stroke-dasharray": "4 3" });
  if (trial.level) {
    const y = 1 - trial.level.height;
    shape("polyline", svg, { points: `0,${y} 1,${y}`, stroke: trial.level.colour, "stroke-width": 2, "stroke-dasharray": "8 5" });
  }
  for (const { colour, heights } of trial.answers.toReversed()) {
    const points = heights.map((height, stop) => `${trial.places[stop]},${1 - height}`).join(" ");
    shape("polyline", svg, { points, stroke: colour, "stroke-width": 3 });
  }
  const cursor = shape("polyline", svg, { stroke: "currentColor", "stroke-width": 1.5 });
  /** @param {number} stop */
  const mark = (stop) => cursor.setAttribute("points", upright(trial.places[stop]));
  return mark;
}

/** @param {Element} line @param {Trial} trial @param {Send<Action>} send */
function drawTrial(line, trial, send) {
  const box = element("div", line, { className: "mi-trial" });
  const key = element("div", box, { className: "mi-legend" });
  /** @param {{ label: string, colour: string }} line */
  const addKey = ({ label, colour }) => {
    const item = element("span", key, { className: "mi-key" });
    element("i", item).style.background = colour;
    item.append(`${label} `);
    return element("b", item);
  };
  const figures = trial.answers.map(addKey);
  if (trial.level) addKey(trial.level);
  const mark = drawCurves(box, trial);
  const slider = element("input", element("div", box, { className: "mi-axis" }), {
    type: "range", min: "0", max: String(trial.values.length - 1), value: String(trial.own), ariaLabel: "Try another value" });
  const said = element("p", box, { className: "mi-said", role: "status" });
  const keep = element("button", box, { onclick: () => send({ kind: "keep", entry: trial.number, value: trial.values[slider.valueAsNumber] }) });
  element("span", box, { className: "mi-muted", textContent: "Sliding only tries a value." });
  const showStop = () => {
    const stop = slider.valueAsNumber, shown = trial.shown[stop];
    mark(stop);
    figures.forEach((figure, i) => figure.replaceChildren(trial.answers[i].shown[stop]));
    said.replaceChildren(element("b", said, { textContent: `At ${shown}. ` }), element("span", said, { innerHTML: trial.said[stop] }));
    said.classList.toggle("mi-tipped", !trial.holds[stop]);
    slider.ariaValueText = shown;
    Object.assign(keep, { textContent: `Keep ${shown} in the model`, disabled: stop === trial.own });
  };
  slider.oninput = showStop;
  showStop();
  return slider;
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const root = element("div", parent, { className: "mi-lines" });
  let drawn = "";

  /** @param {Data} data */
  function update(data) {
    offerPicture(parent, data.picture);
    const wanted = JSON.stringify([data.markup, data.trial]);
    if (wanted === drawn) return; // A slider that is being dragged stays where it is.
    drawn = wanted;
    const focused = root.contains(document.activeElement) ? document.activeElement.closest(".mi-line") : null;
    root.innerHTML = data.markup;
    for (const line of root.querySelectorAll(".mi-line:has(> button)")) {
      const entry = line.getAttribute("data-number"), open = entry === data.trial?.number, button = line.querySelector("button");
      button.ariaExpanded = String(open);
      button.onclick = () => send({ kind: open ? "close" : "open", entry });
      const target = open ? drawTrial(line, data.trial, send) : button;
      if (entry !== focused?.getAttribute("data-number")) continue;
      target.focus({ preventScroll: true });
      line.scrollIntoView({ block: "nearest" });
    }
  }

  update(data);
  return { update };
}
