"""One card of the graph as plain data: what it looks like, what it says, and what a click on it may do."""

from collections.abc import Sequence
from typing import Any

from mapind_core.base import marks
from mapind_core.explanation.beliefs import Beliefs
from mapind_core.network.findings import is_uncertain, states_left
from mapind_core.network.nodes import DiscreteNode, Utility, arcs_into
from mapind_core.present import sentences
from mapind_core.present.network import layout
from mapind_core.question import Question


def card(question: Question, name: str, beliefs: Beliefs, waits_for: Sequence[str]) -> dict[str, Any]:
    """Return a card, whose fields `assets/web/canvas/scene.js` lists. It has no bars until `waits_for` are set."""
    network = question.network
    node, finding = network.element(name), question.given.get(name)
    choice, role = _is_choice(question, name), _role(question, name)
    soft = finding is not None and is_uncertain(finding)
    tag, about = _standing(question, name, role)
    drawn: dict[str, Any] = {
        "id": name,
        "title": network.title(name),
        "height": layout.card_height(network, name),
        "role": role,
        "entered": node.entered,
        "units": node.units,
        "description": node.description,
        "choice": choice,
        "observable": name not in question.unobservable,
        "waitsFor": marks.plain(sentences.names(network, waits_for)),
        "tag": tag,
        "about": marks.plain(about),
        "ask": _asks_for(question, name),
        "switches": finding is not None and not soft and not choice,
    }
    if isinstance(node, Utility):
        return drawn
    # A choice has no probability, even once it is made.
    belief = None if choice else beliefs.marginals.get(name)
    if_seen = None if belief is None else beliefs.if_seen.get(name)
    if isinstance(node, DiscreteNode):
        ticked = () if finding is None else states_left(finding)
        figures = _best_states(beliefs, name) if choice else _chances(belief, if_seen)
        states = [
            {"name": state, "title": network.state_title(name, state), "ticked": state in ticked}
            | figures.get(state, {})
            for state in node.states
        ]
        return drawn | {"soft": soft, "states": states}
    if isinstance(finding, float):
        return drawn | {"value": {"text": f"= {finding:.10g}", "note": node.units}}
    if belief is None:
        return drawn | {"value": {"text": "", "note": node.units}}
    value = {"text": _spread(belief), "note": ", ".join(filter(None, ["mean ± s.d.", node.units]))}
    if if_seen is not None and _spread(if_seen) != value["text"]:
        value["seenText"] = _spread(if_seen)
    return drawn | {"value": value}


def _is_choice(question: Question, name: str) -> bool:
    return name in question.network.choices or (question.deciding and name in question.choices)


def _role(question: Question, name: str) -> str:
    if name in question.network.utilities:
        return "utility"
    if name in question.subject:
        return "deciding" if question.deciding else "hypothesis"
    if name in question.interventions and not _is_choice(question, name):
        return "set"
    return "evidence" if name in question.given else "free"


def _asks_for(question: Question, name: str) -> str | None:
    """Return the action of the card's question mark, if it has one."""
    network = question.network
    if name not in network or name in question.given or name in network.choices:
        return None
    if not question.deciding:
        return "hypothesis"
    return "choose" if network.is_discrete(name) else None


def _standing(question: Question, name: str, role: str) -> tuple[str, str]:
    """Return the part that a node plays in a decision or an intervention, as a short tag and in sentences."""
    network = question.network
    sources = sentences.names(network, arcs_into(network.element(name)))
    if role == "utility":
        what = f"This is a utility: what the states of {sources} are worth." if sources else "This is a utility."
        return (
            ("not counted", f"{what} The goal stands in for it.") if question.deciding and question.goal else ("", what)
        )
    if role == "set":
        return "set", "This is set by intervention, which says nothing of its causes."
    if not _is_choice(question, name):
        return ("goal", "The goal is about this.") if question.deciding and name in question.goal else ("", "")
    knows = f" It is made knowing {sources}, as the dashed arcs show." if sources and name in network.choices else ""
    if role == "deciding":
        return "deciding now", f"This is what is being decided.{knows}"
    if question.deciding and role == "free":
        return "later choice", f"This choice comes later.{knows}"
    return "your choice", f"This is a choice: you set it, and it has no probability.{knows}"


def _best_states(beliefs: Beliefs, choice: str) -> dict[str, dict[str, Any]]:
    """Mark the states that a present choice has in the best options."""
    states = {option[choice] for option in beliefs.best if choice in option}
    return {state: {"best": True, "text": "best" if len(states) == 1 else "tied"} for state in states}


def _chances(belief: Any, if_seen: Any) -> dict[str, dict[str, Any]]:
    """Give each state its bar, and its chance from seeing alone wherever that would read differently."""
    if belief is None:
        return {}
    figures = {state: {"p": belief[state], "text": text} for state, text in _percents(belief).items()}
    for state, text in _percents(if_seen or {}).items():
        if text != figures[state]["text"]:
            figures[state] |= {"seen": if_seen[state], "seenText": text}
    return figures


def _percents(belief: dict[str, float]) -> dict[str, str]:
    certain = sum(p > 0 for p in belief.values()) == 1
    return {state: sentences.percent(p, certain) for state, p in belief.items()}


def _spread(belief: Any) -> str:
    about = "" if belief.exact else "≈ "
    return f"{about}{sentences.number(belief.mean, belief.std)} ± {sentences.number(belief.std, belief.std)}"
