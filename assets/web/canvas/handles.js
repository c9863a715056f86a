// The dot at the corner of each card, from which an arc is dragged.

/** @import { Canvas } from "./canvas.js" */
/** @import { Point } from "./scene.js" */
import { FAR, fillBox } from "./card.js";
import { span } from "./edges.js";

const HANDLE = 10; // its radius, in screen pixels

/**
 * Where each card's dot is, in the graph's coordinates. Utilities have none, nor have cards too small to read.
 * @param {Canvas} canvas
 */
function handles(canvas) {
  if (canvas.network.getScale() < FAR) return [];
  const sources = [...canvas.boxes().values()].filter(({ id }) => canvas.cards.get(id).role !== "utility");
  return sources.map(({ id, x, y, w, h }) => ({ id, x: x + w, y: y + h + 4 }));
}

/**
 * The node whose dot is at a point of the surface, if any.
 * @param {Canvas} canvas @param {Point} point
 */
export function handleAt(canvas, point) {
  const at = canvas.network.DOMtoCanvas(point);
  return handles(canvas).find((handle) => span(handle, at) * canvas.network.getScale() <= HANDLE + 2)?.id;
}

/** @param {Canvas} canvas @param {CanvasRenderingContext2D} ctx */
export function drawHandles(canvas, ctx) {
  const { theme } = canvas, radius = HANDLE / Math.max(1, canvas.network.getScale());
  for (const { x, y } of handles(canvas)) {
    fillBox(ctx, theme.page, x - radius, y - radius, 2 * radius, 2 * radius, radius);
    ctx.strokeStyle = theme.primary;
    ctx.lineWidth = 1.5;
    ctx.stroke();
    fillBox(ctx, theme.primary, x - radius / 2.5, y - radius / 2.5, radius / 1.25, radius / 1.25, radius);
  }
}
