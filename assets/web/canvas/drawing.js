// Drawing a network with the mouse: an extension of canvas.js, whose actions pages/parts/network/drawing.py takes.

/** @import { Mounted, Send } from "../component.js" */
/** @import { Action as CanvasAction, Data as CanvasData } from "./canvas.js" */
/** @import { NewNode } from "./new-node.js" */
/** @import { Ends, Hit, Point } from "./scene.js" */
import { Outbox } from "../component.js";
import { button, closest, element } from "../dom.js";
import { Canvas } from "./canvas.js";
import { MOST_ROUTED, drawEdge, rimToRim } from "./edges.js";
import { drawHandles, handleAt } from "./handles.js";
import { askNode, freePoint } from "./new-node.js";

/**
 * @typedef {object} DrawingData
 * @property {string | null} selected  The node in the editor.
 * @property {number} layouts  Grows whenever the whole drawing should be shown.
 * @property {string} name  Is offered for a new node, as are the `states`.
 * @property {string} states
 * @property {string} help
 */
/** @typedef {CanvasData & { extension: DrawingData }} Data */

/**
 * @typedef {CanvasAction
 *   | { kind: "add node" } & NewNode
 *   | { kind: "select" | "remove node", node: string }
 *   | { kind: "add arc" | "remove arc" | "reverse arc" } & Ends
 *   | { kind: "layout" | "undo" | "redo" }} Action
 */

/** @typedef {Partial<{ node: string } & Ends>} Picked  A node, an arc, or nothing. */

class Drawing {
  /** @type {Picked} */
  picked = {};
  /** @type {{ source: string, target?: string, point?: Point } | null} The arc that is being drawn out. */
  band = null;

  /** @param {HTMLElement} parent @param {Send<Action>} send */
  constructor(parent, send) {
    // The canvas sends through this too, so that it holds all that Python has not yet answered.
    this.outbox = new Outbox(send);
    const canvas = new Canvas(parent, (...actions) => this.outbox.send(...actions));
    this.canvas = canvas;
    canvas.extension = this;
    canvas.viewport.adapts = false; // or it would change its height as the user draws
    this.addTools();
    this.listenForArcs();
    canvas.root.addEventListener("keydown", (event) => this.press(event));
    canvas.surface.addEventListener("dblclick", (event) => {
      const point = this.pointOf(event);
      if (!canvas.hitAt(point) && handleAt(canvas, point) === undefined && !canvas.edgeAt(point)) this.askNode(point, "discrete");
    });
    canvas.controls.search.addEventListener("change", () => {
      if (canvas.ringed) this.outbox.send({ kind: "select", node: canvas.ringed });
    });
    this.empty = element("div", canvas.root, { className: "mi-drawing-empty", textContent: "Double-click anywhere to add the first node" });
  }

  get data() {
    return /** @type {Data} */ (this.canvas.data).extension;
  }

  addTools() {
    const { canvas, outbox } = this, bar = element("span", null, { className: "mi-drawing-tools" });
    canvas.tools.prepend(bar);
    button(bar, "+ Discrete", "Add a node with states", () => this.askNode(freePoint(canvas), "discrete"));
    button(bar, "+ Continuous", "Add a node with a Gaussian value", () => this.askNode(freePoint(canvas), "continuous"));
    button(bar, "+ Choice", "Add a decision, with its options", () => this.askNode(freePoint(canvas), "choice"));
    button(bar, "+ Utility", "Add a table of what the outcomes are worth", () => this.askNode(freePoint(canvas), "utility"));
    this.reverseButton = button(bar, "Reverse", "Reverse the selected arc", () => this.reversePicked());
    this.removeButton = button(bar, "Delete", "Delete the selected node or arc (Delete)", () => this.removePicked());
    button(bar, "Auto-layout", "Lay out the whole network, parents above children", () => outbox.send({ kind: "layout" }));
    const undo = button(bar, "↶", "Undo (Ctrl+Z)", () => outbox.send({ kind: "undo" }));
    const redo = button(bar, "↷", "Redo (Ctrl+Y)", () => outbox.send({ kind: "redo" }));
    Object.assign(undo, { ariaLabel: "Step back", className: "mi-repeats" });
    Object.assign(redo, { ariaLabel: "Step forward", className: "mi-repeats" });
  }

