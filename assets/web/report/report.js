// The report's pictures. mapind_core/present/report.py puts this at the end of its page.

/** @import { Scene } from "../canvas/scene.js" */
import { ROOM, mount as mountGraph } from "../canvas/still.js";
import { PAPER } from "../theme.js";

/** @typedef {{ graph: Scene, figures: { data: object[], layout: { font?: object } }[] }} Data */

const SHEET = 930; // pixels down a sheet of US Letter, which is shorter than A4

/**
 * Set the summary in the largest type that keeps it on one sheet. Before that gets too small, examples go overleaf.
 * @param {HTMLElement} summary
 */
function fit(summary) {
  const height = () => summary.lastElementChild.getBoundingClientRect().bottom - summary.firstElementChild.getBoundingClientRect().top;
  /** @param {number} least */
  const fitsDownTo = (least) => {
    for (let size = 15; size >= least; size -= 0.5) {
      summary.style.fontSize = `${size}px`;
      if (height() <= SHEET) return true;
    }
    return false;
  };
  const overleaf = document.getElementById("overleaf");
  for (const example of [...summary.querySelectorAll(".example")].slice(1).reverse()) {
    if (fitsDownTo(12)) return;
    overleaf.hidden = false;
    overleaf.lastElementChild.prepend(example);
  }
  if (fitsDownTo(11.5)) return;
  summary.querySelector(".hundred")?.remove(); // The sentence under these dots says the same.
  fitsDownTo(10);
}

export function drawReport() {
  /** @type {Data} */
  const { graph, figures } = JSON.parse(document.getElementById("data").textContent);
  fit(document.getElementById("summary"));
  mountGraph(document.querySelector("#graph"), graph);
  document.querySelectorAll(".plot").forEach((plot, i) => {
    const { data, layout } = figures[i];
    const font = { ...layout.font, family: getComputedStyle(document.body).fontFamily, color: PAPER.text };
    Plotly.newPlot(plot, data, { ...layout, font, width: ROOM.width }, { displayModeBar: false });
  });
}
