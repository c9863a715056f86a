// Drawing one node's card, and telling which part of it is under the pointer.

/** @import { Theme } from "../theme.js" */
/** @import { Box, Card, Hit, Point, SceneNode, Size, State } from "./scene.js" */
import { SLANT, isGiven } from "./scene.js";

/**
 * As much of a canvas's context as cards and edges may use. pictures/recorder.js has it too.
 * @typedef {Pick<CanvasRenderingContext2D, "save" | "restore" | "translate" | "setLineDash" | "beginPath" | "moveTo"
 *   | "lineTo" | "quadraticCurveTo" | "arc" | "roundRect" | "fill" | "stroke" | "measureText" | "fillText" | "font"
 *   | "textAlign" | "textBaseline" | "globalAlpha" | "lineWidth" | "fillStyle" | "strokeStyle">} Pen
 */
/** @typedef {{ scale?: number, hover?: Hit | null, ringed?: boolean, still?: boolean, faded?: boolean }} Looks */

export const FAR = 0.42; // below this zoom the rows cannot be read, and a card shows only its title
const SMALL = 0.7; // below this zoom the letters are drawn as large as their rows allow
const TINY = 0.12; // below this zoom even the title cannot be read, and a card is a block of colour

// These are the same in both themes. Gold is for all that is chosen or set, and never for what is seen.
export const CHOICE = { strong: "#9A6A00", line: "#B9840C", tint: "#E0A51B48" };
const UTILITY = { strong: "#2E9460", tint: "#2E946030" };

export const FOOT = 6; // from a card's lower edge to the middle of the tag or the switch under it
const TAG = { height: 16, padding: 12, letter: 7 };
export const SWITCH = { width: 92, height: 18 };

/**
 * Whether the card is drawn as one that cannot be observed. That says nothing of a finding, a hypothesis or a choice.
 * @param {Card} node
 */
export const isUnobservable = (node) => !node.observable && node.role === "free" && !node.choice;

/**
 * The states that get a row: all of them, or else the observed and the likeliest, in their own order.
 * @param {Card} node @param {Size} size @param {State[]} [before]
 */
export function chooseRows(node, size, before) {
  if (!node.states || node.states.length <= size.maxRows) return node.states;
  // Once a node is observed, the rows that it had stay, so that a click moves no row from under the pointer.
  /** @param {State} state */
  const stays = (state) => isGiven(node) && before?.some((row) => row.name === state.name);
  /** @param {State} state */
  const rank = (state) => (state.ticked ? 2 : 0) + (stays(state) ? 1 : 0) + (state.p ?? 0);
  const kept = [...node.states].sort((a, b) => rank(b) - rank(a)).slice(0, size.maxRows - 1);
  return node.states.filter((state) => kept.includes(state));
}

/**
 * How many rows a card has, with its header.
 * @param {Card} card
 */
export function countRows(card) {
  if (!card.states) return card.value ? 2 : 1;
  const more = card.rows.length < card.states.length ? 1 : 0;
  return 1 + card.rows.length + more;
}

/**
 * The part of the card at (x, y), measured from its centre.
 * @param {Card} node @param {Size} size @param {number} x @param {number} y @returns {Hit}
 */
export function partAt(node, size, x, y) {
  const down = y + node.height / 2;
  if (node.role === "utility") return { node: node.id, part: "title" };
  if (node.switches && down > node.height + FOOT - SWITCH.height / 2) return { node: node.id, part: "switch" };
  if (down < size.header) return { node: node.id, part: x > size.width / 2 - 30 && node.ask ? "ask" : "title" };
  if (!node.states) return { node: node.id, part: "value" };
  const row = Math.min(Math.floor((down - size.header) / size.row), size.maxRows - 1, node.states.length - 1);
  if (row >= node.rows.length) return { node: node.id, part: "more" };
  return { node: node.id, part: "state", state: node.rows[row].name };
}

/** @param {Pen} ctx @param {string} text @param {number} width */
function clipped(ctx, text, width) {
  if (ctx.measureText(text).width <= width) return text;
  let kept = Math.min(text.length, 60);
  while (kept > 1 && ctx.measureText(`${text.slice(0, kept)}…`).width > width) kept--;
  return `${text.slice(0, kept)}…`;
}

/**
 * The text in at most `most` lines, broken between words or the parts of a name where it can be.
 * @param {Pen} ctx @param {string} text @param {number} width @param {number} most
 */
