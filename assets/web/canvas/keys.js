// The canvas without a mouse. A cursor stands on one part of one card, and Enter is a click there.
// `canvas.cursor` is {node, row}, where row 0 is the card's header.

const KEYS_HELP = "← → card, ↑ ↓ row, Enter to do it. Shift+arrow moves the card.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 20; // pixels by which one key moves a card

function addKeys(canvas) {
  const { surface } = canvas;
  Object.assign(surface, { tabIndex: 0, role: "application", ariaLabel: `The network. ${KEYS_HELP}` });
  surface.querySelector(".vis-network").removeAttribute("tabindex");
  canvas.spoken = element("div", canvas.root, { className: "mi-spoken", ariaLive: "polite" });
  surface.addEventListener("focus", ({ relatedTarget }) => {
    const mousePrompt = canvas.prompt?.contains(relatedTarget) && !canvas.prompt.byKeyboard;
    if (surface.matches(":focus-visible") && !mousePrompt) putCursor(canvas, canvas.ringed);
  });
  surface.addEventListener("blur", () => hideCursor(canvas));
  canvas.root.addEventListener("pointerdown", () => hideCursor(canvas), { capture: true });
  canvas.root.addEventListener("pointermove", ({ movementX, movementY }) => (movementX || movementY) && hideCursor(canvas));
  surface.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key], acts = event.key === "Enter" || event.key === " ";
    if (!(arrow || acts) || event.ctrlKey || event.metaKey || event.altKey || !canvas.cards.size) return;
    event.preventDefault();
    if (!canvas.keyed || !canvas.cards.has(canvas.cursor.node)) putCursor(canvas, canvas.ringed);
    else if (acts && !event.repeat) canvas.act(cursorHit(canvas), { pointer: { DOM: canvas.network.canvasToDOM(cursorBox(canvas)) } });
    else if (arrow && event.shiftKey) nudge(canvas, arrow);
    else if (arrow) stepCursor(canvas, arrow);
  });
}

/** How many rows the cursor can stand on, with the header. */
const rowsOf = (card) => 1 + (card.states ? card.rows.length + Number(card.rows.length < card.states.length) : 1);

/** Show the cursor on a card. With none named, it comes back where it was, or starts on the hypothesis. */
function putCursor(canvas, wanted, row) {
  const node = [wanted, canvas.cursor?.node, ...canvas.data.focus, ...canvas.cards.keys()].find((id) => canvas.cards.has(id));
  if (node === undefined) return;
  row ??= node === canvas.cursor?.node ? canvas.cursor.row : 0;
  canvas.cursor = { node, row: Math.max(0, Math.min(row, rowsOf(canvas.cards.get(node)) - 1)) };
  canvas.keyed = true;
  if (canvas.network.getScale() < FAR) canvas.show(canvas.framing(READABLE, [node]));
  canvas.reveal(node);
  canvas.root.scrollIntoView({ block: "nearest" });
  tellCursor(canvas);
}

function hideCursor(canvas) {
  if (!canvas.keyed) return;
  canvas.keyed = false;
  canvas.band = null; // an arc that the keyboard had begun
  canvas.spoken.replaceChildren();
  canvas.network.redraw();
}

function stepCursor(canvas, [across, down]) {
  const { node, row } = canvas.cursor;
  if (down) return putCursor(canvas, node, row + down);
  const order = [...canvas.boxes().values()].sort((a, b) => a.y - b.y || a.x - b.x).map(({ id }) => id);
  putCursor(canvas, order.at((order.indexOf(node) + across) % order.length), 0);
}

function nudge(canvas, [across, down]) {
  const { node } = canvas.cursor, { x, y } = canvas.network.getPosition(node);
  canvas.network.moveNode(node, x + across * NUDGE, y + down * NUDGE);
  canvas.dropped([node]);
  canvas.reveal(node);
}

/** The cursor's row, as its centre and height in the graph's coordinates. */
function cursorBox(canvas) {
  const { node, row } = canvas.cursor, card = canvas.cards.get(node), size = canvas.data.card;
  const { x, y } = canvas.network.getPosition(node), top = y - card.height / 2;
  if (row === 0) return { x, y: top + size.header / 2, height: size.header };
  const height = card.states ? size.row : 2 * size.row;
  return { x, y: top + size.header + (row - 0.5) * height, height };
}

/** What `canvas.hitAt` would give there. The header stands for its question mark. */
function cursorHit(canvas) {
  const { node } = canvas.cursor, size = canvas.data.card;
  const down = cursorBox(canvas).y - canvas.network.getPosition(node).y;
  return { node, ...partAt(canvas.cards.get(node), size, size.width / 2, down) };
}

/** Say what Enter would do, to the eye and to a screen reader. */
function tellCursor(canvas) {
  if (!canvas.keyed || !canvas.cards.has(canvas.cursor.node)) return;
  const hit = cursorHit(canvas), card = canvas.cards.get(hit.node);
  const chance = card.rows?.find(({ name }) => name === hit.state)?.text;
  canvas.purpose = purpose(card, hit) + (chance ? ` (now ${chance})` : "");
  canvas.hook("cursor", hit);
  canvas.spoken.replaceChildren();
  element("b", canvas.spoken, { textContent: canvas.purpose });
  element("div", canvas.spoken, { textContent: KEYS_HELP, ariaHidden: true });
  canvas.network.redraw();
}

function drawCursor(canvas, ctx) {
  if (!canvas.keyed || !canvas.cards.has(canvas.cursor.node)) return;
  const { x, y, height } = cursorBox(canvas), width = canvas.data.card.width + 8, scale = canvas.network.getScale();
  ctx.save();
  ctx.beginPath();
  ctx.roundRect(x - width / 2, y - height / 2 - 1, width, height + 2, 4);
  for (const [colour, pixels] of [[canvas.theme.page, 6], [canvas.theme.text, 3]]) {
    Object.assign(ctx, { strokeStyle: colour, lineWidth: pixels / scale });
    ctx.stroke();
  }
  ctx.restore();
}
