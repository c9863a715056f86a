// The graph as mapind_core.present.network.graph.scene gives it, and the room that its cards take.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ name: string, title: string, ticked: boolean, p?: number, text?: string }} State */

/**
 * @typedef {object} SceneNode
 * @property {string} id
 * @property {string} title
 * @property {number} x
 * @property {number} y
 * @property {number} height
 * @property {"hypothesis" | "evidence" | "free"} role
 * @property {boolean} entered  Whether its numbers have been entered.
 * @property {boolean} choice
 * @property {boolean} observable
 * @property {string} units
 * @property {string} description
 * @property {string} waitsFor  The choices that its probabilities depend on.
 * @property {{ text: string, colour: string | null, faded: boolean } | null} mark
 * @property {State[]} [states]  Of a discrete node.
 * @property {boolean} [soft]  Whether its finding is uncertain.
 * @property {{ text: string, note: string }} [value]  Of a continuous node.
 */

/** @typedef {SceneNode & { rows?: State[] }} Card  A node, with those of its states that get a row. */
/** @typedef {{ width: number, header: number, row: number, maxRows: number }} Size  Of every card. */
/** @typedef {{ directed: boolean, colour: string | null, width: number, dashed?: boolean, label?: string }} Stroke */
/** @typedef {{ source: string, target: string }} Ends */
/** @typedef {Ends & Stroke} Edge */
/** @typedef {{ card: Size, nodes: SceneNode[], edges: Edge[], note: string }} Scene */

/** @typedef {Point & { id?: string, w: number, h: number, rim: number }} Box  A card's centre, and half its width and height. */
/** @typedef {{ node: string, part: "title" | "ask" | "state" | "more" | "value", state?: string }} Hit  A part of a card. */

/** @type {("x" | "y")[]} */
export const AXES = ["x", "y"];

/** @param {SceneNode} node @param {Size} size @returns {Box} */
export function boxOf({ id, x, y, height, role }, size) {
  return { id, x, y, w: size.width / 2, h: height / 2, rim: role === "hypothesis" ? 6 : 2 };
}

/**
 * From where to where some boxes reach along an axis, with a margin.
 * @param {Box[]} boxes @param {"x" | "y"} axis @param {number} margin
 */
export function extent(boxes, axis, margin) {
  const half = axis === "x" ? "w" : "h";
  const low = Math.min(...boxes.map((box) => box[axis] - box[half])) - margin;
  const high = Math.max(...boxes.map((box) => box[axis] + box[half])) + margin;
  return { low, high, length: high - low };
}
