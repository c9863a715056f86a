// Turning what the browser has laid out into SVG shapes, so that a chart's own CSS is the only account of its look.
// It knows boxes, borders, text and inline SVG, which is all that the charts are made of. Places are the window's.

const SIDES = ["Top", "Right", "Bottom", "Left"];
const FIGURES = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];

function trace(node, into) {
  if (node instanceof Text) return traceText(node, into);
  if (node instanceof SVGSVGElement) return traceDrawing(node, into);
  if (!(node instanceof HTMLElement)) return;
  const style = getComputedStyle(node);
  if (style.display === "none" || style.opacity === "0") return;
  if (style.opacity !== "1") into = shape("g", into, { opacity: style.opacity });
  for (const box of node.getClientRects()) traceBox(box, style, into);
  for (const child of node.childNodes) trace(child, into);
}

/** A ::before or ::after cannot be measured, so put a real element with its style in the place of each. */
function replacePseudoElements(root) {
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

function traceBox({ x, y, width, height }, style, into) {
  const rx = Math.min(parseFloat(style.borderTopRightRadius), height / 2), background = paint("fill", style.backgroundColor);
  if (background.fill !== "none") shape("rect", into, { x, y, width, height, rx, ...background });
  const [top, right, bottom, left] = SIDES.map((side) => parseFloat(style[`border${side}Width`]));
  if (top && right && bottom && left) {
    const rim = { x: x + top / 2, y: y + top / 2, width: width - top, height: height - top, rx, "stroke-width": top };
    const dashes = style.borderTopStyle === "dashed" ? { "stroke-dasharray": "3 2" } : {};
    return shape("rect", into, { ...rim, ...dashes, fill: "none", ...paint("stroke", style.borderTopColor) });
  }
  const strips = [
    { x, y, width, height: top }, { x: x + width - right, y, width: right, height },
    { x, y: y + height - bottom, width, height: bottom }, { x, y, width: left, height },
  ];
  strips.forEach((strip, i) => {
    if (strip.width && strip.height) shape("rect", into, { ...strip, ...paint("fill", style[`border${SIDES[i]}Color`]) });
  });
}

function lettering(style) {
  const weight = style.fontWeight >= 600 ? "bold" : "normal";
  return { "font-size": parseFloat(style.fontSize), "font-weight": weight, "font-style": style.fontStyle };
}

/** A text element for each line that the browser has broken this text into. */
function traceText(node, into) {
  const style = getComputedStyle(node.parentElement), range = new Range(), lines = [];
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
  ruler.font = `${style.fontSize} ${LETTERS}`;
  const ascent = ruler.measureText("").fontBoundingBoxAscent;
  for (const { text, x, top } of lines) {
    write(shape("text", into, { x, y: top + ascent, ...lettering(style), ...paint("fill", style.color) }), text.trim());
  }
}

function traceDrawing(svg, into) {
  const box = svg.getBoundingClientRect();
  traceBox(box, getComputedStyle(svg), into);
  if (svg.getAttribute("preserveAspectRatio") === "none") return traceStretched(svg, into);
  const group = shape("g", into, { transform: `translate(${box.x} ${box.y})` });
  for (const child of svg.children) copyShape(child, group);
}

/** Lines that are stretched over their box. Slide programs would stretch their width too, so move the points instead. */
function traceStretched(svg, into) {
  for (const line of svg.children) {
    const ends = () => [1, 2].map((end) => ({ x: line[`x${end}`].baseVal.value, y: line[`y${end}`].baseVal.value }));
    const placed = [...(line.points ?? ends())].map(({ x, y }) => new DOMPoint(x, y).matrixTransform(line.getScreenCTM()));
    const points = placed.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`).join(" ");
    shape("polyline", into, { points, ...paints(getComputedStyle(line)) });
  }
}

function paints(style) {
  const width = parseFloat(style.strokeWidth), stroke = paint("stroke", width ? style.stroke : "none", Number(style.strokeOpacity));
  const line = { "stroke-width": width, "stroke-dasharray": style.strokeDasharray.replaceAll("px", "") };
  return { ...paint("fill", style.fill, Number(style.fillOpacity)), ...stroke, ...(stroke.stroke === "none" ? {} : line) };
}

/** Copy a part of a drawing with its style as attributes. What cannot be seen, such as a target for clicks, is left out. */
function copyShape(node, into) {
  if (node instanceof Text) return write(into, node.data);
  const style = getComputedStyle(node), tag = node.localName, isText = tag === "text" || tag === "tspan";
  if (style.display === "none" || style.opacity === "0") return;
  if (tag === "image") return traceCells(node, into);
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

/** Plotly paints a heatmap's cells into a bitmap, which `decodeBitmaps` has read. Each patch of one colour becomes a rectangle. */
function traceCells(image, into) {
  const { width, height, data } = image.bitmap, pixels = new Uint32Array(data.buffer), box = image.getBBox();
  const [across, down] = [box.width / width, box.height / height], row = (y) => pixels.subarray(y * width, (y + 1) * width);
  for (const [y, tall] of runs(height, (a, b) => row(a).every((pixel, x) => pixel === pixels[b * width + x]))) {
    for (const [x, wide] of runs(width, (a, b) => pixels[y * width + a] === pixels[y * width + b])) {
      const [red, green, blue, alpha] = data.subarray(4 * (y * width + x));
      const place = { x: box.x + x * across, y: box.y + y * down, width: wide * across, height: tall * down };
      if (alpha) shape("rect", into, { ...place, ...paint("fill", `rgb(${red}, ${green}, ${blue})`, alpha / 255) });
    }
  }
}

/** The start and the length of each run of like items among the first `count`. */
function* runs(count, alike) {
  for (let start = 0, end = 1; end <= count; end++) {
    if (end < count && alike(start, end)) continue;
    yield [start, end - start];
    start = end;
  }
}

async function decodeBitmaps(root) {
  for (const image of root.querySelectorAll("image")) {
    const ctx = await painted(image.href.baseVal);
    image.bitmap = ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
  }
}

/** A canvas's context with the image at this address on it. */
async function painted(src, fineness = 1) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const size = { width: Math.round(image.width * fineness), height: Math.round(image.height * fineness) };
  const ctx = Object.assign(document.createElement("canvas"), size).getContext("2d");
  ctx.drawImage(image, 0, 0, size.width, size.height);
  return ctx;
}
