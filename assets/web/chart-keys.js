// A clickable chart without a mouse: the arrows take a ring from point to point, and Enter is a click there.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class ChartKeys {
  /** `choose` is given the `customdata` of a point of the plot. */
  constructor(plot, choose) {
    Object.assign(this, { plot, choose });
    Object.assign(plot, { tabIndex: 0, role: "application", ariaLabel: "Chart. The arrows go from point to point, and Enter chooses one." });
    this.ring = element("div", plot, { className: "mi-ring", ariaLive: "polite", hidden: true });
    plot.addEventListener("focus", () => plot.matches(":focus-visible") && this.show());
    for (const ending of ["blur", "pointerdown"]) plot.addEventListener(ending, () => this.hide(), { capture: true });
    plot.addEventListener("keydown", (event) => this.press(event));
  }

  /** The points that can be chosen, with their places in pixels. */
  points() {
    const { xaxis, yaxis } = this.plot._fullLayout;
    return this.plot._fullData.flatMap(({ customdata, x, y, index }) => Array.from(customdata ?? [], (pick, i) =>
      ({ pick, x: xaxis._offset + xaxis.d2p(x[i]), y: yaxis._offset + yaxis.d2p(y[i]), curveNumber: index, pointNumber: i })));
  }

  /** On a chart that is read along its x axis, the height of the place does not count. */
  nearest({ x, y }) {
    const alongX = this.plot._fullLayout.hovermode === "x";
    return least(this.points(), (other) => Math.hypot(other.x - x, alongX ? 0 : other.y - y));
  }

  /** Ring a point, and show its label. With none given, it is the nearest to where the ring last was. */
  show(point) {
    this.at = point ?? this.nearest(this.at ?? { x: 0, y: 0 });
    if (!this.at) return this.hide();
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

  press(event) {
    const direction = DIRECTIONS[event.key], acts = event.key === "Enter" || event.key === " ";
    if (!(direction || acts) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (this.ring.hidden) this.show();
    else if (direction) this.step(direction);
    else if (!event.repeat) this.choose(this.at.pick);
  }

  /** Go to the nearest point on that side. Straying sideways counts extra, so that the ring keeps to its row or column. */
  step([across, down]) {
    const ahead = ({ x, y }) => (x - this.at.x) * across + (y - this.at.y) * down;
    const aside = ({ x, y }) => Math.abs((x - this.at.x) * down + (y - this.at.y) * across);
    this.show(least(this.points().filter((point) => ahead(point) > 0.01), (point) => ahead(point) + 2 * aside(point)));
  }
}

function least(items, cost) {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);
}
