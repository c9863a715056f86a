// A Plotly figure that stays mounted, so that new data redraws only what has changed. pages/parts/widgets/charts.py mounts it.

/** @import { Mounted, Send } from "./component.js" */
/** @import { Plot } from "./plotly.js" */
import { ChartKeys } from "./chart-keys.js";
import { element } from "./dom.js";
import { markShown } from "./fading.js";
import { offerPicture, redrawers } from "./pictures/buttons.js";
import { redrawPlot } from "./pictures/figures.js";
import { hasPlotly, loadPlotly } from "./plotly.js";
import { readTheme } from "./theme.js";

/** @typedef {{ figure: string, height: number, clickable: boolean, picture: string, question: string }} Data  The figure is JSON. */
/** @typedef {{ pick: unknown }} Action  The `customdata` of the point that was clicked. */

const CONFIG = { displayModeBar: false };
const NARROWEST = 440; // pixels that a figure's keys and labels need. In less room, all of it is drawn a little smaller.

/**
 * What a figure leaves to the page: the colours of its letters, which depend on the theme, and their sizes.
 * @param {Element} root
 */
function template(root) {
  const theme = readTheme(root), color = theme.letters, font = { color, size: 12, family: theme.font };
  const axis = { tickfont: font, title: { font: { color, size: 13 } }, automargin: true };
  const hoverlabel = { bgcolor: theme.page, bordercolor: theme.border, font };
  return { layout: { font, legend: { font }, hoverlabel, margin: { pad: 7 }, xaxis: { ...axis, showgrid: false }, yaxis: axis } };
}

class Chart {
  /** @type {ChartKeys | null} */
  keys = null;
  drawn = ""; // the figure on show, with its size and theme
  width = 0;

  /** @param {HTMLElement} parent @param {Send<Action>} send */
  constructor(parent, send) {
    this.parent = parent;
    this.send = send;
    this.root = element("div", parent, { className: "mi-chart" });
    /** @type {Plot} */
    this.plot = element("div", this.root);
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.root);
    redrawers.set(parent, (place) => redrawPlot(this.plot, place));
  }

  /** @param {Data} data */
  async update(data) {
    this.data = data;
    this.root.style.height = `calc(${data.height}px * var(--mi-zoom))`;
    this.root.ariaBusy = "true";
    offerPicture(this.parent, data.picture);
    await loadPlotly();
    await this.draw();
    if (this.data !== data) return;
    this.root.ariaBusy = "false";
    markShown(this.root, data);
  }

  async draw() {
    const width = this.root.clientWidth;
    if (!width || !hasPlotly()) return; // in a closed tab or expander, or still loading
    const zoom = Math.min(Number(getComputedStyle(this.root).getPropertyValue("--mi-zoom")) || 1, Math.max(0.85, width / NARROWEST));
    const looks = { width: Math.floor(width / zoom), height: Math.round(this.root.clientHeight / zoom), template: template(this.root) };
    this.plot.style.cssText = `width: ${looks.width}px; transform-origin: 0 0; transform: ${zoom === 1 ? "none" : `scale(${zoom})`}`;
    const wanted = this.data.figure + JSON.stringify(looks);
    if (wanted === this.drawn) return;
    // At a new width the figure is drawn afresh, since Plotly would leave a key that now has fewer rows over the plot.
    const first = looks.width !== this.width;
    this.drawn = wanted;
    this.width = looks.width;
    const { data, layout } = JSON.parse(this.data.figure);
    if (!first) Plotly.Fx.unhover(this.plot); // The label under the pointer is about the old figure.
    const drawing = (first ? Plotly.newPlot : Plotly.react)(this.plot, data, { ...layout, ...looks }, CONFIG);
    if (first) this.plot.on("plotly_click", this.click.bind(this));
    await drawing;
    if (this.data.clickable) this.keys ??= new ChartKeys(this.plot, (pick) => this.send({ pick }));
    this.keys?.update();
  }

  /**
   * Plotly reports the point that it last hovered over, which lags behind a quick pointer. So the nearest is taken.
   * @param {{ points: { customdata?: unknown }[], event: MouseEvent }} click
   */
  click({ points, event: { clientX, clientY, detail } }) {
    const hovered = points[0].customdata;
    if (!this.keys || hovered === undefined || detail > 1) return;
    const box = this.plot.getBoundingClientRect(), zoom = box.width / this.plot.offsetWidth;
    const nearest = this.keys.nearest({ x: (clientX - box.left) / zoom, y: (clientY - box.top) / zoom });
    this.send({ pick: clientX === undefined ? hovered : nearest.pick }); // The end of a touch has no place.
  }

  unmount() {
    this.observer.disconnect();
    if (hasPlotly()) Plotly.purge(this.plot);
  }
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const chart = new Chart(parent, send);
  chart.update(data);
  return chart;
}
