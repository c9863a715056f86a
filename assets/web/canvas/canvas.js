// The graph canvas: vis-network, with the cards of card.js and the edges of edges.js.
// pages/parts/canvas.py mounts it and takes its actions.
//
// An extension is a script that calls `extensions.push({...})` with any of these hooks:
//   mount(canvas)               once, when the canvas appears
//   update(canvas)              after each new `canvas.data`; the extension's own data is `canvas.data.extension`
//   click(canvas, hit, event)   before the canvas acts on a click; return true to keep it from acting
//   cursor(canvas, hit)         when the keyboard's cursor is described; may set `canvas.purpose`, what Enter would do
//   draw(canvas, ctx)           after each frame, in the graph's coordinates
// `hit` is what `canvas.hitAt` returns. Hooks may use `canvas.send`, `.edgeAt`, `.boxes`, `.network` (vis's, which has
// the nodes but no edges), `.surface`, `.tools`, `.theme`, `.ringed` (a node to ring) and `drawEdge`.

const extensions = [];
const READABLE = 0.72; // the least zoom that a graph opens at
const LEGIBLE = 0.6; // the least that a graph of few cards is shrunk to, if a taller frame would spare it that
const MARGIN = 16; // between the outermost cards and the frame
const ASKING = ["state", "observe", "retract", "hypothesis"]; // the actions that change the question
const views = (window.mapindViews ??= new Map()); // zoom and pan, which outlive a change of page

class Canvas {
  constructor(parent) {
    this.root = element("div", parent, { className: "mi-canvas" });
    this.root.canvas = this;
    this.tools = element("div", this.root, { className: "mi-tools" });
    this.surface = element("div", this.root, { className: "mi-surface" });
    this.note = element("div", this.root, { className: "mi-canvas-note" });
    this.cards = new Map();
    this.queue = new ActionQueue();
    this.fading = new Fading(this.surface);
    this.largest = 1.15; // the most that fitting a small graph enlarges it
    this.opensWhole = false; // whether a drawing opens with all of it in view, even if it is then too small to read
    this.adapts = true; // whether the frame's height may follow the drawing
    this.dragged = [];
    this.nodes = new vis.DataSet();
    this.network = new vis.Network(this.surface, { nodes: this.nodes }, {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { zoomSpeed: 0.6 },
      nodes: { shape: "custom", ctxRenderer: (drawing) => this.render(drawing) },
    });
    this.network.on("click", (event) => this.click(event));
    this.network.on("dragStart", (event) => (this.dragged = event.nodes));
    this.network.on("dragEnd", (event) => this.dropped(event.nodes));
    this.network.on("resize", () => requestAnimationFrame(() => this.data && this.restoreView()));
    this.network.on("zoom", () => this.keepView());
    this.network.on("beforeDrawing", (ctx) => this.turns && this.drawEdges(ctx));
    this.network.on("afterDrawing", (ctx) => this.turns && this.hook("draw", ctx));
    this.network.on("afterDrawing", (ctx) => this.turns && drawCursor(this, ctx));
    this.surface.addEventListener("pointermove", (event) => this.point({ x: event.offsetX, y: event.offsetY }));
    this.surface.addEventListener("pointerleave", () => this.point(null));
    this.surface.addEventListener("pointerdown", () => (this.repeated = false), { capture: true });
    this.surface.addEventListener("mousedown", (event) => (this.repeated = event.detail > 1), { capture: true });
    document.fonts.ready.then(() => this.root.isConnected && this.network.redraw());
    addControls(this);
    addKeys(this);
  }

  hook(name, ...values) {
    return extensions.some((extension) => extension[name]?.(this, ...values) === true);
  }

  /** The actions that Python has not yet acknowledged. */
  get pending() {
    return this.queue.pending;
  }

  send(action) {
    this.queue.send(action);
    if (!this.data.live || !ASKING.includes(action.kind)) return;
    Fading.until(this.pending.at(-1));
    requestAnimationFrame(() => this.root.isConnected && this.network.redraw());
  }

