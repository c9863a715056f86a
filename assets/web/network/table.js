// The grid of a node's numbers. It holds only text: mapind_core.session.tables reads the text and marks the rows.
// Its data is mapind_core.present.network.grid.sheet, and its cells are the boxes of boxes.js.

/** @import { Box, Boxes, Edit, Kind } from "./boxes.js" */
import { button, element, showLines } from "../dom.js";

/**
 * @typedef {object} Grid
 * @property {boolean} discrete
 * @property {boolean} utility
 * @property {boolean} entered  Whether its numbers have been entered, or are placeholders.
 * @property {boolean} counted  Whether its rows were learned, so that each has a count.
 * @property {string[]} parents
 * @property {{ address: string, heading: string }[]} columns
 * @property {{ address: Record<string, string>, given: string[], texts: string[], whole: string[], inUse: string[],
 *   count: string, fault: string }[]} rows
 * @property {string[]} advice
 */

/**
 * Whether pasted text is more than one cell: it has spaces, tabs or semicolons, or a comma between two points.
 * A tab or a line break in front of a number is an empty cell, and so it counts.
 * @param {string} text
 */
const isBlock = (text) => /[\s;]|\..*,.*\./.test(text.trimEnd().replace(/^ +/, ""));

export class Sheet {
  /** @type {Box[][]} */
  inputs = [];

  /** @param {HTMLElement} parent @param {Boxes} boxes */
  constructor(parent, boxes) {
    const root = element("div", parent, { className: "mi-sheet" });
    this.boxes = boxes;
    this.table = element("table", element("div", root, { className: "mi-sheet-frame" }));
    this.countNote = element("div", root, {
      className: "mi-sheet-note",
      textContent: "Count: the cases in which this node and all its parents were recorded, plus the smoothing for each state.",
    });
    const tools = element("div", root, { className: "mi-sheet-tools" });
    this.advice = element("div", root, { className: "mi-sheet-advice", role: "status" });
    /** @param {Kind} kind @param {string} textContent @param {string} title */
    const tool = (kind, textContent, title) => button(tools, textContent, title, () => boxes.send({ kind, node: this.node }));
    this.normalise = tool("normalise", "Normalise", "Scale each marked row to sum to 1, or fill its empty cells with what is left");
    this.discard = tool("discard", "Discard marked rows", "Go back to their last valid numbers");
    this.accept = tool("accept", "Accept grey numbers", "Take the placeholders as the real numbers");
  }

  /** @param {string} node @param {Grid} sheet */
  update(node, sheet) {
    this.node = node;
    const addresses = [sheet.columns, sheet.rows].map((parts) => parts.map(({ address }) => address));
    this.boxes.rebuild(this.table, [node, addresses, sheet.counted], () => this.build(sheet));
    this.fill(sheet);
  }

  /** @param {Grid} sheet */
  build({ parents, columns, rows, counted }) {
    const head = this.table.createTHead().insertRow(), body = this.table.createTBody();
    parents.forEach(() => element("th", head, { scope: "col", className: "mi-given" }));
    if (counted) element("th", head, { scope: "col", className: "mi-row-count" });
    columns.forEach(() => element("th", head, { scope: "col" }));
    element("td", head);
    this.inputs = rows.map((row, i) => {
      const line = body.insertRow();
      parents.forEach(() => element("th", line, { scope: "row", className: "mi-given" }));
      if (counted) line.insertCell().className = "mi-row-count";
      const inputs = columns.map((column, j) =>
        this.addCell(line.insertCell(), { node: this.node, row: row.address, column: column.address }, i, j));
      line.insertCell().className = "mi-sign";
      return inputs;
    });
  }

  /** @param {HTMLElement} parent @param {Omit<Edit, "kind">} cell @param {number} i @param {number} j */
  addCell(parent, cell, i, j) {
    const input = /** @type {HTMLInputElement} */ (this.boxes.add(parent, { kind: "type", ...cell }, { eager: true }));
    input.addEventListener("focus", () => input.select());
    input.addEventListener("paste", (event) => {
      const text = event.clipboardData.getData("text/plain");
      if (!isBlock(text)) return;
      event.preventDefault();
      this.boxes.busy = null;
      this.boxes.send({ kind: "paste", ...cell, text });
    });
    input.addEventListener("keydown", (event) => {
      const next = this.inputs[i][j + 1] ?? this.inputs[i + 1]?.[0];
      /** @type {Record<string, Box | undefined>} */
      const targets = { Enter: next, ArrowDown: this.inputs[i + 1]?.[j], ArrowUp: this.inputs[i - 1]?.[j] };
      if (!(event.key in targets)) return;
      event.preventDefault();
      targets[event.key]?.focus();
    });
    return input;
  }

  /** @param {Grid} sheet */
  fill({ parents, columns, rows, advice, discrete, entered, counted }) {
    /** @param {HTMLTableRowElement} line @param {string[]} texts */
    const head = (line, texts) => texts.forEach((text, i) => Object.assign(line.cells[i], { textContent: text, title: text }));
    const headings = columns.map(({ heading }) => heading);
    head(this.table.tHead.rows[0], [...parents, ...(counted ? ["Count"] : []), ...headings]);
    rows.forEach(({ given, texts, whole, inUse, count, fault }, i) => {
      const line = this.table.tBodies[0].rows[i], tick = texts.every(Boolean) ? "✓" : "";
      head(line, counted ? [...given, count] : given);
      line.className = fault ? "mi-marked" : "";
      line.title = fault;
      line.lastChild.textContent = fault ? "!" : tick;
      this.inputs[i].forEach((input, j) => {
        input.ariaLabel = given.length ? `${headings[j]}, given ${given.join(", ")}` : headings[j];
        input.ariaInvalid = String(Boolean(fault));
        input.title = whole[j] === texts[j] ? "" : `Rounded from ${whole[j]}`;
        input.placeholder = entered || fault ? "" : inUse[j];
        // The box is as wide as its number, since 5.6e-05 would read as 5.6 if it were cut short.
        input.style.setProperty("--digits", String(Math.min(texts[j].length, 17)));
        this.boxes.show(input, texts[j]);
      });
    });
    this.countNote.hidden = !counted;
    showLines(this.advice, advice);
    this.normalise.hidden = !discrete;
    this.discard.hidden = !advice.length;
    this.accept.hidden = entered || advice.length > 0;
  }
}
