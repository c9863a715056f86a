// Which part of the drawing is in the frame: its zoom and pan, and the frame's height.

/** @import { Canvas } from "./canvas.js" */
/** @import { Box, Point } from "./scene.js" */
import { span } from "./edges.js";
import { AXES, extent } from "./scene.js";

/** @typedef {{ scale: number, position?: Point }} View */

const READABLE = 0.72; // the least zoom that a graph opens at
const LEGIBLE = 0.6; // the least that a graph of few cards is shrunk to, if a taller frame would spare it that
const MARGIN = 16; // between the outermost cards and the frame

/** @type {Map<string, View & { width: number }>} By each drawing's name. They outlive a change of page. */
const views = new Map();

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Viewport {
  largest = 1.15; // the most that fitting a small graph enlarges it
  opensWhole = false; // whether a drawing opens with all of it in view, even if it is then too small to read
  adapts = true; // whether the frame's height may follow the drawing

  /** @param {Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** The frame's size in pixels, along each axis. */
  get room() {
    return { x: this.canvas.surface.clientWidth, y: this.canvas.surface.clientHeight };
  }

  /**
   * The view of the whole drawing or, if that needs a zoom below `least`, of as many of `ids` as fit, first come first.
   * @param {string[]} ids
   */
  framing(least = 0, ids = []) {
    const boxes = this.canvas.boxes(), all = [...boxes.values()], { room } = this;
    /** @param {Box[]} some */
    const zoomFor = (some) => Math.min(...AXES.map((axis) => room[axis] / extent(some, axis, MARGIN).length));
    // A zoom a little below the least is worth it if it shows everything.
    const scale = zoomFor(all) > 0.85 * least ? Math.min(this.largest, zoomFor(all)) : least;
    const wanted = ids.filter((id) => boxes.has(id)).map((id) => boxes.get(id));
    const kept = [wanted[0] ?? all[0]];
    for (const box of wanted) {
      if (zoomFor([...kept, box]) >= scale) kept.push(box);
    }
    const [x, y] = AXES.map((axis) => {
      const whole = extent(all, axis, MARGIN), half = room[axis] / scale / 2;
      if (whole.length <= 2 * half) return (whole.low + whole.high) / 2;
      const part = extent(kept, axis, MARGIN);
      return clamp((part.low + part.high) / 2, whole.low + half, whole.high - half);
    });
    return { scale, position: { x, y } };
  }

  /** @param {View} view */
  show(view) {
    if (!this.canvas.cards.size) return;
    this.canvas.network.moveTo(view);
    this.keep();
  }

  fit() {
    if (this.canvas.cards.size) this.show(this.framing());
  }

  /**
   * Show a card at a size that can be read.
   * @param {string} node
   */
  zoomTo(node) {
    this.show(this.framing(READABLE, [node]));
  }

  /**
   * Pan no further than it takes to show the whole of a card.
   * @param {string} node
   */
  reveal(node) {
    const { network } = this.canvas, box = this.canvas.boxes().get(node);
    const centre = network.getViewPosition(), scale = network.getScale(), half = { x: box.w, y: box.h };
    const [x, y] = AXES.map((axis) => {
      const slack = Math.max(0, this.room[axis] / scale / 2 - half[axis] - MARGIN + 1);
      return clamp(centre[axis], box[axis] - slack, box[axis] + slack);
    });
    if (span({ x, y }, centre) > 1) this.show({ scale, position: { x, y } });
  }

  /** A few cards are all shown at once, in a frame that is tall enough to read them and no taller than they need. */
  makeRoom() {
    const { root, surface, data, cards } = this.canvas;
    if (!data.few || !this.adapts || !cards.size) {
      Object.assign(root.style, { minHeight: "", maxHeight: "" });
      return;
    }
    const all = [...this.canvas.boxes().values()], [across, down] = AXES.map((axis) => extent(all, axis, MARGIN).length);
    /** @param {number} zoom */
    const heightAt = (zoom) => Math.round(down * Math.min(zoom, surface.clientWidth / across) + root.offsetHeight - surface.clientHeight);
    Object.assign(root.style, { minHeight: `min(${heightAt(LEGIBLE)}px, 85vh)`, maxHeight: `max(${heightAt(this.largest)}px, 20rem)` });
  }

  keep() {
    const { network, data } = this.canvas;
    views.set(data.view, { scale: network.getScale(), position: network.getViewPosition(), width: this.room.x });
  }

  restore() {
    const { network, data, cards } = this.canvas;
    if (!this.room.x) return;
    this.makeRoom();
    network.setSize("100%", "100%");
    const kept = views.get(data.view), forAnotherFrame = data.few && kept?.width !== this.room.x;
    if (kept && !forAnotherFrame) network.moveTo({ scale: kept.scale, position: kept.position });
    else if (cards.size) network.moveTo(this.framing(this.opensWhole || data.few ? 0 : READABLE, data.focus));
    else network.moveTo({ scale: 1, position: { x: 0, y: 0 } });
    network.redraw();
  }
}
