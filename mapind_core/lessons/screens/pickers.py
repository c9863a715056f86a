"""Plain controls that can do all that a click on a step's graph can."""

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from mapind_core.lessons.scene import Scene
from mapind_core.lessons.student import Student
from mapind_core.network.model import Network
from mapind_core.present import markup
from mapind_core.present.markup import Action, tag
from mapind_core.screens.findings import select
from mapind_core.session import cells


def query(scene: Scene, enabled: bool) -> Markup:
    """Return the two sides of a d-separation query, and what is observed."""
    labels, network = ("One side", "Other side", "Observed"), scene.network
    lists = (
        _several(label, network, list(network.nodes), names, {"kind": "ask", "role": role})
        for role, (label, names) in enumerate(zip(labels, scene.roles, strict=True))
    )
    return tag("fieldset", *lists, cls="mi-query", disabled="" if enabled else "disabled")


def findings(student: Student, scene: Scene) -> Markup:
    """Return a fold with each node's finding, the other kinds of finding, and the hypothesis."""
    workspace, network = scene.workspace, scene.network
    free = [name for name in network.nodes if workspace.deciding or name not in workspace.hypothesis]
    plain = (
        select(workspace, name) if network.is_discrete(name) else _value(student, scene, name, "observe")
        for name in free
    )
    content = [tag("div", *plain, cls="mi-selects")]
    if not workspace.deciding:
        askable = [name for name in network.nodes if name not in workspace.given and name not in network.choices]
        content.append(_several("Hypothesis", network, askable, workspace.hypothesis, {"kind": "hypothesis"}))
    chosen = {*network.choices, *(workspace.choices if workspace.deciding else ())}
    names: list[str | None] = [None, *(name for name in free if name not in chosen)]
    node = student.noted("node") if student.noted("node") in names else None
    note = {"kind": "note", "topic": "node"}
    options = [(network.title(name) if name else "Choose a node", {**note, "value": name}) for name in names]
    content.append(markup.select("Set a node, or give an uncertain finding", options, names.index(node)))
    return markup.fold(
        "Findings", tag("div", *content, *(_other(student, scene, node) if node else ()), cls="mi-stack")
    )


def _other(student: Student, scene: Scene, name: str) -> Iterator[Markup]:
    """Yield the forms that set a node, or that give it a finding other than one state."""
    network, workspace = scene.network, scene.workspace
    if not network.is_discrete(name):
        yield _value(student, scene, name, "intervene")
        return
    node, found = network.discrete(name), workspace.evidence.get(name)
    titles = {state: network.state_title(name, state) for state in node.states}
    settings = (
        markup.button(f"Set to {title}", {"kind": "intervene", "node": name, "state": state})
        for state, title in titles.items()
    )
    yield tag("div", *settings, cls="mi-controls")
    if node.edges:
        yield _value(student, scene, name, "observe")
    stored = found if isinstance(found, Mapping) else dict.fromkeys(found if isinstance(found, tuple) else titles, 1.0)
    boxes = [(title, cells.shown(stored.get(state, 0.0))) for state, title in titles.items()]
    yield markup.caption("Or give the likelihood of what you saw under each state. A 0 rules a state out.")
    yield _form(student, boxes, "Observe", {"kind": "likelihoods", "node": name})


def _value(student: Student, scene: Scene, name: str, kind: str) -> Markup:
    """Return a box for a number, which retracts the finding if it is emptied."""
    found = (scene.workspace.evidence if kind == "observe" else scene.workspace.interventions).get(name)
    box = scene.network.title(name), cells.shown(found) if isinstance(found, float) else ""
    return _form(student, [box], "Observe" if kind == "observe" else "Set", {"kind": kind, "node": name})


def _form(student: Student, boxes: Sequence[tuple[str, str]], label: str, action: Action) -> Markup:
    """The form's name holds what is stored, so that a change from elsewhere replaces whatever was typed."""
    name = "-".join([*action.values(), *(text for _, text in boxes)])
    return markup.form(name, boxes, label, action, student.reason(name))


def _several(label: str, network: Network, offered: Sequence[str], chosen: Sequence[str], action: Action) -> Markup:
    """Return a list that adds a node, and a button that takes out each one chosen. Both send the same action."""
    options = [(network.title(name), {**action, "node": name}) for name in offered if name not in chosen]
    buttons = (
        markup.button(f"{network.title(name)} ×", {**action, "node": name}, aria_label=f"Remove {network.title(name)}")
        for name in chosen
    )
    return tag("div", markup.select(label, [("Add a node", None), *options], 0), *buttons, cls="mi-several")