function wrapped(ctx, text, width, most) {
  const lines = [""];
  const words = text.slice(0, 200).split(text.includes(" ") ? /(?<=[\s_\-/])/ : /(?<=[_\-/])|(?<=[a-z])(?=[A-Z])/);
  for (const word of words) {
    const line = lines.at(-1);
    if (line && lines.length < most && ctx.measureText((line + word).trim()).width > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trim());
}

/**
 * Write a title centred on y, in the largest of the font sizes that holds it whole.
 * @param {Pen} ctx @param {Theme} theme @param {string} text @param {number} x @param {number} y
 * @param {number} width @param {number[]} sizes @param {number} most
 */
function writeTitle(ctx, theme, text, x, y, width, sizes, most) {
  let lines = [text], font = sizes[0];
  for (font of sizes) {
    ctx.font = `600 ${font}px ${theme.font}`;
    lines = wrapped(ctx, text, width, most);
    if (lines.every((line) => ctx.measureText(line).width <= width)) break;
  }
  lines.forEach((line, i) => ctx.fillText(clipped(ctx, line, width), x, y + (i - (lines.length - 1) / 2) * font * 1.08));
}

/**
 * @param {Pen} ctx @param {string} colour @param {number} x @param {number} y @param {number} width
 * @param {number} height @param {number | number[]} radius
 */
export function fillBox(ctx, colour, x, y, width, height, radius, alpha = 1) {
  ctx.save();
  ctx.globalAlpha *= alpha;
  ctx.fillStyle = colour;
  ctx.beginPath();
  ctx.roundRect(x, y, width, height, radius);
  ctx.fill();
  ctx.restore();
}

/**
 * @param {Pen} ctx @param {Theme} theme @param {string} words @param {string} colour @param {number} x
 * @param {number} y
 */
export function drawTag(ctx, theme, words, colour, x, y, room = Infinity) {
  ctx.font = `600 12px ${theme.font}`;
  const text = clipped(ctx, words, room);
  const width = ctx.measureText(text).width + TAG.padding;
  fillBox(ctx, theme.page, x - width / 2, y - TAG.height / 2, width, TAG.height, TAG.height / 2);
  ctx.strokeStyle = colour;
  ctx.lineWidth = 1.5;
  ctx.stroke();
  ctx.fillStyle = theme.text;
  ctx.textAlign = "center";
  ctx.fillText(text, x, y + 0.5);
}

/**
 * The switch between seen and set, centred on (0, y).
 * @param {Pen} ctx @param {Card} node @param {Theme} theme @param {number} y @param {boolean} hovered
 */
function drawSwitch(ctx, node, theme, y, hovered) {
  const { width, height } = SWITCH, set = node.role === "set", [colour, ink] = headerOf(node, theme);
  fillBox(ctx, theme.page, -width / 2, y - height / 2, width, height, height / 2);
  ctx.strokeStyle = colour;
  ctx.lineWidth = hovered ? 3 : 1.5;
  ctx.stroke();
  fillBox(ctx, colour, set ? 0 : -width / 2, y - height / 2, width / 2, height, height / 2);
  ctx.font = `600 12px ${theme.font}`;
  ctx.textAlign = "center";
  ctx.fillStyle = set ? theme.text : ink;
  ctx.fillText("seen", -width / 4, y + 0.5);
  ctx.fillStyle = set ? ink : theme.text;
  ctx.fillText("set", width / 4, y + 0.5);
}

/**
 * The triangle that stands on a row's lower edge at its chance from seeing alone. It is low, so that it hides no digit.
 * @param {Pen} ctx @param {Theme} theme @param {number} x @param {number} y
 */
function drawPointer(ctx, theme, x, y) {
  ctx.fillStyle = theme.slate;
  ctx.beginPath();
  ctx.moveTo(x, y - 4.5);
  ctx.lineTo(x + 5, y + 2);
  ctx.lineTo(x - 5, y + 2);
  ctx.fill();
}

/**
 * The radio button beside one option of a choice.
 * @param {Pen} ctx @param {number} x @param {number} y @param {boolean} chosen
 */
function drawOption(ctx, x, y, chosen) {
  ctx.strokeStyle = CHOICE.line;
  ctx.lineWidth = 1.5;
  ctx.beginPath();
  ctx.arc(x, y, 5.5, 0, 2 * Math.PI);
  ctx.stroke();
  if (chosen) fillBox(ctx, CHOICE.line, x - 3, y - 3, 6, 6, 3);
}

/**
 * @param {Pen} ctx @param {Card} node @param {Size} size @param {Theme} theme @param {number} top
 * @param {Hit | null} hover @param {boolean} small
 */
function drawRows(ctx, node, size, theme, top, hover, small) {
  const left = -size.width / 2 + 4, width = size.width - 8;
  const observed = isGiven(node);
  ctx.font = `700 17px ${theme.font}`;
  const font = small && node.rows.every(({ title }) => ctx.measureText(`${title} >99.9%`).width < width - 10) ? 17 : 14;
  node.rows.forEach((state, i) => {
    const y = top + i * size.row;
    if (hover?.state === state.name) fillBox(ctx, theme.text, left, y + 1, width, size.row - 2, 3, 0.12);
    if (state.best) fillBox(ctx, CHOICE.tint, left, y + 2, width, size.row - 3, 1);
    if (state.p > 0) {
      const given = node.role === "set" ? CHOICE.line : theme.text, colour = observed ? given : theme.primary;
      fillBox(ctx, colour, left, y + 2, Math.max(width * state.p, 1.5), size.row - 3, 3, observed ? 0.2 : theme.bar);
    }
    if (state.seenText) drawPointer(ctx, theme, left + width * state.seen, y + size.row);
    ctx.font = `${state.ticked || state.best ? 700 : 400} ${font}px ${theme.font}`;
    ctx.fillStyle = theme.text;
    ctx.textAlign = "right";
    ctx.fillText(state.text ?? "", left + width - 3, y + size.row / 2 + 1);
    const indent = node.choice ? 18 : 0, room = width - 12 - indent - ctx.measureText(state.text ?? "").width;
    ctx.textAlign = "left";
    ctx.fillText(clipped(ctx, state.title, room), left + 4 + indent, y + size.row / 2 + 1);
    if (node.choice) drawOption(ctx, left + 10, y + size.row / 2, state.ticked);
  });
  if (node.rows.length < node.states.length) {
    ctx.font = `italic 13px ${theme.font}`;
    ctx.fillText(`${node.states.length - node.rows.length} more states…`, left + 4, top + (node.rows.length + 0.55) * size.row);
  }
}

/**
 * @param {Pen} ctx @param {Card} node @param {Size} size @param {Theme} theme @param {number} top
 * @param {Hit | null} hover
 */
function drawValue(ctx, node, size, theme, top, hover) {
  if (hover?.part === "value") fillBox(ctx, theme.text, -size.width / 2 + 4, top + 2, size.width - 8, 2 * size.row - 2, 3, 0.12);
  ctx.fillStyle = theme.text;
  ctx.textAlign = "center";
  ctx.font = `600 17px ${theme.font}`;
  ctx.fillText(node.value.text, 0, top + size.row * 0.7, size.width - 12);
  ctx.font = `13px ${theme.font}`;
  const { seenText, note } = node.value;
  ctx.fillText(clipped(ctx, seenText ? `if seen: ${seenText}` : note, size.width - 12), 0, top + size.row * 1.6);
}

/**
 * The sign at the header's right: a tick for a finding, “do” for an intervention, or the question mark.
 * @param {Pen} ctx @param {Card} node @param {Theme} theme @param {string} ink @param {number} x @param {number} y
 * @param {Hit | null} hover
 */
function drawSign(ctx, node, theme, ink, x, y, hover) {
  ctx.strokeStyle = ink;
  ctx.fillStyle = ink;
  ctx.textAlign = "center";
  ctx.font = `700 15px ${theme.font}`;
  ctx.beginPath();
  if (node.role === "set") {
    ctx.font = `italic 700 15px ${theme.font}`;
    ctx.fillText("do", x, y);
  } else if (node.role === "evidence" && node.soft) {
    ctx.fillText("≈", x, y);
  } else if (node.role === "evidence") {
    ctx.lineWidth = 2.2;
    ctx.moveTo(x - 6, y);
    ctx.lineTo(x - 2, y + 4);
    ctx.lineTo(x + 6, y - 5);
    ctx.stroke();
  } else if (node.ask) {
    ctx.save();
    if (node.role === "free" && hover?.part !== "ask") ctx.globalAlpha *= hover ? 0.6 : 0.22;
    ctx.lineWidth = 1.5;
    ctx.arc(x, y, 9, 0, 2 * Math.PI);
    ctx.stroke();
    ctx.fillText("?", x, y + 1);
    ctx.restore();
  }
}

/**
 * A card's header colour, the colour of the letters on it, and the radius of its corners.
 * @param {Card} node @param {Theme} theme @returns {[string, string, number]}
 */
function headerOf(node, theme) {
  if (node.choice) return isGiven(node) ? [CHOICE.strong, "#fff", 0] : [CHOICE.tint, theme.text, 0];
  if (node.role === "set") return [CHOICE.strong, "#fff", 7];
  if (node.role === "evidence") return [theme.slate, theme.page, 1];
  if (node.role === "hypothesis") return [theme.primary, "#fff", 12];
  return [isUnobservable(node) ? theme.page : theme.panel, theme.text, 7];
}

/**
 * What a card says about itself, as [words, colour], the most pressing first. There is room for two.
 * @param {Card} node @param {Theme} theme @param {boolean} switched  Whether a switch already says that it is set.
 */
function tagsOf(node, theme, switched) {
  /** @type {[string, string][]} */
  const tags = [];
  if (node.mark?.text) tags.push([node.mark.text, node.mark.colour ?? theme.line]);
  if (!node.entered) tags.push(["numbers not entered", theme.warning]);
  if (node.tag && !switched) tags.push([node.tag, node.choice || node.role === "set" ? CHOICE.strong : UTILITY.strong]);
  if (node.waitsFor) tags.push([`set ${node.waitsFor}`, CHOICE.strong]);
  // The dashed rim says this too, so it is not worth a second tag, which would hide arrowheads.
  if (isUnobservable(node) && !tags.length) tags.push(["not observable", theme.line]);
  return tags;
}

/**
 * About the room that a tag with these words takes.
 * @param {string} words @param {Point} centre @returns {Box}
 */
export function tagBox(words, { x, y }) {
  return { x, y, w: (TAG.padding + TAG.letter * words.length) / 2, h: TAG.height / 2, rim: 0 };
}

/**
 * The room that a card's switch and tags take.
 * @param {Card} node @param {Theme} theme
 */
export function tagBoxes(node, theme) {
  const foot = node.height / 2 + FOOT, tags = tagsOf(node, theme, node.switches).map(([words]) => words);
  const [under, over] = node.switches ? ["seen or set", ...tags] : tags, { x, y } = node;
  return [under && tagBox(under, { x, y: y + foot }), over && tagBox(over, { x, y: y - foot })].filter(Boolean);
}

/**
 * Draw the card about the origin, with its switch and its tags.
 * @param {Pen} ctx @param {Card} node @param {Size} size @param {Theme} theme @param {Looks} looks
 */
export function drawCard(ctx, node, size, theme, looks) {
  const { scale = 1, hover = null, still = false } = looks, foot = node.height / 2 + FOOT;
  ctx.textBaseline = "middle";
  if (node.role === "utility") drawUtility(ctx, node, size, theme, looks);
  else drawNode(ctx, node, size, theme, looks);
  ctx.globalAlpha = 1;
  if (scale < FAR) return;
  const switched = node.switches && !still, tags = tagsOf(node, theme, switched);
  if (switched) drawSwitch(ctx, node, theme, foot, hover?.part === "switch");
  // Arrowheads arrive at the top, so a tag goes there only when the foot is taken.
  (switched ? [-foot] : [foot, -foot]).forEach((y, i) => {
    if (tags[i]) drawTag(ctx, theme, ...tags[i], 0, y, size.width);
  });
}

/**
 * A utility is a green hexagon, with its title and its units.
 * @param {Pen} ctx @param {Card} node @param {Size} size @param {Theme} theme @param {Looks} looks
 */
function drawUtility(ctx, node, size, theme, { scale = 1, ringed = false }) {
  const far = scale < FAR;
  /** @param {string} colour @param {number} width @param {number} gap */
  const rim = (colour, width, gap) => {
    const tip = size.width / 2 + 1.2 * gap, h = node.height / 2 + gap, w = tip - SLANT * h;
    ctx.beginPath();
    ctx.moveTo(0, -h);
    for (const [x, y] of [[w, -h], [tip, 0], [w, h], [-w, h], [-tip, 0], [-w, -h], [0, -h]]) ctx.lineTo(x, y);
    ctx.strokeStyle = colour;
    ctx.lineWidth = width;
    ctx.stroke();
  };
  const faded = node.mark?.faded;
  rim(faded ? theme.line : UTILITY.strong, 4, -1); // The fill covers the inner half of this line.
  for (const colour of faded ? [theme.page] : [theme.page, UTILITY.tint]) {
    ctx.fillStyle = colour;
    ctx.fill();
  }
  if (node.mark?.colour) rim(node.mark.colour, far ? 8 : 3, 1);
  if (ringed) rim(theme.primary, far ? 10 : 3, 7);
  if (scale < TINY) return;
  if (faded) ctx.globalAlpha = 0.6;
  ctx.fillStyle = theme.text;
  ctx.textAlign = "center";
  writeTitle(ctx, theme, node.title, 0, far ? 0 : -8, size.width - 40, far ? [26, 22] : [15, 14, 13, 12], 2);
  ctx.font = `13px ${theme.font}`;
  if (!far) ctx.fillText(clipped(ctx, node.units ? `utility, in ${node.units}` : "utility", size.width - 44), 0, 17);
}

/**
 * Findings are square with a tick, and hypotheses round with a double rim. Choices are gold rectangles, with a double rim
 * while they are being decided. What is set is gold too, and what cannot be observed is hollow, with a dashed rim.
 * @param {Pen} ctx @param {Card} node @param {Size} size @param {Theme} theme @param {Looks} looks
 */
function drawNode(ctx, node, size, theme, looks) {
  const { scale = 1, hover = null, ringed = false, still = false, faded = false } = looks;
  const left = -size.width / 2, top = -node.height / 2, far = scale < FAR, small = scale < SMALL;
  const [head, light, radius] = headerOf(node, theme);
  // Light letters on a faded band cannot be read, so a faded card has a plain header, and its rim tells its role.
  const [band, ink] = node.mark?.faded ? [theme.panel, theme.text] : [head, light];
  /** @param {string} colour @param {number} width @param {number} gap @param {number[]} dashes */
  const rim = (colour, width, gap, dashes = []) => {
    ctx.setLineDash(dashes);
    ctx.strokeStyle = colour;
    ctx.lineWidth = width;
    ctx.beginPath();
    ctx.roundRect(left - gap, top - gap, size.width + 2 * gap, node.height + 2 * gap, node.choice ? 0 : radius + gap);
    ctx.stroke();
    ctx.setLineDash([]);
  };
  fillBox(ctx, theme.page, left, top, size.width, node.height, radius);
  if (node.mark?.faded) ctx.globalAlpha = 0.6;
  fillBox(ctx, band, left, top, size.width, far ? node.height : size.header, far ? radius : [radius, radius, 0, 0]);
  if (node.choice) rim(CHOICE.line, 2.5, 0);
  else if (isUnobservable(node)) rim(theme.arc, far ? 3 : 1.5, 0, far ? [12, 9] : [5, 4]);
  else if (node.role === "free") rim(theme.line, 1, 0);
  else rim(head, 2, 0);
  if (node.role === "hypothesis") rim(head, 1.5, 4);
  if (node.role === "deciding") rim(CHOICE.line, 1.5, 4);
  if (node.mark?.colour) rim(node.mark.colour, far ? 8 : 3, 1);
  if (ringed) rim(theme.primary, far ? 10 : 3, 7);
  if (scale < TINY) {
    if (node.role === "free") fillBox(ctx, node.mark?.colour ?? theme.line, left, top, size.width, node.height, radius);
    return;
  }
  ctx.fillStyle = ink;
  ctx.textAlign = far ? "center" : "left";
  if (far) {
    writeTitle(ctx, theme, node.title, 0, 0, size.width - 8, [30, 26, 22], 3);
    return;
  }
  writeTitle(ctx, theme, node.title, left + 8, top + size.header / 2 + 1, size.width - 35, [...(small ? [17] : []), 15, 14, 13, 12], 2);
  if (!still || isGiven(node) || node.role === "hypothesis") drawSign(ctx, node, theme, ink, -left - 15, top + size.header / 2, hover);
  if (faded && !isGiven(node)) ctx.globalAlpha = 0.3; // Its probabilities are out of date.
  if (node.states) drawRows(ctx, node, size, theme, top + size.header, hover, small);
  else drawValue(ctx, node, size, theme, top + size.header, hover);
}
