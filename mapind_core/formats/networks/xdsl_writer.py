"""Writing GeNIe's XDSL, with the elements in the order of its schema."""

import math
import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import numpy as np

from mapind_core.base.limits import check_table_size
from mapind_core.formats import file_notes
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import properties
from mapind_core.formats.networks.identifiers import Rule, renamed
from mapind_core.formats.networks.linear import written_mean
from mapind_core.formats.networks.memory import chained
from mapind_core.formats.networks.writing import (
    continuous,
    note_left_behind,
    numbers,
    refuse,
    states_where,
    texts,
    with_one_state,
)
from mapind_core.formats.networks.xdsl import APP, NETWORK_PROPERTIES, NODE_PROPERTIES
from mapind_core.network.findings import Evidence
from mapind_core.network.model import Network
from mapind_core.network.nodes import (
    Array,
    ContinuousNode,
    DiscreteNode,
    Element,
    Position,
    Utility,
    arcs_into,
    falling,
)
from mapind_core.question import Question

_IDENTIFIERS = Rule(re.compile(r"[^\W\d_]\w*"), for_states=True)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HALF_BOX = (50, 25)  # in pixels, like the next
_PITCH = (190, 130)


def write(contents: Contents, notes: Notes) -> str:
    """Return the network as XDSL text, with as much of its question as GeNIe can hold."""
    original = chained(contents.question.network, notes)
    every_text = [*original.elements, *states_where(original, bool), *texts(original), *contents.cases]
    refuse(filter(_NOT_XML.search, every_text), "XML cannot hold the control characters in {}. Remove them.")
    network = renamed(_with_two_states(original, notes), _IDENTIFIERS, notes)
    ids = dict(zip(original.elements, network.elements, strict=True))
    notes.add(file_notes.UNREAD_KINDS, *continuous(original), *original.choices, *original.utilities)
    notes.add(file_notes.PYAGRUM_XDSL, *(node.name for node in original if len(node.parents) > 1))
    note_left_behind(contents, notes, _kept_parts(contents))

    identifier = network.name if _IDENTIFIERS.pattern.fullmatch(network.name) else "Network"
    root = ET.Element("smile", version="1.0", id=identifier, numsamples="10000")
    nodes = ET.SubElement(root, "nodes")
    if priced := [name for name in original.nodes if name in contents.costs]:
        costs = ET.SubElement(root, "observationcost")
        for name in priced:
            _add(ET.SubElement(costs, "node", id=ids[name]), "cost", repr(float(contents.costs[name])))
    _write_cases(root, contents, network, ids, notes)
    genie = ET.SubElement(ET.SubElement(root, "extensions"), "genie", version="1.0", app=APP, name=network.name)
    _write_comment(genie, network.description, {key: getattr(network, key) for key in NETWORK_PROPERTIES})

    place, positions = {name: i for i, name in enumerate(original.elements)}, _positions(network)
    for name in original.drawn_digraph.topological_order(place.__getitem__):  # GeNIe wants parents first
        node = network.element(ids[name])
        _write_node(nodes, node).attrib.update(_role(contents.question, name))
        _write_look(genie, node, positions[node.name])
    ET.indent(root, "\t")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ET.tostring(root, encoding="unicode")}\n'


def _kept_parts(contents: Contents) -> list[str]:
    """Return the parts of the question that the file holds.

    `_write_cases` notes the named cases that it cannot write.
    """
    kept = ["hypothesis", "named cases", "costs"]
    question = contents.question
    # Without the interventions that go with them, the findings would be another case.
    if not question.interventions and not Evidence.of(question.network, question.evidence).values:
        kept.append("evidence")
    if any(_role(question, name).get("diagtype") == "observation" for name in question.network.nodes):
        kept.append("what can be observed")  # In a file that lists no observation, every node is observable.
    return kept


def _with_two_states(network: Network, notes: Notes) -> Network:
    """Give each node with one state a second that never occurs, for which its children repeat their rows."""
    single = dict.fromkeys(with_one_state(network))
    notes.add(file_notes.SECOND_STATE, *single)

    def padded(node: Element) -> Element:
        rows = tuple(max(network.sizes[parent], 2) for parent in node.parents if parent in network.sizes)

        def repeated(values: Array) -> Array:
            row_shape = values.shape[len(rows) :]
            check_table_size(node.name, (*rows, math.prod(row_shape)))
            return np.broadcast_to(values, rows + row_shape)

        if isinstance(node, ContinuousNode):
            arrays = repeated(node.intercept), repeated(node.coefficients), repeated(node.variance)
            return replace(node, intercept=arrays[0], coefficients=arrays[1], variance=arrays[2])
        table = repeated(node.table)
        if isinstance(node, Utility) or node.name not in single:
            return node.with_table(table)
        table = np.full(2, 0.5) if node.choice else np.insert(table, 1, 0, axis=-1)
        return node.with_states([*node.states, f"not_{node.states[0]}"], table)

    return network.of_elements(map(padded, network.elements.values())) if single else network


