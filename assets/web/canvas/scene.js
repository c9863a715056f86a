// The graph as mapind_core.present.network.graph.scene gives it, and the room that its cards take.

/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} State
 * @property {string} name
 * @property {string} title
 * @property {boolean} ticked
 * @property {number} [p]
 * @property {string} [text]
 * @property {number} [seen]  Its chance had the nodes that are set merely been seen, where that differs.
 * @property {string} [seenText]
 * @property {boolean} [best]  Whether it is a part of a best option.
 */

/**
 * @typedef {object} SceneNode
 * @property {string} id
 * @property {string} title
 * @property {number} x
 * @property {number} y
 * @property {number} height
 * @property {"hypothesis" | "evidence" | "set" | "deciding" | "utility" | "free"} role
 * @property {boolean} entered  Whether its numbers have been entered.
 * @property {boolean} choice
 * @property {boolean} observable
 * @property {string} units
 * @property {string} description
 * @property {string} waitsFor  The choices that its probabilities depend on.
 * @property {string} tag  The part that it plays in a decision or an intervention.
 * @property {string} about  The same, in sentences.
 * @property {"hypothesis" | "choose" | null} ask  The action of its question mark.
 * @property {boolean} switches  Whether it can be switched between seen and set.
 * @property {{ text: string, colour: string | null, faded: boolean } | null} mark
 * @property {State[]} [states]  Of a discrete node.
 * @property {boolean} [soft]  Whether its finding is uncertain.
 * @property {{ text: string, note: string, seenText?: string }} [value]  Of a continuous node.
 */

/** @typedef {SceneNode & { rows?: State[] }} Card  A node, with those of its states that get a row. */
/** @typedef {{ width: number, header: number, row: number, maxRows: number }} Size  Of every card. */
/**
 * @typedef {{ directed: boolean, colour: string | null, width: number, dashed?: boolean, label?: string,
 *   kind?: "plain" | "shown" | "cut" }} Stroke
 */
/** @typedef {{ source: string, target: string }} Ends */
/** @typedef {Ends & Stroke} Edge */
/** @typedef {{ card: Size, nodes: SceneNode[], edges: Edge[], note: string }} Scene */

/**
 * A card's centre, half its width and height, and how far its sides lean in for each pixel above or below the centre.
 * @typedef {Point & { id?: string, w: number, h: number, rim: number, slant?: number }} Box
 */
/** @typedef {{ node: string, part: "title" | "ask" | "state" | "more" | "value" | "switch", state?: string }} Hit  A part of a card. */

/** @type {("x" | "y")[]} */
export const AXES = ["x", "y"];
export const SLANT = 0.65; // of the sides of a utility's hexagon

/**
 * Whether a node's state or value has been given, as seen or as set.
 * @param {SceneNode} node
 */
export const isGiven = ({ role }) => role === "evidence" || role === "set";

/** @param {SceneNode} node @param {Size} size @returns {Box} */
export function boxOf({ id, x, y, height, role }, size) {
  const rim = role === "hypothesis" || role === "deciding" ? 6 : 2;
  return { id, x, y, w: size.width / 2, h: height / 2, rim, slant: role === "utility" ? SLANT : 0 };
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
