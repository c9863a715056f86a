// The lines of the nearest numbers. Python sends them as markup whose names are escaped. A click on one asks for its
// trial, which holds all that the slider shows at each stop (see views/tipping.py), so sliding asks for nothing.

function shape(tag, parent, attributes) {
  const made = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** Each answer's curve, and a function that marks one stop on them. */
function drawCurves(parent, trial) {
  const axis = element("div", parent, { className: "mi-axis" });
  element("span", axis, { className: "mi-ends", innerHTML: "<span>100%</span><span>0%</span>" });
  axis.insertAdjacentHTML("beforeend", '<svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true"></svg>');
  const svg = axis.lastElementChild;
  const upright = (x, looks) => shape("line", svg, { x1: x, x2: x, y1: 0, y2: 1, ...looks });
  upright(trial.tip, { stroke: "#E06C1B", "stroke-dasharray": "4 3" });
  for (const { colour, chances } of trial.answers.toReversed()) {
    const points = chances.map((chance, stop) => `${trial.places[stop]},${1 - chance}`).join(" ");
    shape("polyline", svg, { points, stroke: colour, "stroke-width": 3 });
  }
  const cursor = upright(0, { stroke: "currentColor", "stroke-width": 1.5 });
  return (stop) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, trial.places[stop]));
}

function drawTrial(line, trial, send) {
  const box = element("div", line, { className: "mi-trial" });
  const key = element("div", box, { className: "mi-legend" });
  const figures = trial.answers.map(({ label, colour }) => {
    const item = element("span", key, { className: "mi-key" });
    element("i", item, { style: `background: ${colour}` });
    item.append(`${label} `);
    return element("b", item);
  });
  const mark = drawCurves(box, trial);
  const slider = element("input", element("div", box, { className: "mi-axis" }), {
    type: "range", min: 0, max: trial.values.length - 1, value: trial.own, ariaLabel: "Try another value" });
  const said = element("p", box, { className: "mi-said", role: "status" });
  const keep = element("button", box, { onclick: () => send({ kind: "keep", value: trial.values[slider.value] }) });
  element("span", box, { className: "mi-muted", textContent: "Sliding only tries a value." });
  slider.oninput = () => {
    const stop = slider.valueAsNumber, shown = trial.shown[stop];
    mark(stop);
    figures.forEach((figure, i) => (figure.textContent = trial.answers[i].shown[stop]));
    said.replaceChildren(element("b", said, { textContent: `At ${shown}. ` }), element("span", said, { innerHTML: trial.said[stop] }));
    said.classList.toggle("mi-tipped", !trial.holds[stop]);
    slider.ariaValueText = shown;
    Object.assign(keep, { textContent: `Keep ${shown} in the model`, disabled: stop === trial.own });
  };
  slider.oninput();
  return slider;
}

export default function (component) {
  const { parentElement, data } = component;
  const root = parentElement.querySelector(".mi-lines") ?? element("div", parentElement, { className: "mi-lines" });
  root.queue ??= new ActionQueue();
  root.queue.update(component);
  offerPicture(component);
  const drawn = JSON.stringify([data.markup, data.trial]);
  if (root.drawn === drawn) return; // A slider that is being dragged stays where it is.
  const focused = root.contains(document.activeElement) && document.activeElement.closest(".mi-line").dataset.number;
  Object.assign(root, { drawn, innerHTML: data.markup });
  for (const line of root.children) {
    const { number } = line.dataset, open = number === data.trial?.number, button = line.firstElementChild;
    const send = (action) => root.queue.send({ ...action, entry: number });
    Object.assign(button, { ariaExpanded: open, onclick: () => send({ kind: open ? "close" : "open" }) });
    const target = open ? drawTrial(line, data.trial, send) : button;
    if (number !== focused) continue;
    target.focus({ preventScroll: true });
    line.scrollIntoView({ block: "nearest" });
  }
}