  update(component) {
    const { data } = component, before = this.data, cardsBefore = this.cards;
    this.data = data;
    this.queue.update(component);
    this.root.style.height = data.height;
    this.root.dataset.name = data.key;
    this.note.textContent = data.note;
    this.theme = readTheme(this.root);
    this.cards = new Map(data.nodes.map((node) =>
      [node.id, { ...node, rows: chooseRows(node, data.card, cardsBefore.get(node.id)?.rows) }]));
    this.place(before?.view === data.view ? cardsBefore : new Map());
    updateControls(this);
    if (!before) this.hook("mount");
    this.hook("update");
    this.fading.update(data);
    this.network.redraw();
    const replaced = cardsBefore.size > 0 && data.nodes.length > 1 && !data.nodes.some(({ id }) => cardsBefore.has(id));
    if (replaced && before.view === data.view) views.delete(data.view); // another network of the same name
    if (replaced || before?.view !== data.view) {
      holdLead(false);
      this.restoreView();
    }
    tellCursor(this);
    if (this.sought && this.cards.has(this.sought)) this.seek(this.sought);
  }

  /** Give vis the nodes that are new or were moved by Python, and no others: one may be in mid-drag. */
  place(before) {
    const moved = [...this.cards.values()].filter(({ id, x, y, height }) => {
      const old = before.get(id);
      return old?.x !== x || old.y !== y || old.height !== height;
    });
    const kept = this.turns;
    this.turns = null; // vis redraws after each change, and no edge can be drawn until all the nodes are in
    this.nodes.remove(this.nodes.getIds().filter((id) => !this.cards.has(id)));
    if (moved.length) this.nodes.update(moved.map(({ id, x, y }) => ({ id, x, y })));
    const ends = JSON.stringify([this.cards.size, this.data.edges.map(({ source, target }) => [source, target])]);
    if (moved.length || ends !== this.ends) this.route();
    else this.turns = kept;
    this.ends = ends;
  }

