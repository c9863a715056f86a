// Drawing a network with the mouse: an extension of canvas.js, whose actions pages/parts/network/drawing.py takes.
// `canvas.picked` is {node}, {source, target} or null, and `canvas.band` is the arc being dragged out.

const HANDLE = 10; // the radius, in screen pixels, of the dot that an arc is dragged from

/** Where each card's dot is, in the graph's coordinates. Cards too small to read have none. */
function handles(canvas) {
  if (canvas.network.getScale() < FAR) return [];
  return [...canvas.boxes().values()].map(({ id, x, y, w, h }) => ({ id, x: x + w, y: y + h + 4 }));
}

function handleAt(canvas, point) {
  const at = canvas.network.DOMtoCanvas(point);
  return handles(canvas).find((handle) => span(handle, at) * canvas.network.getScale() <= HANDLE + 2)?.id;
}

function pointOf(canvas, event) {
  const frame = canvas.surface.getBoundingClientRect();
  return { x: event.clientX - frame.left, y: event.clientY - frame.top };
}

function pick(canvas, picked) {
  canvas.picked = picked;
  canvas.ringed = picked?.node;
  canvas.buttons.reverse.disabled = !picked?.source;
  canvas.buttons.remove.disabled = !picked;
  canvas.network.redraw();
}

function letGo(canvas) {
  canvas.band = null;
  pick(canvas, null);
}

function removePicked(canvas) {
  if (canvas.picked) canvas.send({ kind: canvas.picked.source ? "remove arc" : "remove node", ...canvas.picked });
  pick(canvas, null);
}

function reversePicked(canvas) {
  canvas.send({ kind: "reverse arc", ...canvas.picked });
  pick(canvas, null);
}

/** A point of the surface with room for a new card: the first in reading order, or else the middle, from
 * which Python moves the card to the nearest free place. */
function freePoint(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas.surface, scale = canvas.network.getScale();
  const boxes = [...canvas.boxes().values()], [across, down] = [(canvas.data.card.width + 50) * scale, 150 * scale];
  for (let y = down / 2; y < height - down / 3; y += down) {
    for (let x = across / 2 + 10; x < width - across / 2.5; x += across) {
      const at = canvas.network.DOMtoCanvas({ x, y });
      if (boxes.every((box) => Math.abs(box.x - at.x) > 2 * box.w + 10 || Math.abs(box.y - at.y) > box.h + 60)) return { x, y };
    }
  }
  return { x: width / 2, y: height / 2 };
}

/** Ask for the name of a node to put at a point of the surface. */
function askNode(canvas, point, kind = "discrete") {
  canvas.prompt?.remove();
  const form = (canvas.prompt = element("form", canvas.root, { className: "mi-prompt" }));
  const field = (text, tag, properties) => element(tag, element("label", form, { textContent: text }), { ariaLabel: text, ...properties });
  const name = field("Name", "input", { value: canvas.data.extension.name, required: true });
  const kinds = field("Kind", "select");
  const states = field("States, with commas between", "input", { value: canvas.data.extension.states });
  for (const option of ["discrete", "continuous"]) kinds.add(new Option(option, option, false, option === kind));
  kinds.onchange = () => (states.parentNode.hidden = kinds.value !== "discrete");
  kinds.onchange();
  element("button", form, { textContent: "Add" });
  element("button", form, { type: "button", textContent: "Cancel", onclick: () => closePrompt(canvas) });
  placePrompt(canvas, { x: point.x - 50, y: point.y - 50 });
  const { x, y } = canvas.network.DOMtoCanvas(point);
  form.onsubmit = (event) => {
    event.preventDefault();
    canvas.keepView();
    canvas.send({ kind: "add node", name: name.value, states: kinds.value === "discrete" ? states.value : null, place: [x, y].map(Math.round) });
    closePrompt(canvas);
  };
  name.focus({ preventScroll: true });
  name.select();
}

