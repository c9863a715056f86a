// Downloading a figure as SVG or PNG. pages/parts/pictures.py makes the buttons, which hold the figure's title and key.
//
// Nothing happens before a click on one. Then the figure is drawn again, off screen on a white sheet and between its
// title and key, and that sheet is traced. The PNG is the SVG, painted.
// PAPER, FINENESS and the painting of the graph come from canvas/still.js.

const PLOT = { narrowest: 760, widest: 1100, height: 380 }; // A lower Plotly figure grows toward this height, by half at most.
const WIDEST_GRAPH = 1300; // A wider one is scaled down, so that its title can still be read.
const MOST_PIXELS = 64e6, LONGEST_SIDE = 16_000; // of a PNG, within what desktop browsers can paint

/** Draw the figure into its place on the sheet, and return by how much it was scaled. */
async function redraw(figure, place) {
  if (figure.canvas) return redrawGraph(figure.canvas, place);
  if (figure.chart) {
    await redrawPlot(figure.chart.plot, place);
  } else {
    place.append(figure.cloneNode(true));
    replacePseudoElements(place);
  }
  return 1;
}

/** What depends on the theme is in the template, and only concerns letters. */
function redrawPlot({ data, layout }, place) {
  const letters = { color: PAPER.text, family: LETTERS };
  const template = JSON.parse(JSON.stringify(layout.template), (name, value) => letters[name] ?? value);
  const width = Math.min(Math.max(layout.width, PLOT.narrowest), PLOT.widest);
  const height = Math.max(layout.height, Math.min(1.5 * layout.height, PLOT.height));
  const looks = { ...structuredClone(layout), width, height, template, font: { ...layout.font, family: LETTERS } };
  return Plotly.newPlot(place, structuredClone(data), looks, { staticPlot: true });
}

/** All the cards of the present drawing, wherever the user has panned and zoomed. */
function redrawGraph({ data, cards, network }, place) {
  const places = network.getPositions(), nodes = [...cards.values()].map((card) => ({ ...card, ...places[card.id] }));
  const scene = { ...data, nodes }, { width, height } = extentOf(scene), zoom = Math.min(1.1, WIDEST_GRAPH / width);
  const svg = shape("svg", place, { width: width * zoom, height: height * zoom });
  paintScene(new Recorder(shape("g", svg, { transform: `scale(${zoom})` })), scene, { ...PAPER, font: LETTERS });
  return Math.min(zoom, 1);
}

async function picture(buttons) {
  // Python has escaped all the names in this markup.
  const sheet = Object.assign(document.createElement("div"), { className: "mi-picture", inert: true, innerHTML: buttons.dataset.sheet });
  const place = sheet.querySelector(".mi-picture-figure");
  document.body.append(sheet);
  try {
    const zoom = await redraw(buttons.parentElement, place);
    await decodeBitmaps(place);
    const box = sheet.getBoundingClientRect(), [width, height] = [box.width, box.height].map(Math.ceil);
    const svg = shape("svg", null, { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": LETTERS });
    write(shape("title", svg), sheet.firstElementChild.textContent);
    shape("rect", svg, { width, height, fill: "#ffffff" });
    trace(sheet, shape("g", svg, { transform: `translate(${-box.x} ${-box.y})` }));
    const fineness = Math.min(FINENESS / zoom, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
    return { svg: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }), fineness };
  } finally {
    if (place.layout) Plotly.purge(place);
    sheet.remove();
  }
}

function addressOf(blob) {
  const address = URL.createObjectURL(blob);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  return address;
}

async function download(buttons, format) {
  const { svg, fineness } = await picture(buttons);
  const canvas = format === "png" && (await painted(addressOf(svg), fineness)).canvas;
  const file = canvas ? await new Promise((made) => canvas.toBlob(made)) : svg;
  if (!file) return alert("This picture is too large for the browser to paint. Download it as SVG.");
  Object.assign(document.createElement("a"), { href: addressOf(file), download: `${buttons.dataset.name}.${format}` }).click();
}

window.addEventListener("click", ({ target }) => {
  if (target.matches?.(".mi-save > button")) download(target.parentElement, target.value);
});
