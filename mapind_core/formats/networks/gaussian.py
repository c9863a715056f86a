"""Linear Gaussian networks in JSON: bnlearn's coefficients and variances, as pgmpy stores them."""

import json
from typing import Any

import numpy as np

from mapind_core.base.errors import NodeError, listed
from mapind_core.base.limits import check_node_count
from mapind_core.formats.faults import fault, located
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.json_text import line_of
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import details, properties
from mapind_core.formats.networks.writing import network_alone, note_lost_diagram, refuse
from mapind_core.network.model import Network
from mapind_core.network.nodes import ContinuousNode

_INTERCEPT = "(Intercept)"
_ABOUT = ("name", "credit", "description")


def read(document: Any, text: str) -> Network:
    """Read pgmpy's Gaussian JSON. `document` is `text` parsed, and the text serves to find a fault's line."""
    if not isinstance(document, dict) or not isinstance(cpds := document.get("cpds"), dict) or not cpds:
        raise fault(1, "This JSON is not a Gaussian network, which has 'nodes', 'arcs' and 'cpds'.")
    with located(line_of("cpds", text)):
        check_node_count(len(cpds))
    try:
        names = _names(document.get("nodes", list(cpds)), "nodes")
        if odd := sorted(set(names) ^ set(cpds)):
            raise NodeError(f"{listed(odd)} must be in both 'nodes' and 'cpds'.", odd[0])
        nodes = {name: _node(name, cpds[name]) for name in cpds}
        about = {key: _text(document, key) for key in _ABOUT}
        network = Network((nodes[name] for name in names), origin=None, utilities=(), **about)
        if "arcs" in document:
            _check_arcs(network, document["arcs"])
    except NodeError as error:
        raise fault(line_of(error.node, text), str(error)) from None
    return network


def _node(name: str, cpd: Any) -> ContinuousNode:
    if not isinstance(cpd, dict) or not isinstance(coefficients := cpd.get("coefficients"), dict):
        raise NodeError(f"Node {name!r} needs 'coefficients', 'variance' and 'parents'.", name)
    parents = _names(cpd.get("parents", []), name)
    if odd := sorted({_INTERCEPT, *parents} ^ set(coefficients)):
        wanted = f"{_INTERCEPT!r} and one for each parent"
        raise NodeError(f"The coefficients of {name!r} must be {wanted}, but they differ in {listed(odd)}.", name)
    numbers = [_number(coefficients[key], f"coefficient {key!r}", name) for key in (_INTERCEPT, *parents)]
    return ContinuousNode(
        name,
        (),
        parents,
        np.array(numbers[0]),
        np.array(numbers[1:]),
        np.array(_number(cpd.get("variance"), "variance", name)),
        **details(name, {key: _text(cpd, key) for key in cpd}),
    )


def _check_arcs(network: Network, arcs: Any) -> None:
    if not isinstance(arcs, list):
        raise NodeError("'arcs' must be a list of [parent, child] pairs.", "arcs")
    if odd := sorted({_names(arc, "arcs") for arc in arcs} ^ set(network.arcs)):
        raise NodeError(f"'arcs' and the nodes' 'parents' disagree about {' → '.join(odd[0])}.", "arcs")


def _names(value: Any, key: str) -> tuple[str, ...]:
    """R writes a list of one as its bare item, and pgmpy's names may be whole numbers."""
    names = value if isinstance(value, list) else [value]
    if not all(type(name) in (str, int) for name in names):
        raise NodeError(f"Expected a list of nodes' names under {key!r}.", key)
    return tuple(map(str, names))


def _number(value: Any, what: str, name: str) -> float:
    number = value[0] if isinstance(value, list) and len(value) == 1 else value
    if type(number) not in (int, float):
        raise NodeError(f"The {what} of {name!r} must be one number, with a point for decimals.", name)
    return float(number)


def _text(owner: dict[str, Any], key: str) -> str:
    return value if isinstance(value := owner.get(key), str) else ""


def write(contents: Contents, notes: Notes) -> str:
    """Return the network as pgmpy's Gaussian JSON."""
    network = network_alone(contents, notes)
    refuse(network.sizes, "Gaussian JSON cannot hold discrete nodes, such as {}. Save as Hugin NET or XDSL.")
    refuse({_INTERCEPT} & set(network.nodes), "Gaussian JSON keeps the name {} for itself. Rename the node.")
    note_lost_diagram(network, notes)
    cpds = {}
    for node in map(network.continuous, network.nodes):
        values = zip((_INTERCEPT, *node.parents), (node.intercept, *node.coefficients), strict=True)
        coefficients = {key: [float(value)] for key, value in values}
        cpd = {"coefficients": coefficients, "variance": [float(node.variance)], "parents": node.parents}
        cpds[node.name] = {**cpd, **properties(node)}
    about = {key: getattr(network, key) for key in _ABOUT}
    return json.dumps({**about, "nodes": network.nodes, "arcs": network.arcs, "cpds": cpds}, indent=1) + "\n"
