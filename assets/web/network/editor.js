// The node editor: a node's names, its table, its states and its description. They are one component so that all edits share one queue,
// and reach Python in the order in which they were made. pages/parts/network/node_editor.py gives its data.

/** @import { Send } from "../component.js" */
/** @import { Action, Box, Edit, Kind, Options } from "./boxes.js" */
/** @import { Grid } from "./table.js" */
import { element, showLines } from "../dom.js";
import { Boxes } from "./boxes.js";
import { Sheet } from "./table.js";

/**
 * @typedef {object} Data
 * @property {string} node  Its handle.
 * @property {Record<string, string>} fields  The stored text of each box, by its kind of edit.
 * @property {Grid} sheet
 * @property {{ handle: string, name: string, label: string, interval: string }[]} states
 * @property {boolean} choice
 * @property {boolean} mayBeChoice
 * @property {boolean} badBounds
 * @property {string[]} refused
 */

/** @type {[Kind, string][]} */
const FIELDS = [["name", "Name"], ["label", "Label"], ["units", "Units"]];

/** @param {Grid} sheet */
function headingOf({ discrete, utility }) {
  if (discrete) return ["Probabilities", "Each row sums to 1. Type, or paste from a spreadsheet."];
  if (utility) return ["Utilities", "What each row is worth. More is better, so a cost is negative."];
  return ["Gaussian", "Its mean is the intercept plus each coefficient × its parent."];
}

/** @param {HTMLElement} parent */
function addHeading(parent) {
  const heading = element("div", parent, { className: "mi-heading" });
  return { title: element("h3", heading), aside: element("span", heading, { className: "mi-muted" }) };
}

class Editor {
  /** @param {HTMLElement} parent @param {Send<Action>} send */
  constructor(parent, send) {
    this.root = element("div", parent, { className: "mi-editor" });
    this.boxes = new Boxes(send);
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

  /** @param {Data} data */
  update(data) {
    const { node, fields, sheet, states, refused, choice, mayBeChoice, badBounds } = data;
    this.boxes.outbox.update(data);
    this.showNames(node, fields);
    [this.heading.title.textContent, this.heading.aside.textContent] = headingOf(sheet);
    this.sheet.update(node, sheet);
    this.statesPart.hidden = !sheet.discrete;
    this.showStates(node, states);
    this.numbers.hidden = choice;
    this.choice.hidden = !mayBeChoice;
    this.showChoice(node, choice);
    const bounds = this.showField(this.intervals, "Bounds of the intervals", { kind: "intervals", node }, fields.intervals ?? "");
    bounds.placeholder = `If the states are ranges of a number: ${states.length + 1} bounds, with ; between them`;
    bounds.ariaInvalid = String(badBounds);
    this.showField(this.description, "Description", { kind: "description", node }, fields.description, { long: true });
    showLines(this.refused, refused);
  }

  /** @param {string} node @param {Data["fields"]} fields */
  showNames(node, fields) {
    this.boxes.rebuild(this.naming, node, () => {
      for (const [kind, textContent] of FIELDS) {
        this.boxes.add(element("label", this.naming, { textContent }), { kind, node }).name = kind;
      }
    });
    for (const input of this.naming.querySelectorAll("input")) this.boxes.show(input, fields[input.name]);
  }

  /**
   * A part that is one labelled box, which is returned.
   * @param {HTMLElement} part @param {string} textContent @param {Edit} edit @param {string} stored
   * @param {Options} options
   */
  showField(part, textContent, edit, stored, options = {}) {
    this.boxes.rebuild(part, edit, () => this.boxes.add(element("label", part, { textContent }), edit, options));
    /** @type {Box} */
    const box = part.querySelector("input, textarea");
    this.boxes.show(box, stored);
    return box;
  }

  /** @param {string} node @param {boolean} on */
  showChoice(node, on) {
    this.boxes.rebuild(this.choice, node, () => {
      const label = element("label", this.choice);
      this.boxes.addCheckbox(label, { kind: "choice", node });
      label.append("A choice: you set it, and it has no probabilities");
    });
    const box = this.choice.querySelector("input");
    box.checked = this.boxes.unanswered(box)?.on ?? on;
  }

  /** @param {string} node @param {Data["states"]} states */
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

  /** @param {string} node @param {string} state @param {number} i @param {number} count */
  addState(node, state, i, count) {
    const line = element("div", this.states);
    this.boxes.add(line, { kind: "rename state", node, state }).ariaLabel = `State ${i + 1}`;
    Object.assign(this.boxes.add(line, { kind: "label state", node, state }), { ariaLabel: `Label of state ${i + 1}`, placeholder: "Label" });
    element("span", line, { className: "mi-muted" });
    /** @param {Kind} kind @param {string} textContent @param {string} title */
    const button = (kind, textContent, title) => this.boxes.addButton(line, { kind, node, state }, textContent, title);
    button("state up", "↑", `Move state ${i + 1} up`).disabled = i === 0;
    button("state down", "↓", `Move state ${i + 1} down`).disabled = i === count - 1;
    button("remove state", "✕", `Remove state ${i + 1}`).disabled = count === 1;
  }
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send */
export function mount(parent, data, send) {
  const editor = new Editor(parent, send);
  editor.update(data);
  return editor;
}
