// The graph canvas: vis-network, with the cards of card.js and the edges of edges.js.
// mapind_core/screens/graph.py makes its data, and actions.py there takes its actions.
//
// It tells the page around it of two DOM events: `mi-graph-clicked`, and `mi-graph-replaced` when it shows another drawing.

/** @import { Mounted, Send } from "../component.js" */
/** @import { Prompt } from "./prompt.js" */
/** @import { Box, Card, Ends, Hit, Point, Scene } from "./scene.js" */
import { Outbox } from "../component.js";
import { element } from "../dom.js";
import { fadeUntil, isFaded, markShown } from "../fading.js";
import { offerPicture, redrawers } from "../pictures/buttons.js";
import { redrawGraph } from "../pictures/figures.js";
import { readTheme } from "../theme.js";
import { advice } from "./advice.js";
import { FAR, FOOT, SWITCH, chooseRows, drawCard, partAt } from "./card.js";
import { Controls } from "./controls.js";
import { Cursor } from "./cursor.js";
import { distanceToPath, drawEdge, drawLabels, rimToRim, turns } from "./edges.js";
import { askFinding } from "./prompt.js";
import { boxOf, isGiven } from "./scene.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {object} Framing
 * @property {string} key  Names the canvas.
 * @property {string} view  Names the drawing, for its zoom and pan.
 * @property {"near" | "all" | null} scope
 * @property {boolean} few  Whether all the cards can be read at once.
 * @property {string[]} focus  The nodes to bring into view, the most wanted first.
 * @property {[name: string, title: string][]} titles  Of the nodes that can be searched for.
 * @property {string} height  In CSS.
 * @property {boolean} live  Whether clicks change the question.
 * @property {string} question
 * @property {string} picture
 * @property {unknown} extension  The extension's own data.
 */
/** @typedef {Scene & Framing} Data */

/**
 * @typedef {{ kind: "state" | "observe", node: string, state: string }
 *   | { kind: "observe", node: string, text: string }
 *   | { kind: "retract" | "hypothesis" | "choose" | "set" | "see" | "centre", node: string }
 *   | { kind: "scope", scope: "near" | "all" }
 *   | { kind: "move", places: [node: string, x: number, y: number][] }} Action
 */

/**
 * @typedef {object} Extension  What a module that builds on the canvas may add to it.
 * @property {() => void} [update]  Is called after each new `canvas.data`.
 * @property {(hit: Hit | null, point: Point) => boolean} [click]  Returns true to keep the canvas from acting on a click.
 * @property {(hit: Hit, words: string) => string} [cursorAt]  Returns what Enter would do, given the canvas's own words.
 * @property {() => void} [cursorHidden]
 * @property {(ctx: CanvasRenderingContext2D) => void} [draw]  Draws over each frame, in the graph's coordinates.
 */

const ASKING = ["state", "observe", "retract", "hypothesis", "choose", "set", "see"]; // the actions that change the question

export class Canvas {
  /** @type {Extension} */
  extension = {};
  /** @type {Map<string, Card>} */
  cards = new Map();
  /** @type {Point[][] | null} Where each edge turns. */
  turns = null;
  /** @type {string[]} */
  dragged = [];
  /** @type {Hit | null} */
  hover = null;
  /** @type {string | null} The node that has a ring around it. */
  ringed = null;
  /** @type {string | null} A node that was searched for and is not yet drawn. */
  sought = null;
  /** @type {Prompt | null} */
  prompt = null;
  repeated = false; // whether the pointer is down for the second half of a double click

