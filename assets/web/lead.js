// Keeps the cards that lead the page from getting shorter, which would move the graph from under the pointer.

/** @param {boolean} held */
function holdLead(held) {
  /** @type {HTMLElement} */
  const lead = document.querySelector(".mi-lead");
  if (lead) lead.style.minHeight = held ? `${lead.getBoundingClientRect().height}px` : "";
}

export function holdLeadOnClicks() {
  window.addEventListener("mi-graph-clicked", () => holdLead(true));
  window.addEventListener("toggle", () => holdLead(false), { capture: true }); // A fold has been opened or closed.
  window.addEventListener("mi-graph-replaced", () => holdLead(false));
}
