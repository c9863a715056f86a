"""The findings as a list, and a node's finding as a plain list of options."""

from markupsafe import Markup

from mapind_core.present import markup, sentences
from mapind_core.session.workspace import Workspace

LISTED = 30  # findings that get a line each


def lines(workspace: Workspace) -> list[tuple[str, Markup]]:
    """Return the latest findings and interventions, each as its node and its line."""
    network, said = workspace.network, []
    for name, finding in list(workspace.given.items())[-LISTED:]:
        found = markup.tag("b", sentences.finding(network, name, finding))
        said.append((name, markup.tag("span", network.title(name), _role(workspace, name), ": ", found)))
    return said


def select(workspace: Workspace, name: str) -> Markup:
    """Return a discrete node's states to choose from, with its finding chosen."""
    network, finding = workspace.network, workspace.given.get(name)
    states = network.discrete(name).states
    nothing = "Not chosen" if name in (*network.choices, *workspace.subject) else "Not known"
    options: list[tuple[str, markup.Action | None]] = [(nothing, {"kind": "retract", "node": name})]
    options += [
        (network.state_title(name, state), {"kind": "observe", "node": name, "state": state}) for state in states
    ]
    if finding is None:
        chosen = 0
    elif isinstance(finding, str):
        chosen = 1 + states.index(finding)
    else:  # An uncertain finding can be shown and replaced here, but not entered.
        chosen = len(options)
        options.append((sentences.finding(network, name, finding), None))
    return markup.select(network.title(name), options, chosen, " (set)" if name in workspace.interventions else "")


def _role(workspace: Workspace, name: str) -> str:
    if name in workspace.interventions:
        return " (set)"
    return " (a choice)" if name in workspace.network.choices else ""
