// The small form that opens on the canvas, beside the pointer.

/** @import { Canvas } from "./canvas.js" */
/** @import { Card, Point } from "./scene.js" */
import { element } from "../dom.js";
import { countRows } from "./card.js";

export class Prompt {
  /**
   * The caller adds its fields to `form`, and then calls `show`.
   * @param {Canvas} canvas
   */
  constructor(canvas) {
    this.canvas = canvas;
    this.form = element("form", canvas.root, { className: "mi-prompt" });
    canvas.replacePrompt(this);
    this.byKeyboard = canvas.cursor.shown || document.activeElement.matches("button:focus-visible");
  }

  /**
   * Add the buttons, and put the form near a point of the surface and inside the frame. Escape closes it.
   * @param {Point} point @param {string} verb @param {() => void} submit
   */
  show(point, verb, submit) {
    const { form } = this, { root, surface } = this.canvas;
    element("button", form, { textContent: verb });
    element("button", form, { type: "button", textContent: "Cancel", onclick: () => this.close() });
    form.style.left = `${Math.max(4, Math.min(point.x - 60, root.clientWidth - form.offsetWidth - 4))}px`;
    form.style.top = `${Math.min(point.y + surface.offsetTop + 12, root.clientHeight - form.offsetHeight - 4)}px`;
    form.onkeydown = (event) => {
      if (event.key === "Escape") this.close();
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      submit();
      this.close();
    };
  }

  /** The focus goes back to the surface. Typing in a prompt that the mouse opened does not bring out the cursor. */
  close() {
    this.canvas.surface.focus({ preventScroll: true }); // first, so that the surface sees where it came from
    this.form.remove();
  }
}

/**
 * Ask for a continuous node's value, or for one of a node's many states.
 * @param {Canvas} canvas @param {Card} card @param {Point} point
 */
export function askFinding(canvas, card, point) {
  const prompt = new Prompt(canvas), node = card.id;
  canvas.cursor.standOn(node, countRows(card) - 1); // where the keyboard would go on from
  const units = card.units ? ` (${card.units})` : "";
  const label = element("label", prompt.form, { textContent: `${card.states ? "State" : "Value"} of ${card.title}${units}` });
  // Python reads the text. A box of the type "number" would drop a decimal comma, and so read 2,5 as 25.
  const field = card.states ? element("select", label) : element("input", label, { required: true, autocomplete: "off" });
  for (const { name, title, text, ticked } of card.states ?? []) {
    field.append(new Option(text ? `${title} (${text})` : title, name, false, ticked));
  }
  const verb = card.role === "set" ? "Set" : "Observe";
  prompt.show(point, card.choice ? "Choose" : verb, () => {
    canvas.send(card.states ? { kind: "observe", node, state: field.value } : { kind: "observe", node, text: field.value });
  });
  field.focus({ preventScroll: true });
}
