// As much of a canvas's 2D context as card.js and edges.js use, which makes SVG shapes in the place of pixels.

const ANCHORS = { left: "start", center: "middle", right: "end" };
const MIDDLE = 0.3; // of the font's size, from the middle of a line down to its baseline

class Recorder {
  #stack = [];
  #path = "";

  constructor(group) {
    Object.assign(this, { group, globalAlpha: 1, lineWidth: 1, dashes: [], fillStyle: "#000", strokeStyle: "#000" });
    Object.assign(this, { font: `10px ${LETTERS}`, textAlign: "left" });
  }

  save() { this.#stack.push({ ...this }); }
  restore() { Object.assign(this, this.#stack.pop()); }
  translate(x, y) { this.group = shape("g", this.group, { transform: `translate(${x} ${y})` }); }
  setLineDash(dashes) { this.dashes = dashes; }

  beginPath() { this.#path = ""; }
  moveTo(x, y) { this.#add("M", x, y); }
  lineTo(x, y) { this.#add("L", x, y); }
  quadraticCurveTo(...numbers) { this.#add("Q", ...numbers); }

  /** Only whole circles are drawn. */
  arc(x, y, radius) { this.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius); }

  roundRect(x, y, width, height, radii) {
    const four = Array.isArray(radii) ? radii : Array(4).fill(radii);
    const [a, b, c, d] = four.map((radius) => Math.min(radius, width / 2, height / 2)), right = x + width, bottom = y + height;
    const corner = (radius, ...end) => this.#add("A", radius, radius, 0, 0, 1, ...end);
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

  measureText(text) {
    ruler.font = this.font;
    return ruler.measureText(text);
  }

  fillText(text, x, y, room = Infinity) {
    const size = parseFloat(this.font.match(/[\d.]+px/)) * Math.min(1, room / this.measureText(text).width);
    const looks = { "text-anchor": ANCHORS[this.textAlign], ...paint("fill", this.fillStyle, this.globalAlpha) };
    const made = shape("text", this.group, { x, y: y + MIDDLE * size, ...looks });
    Object.assign(made.style, { font: this.font, fontSize: `${size}px` });
    write(made, text);
  }

  #add(command, ...numbers) {
    this.#path += command + numbers.map((number) => Number(number.toFixed(2))).join(" ");
  }
}