  /** @param {HTMLElement} parent @param {Send<Action>} send */
  constructor(parent, send) {
    this.parent = parent;
    this.root = element("div", parent, { className: "mi-canvas" });
    Object.assign(this.root, { canvas: this }); // Pixels cannot be queried, so this is how a test finds the cards.
    this.tools = element("div", this.root, { className: "mi-tools" });
    this.surface = element("div", this.root, { className: "mi-surface" });
    this.note = element("div", this.root, { className: "mi-canvas-note" });
    this.outbox = new Outbox(send);
    this.nodes = new vis.DataSet();
    // vis has the nodes but no edges.
    this.network = new vis.Network(this.surface, { nodes: this.nodes }, {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { zoomSpeed: 0.6 },
      nodes: { shape: "custom", ctxRenderer: this.render.bind(this) },
    });
    this.listen();
    this.viewport = new Viewport(this);
    this.controls = new Controls(this);
    this.cursor = new Cursor(this);
    redrawers.set(parent, (place) => redrawGraph({ ...this.data, nodes: this.placedCards() }, place));
    document.fonts.ready.then(() => this.redrawIfShown());
  }

  listen() {
    const { network, surface } = this;
    /** @type {(name: string, listener: (event: { nodes: string[], pointer: { DOM: Point } }) => void) => void} */
    const on = (name, listener) => network.on(name, listener);
    on("click", ({ pointer }) => {
      // The second half of a double click would take back what the first half did.
      if (!this.repeated) this.act(this.hitAt(pointer.DOM), pointer.DOM);
    });
    on("dragStart", ({ nodes }) => {
      this.dragged = nodes;
    });
    on("dragEnd", ({ nodes }) => this.dropped(nodes));
    on("resize", () => requestAnimationFrame(() => this.viewport.restore()));
    on("zoom", () => this.viewport.keep());
    network.on("beforeDrawing", this.drawUnder.bind(this));
    network.on("afterDrawing", this.drawOver.bind(this));
    surface.addEventListener("pointermove", (event) => this.point({ x: event.offsetX, y: event.offsetY }));
    surface.addEventListener("pointerleave", () => this.point(null));
    surface.addEventListener("pointerdown", () => {
      this.repeated = false;
    }, { capture: true });
    surface.addEventListener("mousedown", (event) => {
      this.repeated = event.detail > 1;
    }, { capture: true });
  }

  /** @param {Prompt | null} prompt */
  replacePrompt(prompt) {
    this.prompt?.form.remove();
    this.prompt = prompt;
  }

  redrawIfShown() {
    if (this.root.isConnected) this.network.redraw();
  }

  /** @param {Action} action */
  send(action) {
    const receipt = this.outbox.send(action);
    if (!this.data.live || !ASKING.includes(action.kind)) return;
    fadeUntil(receipt);
    requestAnimationFrame(() => this.redrawIfShown());
  }

  /** @param {Data} data */
  update(data) {
    const sameView = this.data?.view === data.view, before = this.cards;
    this.data = data;
    this.outbox.update(data);
    this.root.style.height = data.height;
    this.root.dataset.name = data.key;
    this.note.textContent = data.note;
    this.theme = readTheme(this.root);
    this.cards = new Map(data.nodes.map((node) =>
      [node.id, { ...node, rows: chooseRows(node, data.card, before.get(node.id)?.rows) }]));
    this.place(sameView ? before : new Map());
    this.controls.update();
    this.extension.update?.();
    markShown(this.surface, data);
    this.network.redraw();
    if (!sameView) {
      this.root.dispatchEvent(new Event("mi-graph-replaced", { bubbles: true }));
      this.viewport.restore();
    }
    this.cursor.tell();
    if (this.cards.has(this.sought)) this.seek(this.sought);
    offerPicture(this.parent, data.picture);
  }

  unmount() {
    this.network.destroy();
  }

