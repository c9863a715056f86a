"""The words around a figure that has left the dashboard, where no heading or sidebar says what it is about."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any

from mapind_core.base.phrases import count
from mapind_core.network.model import Network
from mapind_core.present import sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sentences import DISTANCE_NAMES
from mapind_core.question import Question
from mapind_core.stability.shift.profile import Profile

MOST_NAMED = 12  # findings under a title


class About(IntEnum):
    """How much of the question a figure depends on. Each takes in those before it."""

    NETWORK = auto()
    HYPOTHESIS = auto()
    FINDINGS = auto()
    ANSWER = auto()
    CANDIDATES = auto()


@dataclass(frozen=True)
class Caption:
    title: str
    reading: str = ""  # how to read the figure, where its own axes and key do not say
    about: About = About.ANSWER
    faded: str = "Faded nodes play no part here."  # what a graph means by a faded card that has no tag

    def calling_it(self, noun: str) -> "Caption":
        """Return the caption with the page's own word for the answer, such as "decision"."""
        title, reading, faded = (said.replace("answer", noun) for said in (self.title, self.reading, self.faded))
        return Caption(title, reading, self.about, faded)


_WITHIN = "Green: the answer moves by at most ε. Grey: how likely each outcome is."
_TRIALS = "Each trial draws all the network's probabilities anew."

CAPTIONS = {
    "graph": Caption("The network", about=About.FINDINGS),
    "classes": Caption("Which observations can change the answer", about=About.CANDIDATES),
    "doubted": Caption(
        "Where one wrong number could change the answer", faded="A faded node's own numbers cannot move the answer."
    ),
    "answer": Caption("The answer and its runners-up"),
    "answer-density": Caption("How likely each value is, given the evidence"),
    "heatmap": Caption("What further observations could do to the answer", about=About.CANDIDATES),
    "membership": Caption(
        "The smallest sets of observations that can change the answer",
        "Each column is one set.",
        about=About.CANDIDATES,
    ),
    "sets": Caption("Which sets of observations can change the answer", about=About.CANDIDATES),
    "plan": Caption(
        "What to observe, and when to stop", "Under each outcome is its chance at that step.", about=About.CANDIDATES
    ),
    "budgets": Caption("What more tests buy", about=About.CANDIDATES),
    "lines": Caption("The numbers that tip the answer soonest", "Each line is one number of the network, moved alone."),
    "nudges": Caption("The numbers that move the answer most", "Each number is moved alone."),
    "probability-range": Caption("How sure the answer is if all the numbers are rough", _TRIALS),
    "overturning": Caption("How often each observation alone could change the answer", _TRIALS, about=About.CANDIDATES),
    "strengths": Caption("The chance that the answer stays after each observation", _TRIALS, about=About.CANDIDATES),
    "what-ifs": Caption("The answer if one finding were recorded wrongly"),
    "posterior": Caption(
        "The answer before and after a further observation", "Solid orange is for the chosen outcome."
    ),
    "distance-curve": Caption("How far each outcome would move the answer", _WITHIN),
    "strength-curve": Caption("The chance that the answer moves by at most ε"),
    "economy": Caption("The numbers that the network needs, beside one full table", about=About.NETWORK),
    "strongest": Caption("The strongest arcs", about=About.NETWORK),
    "case-needs": Caption("Which cases needed the hidden tests", about=About.HYPOTHESIS),
    "case-scatter": Caption("How sure and how stable each case's answer is", about=About.HYPOTHESIS),
    "case-heatmap": Caption("Which observation alone could change each case's answer", about=About.HYPOTHESIS),
    "case-confusion": Caption("What the network mixes up (confusion matrix)", about=About.HYPOTHESIS),
    "case-calibration": Caption(
        "Are the network's chances right? (calibration)",
        "True probabilities would lie on the dotted line.",
        About.HYPOTHESIS,
    ),
    "case-roc": Caption("Finds and false alarms (ROC)", about=About.HYPOTHESIS),
    "case-known": Caption("Answers against known values", "A right answer lies on the dotted line.", About.HYPOTHESIS),
    "case-strength": Caption(
        "Are stable answers more often right?", "The dotted line is all the cases together.", About.HYPOTHESIS
    ),
}


