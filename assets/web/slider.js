// A slider that reports while it is dragged. Streamlit's own waits until it is let go. pages/parts/slider.py mounts it.

const LOOK_AGAIN = 15; // milliseconds

/** Whether the page has been drawn to its end. A value sent before that would stop the run short of its figures. */
const drawn = () => document.querySelector('[data-testid="stApp"]').dataset.testScriptState === "notRunning";

class Slider {
  constructor(parent) {
    const root = element("div", parent, { className: "mi-live-slider" });
    this.input = element("input", root, { type: "range", oninput: () => this.moved(), onchange: () => this.send() });
    this.shown = element("b", root, { ariaHidden: true });
    this.queue = new ActionQueue();
    this.unsent = false;
  }

  update(component) {
    const { label, min, max, step, value } = (this.data = component.data);
    this.queue.update(component);
    Object.assign(this.input, { ariaLabel: label, min, max, step });
    // The figure has room for its longest value, so that the track does not change its length under the pointer.
    this.shown.style.minWidth = `${Math.max(...[min, max, min + step, max - step].map((each) => this.words(each).length))}ch`;
    if (this.unsent || this.queue.pending.length) return; // Python's value is older than the one on show.
    this.input.value = value;
    this.say(value);
  }

  words(value) {
    const { decimals, unit } = this.data;
    return `${decimals === null ? Number(value.toPrecision(6)) : value.toFixed(decimals)}${unit}`;
  }

  say(value) {
    this.shown.textContent = this.input.ariaValueText = this.words(value);
  }

  moved() {
    this.unsent = true;
    this.say(this.input.valueAsNumber);
    this.offer();
  }

  /** One value is on its way at a time, and those passed meanwhile are skipped. So a busy server only draws less often. */
  offer() {
    clearTimeout(this.timer);
    if (!this.unsent || !this.input.isConnected) return;
    if (this.queue.pending.length || !drawn()) this.timer = setTimeout(() => this.offer(), LOOK_AGAIN);
    else this.send();
  }

  send() {
    if (this.unsent) this.queue.send({ value: this.input.valueAsNumber });
    this.unsent = false;
  }
}

export default function (component) {
  (component.parentElement.slider ??= new Slider(component.parentElement)).update(component);
}