  /**
   * Give vis the nodes that are new or were moved by Python, and no others: one may be in mid-drag.
   * @param {Map<string, Card>} before
   */
  place(before) {
    const moved = [...this.cards.values()].filter(({ id, x, y, height }) => {
      const old = before.get(id);
      return old?.x !== x || old.y !== y || old.height !== height;
    });
    const kept = this.turns;
    this.turns = null; // vis redraws after each change, and no edge can be drawn until all the nodes are in
    /** @type {string[]} */
    const present = this.nodes.getIds();
    this.nodes.remove(present.filter((id) => !this.cards.has(id)));
    if (moved.length) this.nodes.update(moved.map(({ id, x, y }) => ({ id, x, y })));
    const ends = JSON.stringify([this.cards.size, this.data.edges.map(({ source, target }) => [source, target])]);
    if (moved.length || ends !== this.ends) this.route();
    else this.turns = kept;
    this.ends = ends;
  }

  /** The cards where they are now, which a drag may have changed. */
  placedCards() {
    /** @type {Record<string, Point>} */
    const places = this.network.getPositions();
    return [...this.cards.values()].map((card) => ({ ...card, ...places[card.id] }));
  }

  boxes() {
    return new Map(this.placedCards().map((card) => [card.id, boxOf(card, this.data.card)]));
  }

  route() {
    const boxes = this.boxes(), all = [...boxes.values()];
    this.turns = this.data.edges.map(({ source, target }, i) => turns(boxes.get(source), boxes.get(target), all, i));
  }

  /** Each edge with its path. Those of a card in mid-drag are straight. */
  paths() {
    const boxes = this.boxes();
    return this.data.edges.map((edge, i) => {
      const dragged = this.dragged.includes(edge.source) || this.dragged.includes(edge.target);
      return { edge, path: rimToRim(boxes.get(edge.source), boxes.get(edge.target), dragged ? [] : this.turns[i]) };
    });
  }

  /** @param {CanvasRenderingContext2D} ctx */
  drawUnder(ctx) {
    if (!this.turns) return;
    for (const { edge, path } of this.paths()) {
      drawEdge(ctx, edge, path, this.theme, [edge.source, edge.target].includes(this.hover?.node));
    }
  }

  /** @param {CanvasRenderingContext2D} ctx */
  drawOver(ctx) {
    if (!this.turns) return;
    const { edges, card: size } = this.data;
    if (edges.some(({ label }) => label)) drawLabels(ctx, this.paths(), this.placedCards(), size, this.theme);
    this.extension.draw?.(ctx);
    this.cursor.draw(ctx);
  }

  /** @param {Point & { ctx: CanvasRenderingContext2D, id: string }} drawing */
  render({ ctx, id, x, y }) {
    const card = this.cards.get(id);
    const drawNode = () => {
      if (!card) return;
      ctx.save();
      ctx.translate(x, y);
      const hover = this.hover?.node === id ? this.hover : null;
      const clicks = this.data.live ? this.outbox.pending.filter((action) => "node" in action && action.node === id) : [];
      const looks = { scale: this.network.getScale(), hover, ringed: id === this.ringed, faded: isFaded(this.surface) };
      drawCard(ctx, clicks.reduce(foreseen, card), this.data.card, this.theme, looks);
      ctx.restore();
    };
    return { drawNode, nodeDimensions: { width: this.data.card.width + 4, height: (card?.height ?? 0) + 4 } };
  }

  /**
   * The ends of the edge at a point of the surface.
   * @param {Point} point @returns {Ends | null}
   */
  edgeAt(point) {
    const at = this.network.DOMtoCanvas(point);
    const measured = this.paths().map(({ edge, path }) => ({ edge, pixels: distanceToPath(at, path) * this.network.getScale() }));
    const [nearest] = measured.filter(({ pixels }) => pixels < 7).sort((a, b) => a.pixels - b.pixels);
    return nearest ? { source: nearest.edge.source, target: nearest.edge.target } : null;
  }

