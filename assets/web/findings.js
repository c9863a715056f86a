// The findings, each with a button that retracts it. pages/parts/widgets/evidence_picker.py mounts this.

/** @import { Mounted, Send } from "./component.js" */
import { element } from "./dom.js";
import { fadeUntil } from "./fading.js";

/** @typedef {{ lines: [node: string, markup: string][], isEvidence?: boolean }} Data  A goal has such a list too. */
/** @typedef {{ node: string }} Action  The node to retract. */

/** @type {Mounted<Data> | null} */
let evidence = null;

/**
 * Show the findings before their host has new data for them.
 * @param {Data["lines"]} lines
 */
export function showFindings(lines) {
  evidence?.update({ lines });
}

/** @param {string} node @param {Send<Action>} send */
function makeLine(node, send) {
  const root = element("div", null, { className: "mi-finding" });
  const text = element("div", root, { className: "mi-text" });
  const onclick = () => fadeUntil(send({ node }));
  const button = element("button", root, { type: "button", textContent: "✕", ariaLabel: "Retract", onclick });
  return { root, text, button, markup: "" };
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const list = element("div", parent, { className: "mi-findings" });
  /** @type {Map<string, ReturnType<typeof makeLine>>} */
  const lines = new Map();

  /**
   * A line that stays is kept, since its button may have the focus or be half pressed.
   * @param {Data} data
   */
  function update(data) {
    const wanted = new Map(data.lines);
    for (const [node, line] of lines) {
      if (wanted.has(node)) continue;
      line.root.remove();
      lines.delete(node);
    }
    data.lines.forEach(([node, markup], i) => {
      if (!lines.has(node)) lines.set(node, makeLine(node, send));
      const line = lines.get(node);
      if (list.children[i] !== line.root) list.insertBefore(line.root, list.children[i] ?? null);
      if (line.markup !== markup) line.text.innerHTML = markup;
      line.markup = markup;
      line.button.ariaDescription = line.text.textContent;
    });
  }

  update(data);
  if (data.isEvidence) evidence = { update };
  return { update };
}