  /** @param {Point} point @param {string} kind */
  askNode(point, kind) {
    const { name, states } = this.data;
    askNode(this.canvas, point, { name, kind, states }, (node) => this.outbox.send({ kind: "add node", ...node }));
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const frame = this.canvas.surface.getBoundingClientRect();
    return { x: event.clientX - frame.left, y: event.clientY - frame.top };
  }

  /** @param {Picked} picked */
  pick(picked) {
    this.picked = picked;
    this.canvas.ringed = picked.node ?? null;
    this.reverseButton.disabled = !picked.source;
    this.removeButton.disabled = !picked.source && !picked.node;
    this.canvas.network.redraw();
  }

  /** @param {Ends} edge */
  isPicked(edge) {
    return edge.source === this.picked.source && edge.target === this.picked.target;
  }

  removePicked() {
    const { node, source, target } = this.picked;
    if (source) this.outbox.send({ kind: "remove arc", source, target });
    else if (node) this.outbox.send({ kind: "remove node", node });
    this.pick({});
  }

  reversePicked() {
    const { source, target } = this.picked;
    this.outbox.send({ kind: "reverse arc", source, target });
    this.pick({});
  }

  listenForArcs() {
    const { canvas } = this, { surface } = canvas;
    // In the capture phase, so that vis does not take the same drag for a move.
    surface.addEventListener("pointerdown", (event) => {
      const point = this.pointOf(event);
      const source = handleAt(canvas, point) ?? (event.shiftKey ? canvas.hitAt(point)?.node : undefined);
      if (source === undefined || event.button !== 0) return;
      event.stopPropagation();
      surface.setPointerCapture(event.pointerId);
      this.band = { source, point };
    }, { capture: true });
    surface.addEventListener("pointermove", (event) => {
      const point = this.pointOf(event), hit = canvas.hitAt(point);
      this.hint(hit, point);
      if (!this.band) return;
      this.stretchBand(hit?.node ?? handleAt(canvas, point), point);
      canvas.network.redraw();
    });
    surface.addEventListener("pointerup", () => {
      if (this.band?.target !== undefined) this.outbox.send({ kind: "add arc", source: this.band.source, target: this.band.target });
      this.dropBand();
    });
    surface.addEventListener("pointercancel", () => this.dropBand());
  }

  /** @param {string} node @param {Point} point */
  stretchBand(node, point) {
    this.band.target = node === this.band.source ? undefined : node;
    this.band.point = point;
  }

  dropBand() {
    this.band = null;
    this.canvas.network.redraw();
  }

  /** @param {Hit | null} hit @param {Point} point */
  hint(hit, point) {
    const { canvas } = this;
    if (this.band || handleAt(canvas, point) !== undefined) canvas.hint("crosshair", "Drag to another node to draw an arc");
    else if (hit && hit.node !== this.picked.node) canvas.hint("grab", "Click to edit, or drag to move");
    else if (!hit && canvas.cards.size < MOST_ROUTED && canvas.edgeAt(point)) canvas.hint("pointer", "Click to select this arc");
    else canvas.hintAt(hit);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (closest(event, "input, select, form")) return;
    const { cursor } = this.canvas;
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
    // Delete must not take a card that the cursor has left.
    const elsewhere = cursor.shown && this.picked.node !== undefined && this.picked.node !== cursor.node;
    if ((key === "delete" || key === "backspace") && !elsewhere) this.removePicked();
    else if (key === "Ctrl+z") this.outbox.send({ kind: "undo" });
    else if (key === "Ctrl+y" || key === "Ctrl+Shift+z") this.outbox.send({ kind: "redo" });
    else if (key === "a" && cursor.shown) this.band = { source: cursor.node };
    else if (key === "escape") {
      this.band = null;
      this.pick({});
    } else return;
    event.preventDefault();
    cursor.tell();
  }

