// The parts of an SVG file, kept to what slide programs read: plain attributes, and colours without an alpha.

import { ruler } from "../dom.js";

/** @typedef {Record<string, string | number>} Attributes */

const SVG = "http://www.w3.org/2000/svg";
const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/** @param {string} tag @param {Element | null} parent @param {Attributes} attributes */
export function shape(tag, parent, attributes = {}) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, typeof value === "number" ? String(Number(value.toFixed(3))) : value);
  }
  parent?.append(made);
  return made;
}

/**
 * Add text to a shape. It goes in as a text node, so nothing in it is ever read as markup.
 * @param {Element} parent @param {string} text
 */
export function write(parent, text) {
  parent.append(text.replace(NOT_XML, ""));
}

/**
 * The attributes that fill or stroke a shape with any CSS colour, or with a gradient of the same file.
 * @param {string} property @param {string} colour @returns {Attributes}
 */
export function paint(property, colour, opacity = 1) {
  if (!opacity) return { [property]: "none" };
  if (colour === "none" || colour.startsWith("url")) return { [property]: local(colour) };
  ruler.fillStyle = colour; // which reads back as #rrggbb, as rgba(), or as color(srgb) with channels from 0 to 1
  const read = ruler.fillStyle;
  if (read.startsWith("#")) return opacity < 1 ? { [property]: read, [`${property}-opacity`]: opacity } : { [property]: read };
  const [red, green, blue, alpha = 1] = read.match(/[\d.]+(e-\d+)?/g).map(Number), top = read.startsWith("color") ? 255 : 1;
  const solid = `rgb(${[red, green, blue].map((channel) => Math.round(channel * top))})`;
  return paint(property, solid, alpha * opacity);
}

/**
 * A reference to a gradient or a clip, without the page's address that a browser may put before it.
 * @param {string} reference
 */
export function local(reference) {
  return reference.replace(/^url\(.*(#[^"')]+).*$/, "url($1)");
}
