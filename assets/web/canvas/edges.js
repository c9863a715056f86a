// Routing and drawing edges. One that ran behind a card would seem to start there, so each goes round those in its way.

/** @import { Theme } from "../theme.js" */
/** @import { Pen } from "./card.js" */
/** @import { Box, Card, Point, Size, Stroke } from "./scene.js" */
import { CHOICE, drawTag, fillBox, tagBox, tagBoxes } from "./card.js";
import { AXES, boxOf } from "./scene.js";

export const MOST_ROUTED = 300; // cards; among more, edges are straight
const MOST_OBSTACLES = 14; // for one edge
const HEAD = 6; // about half the size of an arrowhead
const LABEL_SHARES = [0.45, 0.35, 0.55, 0.25, 0.65, 0.75, 0.15]; // of a stretch, in the order in which they are tried

/**
 * The share of the way from p to q at which that segment enters the box, or null if it misses.
 * @param {Point} p @param {Point} q @param {Box} box @param {number} margin
 */
function entry(p, q, box, margin) {
  let enter = 0, leave = 1;
  for (const axis of AXES) {
    const half = (axis === "x" ? box.w : box.h) + margin;
    const [near, far] = [-half, half].map((side) => (box[axis] + side - p[axis]) / (q[axis] - p[axis] || 1e-9));
    enter = Math.max(enter, Math.min(near, far));
    leave = Math.min(leave, Math.max(near, far));
  }
  return enter < leave ? enter : null;
}

/** @param {Point} p @param {Point} q */
export const span = (p, q) => Math.hypot(q.x - p.x, q.y - p.y);
/** @param {Point} p @param {Point} q @param {number} share */
const along = (p, q, share) => ({ x: p.x + (q.x - p.x) * share, y: p.y + (q.y - p.y) * share });

/**
 * The shortest path between two points by the corners of the obstacles (Dijkstra), or null.
 * @param {Point} from @param {Point} to @param {Box[]} obstacles @param {number} margin
 */
function shortestPath(from, to, obstacles, margin) {
  const corners = obstacles.flatMap(({ x, y, w, h }) =>
    [-1, 1].flatMap((i) => [-1, 1].map((j) => ({ x: x + i * (w + margin), y: y + j * (h + margin + 4) }))));
  /** @type {{ point: Point, cost: number, path?: Point[] }[]} */
  const open = [{ point: from, cost: 0, path: [from] }, ...[to, ...corners].map((point) => ({ point, cost: Infinity }))];
  while (open.length) {
    const here = open.sort((a, b) => b.cost - a.cost).pop();
    if (here.point === to || !here.path) return here.path ?? null;
    for (const next of open) {
      const cost = here.cost + span(here.point, next.point);
      if (cost < next.cost && obstacles.every((box) => entry(here.point, next.point, box, 4) === null)) {
        Object.assign(next, { cost, path: [...here.path, next.point] });
      }
    }
  }
}

/**
 * The points between two cards at which their edge turns. Edges in different lanes pass a card side by side.
 * @param {Box} source @param {Box} target @param {Box[]} boxes @param {number} lane
 */
export function turns(source, target, boxes, lane) {
  if (boxes.length > MOST_ROUTED) return [];
  /** @type {Box[]} */
  const obstacles = [];
  /** @type {Point[] | null} */
  let path = [source, target];
  while (path && obstacles.length <= MOST_OBSTACLES) {
    const crossed = boxes.filter((box) => box !== source && box !== target && !obstacles.includes(box) &&
      path.slice(1).some((point, i) => entry(path[i], point, box, 4) !== null));
    if (!crossed.length) break;
    obstacles.push(...crossed);
    if (obstacles.length > 2 * MOST_OBSTACLES) break;
    path = shortestPath(source, target, obstacles, 7 + 4 * (lane % 3));
  }
  return path?.slice(1, -1) ?? [];
}

/**
 * The path from the rim of one card to the rim of the other.
 * @param {Box} source @param {Box} target @param {Point[]} between
 */
export function rimToRim(source, target, between) {
  const first = between[0] ?? target, last = between.at(-1) ?? source;
  return [onRim(source, first, 0), ...between, onRim(target, last, target.rim)];
}

/**
 * Where the line from a card's centre to a point leaves the card, with a margin around it.
 * @param {Box} box @param {Point} point @param {number} margin
 */
function onRim(box, point, margin) {
  const across = Math.abs(point.x - box.x), down = Math.abs(point.y - box.y);
  const sideways = (box.w + margin) / (across + (box.slant ?? 0) * down || 1e-9), upright = (box.h + margin) / (down || 1e-9);
  return along(box, point, Math.min(1, sideways, upright));
}

/**
 * The cross on an arc that is cut. It stands just before the arrowhead, since the node at that end is what was set.
 * @param {Pen} ctx @param {Point[]} path @param {Theme} theme
 */
