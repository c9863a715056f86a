// The words for what a click on a part of a card does.

/** @import { Card, Hit } from "./scene.js" */
import { isUnobservable } from "./card.js";

const DESCRIBED = 600; // characters of a description that a tooltip holds

/**
 * The tooltip of a part of a card: what a click there does, and then what is known of the node.
 * @param {Card} card @param {Hit} hit
 */
export function advice(card, hit) {
  const lines = [purpose(card, hit)], { description } = card;
  if (card.choice) lines.push("This is a choice: you set it, and it has no probability.");
  if (card.waitsFor) lines.push(`Its probabilities depend on what you choose. Set ${card.waitsFor} to see them.`);
  if (isUnobservable(card)) lines.push("Marked as not observable, so it is never advised as a check.");
  if (description) lines.push("", description.length > DESCRIBED ? `${description.slice(0, DESCRIBED)}…` : description);
  return lines.join("\n");
}

/**
 * What a click on a part of a card does, with its names in full.
 * @param {Card} card @param {Hit} hit
 */
export function purpose(card, { part, state }) {
  const name = card.title, row = card.states?.find((row) => row.name === state);
  const observed = card.role === "evidence" && !card.soft && (row?.ticked ?? true);
  if (part === "title") return name;
  if (part === "ask") return card.role === "hypothesis" ? `Take ${name} out of the hypothesis` : `Explain ${name}: add it to the hypothesis`;
  if (part === "more") return `Choose among all the states of ${name}`;
  if (card.choice) return observed ? `Take back the choice of ${name}` : `Choose ${name}: ${row.title}`;
  if (observed) return `Retract the finding for ${name}`;
  return part === "state" ? `Observe ${name}: ${row.title}` : `Enter a value for ${name}`;
}
