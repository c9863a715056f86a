// A screen of mapind_core/screens/: markup, in whose slots other components draw what HTML cannot.
//
// Python has escaped every name in the markup. A control there holds its action as JSON, in `data-action`.
/** @import { Mounted, Send } from "./component.js" */
import { mount as canvas } from "./canvas/canvas.js";
import { mount as lesson } from "./canvas/lesson.js";
import { mount as chart } from "./chart.js";
import { Outbox } from "./component.js";
import { closest, element, saveFile } from "./dom.js";
import { fadeUntil, markShown } from "./fading.js";
import { mount as progress } from "./live/progress.js";
import { patchChildren } from "./patch.js";
import { mount as slider } from "./slider.js";

/**
 * @typedef {object} Data
 * @property {string} markup
 * @property {Record<string, { module: string }>} parts  Each component's data, by the name of its slot.
 * @property {string[]} working  The jobs that the screen is waiting for.
 * @property {{ name: string, text: string } | null} download  A file to hand to the browser.
 * @property {object | null} about  The place that it shows, by which Python knows an action that comes too late.
 * @property {string} [question]  See fading.js.
 */
/** @typedef {{ kind: string } & Record<string, unknown>} Action */

/** @type {Record<string, (parent: HTMLElement, data: any, send: Send<any>) => Mounted<any>>} */
const MODULES = {
  "canvas/canvas.js": canvas,
  "canvas/lesson.js": lesson,
  "chart.js": chart,
  "live/progress.js": progress,
  "slider.js": slider,
};
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

class Screen {
  /** @type {Map<string, { home: HTMLElement, mounted: Mounted<object> }>} */
  parts = new Map();
  /** @type {object | null | undefined} */
  about;
  drawn = document.createDocumentFragment(); // the markup on show, as it was before the user touched it

  /** @param {HTMLElement} parent @param {Send<Action>} send */
  constructor(parent, send) {
    this.root = element("div", parent, { className: "mi-screen" });
    this.outbox = new Outbox((...actions) => send(...actions.map((action) => (this.about ? { ...action, about: this.about } : action))));
    this.root.addEventListener("click", (event) => this.act(closest(event, "button[data-action]")));
    this.root.addEventListener("submit", (event) => {
      const form = closest(event, "form[data-action]");
      event.preventDefault();
      if (form) this.act(form, { texts: [...form.querySelectorAll("input")].map(({ value }) => value) });
    });
    this.root.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLSelectElement) this.act(target.selectedOptions[0]);
    });
    this.root.addEventListener("keydown", moveInTable);
  }

  /** @param {HTMLElement | null} control @param {object} typed */
  act(control, typed = {}) {
    if (!control?.dataset.action) return;
    const action = { ...JSON.parse(control.dataset.action), ...typed };
    if (action.kind === "print") print();
    else fadeUntil(this.outbox.send(action), [this.root]);
  }

  /** @param {Data} data */
  update(data) {
    const wanted = element("template", null, { innerHTML: data.markup }).content;
    patchChildren(this.root, this.drawn, wanted);
    this.drawn = wanted;
    const hasMoved = this.about !== undefined && JSON.stringify(this.about) !== JSON.stringify(data.about);
    if (hasMoved) this.root.scrollIntoView();
    this.about = data.about;
    this.outbox.update(data);
    this.drawParts(data);
    markShown(this.root, data);
    if (data.download) saveFile(new Blob([data.download.text], { type: "application/octet-stream" }), data.download.name);

    // A list goes on showing what the user chose until that has been answered, and then shows what is stored.
    if (this.outbox.pending.every(({ kind }) => kind === "work")) {
      for (const option of this.root.querySelectorAll(".mi-select option")) {
        if (option instanceof HTMLOptionElement && option.defaultSelected && !option.selected) option.selected = true;
      }
    }
    clearTimeout(this.timer);
    if (data.working.length && !this.outbox.pending.length) {
      this.timer = setTimeout(() => this.outbox.send({ kind: "work", jobs: data.working }));
    }
  }

  /** @param {Data} data */
  drawParts(data) {
    for (const [name, { home, mounted }] of this.parts) {
      if (name in data.parts) continue;
      home.remove();
      mounted.unmount?.();
      this.parts.delete(name);
    }
    for (const [name, own] of Object.entries(data.parts)) {
      // A part's data lies over the screen's, so that a receipt knows it. Only the screen fades as a whole.
      const whole = { ...data, ...own, question: "" }, slot = this.root.querySelector(`[data-part="${name}"]`);
      const home = this.parts.get(name)?.home ?? element("div", null);
      if (home.parentElement !== slot) slot.replaceChildren(home);
      /** @type {Send<Action>} */
      const send = (...actions) => this.outbox.send(...actions.map((action) => ({ ...action, part: name })));
      if (this.parts.has(name)) this.parts.get(name).mounted.update(whole);
      else this.parts.set(name, { home, mounted: MODULES[own.module](home, whole, send) });
    }
  }

  unmount() {
    clearTimeout(this.timer);
    for (const { mounted } of this.parts.values()) mounted.unmount?.();
  }
}

/**
 * Let the arrow keys move between the buttons of a table, of which Tab reaches only one.
 * @param {KeyboardEvent} event
 */
function moveInTable(event) {
  const cell = closest(event, "td");
  if (!(cell instanceof HTMLTableCellElement) || !(event.key in ARROWS)) return;
  event.preventDefault();
  const [down, across] = ARROWS[event.key], { rows } = cell.closest("table");
  let row = cell.closest("tr").rowIndex, column = cell.cellIndex;
  while (rows[(row += down)] && (down || rows[row].cells[(column += across)])) {
    const next = rows[row].cells[column]?.querySelector("button");
    if (next) return next.focus();
  }
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const screen = new Screen(parent, send);
  screen.update(data);
  return screen;
}
