// What surrounds the drawing: search, the choice of scope, zoom, and the prompt for a finding.

function addControls(canvas) {
  const button = (parent, textContent, title, onclick) =>
    element("button", parent, { type: "button", textContent, title, onclick });

  canvas.names = element("datalist", canvas.root, { id: `mi-names-${canvas.queue.sender}` });
  canvas.search = element("input", canvas.tools, { type: "search", placeholder: "Find a node", ariaLabel: "Find a node" });
  canvas.search.setAttribute("list", canvas.names.id);
  canvas.search.onchange = () => find(canvas);
  canvas.search.oninput = () => canvas.search.setCustomValidity("");

  canvas.scopes = element("span", canvas.tools, { className: "mi-group" });
  for (const [scope, text, title] of [
    ["near", "Nearby", "Draw only the question and the nodes around it"],
    ["all", "All nodes", "Draw the whole network"],
  ]) {
    const choice = button(canvas.scopes, text, title, () => canvas.send({ kind: "scope", scope }));
    choice.value = scope;
  }

  const zoom = element("span", canvas.tools, { className: "mi-group mi-zoom" });
  const by = (factor) => () => canvas.show({ scale: canvas.network.getScale() * factor });
  button(zoom, "−", "Zoom out", by(0.8));
  button(zoom, "+", "Zoom in", by(1.25));
  button(zoom, "Fit", "Fit the drawing to the frame", () => canvas.show(canvas.framing()));
}

function updateControls(canvas) {
  const { scope, titles } = canvas.data;
  canvas.scopes.hidden = !scope;
  canvas.search.hidden = titles.length < 10;
  for (const button of canvas.scopes.children) button.ariaPressed = button.value === scope;
  const listed = JSON.stringify(titles);
  if (listed === canvas.listed) return;
  canvas.listed = listed;
  canvas.names.replaceChildren(...titles.map(([name, title]) => new Option(name === title ? "" : name, title)));
}

function find(canvas) {
  const typed = canvas.search.value.trim(), folded = typed.toLowerCase();
  if (!typed) return;
  const firstThat = (fits) => canvas.data.titles.find((nameAndTitle) => nameAndTitle.some(fits));
  const match = firstThat((text) => text === typed) ?? firstThat((text) => text.toLowerCase() === folded) ??
    firstThat((text) => text.toLowerCase().includes(folded));
  if (!match) {
    canvas.search.setCustomValidity(`No node is called “${typed}”.`);
    return canvas.search.reportValidity();
  }
  canvas.search.value = "";
  canvas.seek(match[0]);
}

const DESCRIBED = 600; // characters of a description that a tooltip holds

/** The tooltip of a part of a card: what a click there does, and then what is known of the node. */
function advice(card, hit) {
  const lines = [purpose(card, hit)], { description } = card;
  if (card.choice) lines.push("This is a choice: you set it, and it has no probability.");
  if (card.waitsFor) lines.push(`Its probabilities depend on what you choose. Set ${card.waitsFor} to see them.`);
  if (isUnobservable(card)) lines.push("Marked as not observable, so it is never advised as a check.");
  if (description) lines.push("", description.length > DESCRIBED ? `${description.slice(0, DESCRIBED)}…` : description);
  return lines.join("\n");
}

/** What a click on a part of a card does, with its names in full. */
function purpose(card, { part, state }) {
  const name = card.title, row = card.states?.find((row) => row.name === state);
  const observed = card.role === "evidence" && !card.soft && (row?.ticked ?? true);
  if (part === "title") return name;
  if (part === "ask") return card.role === "hypothesis" ? `Take ${name} out of the hypothesis` : `Explain ${name}: add it to the hypothesis`;
  if (part === "more") return `Choose among all the states of ${name}`;
  if (card.choice) return observed ? `Take back the choice of ${name}` : `Choose ${name}: ${row.title}`;
  if (observed) return `Retract the finding for ${name}`;
  return part === "state" ? `Observe ${name}: ${row.title}` : `Enter a value for ${name}`;
}

/** Put the prompt near a point of the surface, and inside the frame. Escape closes it. */
function placePrompt(canvas, { x, y }) {
  const form = canvas.prompt;
  form.byKeyboard = canvas.keyed || document.activeElement.matches("button:focus-visible");
  form.style.left = `${Math.max(4, Math.min(x - 60, canvas.root.clientWidth - form.offsetWidth - 4))}px`;
  form.style.top = `${Math.min(y + canvas.surface.offsetTop + 12, canvas.root.clientHeight - form.offsetHeight - 4)}px`;
  form.onkeydown = (event) => {
    if (event.key === "Escape") closePrompt(canvas);
  };
}

/** The focus goes back to the surface. Typing in a prompt that the mouse opened does not bring out the cursor. */
function closePrompt(canvas) {
  canvas.surface.focus({ preventScroll: true }); // first, so that the surface sees where it came from
  canvas.prompt.remove();
}

/** Ask, beside the pointer, for a continuous node's value or for one of a node's many states. */
function askFinding(canvas, card, { x, y }) {
  const form = (canvas.prompt = element("form", canvas.surface.parentNode, { className: "mi-prompt" }));
  canvas.cursor = { node: card.id, row: rowsOf(card) - 1 }; // where the keyboard would go on from
  const units = card.units ? ` (${card.units})` : "";
  const label = element("label", form, { textContent: `${card.states ? "State" : "Value"} of ${card.title}${units}` });
  // Python reads the text. A box of the type "number" would drop a decimal comma, and so read 2,5 as 25.
  const field = card.states ? element("select", label) : element("input", label, { required: true, autocomplete: "off" });
  for (const { name, title, text, ticked } of card.states ?? []) field.add(new Option(text ? `${title} (${text})` : title, name, false, ticked));
  element("button", form, { textContent: card.choice ? "Choose" : "Observe" });
  element("button", form, { type: "button", textContent: "Cancel", onclick: () => closePrompt(canvas) });
  placePrompt(canvas, { x, y });
  form.onsubmit = (event) => {
    event.preventDefault();
    canvas.send({ kind: "observe", node: card.id, [card.states ? "state" : "text"]: field.value });
    closePrompt(canvas);
  };
  field.focus({ preventScroll: true });
}
