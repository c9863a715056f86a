"""Asking for the choices that an answer hangs on, or for what a decision still needs."""

from collections.abc import Sequence

from mapind_core.network.goals import is_chance
from mapind_core.network.model import Network
from mapind_core.present.sentences import names
from mapind_core.question import Question

NOW_A_CHOICE = "A choice has no probabilities and cannot be in the hypothesis. Undo brings back what the node had."


def lacking(question: Question) -> list[str]:
    """Say what a decision still needs, with a headline and a line under it. It is empty if nothing is missing."""
    if not question.subject and (question.network.choices or question.choices):
        return ["Every choice has been made.", "Retract one to weigh its options again."]
    if not question.subject:
        return ["What is yours to choose?", "Click the ? on a node to weigh its options."]
    if not question.goal and not question.network.utilities:
        advice = "This model has no utilities. Add a goal in the sidebar: a state to make likely or unlikely."
        return ["What is your goal?", advice]
    return []


def too_early(question: Question) -> list[str]:
    """Say that some findings hang on a choice that is still to be made, with a headline and a line under it."""
    network, seen = question.network, question.seen_too_early
    choices = dict.fromkeys(question.agenda.effects[name] for name in seen)
    return [
        f"{names(network, seen)} cannot be seen before you choose.",
        f"What is seen there depends on {names(network, choices)}. Take back the finding, or make that choice first.",
    ]


def unit_of_costs(question: Question) -> str:
    """Say what a decision's tests are paid in."""
    if is_chance(question.goal):
        return "Give each cost as a share of what reaching the goal is worth, such as 0.02."
    return f"Give each cost in the same unit as {'the worths of the goal' if question.goal else 'the utilities'}."


def request(network: Network, missing: Sequence[str], hypothesis: Sequence[str]) -> list[str]:
    """Ask for the missing choices, with a headline and the lines under it."""
    headline = "Make one choice first" if len(missing) == 1 else f"Make {len(missing):,} choices first"
    what = "This question" if hypothesis else "Some of the probabilities"
    depend = "depends" if hypothesis else "depend"
    lines = [
        f"{headline}: {names(network, missing)}",
        f"{what} {depend} on what is decided, and the model gives a decision no probability. "
        "You can change a choice at any time, on its card.",
    ]
    if not hypothesis:
        lines.append("Then say what you want explained: click the ? on a node.")
    return lines
