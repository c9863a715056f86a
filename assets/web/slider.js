// A slider that reports while it is dragged. mapind_core/screens/screen.py makes its data.

/** @import { Mounted, Receipt, Send } from "./component.js" */
import { element } from "./dom.js";

/** @typedef {{ label: string, value: number, min: number, max: number, step: number, decimals: number | null, unit: string }} Data */
/** @typedef {{ kind: "slide", value: number }} Action */

class Slider {
  /** @type {Receipt | null} for the last value sent */
  receipt = null;
  answered = true; // whether any data has answered that value
  unsent = false;

  /** @param {HTMLElement} parent @param {Send<Action>} send */
  constructor(parent, send) {
    const root = element("div", parent, { className: "mi-live-slider" });
    this.input = element("input", root, { type: "range", oninput: () => this.moved(), onchange: () => this.report() });
    this.shown = element("b", root, { ariaHidden: "true" });
    this.send = send;
  }

  /** @param {Data} data */
  update(data) {
    const { label, min, max, step, value } = data;
    this.data = data;
    Object.assign(this.input, { ariaLabel: label, min, max, step });
    // The figure has room for its longest value, so that the track does not change its length under the pointer.
    this.shown.style.minWidth = `${Math.max(...[min, max, min + step, max - step].map((each) => this.words(each).length))}ch`;
    this.answered ||= this.receipt.answeredBy(data);
    if (this.unsent || !this.answered) return; // Python's value is older than the one on show.
    this.input.value = String(value);
    this.say(value);
  }

  /** @param {number} value */
  words(value) {
    const { decimals, unit } = this.data;
    return `${decimals === null ? Number(value.toPrecision(6)) : value.toFixed(decimals)}${unit}`;
  }

  /** @param {number} value */
  say(value) {
    this.shown.textContent = this.words(value);
    this.input.ariaValueText = this.words(value);
  }

  /** One value is on its way at a time, and those passed meanwhile are skipped. So a busy host only draws less often. */
  async moved() {
    this.say(this.input.valueAsNumber);
    if (this.unsent) return;
    this.unsent = true;
    const { receipt } = this;
    await receipt?.settled();
    if (receipt === this.receipt) this.report(); // Otherwise the slider was let go meanwhile, which reports at once.
  }

  report() {
    if (!this.unsent) return;
    this.receipt = this.send({ kind: "slide", value: this.input.valueAsNumber });
    this.answered = false;
    this.unsent = false;
  }
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const slider = new Slider(parent, send);
  slider.update(data);
  return slider;
}
