"""Doing is not seeing: what an intervention assumes, and what merely seeing the same thing would have said."""

from typing import TYPE_CHECKING

from mapind_core.network.model import Network
from mapind_core.present.sentences import assignment, names

if TYPE_CHECKING:
    from mapind_core.present.answer.decision import DecisionVoice
    from mapind_core.present.answer.voice import AnyVoice


def of_interventions(voice: "AnyVoice") -> list[str]:
    """Say which nodes are set, and give the answer for seeing them where that differs."""
    explanation = voice.explanation
    network, settings = explanation.question.network, explanation.question.interventions
    if not settings:
        return []
    lines = [f"Set by intervention, and not seen: {assignment(network, settings)}. {_assumption(network)}"]
    if (seen := explanation.if_seen) and (other := type(voice)(seen).answer(4)) != voice.answer(4):
        lines.append(f"Had that only been seen, the model would say: {other}")
    return lines


def of_choices(voice: "DecisionVoice") -> list[str]:
    """Say the same of the present choices, if the model has them as nodes that are left to chance."""
    decision = voice.explanation
    network = decision.question.network
    if not (named := [name for name in decision.hypothesis if name not in network.choices]):
        return []
    lines = [f"Choosing {names(network, named)} is an intervention. {_assumption(network)}"]
    values = zip(decision.options, decision.values_if_seen or (), strict=False)
    if seen := [(option, value) for (option, _), value in values if value is not None]:
        own, looks_best = seen[0], max(seen, key=lambda each: each[1])
        if own[0] == decision.assignment and voice.amount(own[1]) != voice.amount(decision.value):
            lines.append(
                f"Cases that are only seen to have {assignment(network, own[0])} have {voice.having(own[1])}, "
                f"and not {voice.amount(decision.value)}."
            )
        if looks_best[0] not in (decision.assignment, *decision.ties):
            option, value = looks_best
            lines.append(f"By what is seen, {assignment(network, option)} would look best ({voice.amount(value)}).")
    return lines


def of_cutting(network: Network) -> str:
    """Say what setting or choosing any node assumes."""
    return f"Setting or choosing a node cuts it from its causes. {_assumption(network)}"


def _assumption(network: Network) -> str:
    if network.origin and network.origin.search:
        return (
            "That takes the arcs as causal, but these were learned from data, which cannot show which way a cause "
            "runs. Do not act on the result until someone who knows the field has checked them."
        )
    return "That takes the arcs as causal."