  /** End the arc that the key A began. If the two nodes have an arc already, select it. */
  endArc() {
    const { source, target } = this.band;
    const present = this.canvas.data.edges.find((edge) => [edge.source, edge.target].every((end) => end === source || end === target));
    this.band = null;
    this.pick(present ? { source: present.source, target: present.target } : {});
    if (target !== undefined && !present) this.outbox.send({ kind: "add arc", source, target });
    this.canvas.cursor.tell();
  }

  // The canvas calls the rest, as its `Extension`.

  update() {
    const { canvas, told: before } = this, { selected, layouts, help } = this.data;
    this.outbox.update(canvas.data);
    canvas.note.textContent = `${help} ${canvas.data.note}`.trim();
    this.empty.hidden = canvas.cards.size > 0;
    if (this.outbox.pending.length) return; // Python has not caught up with the mouse yet
    this.told = { selected, layouts, view: canvas.data.view };
    const { node } = this.picked;
    const stands = canvas.cards.has(node) || canvas.data.edges.some((edge) => this.isPicked(edge));
    const chosen = selected !== null && selected !== before?.selected;
    if (chosen) this.pick({ node: selected });
    else this.pick(stands ? this.picked : {});
    if (chosen && canvas.cursor.shown && before) canvas.cursor.put(selected);
    if (before?.view !== canvas.data.view) return;
    if (layouts !== before.layouts) canvas.viewport.fit();
    else if (chosen && selected !== node) canvas.viewport.reveal(selected);
  }

  /**
   * The first click on a card selects it. Only a selected card takes findings, so that none is set by mistake.
   * @param {Hit | null} hit @param {Point} point
   */
  click(hit, point) {
    this.canvas.surface.focus({ preventScroll: true });
    if (this.band) {
      this.endArc();
      return true;
    }
    if (!hit) {
      this.pick(this.canvas.edgeAt(point) ?? {});
      return true;
    }
    const first = hit.node !== this.picked.node;
    this.pick({ node: hit.node });
    if (first) this.outbox.send({ kind: "select", node: hit.node });
    return first;
  }

  /** @param {Hit} hit @param {string} words */
  cursorAt(hit, words) {
    const { canvas, band } = this, { title } = canvas.cards.get(hit.node);
    if (!band) return hit.node === this.picked.node ? `${words}. A starts an arc.` : `Select ${title}. A starts an arc from it.`;
    this.stretchBand(hit.node, canvas.cursor.point());
    if (!band.target) return "Go to the arc's other end";
    return `Draw or select the arc from ${canvas.cards.get(band.source)?.title} to ${title}`;
  }

  cursorHidden() {
    this.band = null; // an arc that the keyboard had begun
  }

  /** @param {CanvasRenderingContext2D} ctx */
  draw(ctx) {
    const { canvas, band } = this, { theme } = canvas, bold = { colour: theme.primary, width: 3.5, directed: true };
    const arc = this.picked.source && canvas.paths().find(({ edge }) => this.isPicked(edge));
    if (arc) drawEdge(ctx, bold, arc.path, theme);
    drawHandles(canvas, ctx);
    if (!band || !canvas.cards.has(band.source)) return;
    const boxes = canvas.boxes();
    const end = boxes.get(band.target) ?? { ...canvas.network.DOMtoCanvas(band.point), w: 0, h: 0, rim: 0 };
    drawEdge(ctx, { ...bold, dashed: band.target === undefined }, rimToRim(boxes.get(band.source), end, []), theme);
  }
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const { canvas } = new Drawing(parent, send);
  canvas.update(data);
  return canvas;
}