  /** Where the cards are now, as the boxes of edges.js. */
  boxes() {
    const places = this.network.getPositions(), w = this.data.card.width / 2;
    return new Map([...this.cards.values()].map(({ id, height, role }) =>
      [id, { id, ...places[id], w, h: height / 2, rim: role === "hypothesis" ? 6 : 2 }]));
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
      return [edge, rimToRim(boxes.get(edge.source), boxes.get(edge.target), dragged ? [] : this.turns[i])];
    });
  }

  drawEdges(ctx) {
    for (const [edge, path] of this.paths()) {
      drawEdge(ctx, edge, path, this.theme, [edge.source, edge.target].includes(this.hover?.node));
    }
  }

  /** The edge at a point of the surface, as {source, target, ...}, or null. */
  edgeAt(point) {
    const at = this.network.DOMtoCanvas(point);
    const measured = this.paths().map(([edge, path]) => ({ edge, pixels: distanceToPath(at, path) * this.network.getScale() }));
    return measured.filter(({ pixels }) => pixels < 7).sort((a, b) => a.pixels - b.pixels)[0]?.edge ?? null;
  }

  render({ ctx, id, x, y }) {
    const card = this.cards.get(id);
    const drawNode = () => {
      if (!card) return;
      ctx.save();
      ctx.translate(x, y);
      const hover = this.hover?.node === id ? this.hover : null;
      const clicks = this.data.live ? this.pending.filter(({ node }) => node === id) : [];
      const looks = { scale: this.network.getScale(), hover, ringed: id === this.ringed, faded: Boolean(this.fading.awaited) };
      drawCard(ctx, clicks.reduce(foreseen, card), this.data.card, this.theme, looks);
      ctx.restore();
    };
    return { drawNode, nodeDimensions: { width: this.data.card.width + 4, height: (card?.height ?? 0) + 4 } };
  }

  /** {node, part, state} at a point of the surface, or null. `part` is title, ask, state, more or value. */
  hitAt(point) {
    const { x, y } = this.network.DOMtoCanvas(point);
    const box = [...this.boxes().values()].findLast((box) => Math.abs(x - box.x) <= box.w && Math.abs(y - box.y) <= box.h);
    if (!box) return null;
    if (this.network.getScale() < FAR) return { node: box.id, part: "title" };
    return { node: box.id, ...partAt(this.cards.get(box.id), this.data.card, x - box.x, y - box.y) };
  }

  point(point) {
    const hit = point && this.hitAt(point);
    if (JSON.stringify(hit) === JSON.stringify(this.hover)) return;
    this.hover = hit;
    this.surface.style.cursor = hit && hit.part !== "title" ? "pointer" : "grab";
    this.surface.title = hit ? advice(this.cards.get(hit.node), hit) : "";
    this.network.redraw();
  }

  click(event) {
    if (this.repeated) return; // The second half of a double click would take back what the first half did.
    this.act(this.hitAt(event.pointer.DOM), event);
  }

  act(hit, event) {
    this.ringed = null;
    this.prompt?.remove();
    holdLead(true);
    if (this.hook("click", hit, event) || !hit) return;
    const { node, part, state } = hit, card = this.cards.get(node);
    if (part === "state") this.send({ kind: "state", node, state });
    else if (part === "ask") this.send({ kind: "hypothesis", node });
    else if (part === "value" && card.role === "evidence") this.send({ kind: "retract", node });
    else if (part !== "title") askFinding(this, card, event.pointer.DOM);
    else if (this.network.getScale() < FAR) this.seek(node);
  }

  dropped(ids) {
    this.keepView();
    this.dragged = [];
    if (!ids.length) return;
    this.route();
    this.network.redraw();
    if (this.data.scope === "near") return; // that drawing is made for the moment, and is not the network's own
    const places = Object.entries(this.network.getPositions(ids)).map(([id, { x, y }]) => [id, x, y]);
    this.send({ kind: "move", places });
  }

  /** Bring a node into view at a size that can be read, asking Python for its neighbourhood if it is not drawn. */
  seek(node) {
    this.sought = this.cards.has(node) ? null : node;
    if (this.sought) return this.send({ kind: "centre", node });
    this.ringed = node;
    this.show(this.framing(READABLE, [node]));
  }

  /** Pan no further than it takes to show the whole of a card. */
  reveal(node) {
    const box = this.boxes().get(node), centre = this.network.getViewPosition(), scale = this.network.getScale();
    const nearest = (axis, half, room) => {
      const slack = Math.max(0, room / scale / 2 - half - MARGIN + 1);
      return Math.min(Math.max(centre[axis], box[axis] - slack), box[axis] + slack);
    };
    const position = { x: nearest("x", box.w, this.surface.clientWidth), y: nearest("y", box.h, this.surface.clientHeight) };
    if (span(position, centre) > 1) this.show({ scale, position });
  }

  /** A few cards are all shown at once, in a frame that is tall enough to read them and no taller than they need. */
  makeRoom() {
    const { root, surface } = this;
    if (!this.data.few || !this.adapts || !this.cards.size) return Object.assign(root.style, { minHeight: "", maxHeight: "" });
    const all = [...this.boxes().values()], [across, down] = ["x", "y"].map((axis) => length(extent(all, axis)));
    const heightAt = (zoom) => Math.round(down * Math.min(zoom, surface.clientWidth / across) + root.offsetHeight - surface.clientHeight);
    Object.assign(root.style, { minHeight: `min(${heightAt(LEGIBLE)}px, 85vh)`, maxHeight: `max(${heightAt(this.largest)}px, 20rem)` });
  }

  /** The view of the whole drawing or, if that needs a zoom below `least`, of as many of `ids` as fit, first come first. */
  framing(least = 0, ids = []) {
    const boxes = this.boxes(), all = [...boxes.values()];
    const room = { x: this.surface.clientWidth, y: this.surface.clientHeight };
    const zoomFor = (some) => Math.min(...["x", "y"].map((axis) => room[axis] / length(extent(some, axis))));
    // A zoom a little below the least is worth it if it shows everything.
    const scale = zoomFor(all) > 0.85 * least ? Math.min(this.largest, zoomFor(all)) : least;
    const wanted = ids.filter((id) => boxes.has(id)).map((id) => boxes.get(id));
    const kept = [wanted[0] ?? all[0]];
    for (const box of wanted) {
      if (zoomFor([...kept, box]) >= scale) kept.push(box);
    }
    const centre = (axis) => {
      const [low, high] = extent(all, axis), [from, to] = extent(kept, axis), half = room[axis] / scale / 2;
      return high - low <= 2 * half ? (low + high) / 2 : Math.min(Math.max((from + to) / 2, low + half), high - half);
    };
    return { scale, position: { x: centre("x"), y: centre("y") } };
  }

  show(view) {
    if (!this.cards.size) return;
    this.network.moveTo(view);
    this.keepView();
  }

  keepView() {
    const { network, surface } = this;
    views.set(this.data.view, { scale: network.getScale(), position: network.getViewPosition(), width: surface.clientWidth });
  }

  restoreView() {
    if (!this.surface.clientWidth) return;
    this.makeRoom();
    this.network.setSize("100%", "100%");
    let view = views.get(this.data.view);
    if (view && this.data.few && view.width !== this.surface.clientWidth) view = null; // It was chosen for another frame.
    if (!view && this.cards.size) view = this.framing(this.opensWhole || this.data.few ? 0 : READABLE, this.data.focus);
    this.network.moveTo({ scale: view?.scale ?? 1, position: view?.position ?? { x: 0, y: 0 } });
    this.network.redraw();
  }
}

