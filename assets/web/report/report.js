// The report's pictures. `drawGraph`, ROOM and PAPER come from canvas/still.js.

const SHEET = 930; // pixels down a sheet of US Letter, which is shorter than A4

/** Set the summary in the largest type that keeps it on one sheet. Before that gets too small, examples go overleaf. */
function fit(summary) {
  const height = () => summary.lastElementChild.getBoundingClientRect().bottom - summary.firstElementChild.getBoundingClientRect().top;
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

fit(document.getElementById("summary"));
const contents = JSON.parse(document.getElementById("data").textContent);
drawGraph(document.getElementById("graph"), contents.graph);
document.querySelectorAll(".plot").forEach((plot, i) => {
  const { data, layout } = contents.figures[i];
  const font = { ...layout.font, family: PAPER.font, color: PAPER.text };
  Plotly.newPlot(plot, data, { ...layout, font, width: ROOM.width }, { displayModeBar: false });
});
