// The node editor: a node's names, its table, its states and its description. They are one component so that all edits share one queue,
// and reach Python in the order in which they were made. pages/parts/network/node_editor.py mounts it.

const FIELDS = { name: "Name", label: "Label", units: "Units" };

function addHeading(parent) {
  const heading = element("div", parent, { className: "mi-heading" });
  return { title: element("h3", heading), aside: element("span", heading, { className: "mi-muted" }) };
}

class Editor {
  constructor(parent) {
    this.root = element("div", parent, { className: "mi-editor" });
    this.root.editor = this;
    this.boxes = new Boxes();
    this.naming = element("div", this.root, { className: "mi-naming" });
    this.choice = element("div", this.root, { className: "mi-choice" });
    this.numbers = element("div", this.root, { className: "mi-numbers" });
    this.heading = addHeading(this.numbers);
    this.sheet = new Sheet(this.numbers, this.boxes);
    this.statesPart = element("div", this.root);
    const heading = addHeading(this.statesPart);
    heading.title.textContent = "States";
    heading.aside.textContent = "Each has a name, and may have a label for readers.";
    this.states = element("div", this.statesPart, { className: "mi-states" });
    this.newState = element("div", this.statesPart, { className: "mi-new-state" });
    this.intervals = element("div", this.statesPart, { className: "mi-field" });
    this.description = element("div", this.root, { className: "mi-field" });
    this.refused = element("div", this.root, { className: "mi-refused", role: "status" });
  }

  /** The actions that Python has not yet acknowledged. */
  get pending() {
    return this.boxes.queue.pending;
  }

  update(component) {
    const { node, fields, sheet, states, refused, choice, mayBeChoice, badBounds } = component.data;
    this.boxes.update(component);
    this.showNames(node, fields);
    this.heading.title.textContent = sheet.discrete ? "Probabilities" : "Gaussian";
    this.heading.aside.textContent = sheet.discrete
      ? "Each row sums to 1. Type, or paste from a spreadsheet."
      : "Its mean is the intercept plus each coefficient × its parent.";
    this.sheet.update(node, sheet);
    this.statesPart.hidden = !sheet.discrete;
    this.showStates(node, states);
    this.numbers.hidden = choice;
    this.choice.hidden = !mayBeChoice;
    this.showChoice(node, choice);
    const bounds = this.showField(this.intervals, "Bounds of the intervals", { kind: "intervals", node }, fields.intervals ?? "");
    bounds.placeholder = `If the states are ranges of a number: ${states.length + 1} bounds, with ; between them`;
    bounds.ariaInvalid = badBounds;
    this.showField(this.description, "Description", { kind: "description", node }, fields.description, { long: true });
    this.refused.replaceChildren();
    for (const textContent of refused) element("div", this.refused, { textContent });
  }

  showNames(node, fields) {
    this.boxes.rebuild(this.naming, node, () => {
      for (const [kind, textContent] of Object.entries(FIELDS)) {
        this.boxes.add(element("label", this.naming, { textContent }), { kind, node }).name = kind;
      }
    });
    for (const input of this.naming.querySelectorAll("input")) this.boxes.show(input, fields[input.name]);
  }

  /** A part that is one labelled box, which is returned. */
  showField(part, textContent, edit, stored, options) {
    this.boxes.rebuild(part, edit, () => (part.box = this.boxes.add(element("label", part, { textContent }), edit, options)));
    this.boxes.show(part.box, stored);
    return part.box;
  }

  showChoice(node, stored) {
    this.boxes.rebuild(this.choice, node, () => {
      const label = element("label", this.choice), box = element("input", label, { type: "checkbox" });
      box.address = addressOf({ kind: "choice", node });
      box.onchange = () => this.boxes.send({ kind: "choice", node, on: box.checked });
      label.append("A choice: you set it, and it has no probabilities");
    });
    const box = this.choice.querySelector("input");
    box.checked = this.boxes.unseen().findLast((action) => addressOf(action) === box.address)?.on ?? stored;
  }

  showStates(node, states) {
    const handles = states.map(({ handle }) => handle);
    this.boxes.rebuild(this.states, [node, handles], () => handles.forEach((state, i) => this.addState(node, state, i, handles.length)));
    states.forEach(({ name, label, interval }, i) => {
      const line = this.states.children[i], [nameBox, labelBox] = line.querySelectorAll("input");
      this.boxes.show(nameBox, name);
      this.boxes.show(labelBox, label);
      line.querySelector("span").textContent = interval;
    });
    this.boxes.rebuild(this.newState, node, () => {
      const input = this.boxes.add(this.newState, { kind: "add state", node }, { emptied: true });
      Object.assign(input, { ariaLabel: "New state", placeholder: "Type a new state, then Enter" });
    });
  }

  addState(node, state, i, count) {
    const line = element("div", this.states);
    this.boxes.add(line, { kind: "rename state", node, state }).ariaLabel = `State ${i + 1}`;
    Object.assign(this.boxes.add(line, { kind: "label state", node, state }), { ariaLabel: `Label of state ${i + 1}`, placeholder: "Label" });
    element("span", line, { className: "mi-muted" });
    const button = (kind, textContent, title, disabled) =>
      this.boxes.button(line, { kind, node, state }, { textContent, title, ariaLabel: title, disabled });
    button("state up", "↑", `Move state ${i + 1} up`, i === 0);
    button("state down", "↓", `Move state ${i + 1} down`, i === count - 1);
    button("remove state", "✕", `Remove state ${i + 1}`, count === 1);
  }
}

export default function (component) {
  const parent = component.parentElement;
  parent.editor ??= new Editor(parent);
  parent.editor.update(component);
  return whenGone(component, () => (window.mapindTyping = false));
}
