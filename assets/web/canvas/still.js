// The graph as a still picture, for the report, notebooks and downloads: the cards of card.js and the edges of edges.js, fine enough for print.

const ROOM = { width: 690, height: 440 };
const FINENESS = 3; // canvas pixels to one of the page's
const PAPER = {
  page: "#FFFFFF", panel: "#EEF1F5", text: "#1B2430", primary: "#2F80D0", warning: "#E06C1B", slate: "#39434F",
  line: "#AEB7C4", arc: "#7F8A9A", bar: 0.28, font: getComputedStyle(document.body).fontFamily,
};

function boxesOf({ card: size, nodes }) {
  return nodes.map(({ id, x, y, height, role }) => ({ id, x, y, w: size.width / 2, h: height / 2, rim: role === "hypothesis" ? 6 : 2 }));
}

function extentOf(scene) {
  const all = boxesOf(scene), margin = 22;
  const left = Math.min(...all.map(({ x, w }) => x - w)) - margin, top = Math.min(...all.map(({ y, h }) => y - h)) - margin;
  const width = Math.max(...all.map(({ x, w }) => x + w)) + margin - left;
  const height = Math.max(...all.map(({ y, h }) => y + h)) + margin - top;
  return { left, top, width, height };
}

/** Paint the scene with its top left corner at the origin. */
function paintScene(ctx, scene, theme) {
  const { card: size, nodes, edges } = scene, { left, top } = extentOf(scene);
  const all = boxesOf(scene), boxes = new Map(all.map((box) => [box.id, box]));
  ctx.translate(-left, -top);
  edges.forEach((edge, i) => {
    const source = boxes.get(edge.source), target = boxes.get(edge.target);
    drawEdge(ctx, edge, rimToRim(source, target, turns(source, target, all, i)), theme, false);
  });
  for (const node of nodes) {
    ctx.save();
    ctx.translate(node.x, node.y);
    drawCard(ctx, { ...node, rows: chooseRows(node, size) }, size, theme, { still: true });
    ctx.restore();
  }
}

function drawGraph(canvas, scene) {
  const { width, height } = extentOf(scene);
  const scale = Math.min(0.9, ROOM.width / width, Math.max(ROOM.height / height, 0.68), 2 * ROOM.height / height);
  Object.assign(canvas, { width: width * scale * FINENESS, height: height * scale * FINENESS });
  canvas.style.width = `${width * scale}px`;
  const ctx = canvas.getContext("2d");
  ctx.scale(scale * FINENESS, scale * FINENESS);
  paintScene(ctx, scene, PAPER);
}