function addTools(canvas) {
  const bar = element("span", canvas.tools, { className: "mi-drawing-tools" });
  canvas.tools.prepend(bar);
  const button = (textContent, title, onclick, more = {}) => element("button", bar, { type: "button", textContent, title, onclick, ...more });
  button("+ Discrete", "Add a node with states", () => askNode(canvas, freePoint(canvas)));
  button("+ Continuous", "Add a node with a Gaussian value", () => askNode(canvas, freePoint(canvas), "continuous"));
  canvas.buttons = {
    reverse: button("Reverse", "Reverse the selected arc", () => reversePicked(canvas)),
    remove: button("Delete", "Delete the selected node or arc (Delete)", () => removePicked(canvas)),
  };
  button("Auto-layout", "Lay out the whole network, parents above children", () => canvas.send({ kind: "layout" }));
  button("↶", "Undo (Ctrl+Z)", () => canvas.send({ kind: "undo" }), { ariaLabel: "Step back", className: "mi-step" });
  button("↷", "Redo (Ctrl+Y)", () => canvas.send({ kind: "redo" }), { ariaLabel: "Step forward", className: "mi-step" });
}

function listenForArcs(canvas) {
  const { surface } = canvas;
  // In the capture phase, so that vis does not take the same drag for a move.
  surface.addEventListener("pointerdown", (event) => {
    const point = pointOf(canvas, event);
    const source = handleAt(canvas, point) ?? (event.shiftKey ? canvas.hitAt(point)?.node : undefined);
    if (source === undefined || event.button !== 0) return;
    event.stopPropagation();
    surface.setPointerCapture(event.pointerId);
    canvas.band = { source, point };
  }, true);
  surface.addEventListener("pointermove", (event) => {
    const point = pointOf(canvas, event), hit = canvas.hitAt(point);
    if (canvas.band || handleAt(canvas, point) !== undefined) hint(canvas, "crosshair", "Drag to another node to draw an arc");
    else if (hit && hit.node !== canvas.picked?.node) hint(canvas, "grab", "Click to edit, or drag to move");
    else if (hit) hint(canvas, hit.part === "title" ? "grab" : "pointer", advice(canvas.cards.get(hit.node), hit));
    else if (canvas.cards.size < MOST_ROUTED && canvas.edgeAt(point)) hint(canvas, "pointer", "Click to select this arc");
    else hint(canvas, "grab", "");
    if (!canvas.band) return;
    const target = hit?.node ?? handleAt(canvas, point);
    Object.assign(canvas.band, { point, target: target === canvas.band.source ? undefined : target });
    canvas.network.redraw();
  });
  for (const ending of ["pointerup", "pointercancel"]) surface.addEventListener(ending, () => {
    const { source, target } = canvas.band ?? {};
    if (target !== undefined && ending === "pointerup") canvas.send({ kind: "add arc", source, target });
    canvas.band = null;
    canvas.network.redraw();
  });
}

function hint(canvas, cursor, title) {
  canvas.surface.style.cursor = cursor;
  canvas.surface.title = title;
}

function listenForKeys(canvas) {
  canvas.root.addEventListener("keydown", (event) => {
    if (event.target.closest("input, select, form")) return;
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
    const elsewhere = canvas.keyed && canvas.picked?.node !== undefined && canvas.picked.node !== canvas.cursor.node;
    if (elsewhere && (key === "delete" || key === "backspace")) return; // It would take a card that the cursor has left.
    if (key === "delete" || key === "backspace") removePicked(canvas);
    else if (key === "Ctrl+z") canvas.send({ kind: "undo" });
    else if (key === "Ctrl+y" || key === "Ctrl+Shift+z") canvas.send({ kind: "redo" });
    else if (key === "escape") letGo(canvas);
    else if (key === "a" && canvas.keyed) canvas.band = { source: canvas.cursor.node };
    else return;
    event.preventDefault();
    tellCursor(canvas);
  });
}

/** End the arc that the key A began. If the two nodes have an arc already, select it. */
function endArc(canvas) {
  const { source, target } = canvas.band;
  const present = canvas.data.edges.find((edge) => [edge.source, edge.target].every((end) => end === source || end === target));
  canvas.band = null;
  pick(canvas, present ? { source: present.source, target: present.target } : null);
  if (target !== undefined && !present) canvas.send({ kind: "add arc", source, target });
  tellCursor(canvas);
}