  /**
   * The part of a card at a point of the surface.
   * @param {Point} point @returns {Hit | null}
   */
  hitAt(point) {
    const { x, y } = this.network.DOMtoCanvas(point);
    const far = this.network.getScale() < FAR;
    /** @param {Box} box */
    const onSwitch = (box) => !far && this.cards.get(box.id).switches &&
      Math.abs(x - box.x) <= SWITCH.width / 2 && Math.abs(y - box.y - box.h - FOOT) <= SWITCH.height / 2;
    const box = [...this.boxes().values()].findLast((box) =>
      (Math.abs(x - box.x) <= box.w && Math.abs(y - box.y) <= box.h) || onSwitch(box));
    if (!box) return null;
    if (far) return { node: box.id, part: "title" };
    return partAt(this.cards.get(box.id), this.data.card, x - box.x, y - box.y);
  }

  /** @param {Point | null} point */
  point(point) {
    const hit = point && this.hitAt(point);
    if (JSON.stringify(hit) === JSON.stringify(this.hover)) return;
    this.hover = hit;
    this.hintAt(hit);
    this.network.redraw();
  }

  /**
   * Show what a click on a part of a card would do.
   * @param {Hit | null} hit
   */
  hintAt(hit) {
    if (hit) this.hint(hit.part === "title" ? "grab" : "pointer", advice(this.cards.get(hit.node), hit));
    else this.hint("grab", "");
  }

  /** @param {string} pointer @param {string} title */
  hint(pointer, title) {
    this.surface.style.cursor = pointer;
    this.surface.title = title;
  }

  /** @param {Hit | null} hit @param {Point} point */
  act(hit, point) {
    this.ringed = null;
    this.replacePrompt(null);
    this.root.dispatchEvent(new Event("mi-graph-clicked", { bubbles: true }));
    if (this.extension.click?.(hit, point) || !hit) return;
    const { node, part, state } = hit, card = this.cards.get(node);
    if (part === "state") this.send({ kind: "state", node, state });
    else if (part === "ask") this.send({ kind: card.ask, node });
    else if (part === "switch") this.send({ kind: card.role === "set" ? "see" : "set", node });
    else if (part === "value" && isGiven(card)) this.send({ kind: "retract", node });
    else if (part !== "title") askFinding(this, card, point);
    else if (this.network.getScale() < FAR) this.seek(node);
  }

  /** @param {string[]} ids */
  dropped(ids) {
    this.viewport.keep();
    this.dragged = [];
    if (!ids.length) return;
    this.route();
    this.network.redraw();
    if (this.data.scope === "near") return; // that drawing is made for the moment, and is not the network's own
    const moved = this.placedCards().filter(({ id }) => ids.includes(id));
    this.send({ kind: "move", places: moved.map(({ id, x, y }) => [id, x, y]) });
  }

  /**
   * Bring a node into view at a size that can be read, asking Python for its neighbourhood if it is not drawn.
   * @param {string} node
   */
  seek(node) {
    if (this.cards.has(node)) {
      this.sought = null;
      this.ringed = node;
      this.viewport.zoomTo(node);
    } else {
      this.sought = node;
      this.send({ kind: "centre", node });
    }
  }
}

/**
 * A card as it will be once Python has taken a click on it, except for its probabilities.
 * @param {Card} card @param {Action} action @returns {Card}
 */
function foreseen(card, action) {
  if (action.kind === "hypothesis") return { ...card, role: card.role === "hypothesis" ? "free" : "hypothesis" };
  if (action.kind === "set" || action.kind === "see") return { ...card, role: action.kind === "set" ? "set" : "evidence", tag: "" };
  if (!("state" in action) || card.role === "hypothesis") return card;
  const { kind, state } = action;
  const retracted = kind === "state" && !card.soft && card.rows.some((row) => row.ticked && row.name === state);
  const rows = card.rows.map(({ name, title }) => {
    const ticked = !retracted && name === state;
    return { name, title, ticked, p: Number(ticked) };
  });
  const given = card.role === "set" ? "set" : "evidence";
  return { ...card, role: retracted ? "free" : given, soft: false, switches: !retracted && !card.choice, tag: card.choice ? card.tag : "", rows };
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const canvas = new Canvas(parent, send);
  canvas.update(data);
  return canvas;
}