def _positions(network: Network) -> dict[str, Position]:
    """Give each node a position, as the schema wants. Those with none go in rows below, parents first."""
    import networkx as nx  # It is slow to import, and the live file lacks it.

    places = {node.name: node.position for node in network.elements.values() if node.position}
    top = max((y + _PITCH[1] for _, y in places.values()), default=_PITCH[1] / 2)
    unplaced = nx.DiGraph(network.drawn_digraph.children)
    unplaced.remove_nodes_from(places)
    for row, names in enumerate(nx.topological_generations(unplaced)):
        for column, name in enumerate(names):
            places[name] = ((column + 0.5) * _PITCH[0], top + row * _PITCH[1])
    return places


def _role(question: Question, name: str) -> dict[str, str]:
    """Return a node's diagnostic role. A node without a role is auxiliary: neither explained nor observed."""
    if name in question.hypothesis:
        return {"diagtype": "target"}
    has_roles = question.hypothesis or question.unobservable
    is_chance = name in question.network and name not in question.network.choices
    if not has_roles or not is_chance or name in question.unobservable:
        return {}
    return {"diagtype": "observation", "ranked": "true"}


def _write_cases(root: ET.Element, contents: Contents, network: Network, ids: dict[str, str], notes: Notes) -> None:
    notes.add(file_notes.INTERVENED_CASES, *contents.case_interventions)
    cases = {name: findings for name, findings in contents.cases.items() if name not in contents.case_interventions}
    if (seen := contents.question.evidence) and "evidence" in _kept_parts(contents):
        present = next((name for name, findings in cases.items() if findings == seen), "Evidence")
        while present in contents.case_interventions or cases.get(present, seen) != seen:
            present += "*"
        cases[present] = seen
        notes.add(file_notes.EVIDENCE_AS_CASE, present)
    section = ET.Element("cases")
    for name, findings in cases.items():
        evidence = Evidence.of(contents.question.network, findings)
        if evidence.values:
            notes.add(file_notes.UNWRITTEN_CASES, name)
            continue
        case = ET.SubElement(section, "case", name=name)
        for node, index in evidence.states.items():
            ET.SubElement(case, "evidence", node=ids[node], state=network.discrete(ids[node]).states[index])
        for node, likelihoods in evidence.likelihoods.items():
            ET.SubElement(case, "softevidence", node=ids[node]).text = numbers(likelihoods / likelihoods.sum())
    if len(section) > 0:
        root.append(section)


def _write_node(nodes: ET.Element, node: Element) -> ET.Element:
    if isinstance(node, ContinuousNode):
        element = ET.SubElement(nodes, "equation", id=node.name)
    elif isinstance(node, Utility):
        element = ET.SubElement(nodes, "utility", id=node.name)
    else:
        element = ET.SubElement(nodes, "decision" if node.choice else "cpt", id=node.name)
        _write_states(element, node)
    if arcs_into(node):
        _add(element, "parents", " ".join(arcs_into(node)))
    if isinstance(node, ContinuousNode):
        _add(element, "definition", f"{node.name}={_equation(node, ())}")
    elif isinstance(node, Utility):
        _add(element, "utilities", numbers(node.table))
    elif not node.choice:
        _add(element, "probabilities", numbers(node.table))
    return element


def _write_states(element: ET.Element, node: DiscreteNode) -> None:
    for i, name in enumerate(node.states):
        state = ET.SubElement(element, "state", id=name)
        if node.state_labels and node.state_labels[i]:
            state.set("label", node.state_labels[i])
    if node.edges and not falling(node.edges):  # GeNIe's own intervals must rise
        _add(element, "intervals", " ".join(map(repr, node.edges)).replace("inf", "INF"))  # XML Schema's spelling


def _equation(node: ContinuousNode, row: tuple[int, ...]) -> str:
    """Return the part of the equation for these first discrete parents' states, with a Choose for each further one."""
    if len(row) == len(node.discrete_parents):
        return f"{written_mean(node, row)} + Normal(0,{math.sqrt(node.variance[row])!r})"
    branches = (_equation(node, (*row, state)) for state in range(node.variance.shape[len(row)]))
    return f"Choose({node.discrete_parents[len(row)]},{','.join(branches)})"


def _write_look(genie: ET.Element, node: Element, centre: Position) -> None:
    look = ET.SubElement(genie, "node", id=node.name)
    _add(look, "name", node.label or node.name)
    ET.SubElement(look, "interior", color="e5f6f7")
    ET.SubElement(look, "outline", color="000080")
    ET.SubElement(look, "font", color="000000", name="Arial", size="8")
    (x, y), (across, down) = map(round, centre), _HALF_BOX
    _add(look, "position", f"{x - across} {y - down} {x + across} {y + down}")
    own = properties(node)
    if isinstance(node, DiscreteNode) and not falling(node.edges):  # rising intervals are written with the states
        own.pop("edges", None)
    _write_comment(look, node.description, {key: own.get(key, "") for key in NODE_PROPERTIES})


def _write_comment(owner: ET.Element, description: str, values: dict[str, str]) -> None:
    lines = [description] if description else []
    lines += [f"{key} = {' '.join(value.splitlines())}" for key, value in values.items() if value]
    if lines:
        _add(owner, "comment", "\n".join(lines))


def _add(parent: ET.Element, tag: str, text: str) -> None:
    ET.SubElement(parent, tag).text = text