extensions.push({
  mount(canvas) {
    canvas.adapts = false; // or it would change its height as the user draws
    addTools(canvas);
    listenForArcs(canvas);
    listenForKeys(canvas);
    canvas.surface.addEventListener("dblclick", (event) => {
      const point = pointOf(canvas, event);
      if (!canvas.hitAt(point) && handleAt(canvas, point) === undefined && !canvas.edgeAt(point)) askNode(canvas, point);
    });
    canvas.search.addEventListener("change", () => canvas.ringed && canvas.send({ kind: "select", node: canvas.ringed }));
    canvas.empty = element("div", canvas.root, { className: "mi-drawing-empty", textContent: "Double-click anywhere to add the first node" });
  },

  update(canvas) {
    const { selected, layouts, help } = canvas.data.extension, before = canvas.told;
    canvas.note.textContent ||= help;
    canvas.empty.hidden = canvas.cards.size > 0;
    if (canvas.pending.length) return; // Python has not caught up with the mouse yet
    canvas.told = { selected, layouts, view: canvas.data.view };
    const { node, source, target } = canvas.picked ?? {};
    const stands = canvas.cards.has(node) || canvas.data.edges.some((edge) => edge.source === source && edge.target === target);
    const chosen = selected !== null && selected !== before?.selected;
    if (chosen) pick(canvas, { node: selected });
    else pick(canvas, stands ? canvas.picked : null);
    if (chosen && canvas.keyed && before) putCursor(canvas, selected);
    if (before?.view !== canvas.data.view) return;
    if (layouts !== before.layouts) canvas.show(canvas.framing());
    else if (chosen && selected !== node) canvas.reveal(selected);
  },

  /** The first click on a card selects it. Only a selected card takes findings, so that none is set by mistake. */
  click(canvas, hit, event) {
    canvas.surface.focus({ preventScroll: true });
    if (canvas.band) {
      endArc(canvas);
      return true;
    }
    const again = hit && hit.node === canvas.picked?.node, edge = hit ? null : canvas.edgeAt(event.pointer.DOM);
    pick(canvas, hit ? { node: hit.node } : edge && { source: edge.source, target: edge.target });
    if (hit && !again) canvas.send({ kind: "select", node: hit.node });
    return !again;
  },

  cursor(canvas, { node }) {
    const { band, picked } = canvas, title = (id) => canvas.cards.get(id)?.title;
    if (band) {
      Object.assign(band, { target: node === band.source ? undefined : node, point: canvas.network.canvasToDOM(cursorBox(canvas)) });
      canvas.purpose = band.target ? `Draw or select the arc from ${title(band.source)} to ${title(node)}` : "Go to the arc's other end";
    } else if (node !== picked?.node) canvas.purpose = `Select ${title(node)}. A starts an arc from it.`;
    else canvas.purpose += ". A starts an arc.";
  },

  draw(canvas, ctx) {
    const { theme, band, picked } = canvas, bold = { colour: theme.primary, width: 3.5, directed: true };
    const arc = picked?.source && canvas.paths().find(([edge]) => edge.source === picked.source && edge.target === picked.target);
    if (arc) drawEdge(ctx, bold, arc[1], theme);
    const radius = HANDLE / Math.max(1, canvas.network.getScale()), dots = handles(canvas);
    for (const { x, y } of dots) {
      fillBox(ctx, theme.page, x - radius, y - radius, 2 * radius, 2 * radius, radius);
      ctx.strokeStyle = theme.primary;
      ctx.lineWidth = 1.5;
      ctx.stroke();
      fillBox(ctx, theme.primary, x - radius / 2.5, y - radius / 2.5, radius / 1.25, radius / 1.25, radius);
    }
    const boxes = band && canvas.boxes();
    if (!boxes?.has(band.source)) return;
    const end = boxes.get(band.target) ?? { ...canvas.network.DOMtoCanvas(band.point), w: 0, h: 0, rim: 0 };
    drawEdge(ctx, { ...bold, dashed: band.target === undefined }, rimToRim(boxes.get(band.source), end, []), theme);
  },
});