function drawCut(ctx, path, theme) {
  const tip = path.at(-1), before = path.at(-2), { x, y } = along(tip, before, Math.min(0.6, 24 / (span(tip, before) || 1)));
  ctx.globalAlpha = 1;
  fillBox(ctx, theme.page, x - 8, y - 8, 16, 16, 8);
  ctx.strokeStyle = CHOICE.line;
  ctx.lineWidth = 2.5;
  ctx.beginPath();
  for (const side of [-5, 5]) {
    ctx.moveTo(x - 5, y - side);
    ctx.lineTo(x + 5, y + side);
  }
  ctx.stroke();
}

/** @param {Point} point @param {Point[]} path */
export function distanceToPath(point, path) {
  return Math.min(...path.slice(1).map((q, i) => {
    const p = path[i], share = ((point.x - p.x) * (q.x - p.x) + (point.y - p.y) * (q.y - p.y)) / (span(p, q) ** 2 || 1);
    return span(point, along(p, q, Math.min(1, Math.max(0, share))));
  }));
}

/**
 * A `lit` edge belongs to the card under the pointer.
 * @param {Pen} ctx @param {Stroke} edge @param {Point[]} path @param {Theme} theme
 */
export function drawEdge(ctx, edge, path, theme, lit = false) {
  const tip = path.at(-1), before = path.at(-2), width = edge.width + (lit ? 1 : 0), head = edge.directed ? 8 + 1.5 * width : 0;
  const neck = along(tip, before, head / (span(tip, before) || 1));
  const shown = edge.kind === "shown", plain = shown ? CHOICE.line : theme.arc, dashes = shown ? [4, 3] : [];
  const colour = edge.colour ?? (lit ? theme.text : plain);
  ctx.save();
  if (edge.kind === "cut") ctx.globalAlpha = 0.4;
  ctx.strokeStyle = colour;
  ctx.fillStyle = colour;
  ctx.lineWidth = width;
  ctx.setLineDash(edge.dashed ? [7, 5] : dashes);
  ctx.beginPath();
  ctx.moveTo(path[0].x, path[0].y);
  path.slice(1, -1).forEach((corner, i) => {
    const [start, end] = [path[i], path[i + 2]].map((other) => along(corner, other, Math.min(0.5, 14 / span(corner, other))));
    ctx.lineTo(start.x, start.y);
    ctx.quadraticCurveTo(corner.x, corner.y, end.x, end.y);
  });
  ctx.lineTo(neck.x, neck.y);
  ctx.stroke();
  const side = { x: (tip.y - neck.y) * 0.42, y: (neck.x - tip.x) * 0.42 };
  ctx.beginPath();
  ctx.moveTo(tip.x, tip.y);
  ctx.lineTo(neck.x + side.x, neck.y + side.y);
  ctx.lineTo(neck.x - side.x, neck.y - side.y);
  ctx.fill();
  ctx.setLineDash([]);
  if (edge.kind === "cut") drawCut(ctx, path, theme);
  ctx.restore();
}

/**
 * The area that two boxes share.
 * @param {Box} one @param {Box} other
 */
function overlap(one, other) {
  const across = one.w + other.w - Math.abs(one.x - other.x), down = one.h + other.h - Math.abs(one.y - other.y);
  return across > 0 && down > 0 ? Math.min(across, 2 * one.w) * Math.min(down, 2 * one.h) : 0;
}

/**
 * The place on a path, or else just beside it, where a label hides least of the obstacles.
 * @param {Point[]} path @param {string} label @param {Box[]} obstacles @returns {Box}
 */
function labelPlace(path, label, obstacles) {
  let best = null, least = Infinity;
  for (const side of [0, 1, -1]) {
    for (const share of LABEL_SHARES) {
      for (let i = 1; i < path.length && least > 0; i++) {
        const place = tagBox(label, along(path[i - 1], path[i], share));
        place.x += side * (place.w + HEAD);
        const hidden = obstacles.reduce((sum, box) => sum + overlap(place, box), 0);
        if (hidden < least) [best, least] = [place, hidden];
      }
    }
  }
  return best;
}

/**
 * Draw the edges' labels, clear of the cards, their tags, the arrowheads and each other. Do so after the cards.
 * @param {Pen} ctx @param {{ edge: Stroke, path: Point[] }[]} edges @param {Card[]} cards @param {Size} size
 * @param {Theme} theme
 */
export function drawLabels(ctx, edges, cards, size, theme) {
  const labelled = edges.filter(({ edge }) => edge.label);
  if (!labelled.length) return;
  const heads = edges.map(({ path }) => {
    const tip = path.at(-1), before = path.at(-2);
    return { ...along(tip, before, HEAD / (span(tip, before) || 1)), w: HEAD, h: HEAD, rim: 0 };
  });
  const isFew = cards.length <= MOST_ROUTED;
  const obstacles = isFew ? [...heads, ...cards.flatMap((card) => [boxOf(card, size), ...tagBoxes(card, theme)])] : [];
  ctx.save();
  ctx.textBaseline = "middle";
  for (const { edge, path } of labelled) {
    const place = labelPlace(path, edge.label, obstacles);
    if (isFew) obstacles.push(place);
    drawTag(ctx, theme, edge.label, edge.colour ?? theme.arc, place.x, place.y);
  }
  ctx.restore();
}
