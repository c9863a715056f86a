// The graph as a still picture, for the report, notebooks and downloads. It is fine enough for print.

/** @import { Mounted } from "../component.js" */
/** @import { Theme } from "../theme.js" */
/** @import { Pen } from "./card.js" */
/** @import { Scene } from "./scene.js" */
import { PAPER } from "../theme.js";
import { chooseRows, drawCard } from "./card.js";
import { drawEdge, drawLabels, rimToRim, turns } from "./edges.js";
import { AXES, boxOf, extent } from "./scene.js";

export const ROOM = { width: 690, height: 440 };
export const FINENESS = 3; // canvas pixels to one of the page's
const MARGIN = 22;

/** @param {Scene} scene */
export function extentOf(scene) {
  const boxes = scene.nodes.map((node) => boxOf(node, scene.card));
  const [across, down] = AXES.map((axis) => extent(boxes, axis, MARGIN));
  return { left: across.low, top: down.low, width: across.length, height: down.length };
}

/**
 * Paint the scene with its top left corner at the origin.
 * @param {Pen} ctx @param {Scene} scene @param {Theme} theme
 */
export function paintScene(ctx, scene, theme) {
  const { card: size, nodes, edges } = scene, { left, top } = extentOf(scene);
  const all = nodes.map((node) => boxOf(node, size)), boxes = new Map(all.map((box) => [box.id, box]));
  ctx.translate(-left, -top);
  const routed = edges.map((edge, i) => {
    const source = boxes.get(edge.source), target = boxes.get(edge.target);
    return { edge, path: rimToRim(source, target, turns(source, target, all, i)) };
  });
  for (const { edge, path } of routed) drawEdge(ctx, edge, path, theme);
  for (const node of nodes) {
    ctx.save();
    ctx.translate(node.x, node.y);
    drawCard(ctx, { ...node, rows: chooseRows(node, size) }, size, theme, { still: true });
    ctx.restore();
  }
  drawLabels(ctx, routed, nodes, size, theme);
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @returns {Mounted<Scene>} */
export function mount(canvas, scene) {
  /** @param {Scene} scene */
  function update(scene) {
    const { width, height } = extentOf(scene);
    const scale = Math.min(0.9, ROOM.width / width, Math.max(ROOM.height / height, 0.68), 2 * ROOM.height / height);
    Object.assign(canvas, { width: width * scale * FINENESS, height: height * scale * FINENESS });
    canvas.style.width = `${width * scale}px`;
    const ctx = canvas.getContext("2d");
    ctx.scale(scale * FINENESS, scale * FINENESS);
    paintScene(ctx, scene, { ...PAPER, font: getComputedStyle(document.body).fontFamily });
  }

  update(scene);
  return { update };
}