def curves(voice: AnyVoice) -> str:
    return f"Under a line, each curve is the {voice.FIGURE} of one answer as that number changes."


def question(about: About, asked: Question) -> str:
    """Return the line under a title: the network, and as much of the question as the figure depends on."""
    network = asked.network
    said = [f"Network: {network.name or 'untitled'}."]
    named_by_the_answer = about >= About.ANSWER and len(asked.subject) == 1
    if asked.subject and about >= About.HYPOTHESIS and not named_by_the_answer:
        what = "decided" if asked.deciding else "explained"
        said.append(f"To be {what}: {sentences.names(network, asked.subject, len(asked.subject))}.")
    # A figure about the answer alone may go by another distance than the question's, and so names its own.
    if about in (About.HYPOTHESIS, About.CANDIDATES) and not asked.discrete:
        said.append(f"Distance: {DISTANCE_NAMES[asked.criterion.distance]}.")
    if about >= About.FINDINGS:
        seen, chosen = sentences.seen_and_chosen(asked.causal_network, asked.evidence)
        said.append(f"Findings: {sentences.assignment(network, seen, MOST_NAMED) or 'none'}.")
        for heading, given in {"Choices": chosen, "Set by intervention": asked.interventions}.items():
            if given:
                said.append(f"{heading}: {sentences.assignment(network, given, MOST_NAMED)}.")
    if about >= About.HYPOTHESIS and asked.deciding and asked.goal:
        said.append(f"Goal: {sentences.goal(network, asked.goal)}.")
    unobservable = asked.unobservable.intersection(asked.unknown).difference(asked.evidence)
    if about >= About.CANDIDATES and unobservable:
        said.append(f"Marked as not observable, and not considered: {count(len(unobservable), 'node')}.")
    return " ".join(said)


def answer(about: About, voice: AnyVoice) -> str:
    said = f"{voice.HEADING}: {voice.answer(MOST_NAMED)}"
    return f"{said} {voice.threshold()}".strip() if about >= About.CANDIDATES else said


def tolerance(voice: AnyVoice) -> str:
    """Return the distance and the ε that a voice goes by, if its answer is continuous."""
    return f"Distance: {DISTANCE_NAMES[voice.criterion.distance]}. {voice.threshold()}" if voice.criterion else ""


def measuring(network: Network, profile: Profile) -> str:
    """Return the set and the distance that a figure of a shift is for."""
    from mapind_core.present.shift.shift_sentences import amount  # A discrete answer does not need it.

    shift = profile.shift
    distance, epsilon = DISTANCE_NAMES[shift.criterion.distance], amount(network, profile, shift.epsilon)
    nodes = sentences.names(network, shift.nodes, len(shift.nodes))
    said = f"To be observed: {nodes}. Distance: {distance}, with ε = {epsilon}."
    return said if shift.exact else f"{said} The ε-strength is {sentences.strength(shift)}."


def source(name: str, rows: int, total: int, sampled: bool) -> str:
    """Say which cases a figure is drawn from."""
    part = f"the first {rows:,} of {total:,} rows" if rows < total else count(total, "row")
    return f"Cases: {part}. {sentences.SAMPLED}" if sampled else f"Cases: {part} of {name}."


def graph_reading(scene: Mapping[str, Any], caption: Caption) -> str:
    """Say how to read the cards of a `graph.scene`."""
    cards = scene["nodes"]
    given = "findings and choices" if any(card["choice"] for card in cards) else "findings"
    readings = {
        f"Each bar is a probability, given the {given}.": any(
            "p" in card["states"][0] for card in cards if "states" in card
        ),
        f"Each ± is a mean with its standard deviation, given the {given}.": any(
            "±" in card["value"]["text"] for card in cards if "value" in card
        ),
        "A node with a dashed rim cannot be observed.": any(
            card["role"] == "free" and not card["observable"] and not card["choice"] for card in cards
        ),
        caption.faded: any(card["mark"] and card["mark"]["faded"] and not card["mark"]["text"] for card in cards),
    }
    return " ".join(reading for reading, applies in readings.items() if applies)
