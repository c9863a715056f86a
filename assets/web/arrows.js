// The keys that move a cursor over a figure, and those that click where it stands.

/** @typedef {[across: number, down: number]} Direction */

/** @type {Record<string, Direction>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * An arrow's direction, "click" for Enter and the space bar, or null for a key that is left to the browser.
 * @param {KeyboardEvent} event @returns {Direction | "click" | null}
 */
export function readKey({ key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return null;
  if (key === "Enter" || key === " ") return "click";
  return ARROWS[key] ?? null;
}
