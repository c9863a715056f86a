// Downloading a figure as SVG or PNG. mapind_core/screens/pictures.py makes the buttons, which hold the figure's title and key.
//
// Nothing happens before a click on one. Then the figure is drawn again, off screen on a white sheet and between its
// title and key, and that sheet is traced. The PNG is the SVG, painted.

import { FINENESS } from "../canvas/still.js";
import { addressOf, closest, element, saveFile } from "../dom.js";
import { PAPER } from "../theme.js";
import { decodeBitmaps, painted } from "./bitmaps.js";
import { redrawers } from "./buttons.js";
import { shape, write } from "./shapes.js";
import { replacePseudoElements, trace } from "./tracing.js";

const MOST_PIXELS = 64e6, LONGEST_SIDE = 16_000; // of a PNG, within what desktop browsers can paint

/**
 * Draw the figure into its place on the sheet, and return by how much it was scaled.
 * @param {HTMLElement} figure @param {HTMLElement} place
 */
function redraw(figure, place) {
  if (redrawers.has(figure)) return redrawers.get(figure)(place);
  place.append(figure.cloneNode(true));
  replacePseudoElements(place);
  return 1;
}

/** @param {HTMLElement} buttons @param {boolean} plain  Whether to keep only the figure and its key, as a journal wants. */
async function picture(buttons, plain) {
  // Python has escaped all the names in this markup.
  const sheet = element("div", document.body, { className: "mi-picture", inert: true, innerHTML: buttons.dataset.sheet });
  if (plain) sheet.querySelectorAll(".mi-picture-title, .mi-picture-note").forEach((words) => words.remove());
  /** @type {HTMLElement} */
  const place = sheet.querySelector(".mi-picture-figure");
  try {
    const zoom = await redraw(buttons.parentElement, place);
    await decodeBitmaps(place);
    const box = sheet.getBoundingClientRect(), [width, height] = [box.width, box.height].map(Math.ceil);
    const svg = shape("svg", null, { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": PAPER.font });
    if (!plain) write(shape("title", svg), sheet.firstElementChild.textContent);
    shape("rect", svg, { width, height, fill: "#ffffff" });
    trace(sheet, shape("g", svg, { transform: `translate(${-box.x} ${-box.y})` }));
    const fineness = Math.min(FINENESS / zoom, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
    return { svg: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }), fineness };
  } finally {
    if ("layout" in place) Plotly.purge(place);
    sheet.remove();
  }
}

/** @param {Blob} svg @param {number} fineness @returns {Promise<Blob | null>} */
async function asPng(svg, fineness) {
  const { canvas } = await painted(addressOf(svg), fineness);
  return new Promise((made) => canvas.toBlob(made));
}

/** @param {HTMLElement} buttons @param {string} kind  Such as "SVG" or "Plain PNG". */
async function download(buttons, kind) {
  const plain = kind.startsWith("Plain"), format = kind.slice(-3).toLowerCase();
  const { svg, fineness } = await picture(buttons, plain);
  const file = format === "png" ? await asPng(svg, fineness) : svg;
  if (file) saveFile(file, `${buttons.dataset.name}${plain ? "-plain" : ""}.${format}`);
  else alert("This picture is too large for the browser to paint. Download it as SVG.");
}

/** Close the open menu, if there is one. A focus that was inside it goes back to its button. */
function closeMenu() {
  const menu = document.querySelector(".mi-save[open]");
  if (menu?.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu?.removeAttribute("open");
}

export function answerDownloadButtons() {
  window.addEventListener("click", (event) => {
    const button = closest(event, ".mi-save button");
    if (button) download(button.closest("details"), button.getAttribute("value"));
    if (!closest(event, ".mi-save[open] > summary")) closeMenu();
  });
  window.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") closeMenu();
  });
}
