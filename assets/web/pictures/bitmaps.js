// Bitmaps inside a figure. Plotly paints a confusion matrix's cells into one, and they are traced back into rectangles.

import { element } from "../dom.js";
import { paint, shape } from "./shapes.js";

/** @type {WeakMap<SVGImageElement, ImageData>} */
const bitmaps = new WeakMap();

/**
 * Each patch of one colour, in an image that `decodeBitmaps` has read, becomes a rectangle.
 * @param {SVGImageElement} image @param {Element} into
 */
export function traceCells(image, into) {
  const { width, height, data } = bitmaps.get(image), pixels = new Uint32Array(data.buffer), box = image.getBBox();
  const [across, down] = [box.width / width, box.height / height];
  /** @param {number} y */
  const row = (y) => pixels.subarray(y * width, (y + 1) * width);
  for (const [y, tall] of runs(height, (a, b) => row(a).every((pixel, x) => pixel === pixels[b * width + x]))) {
    for (const [x, wide] of runs(width, (a, b) => pixels[y * width + a] === pixels[y * width + b])) {
      const [red, green, blue, alpha] = data.subarray(4 * (y * width + x));
      const place = { x: box.x + x * across, y: box.y + y * down, width: wide * across, height: tall * down };
      if (alpha) shape("rect", into, { ...place, ...paint("fill", `rgb(${red}, ${green}, ${blue})`, alpha / 255) });
    }
  }
}

/**
 * The start and the length of each run of like items among the first `count`.
 * @param {number} count @param {(a: number, b: number) => boolean} alike
 */
function* runs(count, alike) {
  for (let start = 0, end = 1; end <= count; end++) {
    if (end < count && alike(start, end)) continue;
    yield [start, end - start];
    start = end;
  }
}

/** @param {Element} root */
export async function decodeBitmaps(root) {
  for (const image of root.querySelectorAll("image")) {
    const ctx = await painted(image.href.baseVal);
    bitmaps.set(image, ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height));
  }
}

/**
 * A canvas's context with the image at this address on it.
 * @param {string} src
 */
export async function painted(src, fineness = 1) {
  const image = element("img", null, { src });
  await image.decode();
  const size = { width: Math.round(image.width * fineness), height: Math.round(image.height * fineness) };
  const ctx = element("canvas", null, size).getContext("2d");
  ctx.drawImage(image, 0, 0, size.width, size.height);
  return ctx;
}
