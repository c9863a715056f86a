// The canvas without a mouse. A cursor stands on one part of one card, and Enter is a click there.

/** @import { Direction } from "../arrows.js" */
/** @import { Canvas } from "./canvas.js" */
/** @import { Hit } from "./scene.js" */
import { readKey } from "../arrows.js";
import { element } from "../dom.js";
import { purpose, reading } from "./advice.js";
import { FAR, FOOT, SWITCH, countRows, partAt } from "./card.js";

const KEYS_HELP = "← → card, ↑ ↓ row, Enter to do it. Shift+arrow moves the card.";
const NUDGE = 20; // pixels by which one key moves a card

export class Cursor {
  /** @type {string | null} */
  node = null;
  row = 0; // Row 0 is the card's header. A switch comes after the last row.
  shown = false;

  /** @param {Canvas} canvas */
  constructor(canvas) {
    const { root, surface } = canvas;
    this.canvas = canvas;
    Object.assign(surface, { tabIndex: 0, role: "application", ariaLabel: `The network. ${KEYS_HELP}` });
    surface.querySelector(".vis-network").removeAttribute("tabindex");
    this.spoken = element("div", root, { className: "mi-spoken", ariaLive: "polite" });
    surface.addEventListener("focus", ({ relatedTarget }) => {
      const fromPrompt = relatedTarget instanceof Node && canvas.prompt?.form.contains(relatedTarget);
      const fromMouse = fromPrompt && !canvas.prompt.byKeyboard;
      if (surface.matches(":focus-visible") && !fromMouse) this.put(canvas.ringed);
    });
    surface.addEventListener("blur", () => this.hide());
    surface.addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("pointerdown", () => this.hide(), { capture: true });
    root.addEventListener("pointermove", ({ movementX, movementY }) => {
      if (movementX || movementY) this.hide();
    });
  }

  /** Whether it is shown, and its card is still drawn. */
  get active() {
    return this.shown && this.canvas.cards.has(this.node);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { canvas } = this, key = readKey(event);
    if (!key || !canvas.cards.size) return;
    event.preventDefault();
    if (!this.active) this.put(canvas.ringed);
    else if (key === "click") {
      if (!event.repeat) canvas.act(this.hit(), this.point());
    } else if (event.shiftKey) this.nudge(key);
    else this.step(key);
  }

  /** @param {string} node @param {number} row */
  standOn(node, row) {
    this.node = node;
    const card = this.canvas.cards.get(node);
    this.row = Math.max(0, Math.min(row, countRows(card) - (card.switches ? 0 : 1)));
  }

  /**
   * Show the cursor on a card. With none named, it comes back where it was, or starts on the hypothesis.
   * @param {string | null} wanted @param {number} [row]
   */
  put(wanted, row) {
    const { canvas } = this;
    const node = [wanted, this.node, ...canvas.data.focus, ...canvas.cards.keys()].find((id) => canvas.cards.has(id));
    if (node === undefined) return;
    this.standOn(node, row ?? (node === this.node ? this.row : 0));
    this.shown = true;
    if (canvas.network.getScale() < FAR) canvas.viewport.zoomTo(node);
    canvas.viewport.reveal(node);
    canvas.root.scrollIntoView({ block: "nearest" });
    this.tell();
  }

  hide() {
    if (!this.shown) return;
    this.shown = false;
    this.canvas.extension.cursorHidden?.();
    this.spoken.replaceChildren();
    this.canvas.network.redraw();
  }

  /** @param {Direction} direction */
  step([across, down]) {
    if (down) {
      this.put(this.node, this.row + down);
      return;
    }
    const order = [...this.canvas.boxes().values()].sort((a, b) => a.y - b.y || a.x - b.x).map(({ id }) => id);
    this.put(order.at((order.indexOf(this.node) + across) % order.length), 0);
  }

  /** @param {Direction} direction */
  nudge([across, down]) {
    const { canvas, node } = this, { x, y } = canvas.network.getPosition(node);
    canvas.network.moveNode(node, x + across * NUDGE, y + down * NUDGE);
    canvas.dropped([node]);
    canvas.viewport.reveal(node);
  }

  /** The cursor's row, as its centre and height in the graph's coordinates. */
  box() {
    const { canvas, node, row } = this, card = canvas.cards.get(node), size = canvas.data.card;
    const { x, y } = canvas.network.getPosition(node), top = y - card.height / 2;
    if (card.role === "utility") return { x, y, height: card.height };
    if (card.switches && row === countRows(card)) return { x, y: top + card.height + FOOT, height: SWITCH.height };
    if (row === 0) return { x, y: top + size.header / 2, height: size.header };
    const height = card.states ? size.row : 2 * size.row;
    return { x, y: top + size.header + (row - 0.5) * height, height };
  }

  /** That centre, as a point of the surface. */
  point() {
    return this.canvas.network.canvasToDOM(this.box());
  }

  /**
   * What `canvas.hitAt` would give there. The header stands for its question mark.
   * @returns {Hit}
   */
  hit() {
    const { canvas, node } = this, size = canvas.data.card;
    const down = this.box().y - canvas.network.getPosition(node).y;
    return partAt(canvas.cards.get(node), size, size.width / 2, down);
  }

  /** Say what Enter would do, to the eye and to a screen reader. */
  tell() {
    if (!this.active) return;
    this.standOn(this.node, this.row); // Its switch may have gone.
    const { canvas } = this, hit = this.hit(), card = canvas.cards.get(hit.node);
    const words = purpose(card, hit) + reading(card, hit);
    this.spoken.replaceChildren();
    element("b", this.spoken, { textContent: canvas.extension.cursorAt?.(hit, words) ?? words });
    element("div", this.spoken, { textContent: KEYS_HELP, ariaHidden: "true" });
    canvas.network.redraw();
  }

  /** @param {CanvasRenderingContext2D} ctx */
  draw(ctx) {
    if (!this.active) return;
    const { data, network, theme } = this.canvas, { x, y, height } = this.box(), width = data.card.width + 8;
    ctx.save();
    ctx.beginPath();
    ctx.roundRect(x - width / 2, y - height / 2 - 1, width, height + 2, 4);
    for (const { colour, pixels } of [{ colour: theme.page, pixels: 6 }, { colour: theme.text, pixels: 3 }]) {
      ctx.strokeStyle = colour;
      ctx.lineWidth = pixels / network.getScale();
      ctx.stroke();
    }
    ctx.restore();
  }
}
