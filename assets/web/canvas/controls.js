// The tools above the drawing: search, the choice of scope, and zoom.

/** @import { Canvas } from "./canvas.js" */
import { button, element } from "../dom.js";

let lists = 0; // counts the lists of names, since each needs an id of its own

export class Controls {
  listed = "";

  /** @param {Canvas} canvas */
  constructor(canvas) {
    const { tools, viewport } = canvas;
    this.canvas = canvas;
    lists += 1;
    this.names = element("datalist", canvas.root, { id: `mi-names-${lists}` });
    this.search = element("input", tools, { type: "search", placeholder: "Find a node", ariaLabel: "Find a node" });
    this.search.setAttribute("list", this.names.id);
    this.search.onchange = () => this.find();
    this.search.oninput = () => this.search.setCustomValidity("");

    this.scopes = element("span", tools, { className: "mi-group" });
    this.near = button(this.scopes, "Nearby", "Draw only the question and the nodes around it", () => canvas.send({ kind: "scope", scope: "near" }));
    this.all = button(this.scopes, "All nodes", "Draw the whole network", () => canvas.send({ kind: "scope", scope: "all" }));

    const zoom = element("span", tools, { className: "mi-group mi-zoom" });
    button(zoom, "−", "Zoom out", () => viewport.show({ scale: canvas.network.getScale() * 0.8 })).ariaLabel = "Zoom out";
    button(zoom, "+", "Zoom in", () => viewport.show({ scale: canvas.network.getScale() * 1.25 })).ariaLabel = "Zoom in";
    button(zoom, "Fit", "Fit the drawing to the frame", () => viewport.fit());
  }

  update() {
    const { scope, titles } = this.canvas.data;
    this.scopes.hidden = !scope;
    this.search.hidden = titles.length < 10;
    this.near.ariaPressed = String(scope === "near");
    this.all.ariaPressed = String(scope === "all");
    const listed = JSON.stringify(titles);
    if (listed === this.listed) return;
    this.listed = listed;
    this.names.replaceChildren(...titles.map(([name, title]) => new Option(name === title ? "" : name, title)));
  }

  /** Go to the node whose name or title is what was typed, or else is that in any case, or else holds it. */
  find() {
    const typed = this.search.value.trim(), folded = typed.toLowerCase();
    if (!typed) return;
    /** @param {(text: string) => boolean} fits */
    const firstThat = (fits) => this.canvas.data.titles.find((nameAndTitle) => nameAndTitle.some(fits));
    const match = firstThat((text) => text === typed) ?? firstThat((text) => text.toLowerCase() === folded) ??
      firstThat((text) => text.toLowerCase().includes(folded));
    if (match) {
      this.search.value = "";
      this.canvas.seek(match[0]);
    } else {
      this.search.setCustomValidity(`No node is called “${typed}”.`);
      this.search.reportValidity();
    }
  }
}
