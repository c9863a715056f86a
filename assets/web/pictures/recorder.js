// As much of a canvas's 2D context as card.js and edges.js use, which makes SVG shapes in the place of pixels.

import { ruler } from "../dom.js";
import { PAPER } from "../theme.js";
import { paint, shape, write } from "./shapes.js";

/** @type {Record<string, string>} */
const ANCHORS = { left: "start", center: "middle", right: "end" };
const MIDDLE = 0.3; // of the font's size, from the middle of a line down to its baseline

export class Recorder {
  globalAlpha = 1;
  lineWidth = 1;
  fillStyle = "#000";
  strokeStyle = "#000";
  font = `10px ${PAPER.font}`;
  /** @type {CanvasTextAlign} */
  textAlign = "left";
  /** @type {CanvasTextBaseline} All text is written on its middle line. */
  textBaseline = "middle";
  /** @type {number[]} */
  dashes = [];
  /** @type {object[]} */
  #stack = [];
  #path = "";

  /** @param {Element} group */
  constructor(group) {
    this.group = group;
  }

  save() { this.#stack.push({ ...this }); }
  restore() { Object.assign(this, this.#stack.pop()); }
  /** @param {number} x @param {number} y */
  translate(x, y) { this.group = shape("g", this.group, { transform: `translate(${x} ${y})` }); }
  /** @param {number[]} dashes */
  setLineDash(dashes) { this.dashes = dashes; }

  beginPath() { this.#path = ""; }
  /** @param {number} x @param {number} y */
  moveTo(x, y) { this.#add("M", x, y); }
  /** @param {number} x @param {number} y */
  lineTo(x, y) { this.#add("L", x, y); }
  /** @param {number[]} numbers */
  quadraticCurveTo(...numbers) { this.#add("Q", ...numbers); }

  /**
   * Only whole circles are drawn.
   * @param {number} x @param {number} y @param {number} radius
   */
  arc(x, y, radius) { this.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius); }

  /**
   * @param {number} x @param {number} y @param {number} width @param {number} height
   * @param {number | number[]} radii
   */
  roundRect(x, y, width, height, radii) {
    const four = Array.isArray(radii) ? radii : Array(4).fill(radii);
    const [a, b, c, d] = four.map((radius) => Math.min(radius, width / 2, height / 2)), right = x + width, bottom = y + height;
    /** @param {number} radius @param {number} x @param {number} y */
    const corner = (radius, x, y) => this.#add("A", radius, radius, 0, 0, 1, x, y);
    this.moveTo(x, y + a);
    corner(a, x + a, y);
    this.lineTo(right - b, y);
    corner(b, right, y + b);
    this.lineTo(right, bottom - c);
    corner(c, right - c, bottom);
    this.lineTo(x + d, bottom);
    corner(d, x, bottom - d);
    this.#add("Z");
  }

  fill() { shape("path", this.group, { d: this.#path, ...paint("fill", this.fillStyle, this.globalAlpha) }); }

  stroke() {
    const line = { fill: "none", "stroke-width": this.lineWidth, "stroke-dasharray": this.dashes.join(" ") || "none" };
    shape("path", this.group, { d: this.#path, ...line, ...paint("stroke", this.strokeStyle, this.globalAlpha) });
  }

  /** @param {string} text */
  measureText(text) {
    ruler.font = this.font;
    return ruler.measureText(text);
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y, room = Infinity) {
    const size = parseFloat(this.font.match(/[\d.]+px/)[0]) * Math.min(1, room / this.measureText(text).width);
    const looks = { "text-anchor": ANCHORS[this.textAlign], ...paint("fill", this.fillStyle, this.globalAlpha) };
    const made = shape("text", this.group, { x, y: y + MIDDLE * size, ...looks });
    Object.assign(made.style, { font: this.font, fontSize: `${size}px` });
    write(made, text);
  }

  /** @param {string} command @param {number[]} numbers */
  #add(command, ...numbers) {
    this.#path += command + numbers.map((number) => Number(number.toFixed(2))).join(" ");
  }
}
