"""The screen of a question that has no answer yet: the reason, and the graph to mend it on."""

from typing import NamedTuple

from mapind_core.base.errors import MapindError
from mapind_core.network.choices import needed_choices
from mapind_core.network.findings import Evidence
from mapind_core.present import markup
from mapind_core.present.answer import choices
from mapind_core.screens import findings, graph
from mapind_core.screens.screen import Screen, slot
from mapind_core.session import results
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace


class Reason(NamedTuple):
    """Why a question has no answer."""

    kicker: str
    said: tuple[str, ...]  # the headline, and then the details
    tone: markup.Tone = "open"


def screen(session: Session) -> Screen | None:
    """Return the screen, or None if the question has an answer."""
    workspace = session.workspace
    if not (why := reason(workspace)):
        return None
    card = markup.tag("div", markup.conclusion(markup.card(why.kicker, *why.said, tone=why.tone)), aria_live="polite")
    if not workspace.network.nodes:
        return Screen(card)
    return Screen(card + slot("graph"), {"graph": graph.part(session, workspace, graph.Graph())})


def is_answered(workspace: Workspace) -> bool:
    """Return whether the question has an answer."""
    return not reason(workspace)


def reason(workspace: Workspace) -> Reason | None:
    """Return why the question has no answer, or None if it has one."""
    if not workspace.network.nodes:
        advice = "Open an example or a file in the sidebar."
        return Reason("Nothing to explain yet", ("This network has no nodes.", advice))
    if missing := _missing_choices(workspace):
        return _request(workspace, missing)
    if workspace.deciding and (lack := choices.lacking(workspace)):
        return Reason("Nothing to decide yet", tuple(lack))
    if early := workspace.seen_too_early:
        label = "Retract that finding" if len(early) == 1 else "Retract those findings"
        return Reason("No answer yet", (*choices.too_early(workspace), markup.button(label, {"kind": "retract-early"})))
    if not workspace.subject:
        advice = "Click the ? on a node to ask about it. Click a state to say that you saw it."
        return Reason("Nothing to explain yet", ("What do you want explained?", advice))
    try:
        results.explanation(workspace)
    except MapindError as error:
        return Reason("No answer", ("This question cannot be answered.", error.labelled), "error")
    return None


def _missing_choices(workspace: Workspace) -> list[str]:
    """Return the unset choices that the question hangs on or, while there is no hypothesis, that any card's bars do."""
    if workspace.hypothesis or workspace.deciding:
        return workspace.needed_choices
    network = workspace.causal_network
    others = set(network.nodes).difference(network.choices)
    return needed_choices(network, Evidence.of(network, workspace.given), others)


def _request(workspace: Workspace, missing: list[str]) -> Reason:
    """Ask for the missing choices. One that is made keeps its list, so that the others stay put."""
    network = workspace.network
    asked = (name for name in network.choices if name in missing or name in workspace.evidence)
    lists = markup.tag("div", *(findings.select(workspace, name) for name in asked), cls="mi-selects mi-choices")
    return Reason("Your choice", (*choices.request(network, missing, workspace.hypothesis), lists), "info")
