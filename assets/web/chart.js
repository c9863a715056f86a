// A Plotly figure that stays mounted, so that new data redraws only what has changed. pages/parts/charts.py mounts it.

const CONFIG = { displayModeBar: false };
const NARROWEST = 440; // pixels that a figure's keys and labels need. In less room, all of it is drawn a little smaller.
const GAP = 14; // pixels between a grid and its labels, and after them

/** What a figure leaves to the page: the colours of its letters, which depend on the theme, and their sizes. */
function template(root) {
  const style = getComputedStyle(root), read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  const color = style.colorScheme === "dark" ? "#D5DCE5" : "#2B3644", font = { color, size: 12, family: read("font") };
  const axis = { tickfont: font, title: { font: { color, size: 13 } }, automargin: true };
  const hoverlabel = { bgcolor: read("background-color"), bordercolor: read("border-color"), font };
  return { layout: { font, legend: { font }, hoverlabel, margin: { pad: 7 }, xaxis: { ...axis, showgrid: false }, yaxis: axis } };
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

/** Make room for the labels of a grid. Plotly would lay out the page once for each, and then draw the figure again. */
function makeRoom({ xaxis, yaxis, margin, font }) {
  if (!(xaxis?.tickangle < 0) || [xaxis, yaxis].some((axis) => !axis?.ticktext || axis.title?.text)) return;
  const [across, down] = [xaxis, yaxis].map(({ ticktext, tickfont }) => {
    ruler.font = `${tickfont?.size ?? font.size}px ${font.family}`;
    return ticktext.map((text) => ruler.measureText(text).width);
  });
  const slant = (-xaxis.tickangle * Math.PI) / 180;
  margin.b = Math.ceil(Math.max(...across) * Math.sin(slant)) + 2 * GAP;
  margin.l = Math.ceil(Math.max(...down, across[0] * Math.cos(slant))) + GAP;
  xaxis.automargin = yaxis.automargin = false;
}

class Chart {
  constructor(parent) {
    this.root = element("div", parent, { className: "mi-chart" });
    this.plot = element("div", this.root);
    this.queue = new ActionQueue();
    this.fading = new Fading(this.root);
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.root);
  }

  async update(component) {
    const { data } = component;
    this.data = data;
    this.queue.update(component);
    this.root.style.height = `calc(${data.height}px * var(--mi-zoom))`;
    this.root.ariaBusy = true;
    // The script that Streamlit's own charts use, which leaves Plotly in `window`.
    if (!window.Plotly) await import(new URL(data.library, document.baseURI));
    await this.draw();
    if (this.data !== data) return;
    this.root.ariaBusy = false;
    this.fading.update(data);
  }

  async draw() {
    const width = this.root.clientWidth;
    if (!width || !window.Plotly) return; // in a closed tab or expander, or still loading
    const zoom = Math.min(Number(getComputedStyle(this.root).getPropertyValue("--mi-zoom")) || 1, Math.max(0.85, width / NARROWEST));
    const looks = { width: Math.floor(width / zoom), height: Math.round(this.root.clientHeight / zoom), template: template(this.root) };
    this.plot.style.cssText = `width: ${looks.width}px; transform-origin: 0 0; transform: ${zoom === 1 ? "none" : `scale(${zoom})`}`;
    const wanted = this.data.figure + JSON.stringify(looks);
    if (wanted === this.drawn) return;
    // At a new width the figure is drawn afresh, since Plotly would leave a key that now has fewer rows over the plot.
    const first = looks.width !== this.width;
    Object.assign(this, { drawn: wanted, width: looks.width });
    const { data, layout } = JSON.parse(this.data.figure);
    makeRoom(layout);
    if (!first) Plotly.Fx.unhover(this.plot); // The label under the pointer is about the old figure.
    const drawing = (first ? Plotly.newPlot : Plotly.react)(this.plot, data, { ...layout, ...looks }, CONFIG);
    if (first) this.plot.on("plotly_click", ({ points, event }) => this.click(points[0].customdata, event));
    await drawing;
    if (this.data.clickable) this.keys ??= new ChartKeys(this.plot, (pick) => this.queue.send({ pick }));
    this.keys?.update();
  }

  /** Plotly reports the point that it last hovered over, which lags behind a quick pointer. So the nearest is taken. */
  click(hovered, { clientX, clientY, detail }) {
    if (!this.keys || hovered === undefined || detail > 1) return;
    const box = this.plot.getBoundingClientRect(), zoom = box.width / this.plot.offsetWidth;
    const nearest = this.keys.nearest({ x: (clientX - box.left) / zoom, y: (clientY - box.top) / zoom });
    this.queue.send({ pick: clientX === undefined ? hovered : nearest.pick }); // The end of a touch has no place.
  }

  remove() {
    this.observer.disconnect();
    window.Plotly?.purge(this.plot);
  }
}

export default function (component) {
  const chart = (component.parentElement.chart ??= new Chart(component.parentElement));
  chart.update(component);
  offerPicture(component);
  return whenGone(component, () => chart.remove());
}
