// A clickable chart without a mouse: the arrows take a ring from point to point, and Enter is a click there.

/** @import { Direction } from "./arrows.js" */
/** @import { Point } from "./canvas/scene.js" */
/** @import { Plot } from "./plotly.js" */
import { readKey } from "./arrows.js";
import { element } from "./dom.js";

/** @typedef {Point & { pick: unknown, curveNumber: number, pointNumber: number }} Pickable  A point, at its place in pixels. */

export class ChartKeys {
  /** @type {Pickable | undefined} Where the ring is, or last was. */
  at;

  /**
   * `choose` is given the `customdata` of a point of the plot.
   * @param {Plot} plot @param {(pick: unknown) => void} choose
   */
  constructor(plot, choose) {
    this.plot = plot;
    this.choose = choose;
    Object.assign(plot, { tabIndex: 0, role: "application", ariaLabel: "Chart. The arrows go from point to point, and Enter chooses one." });
    this.ring = element("div", plot, { className: "mi-ring", ariaLive: "polite", hidden: true });
    plot.addEventListener("focus", () => {
      if (plot.matches(":focus-visible")) this.show();
    });
    for (const ending of ["blur", "pointerdown"]) plot.addEventListener(ending, () => this.hide(), { capture: true });
    plot.addEventListener("keydown", (event) => this.press(event));
  }

  /** @returns {Pickable[]} */
  points() {
    const { xaxis, yaxis } = this.plot._fullLayout;
    /** @type {{ customdata?: unknown[], x: unknown[], y: unknown[], index: number }[]} */
    const traces = this.plot._fullData;
    return traces.flatMap(({ customdata, x, y, index }) => Array.from(customdata ?? [], (pick, i) =>
      ({ pick, x: xaxis._offset + xaxis.d2p(x[i]), y: yaxis._offset + yaxis.d2p(y[i]), curveNumber: index, pointNumber: i })));
  }

  /**
   * On a chart that is read along its x axis, the height of the place does not count.
   * @param {Point} place
   */
  nearest({ x, y }) {
    const alongX = this.plot._fullLayout.hovermode === "x";
    return least(this.points(), (other) => Math.hypot(other.x - x, alongX ? 0 : other.y - y));
  }

  /**
   * Ring a point, and show its label. With none given, it is the nearest to where the ring last was.
   * @param {Pickable} [point]
   */
  show(point) {
    this.at = point ?? this.nearest(this.at ?? { x: 0, y: 0 });
    if (!this.at) {
      this.hide();
      return;
    }
    Object.assign(this.ring.style, { left: `${this.at.x}px`, top: `${this.at.y}px` });
    this.ring.hidden = false;
    this.ring.scrollIntoView({ block: "nearest" });
    Plotly.Fx.hover(this.plot, [{ curveNumber: this.at.curveNumber, pointNumber: this.at.pointNumber }]);
    const lines = this.plot.querySelectorAll(".hovertext .line, .hovertext text:not(:has(.line))");
    this.ring.textContent = Array.from(lines, (line) => line.textContent).join(" ");
  }

  hide() {
    if (!this.ring.hidden) Plotly.Fx.unhover(this.plot);
    this.ring.hidden = true;
  }

  /** Call this when the figure has been drawn again. */
  update() {
    if (!this.ring.hidden) this.show();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const key = readKey(event);
    if (!key) return;
    event.preventDefault();
    if (this.ring.hidden) this.show();
    else if (key !== "click") this.step(key);
    else if (!event.repeat) this.choose(this.at.pick);
  }

  /**
   * Go to the nearest point on that side. Straying sideways counts extra, so that the ring keeps to its row or column.
   * @param {Direction} direction
   */
  step([across, down]) {
    /** @param {Point} point */
    const ahead = ({ x, y }) => (x - this.at.x) * across + (y - this.at.y) * down;
    /** @param {Point} point */
    const aside = ({ x, y }) => Math.abs((x - this.at.x) * down + (y - this.at.y) * across);
    this.show(least(this.points().filter((point) => ahead(point) > 0.01), (point) => ahead(point) + 2 * aside(point)));
  }
}

/** @param {Pickable[]} items @param {(item: Pickable) => number} cost */
function least(items, cost) {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);
}
