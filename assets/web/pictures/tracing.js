// Turning what the browser has laid out into SVG shapes, so that a chart's own CSS is the only account of its look.
// It knows boxes, borders, text and inline SVG, which is all that the charts are made of. Places are the window's.

import { ruler } from "../dom.js";
import { PAPER } from "../theme.js";
import { traceCells } from "./bitmaps.js";
import { local, paint, shape, write } from "./shapes.js";

const SIDES = ["top", "right", "bottom", "left"];
const FIGURES = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];

/** @param {Node} node @param {Element} into */
export function trace(node, into) {
  if (node instanceof Text) traceText(node, into);
  else if (node instanceof SVGSVGElement) traceDrawing(node, into);
  else if (node instanceof HTMLElement) traceElement(node, into);
}

/** @param {CSSStyleDeclaration} style */
const isHidden = (style) => style.display === "none" || style.opacity === "0";

/** @param {HTMLElement} node @param {Element} into */
function traceElement(node, into) {
  const style = getComputedStyle(node);
  if (isHidden(style)) return;
  if (style.opacity !== "1") into = shape("g", into, { opacity: style.opacity });
  for (const box of node.getClientRects()) traceBox(box, style, into);
  for (const child of node.childNodes) trace(child, into);
}

/**
 * A ::before or ::after cannot be measured, so put a real element with its style in the place of each.
 * @param {Element} root
 */
export function replacePseudoElements(root) {
  const found = [...root.querySelectorAll(":not(svg, svg *)")].flatMap((owner) => ["::before", "::after"].flatMap((which) => {
    const style = getComputedStyle(owner, which);
    if (style.content !== '""') return [];
    const real = document.createElement("span");
    for (const name of style) real.style.setProperty(name, style.getPropertyValue(name));
    return [{ owner, which, real }];
  }));
  for (const { owner, which, real } of found) {
    owner.classList.add("mi-traced");
    if (which === "::before") owner.prepend(real);
    else owner.append(real);
  }
}

/** @param {DOMRect} box @param {CSSStyleDeclaration} style @param {Element} into */
function traceBox({ x, y, width, height }, style, into) {
  const rx = Math.min(parseFloat(style.borderTopRightRadius), height / 2), background = paint("fill", style.backgroundColor);
  if (background.fill !== "none") shape("rect", into, { x, y, width, height, rx, ...background });
  const [top, right, bottom, left] = SIDES.map((side) => parseFloat(style.getPropertyValue(`border-${side}-width`)));
  if (top && right && bottom && left) {
    const rim = { x: x + top / 2, y: y + top / 2, width: width - top, height: height - top, rx, "stroke-width": top };
    const dashes = style.borderTopStyle === "dashed" ? { "stroke-dasharray": "3 2" } : {};
    shape("rect", into, { ...rim, ...dashes, fill: "none", ...paint("stroke", style.borderTopColor) });
    return;
  }
  const strips = [
    { x, y, width, height: top }, { x: x + width - right, y, width: right, height },
    { x, y: y + height - bottom, width, height: bottom }, { x, y, width: left, height },
  ];
  strips.forEach((strip, i) => {
    if (strip.width && strip.height) shape("rect", into, { ...strip, ...paint("fill", style.getPropertyValue(`border-${SIDES[i]}-color`)) });
  });
}

/** @param {CSSStyleDeclaration} style */
function lettering(style) {
  const weight = Number(style.fontWeight) >= 600 ? "bold" : "normal";
  return { "font-size": parseFloat(style.fontSize), "font-weight": weight, "font-style": style.fontStyle };
}

/**
 * A text element for each line that the browser has broken this text into.
 * @param {Text} node @param {Element} into
 */
function traceText(node, into) {
  const style = getComputedStyle(node.parentElement), range = new Range();
  /** @type {{ text: string, x: number, top: number }[]} */
  const lines = [];
  for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = [...range.getClientRects()].findLast(({ width }) => width), line = lines.at(-1);
    if (!box || !letter.trim()) {
      if (line) line.text += letter;
    } else if (line && box.top < line.top + box.height / 2) {
      Object.assign(line, { text: line.text + letter, x: Math.min(line.x, box.left) });
    } else {
      lines.push({ text: letter, x: box.left, top: box.top });
    }
  }
  ruler.font = `${style.fontSize} ${PAPER.font}`;
  const ascent = ruler.measureText("").fontBoundingBoxAscent;
  for (const { text, x, top } of lines) {
    write(shape("text", into, { x, y: top + ascent, ...lettering(style), ...paint("fill", style.color) }), text.trim());
  }
}

/** @param {SVGSVGElement} svg @param {Element} into */
function traceDrawing(svg, into) {
  const box = svg.getBoundingClientRect();
  traceBox(box, getComputedStyle(svg), into);
  if (svg.getAttribute("preserveAspectRatio") === "none") {
    traceStretched(svg, into);
    return;
  }
  const group = shape("g", into, { transform: `translate(${box.x} ${box.y})` });
  for (const child of svg.children) copyShape(child, group);
}

/**
 * Polylines that are stretched over their box. Slide programs would stretch their width too, so move the points instead.
 * @param {SVGSVGElement} svg @param {Element} into
 */
function traceStretched(svg, into) {
  for (const line of svg.querySelectorAll("polyline")) {
    const placed = [...line.points].map(({ x, y }) => new DOMPoint(x, y).matrixTransform(line.getScreenCTM()));
    const points = placed.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`).join(" ");
    shape("polyline", into, { points, ...paints(getComputedStyle(line)) });
  }
}

/** @param {CSSStyleDeclaration} style */
function paints(style) {
  const width = parseFloat(style.strokeWidth), stroke = paint("stroke", width ? style.stroke : "none", Number(style.strokeOpacity));
  const line = { "stroke-width": width, "stroke-dasharray": style.strokeDasharray.replaceAll("px", "") };
  return { ...paint("fill", style.fill, Number(style.fillOpacity)), ...stroke, ...(stroke.stroke === "none" ? {} : line) };
}

/**
 * Copy a part of a drawing with its style as attributes. What cannot be seen, such as a target for clicks, is left out.
 * @param {Node} node @param {Element} into
 */
function copyShape(node, into) {
  if (node instanceof Text) write(into, node.data);
  if (!(node instanceof Element)) return;
  const style = getComputedStyle(node), tag = node.localName, isText = tag === "text" || tag === "tspan";
  if (isHidden(style)) return;
  if (node instanceof SVGImageElement) {
    traceCells(node, into);
    return;
  }
  const own = [...node.attributes].filter(({ name }) => !/^(class|style|data-.*|pointer-events|(fill|stroke).*)$/.test(name));
  const attributes = Object.fromEntries(own.map(({ name, value }) => [name, local(value)]));
  if (isText || FIGURES.includes(tag)) Object.assign(attributes, paints(style));
  if (isText) Object.assign(attributes, lettering(style), { "text-anchor": style.textAnchor });
  if (style.opacity !== "1") attributes.opacity = style.opacity;
  if ((attributes.fill === "none" && attributes.stroke === "none") || attributes.width === "0") return;
  const copy = shape(tag, into, attributes);
  for (const child of node.childNodes) copyShape(child, copy);
  if ((tag === "g" || isText) && !copy.firstChild) copy.remove();
}