/** A card as it will be once Python has taken a click on it, except for its probabilities. */
function foreseen(card, { kind, state }) {
  if (kind === "hypothesis") return { ...card, role: card.role === "hypothesis" ? "free" : "hypothesis" };
  if (state === undefined || card.role === "hypothesis") return card;
  const retracted = kind === "state" && !card.soft && card.rows.some((row) => row.ticked && row.name === state);
  const rows = card.rows.map(({ name, title }) => ({ name, title, ticked: !retracted && name === state }));
  return { ...card, role: retracted ? "free" : "evidence", soft: false, rows: rows.map((row) => ({ ...row, p: Number(row.ticked) })) };
}

/** Keep the cards that lead the page from getting shorter, which would move the graph from under the pointer. */
function holdLead(held) {
  const lead = document.querySelector(".st-key-lead");
  if (lead) lead.style.minHeight = held ? `${lead.getBoundingClientRect().height}px` : "";
}

/** From where to where some boxes reach along an axis, with a margin. */
function extent(boxes, axis) {
  const half = axis === "x" ? "w" : "h";
  return [Math.min(...boxes.map((box) => box[axis] - box[half])) - MARGIN, Math.max(...boxes.map((box) => box[axis] + box[half])) + MARGIN];
}

const length = ([low, high]) => high - low;

function readTheme(root) {
  const style = getComputedStyle(root);
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  const dark = style.colorScheme === "dark";
  return {
    page: read("background-color"),
    panel: read("secondary-background-color"),
    text: read("text-color"),
    primary: read("primary-color"),
    warning: read("orange-color"),
    font: read("font"),
    slate: dark ? "#C5CDD8" : "#39434F",
    line: dark ? "#566273" : "#AEB7C4",
    arc: dark ? "#7C889A" : "#7F8A9A",
    bar: dark ? 0.5 : 0.28,
  };
}

export default async function (component) {
  if (!window.vis) await new Promise((loaded) => window.addEventListener("mapind-vis", loaded, { once: true }));
  const parent = component.parentElement;
  const canvas = (parent.canvas ??= new Canvas(parent));
  canvas.update(component);
  offerPicture(component);
  return whenGone(component, () => canvas.network.destroy());
}
