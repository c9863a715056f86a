// The words for what a click on a part of a card does.

/** @import { Card, Hit } from "./scene.js" */
import { isUnobservable } from "./card.js";
import { isGiven } from "./scene.js";

const DESCRIBED = 600; // characters of a description that a tooltip holds

/**
 * The tooltip of a part of a card: what a click there does, and then what is known of the node.
 * @param {Card} card @param {Hit} hit
 */
export function advice(card, hit) {
  const lines = [purpose(card, hit)], { description } = card, { text, seenText } = figureAt(card, hit);
  if (seenText) lines.push(`Now ${text}. Had what is set merely been seen: ${seenText}.`);
  if (card.about) lines.push(card.about);
  if (card.waitsFor) lines.push(`Its probabilities depend on what you choose. Set ${card.waitsFor} to see them.`);
  if (isUnobservable(card)) lines.push("Marked as not observable, so it is never advised as a check.");
  if (description) lines.push("", description.length > DESCRIBED ? `${description.slice(0, DESCRIBED)}…` : description);
  return lines.join("\n");
}

/**
 * What a part of a card shows, for those who cannot see it.
 * @param {Card} card @param {Hit} hit
 */
export function reading(card, hit) {
  if (hit.part === "title" || hit.part === "ask") return card.about && `. ${card.about.replace(/\.$/, "")}`;
  const { text, seenText } = figureAt(card, hit);
  if (seenText) return ` (now ${text}, or ${seenText} if what is set were merely seen)`;
  return text ? ` (now ${text})` : "";
}

/** @param {Card} card @param {Hit} hit @returns {{ text?: string, seenText?: string }} */
function figureAt(card, { part, state }) {
  return (part === "value" ? card.value : card.states?.find(({ name }) => name === state)) ?? {};
}

/**
 * What a click on a part of a card does, with its names in full.
 * @param {Card} card @param {Hit} hit
 */
export function purpose(card, { part, state }) {
  const name = card.title, row = card.states?.find((row) => row.name === state);
  const observed = isGiven(card) && !card.soft && (row?.ticked ?? true);
  if (part === "title") return name;
  if (part === "switch") return card.role === "set" ? `Take ${name} as seen, and not set` : `Set ${name} by intervention, which cuts it from its causes`;
  if (part === "ask" && card.ask === "choose") return card.choice ? `Leave ${name} to chance` : `Decide ${name}: make it yours to choose`;
  if (part === "ask") return card.role === "hypothesis" ? `Take ${name} out of the hypothesis` : `Explain ${name}: add it to the hypothesis`;
  if (part === "more") return `Choose among all the states of ${name}`;
  if (card.choice) return observed ? `Take back the choice of ${name}` : `Choose ${name}: ${row.title}`;
  if (card.role === "set") return observed ? `Take back the intervention on ${name}` : `Set ${name}: ${row.title}`;
  if (observed) return `Retract the finding for ${name}`;
  return part === "state" ? `Observe ${name}: ${row.title}` : `Enter a value for ${name}`;
}
