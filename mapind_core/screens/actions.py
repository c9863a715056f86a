"""What each action of a screen or a graph does."""

from dataclasses import replace
from functools import partial

from mapind_core.network.codes import refuse_codes
from mapind_core.present.markup import Action
from mapind_core.present.network import layout
from mapind_core.screens import graph
from mapind_core.session import cells, costs, plan_steps
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace


def take(session: Session, action: Action) -> None:
    """Do what the user asked. An action that is refused changes nothing, and leaves its reason in the session."""
    match action:
        case {"kind": "pick", "nodes": nodes}:
            session.pick([name for name in nodes if name in session.workspace.candidates])
        case {"kind": "measure" | "working" as setting, "value": value}:
            session.store[setting] = value
        case {"kind": "stop" | "resume", "job": name} if name not in session.jobs:
            pass  # It ran where a live file was written, and the next screen starts it anew.
        case {"kind": "stop", "job": name}:
            session.jobs[name].stop()
        case {"kind": "resume", "job": name}:
            session.jobs[name].resume()
        case {"kind": "scope" | "centre", "part": key}:
            graph.look(session, key, action)
        case {"kind": "undo"}:
            session.undo()
        case {"kind": "redo"}:
            session.redo()
        case {"kind": "dismiss"}:
            session.dismiss()
        case _:
            session.act(partial(changed, action))


def changed(action: Action, workspace: Workspace) -> Workspace:
    """Return the workspace after an action that changes it."""
    match action:
        case {"kind": "state", "node": node, "state": clicked} if workspace.given.get(node) == clicked:
            return workspace.retract([node])
        case {"kind": "state" | "observe", "node": node, "state": chosen}:
            return workspace.changed({node: chosen})
        case {"kind": "observe", "node": node, "text": typed}:
            refuse_codes(workspace.network, finding := {node: cells.number(typed)})
            return workspace.observe(finding)
        case {"kind": "try", "findings": findings}:
            return workspace.observe(findings)
        case {"kind": "retract", "node": node}:
            return workspace.retract([node])
        case {"kind": "retract-early"}:
            return workspace.retract(workspace.seen_too_early)
        case {"kind": "set" | "see" as kind, "node": node}:
            given = {name: finding for name, finding in workspace.given.items() if name == node}
            return workspace.intervene(given) if kind == "set" else workspace.observe(given)
        case {"kind": "choose", "node": node}:
            return _with_choice_toggled(workspace, node)
        case {"kind": "hypothesis", "node": node}:
            others = [name for name in workspace.hypothesis if name != node]
            return workspace.with_hypothesis(others if node in workspace.hypothesis else [*others, node])
        case {"kind": "move", "places": moves}:
            places = layout.positions(workspace.network) | {node: (x, y) for node, x, y in moves}
            return replace(workspace, network=layout.moved(workspace.network, places))
        case {"kind": "follow", "findings": findings}:
            return plan_steps.follow(workspace, findings)
        case {"kind": "afresh"}:
            return plan_steps.start_afresh(workspace)
        case {"kind": "max-tests", "value": count}:
            return costs.with_max_tests(workspace, count)
        case {"kind": "clear"}:
            return workspace.clear_evidence()
    raise ValueError(f"There is no action {action['kind']!r}.")


def _with_choice_toggled(workspace: Workspace, node: str) -> Workspace:
    """Add a node to the present choices, or take it out. The diagram's own stay, and need no naming once alone."""
    if node not in workspace.choices:
        return workspace.with_choices([*workspace.choices, *workspace.subject, node])
    others, unnamed = [name for name in workspace.choices if name != node], workspace.with_choices([])
    return unnamed if set(others) == set(unnamed.subject) else workspace.with_choices(others)
