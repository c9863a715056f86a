"""Hugin's NET language, also written by SamIam, GeNIe, bnlearn, pgmpy and aGrUM."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.formats import file_notes
from mapind_core.formats.faults import dynamic, fault, located, not_chance
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.networks.attributes import PUNCTUATION, Attributes
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import STATE_LABEL, described, numbers_in, position, properties
from mapind_core.formats.networks.drafts import Draft, Drafts, UtilityDraft
from mapind_core.formats.networks.identifiers import Rule, renamed
from mapind_core.formats.networks.linear import Linear, mean_and_spread, read_normal, written_mean
from mapind_core.formats.networks.memory import with_memory_arcs
from mapind_core.formats.networks.tokens import Tokens, quoted
from mapind_core.formats.networks.writing import continuous, network_alone, numbers, states_where, texts, with_one_state
from mapind_core.network.checks import ROUNDING
from mapind_core.network.nodes import ContinuousNode, Element, Utility, arcs_into, falling

_COMMENT = r"%[^\n]*+"
_WORD = r'\[[-+\w.]++;[-+\w.]++[\[\]]|[^\s(){}=;|",%]++'  # aGrUM leaves states such as [1;2[ bare
_KINDS = ("net", "node", "potential", "decision", "utility", "function", "class", "instance", "temporal")
_IDENTIFIERS = Rule(re.compile(r"[A-Za-z_][A-Za-z0-9_]*"))
# What pgmpy's reader takes for syntax, even inside quotes.
_HARD_TEXT = re.compile(r"node |/\*|(?:states|data|potential)\s*[=(]")
_HARD_STATE = re.compile(rf'[^!-~]|[(),"\\]|//|{_HARD_TEXT.pattern}')


@dataclass
class _File:
    """A file's blocks, before their values are read."""

    net: Attributes
    name: str = ""  # of its class
    nodes: list[tuple[str, str, Attributes]] = field(default_factory=list)  # the kind, the name and the block
    potentials: list[tuple[str, list[str], Attributes]] = field(default_factory=list)  # node, parents and block


def read(text: str) -> Contents:
    """Read a Hugin NET file."""
    file, drafts = _parsed(Tokens(text, _COMMENT, _WORD)), Drafts(forgets=True)
    for kind, name, node in file.nodes:
        _declare(drafts, kind, name, node)
    tables = [
        (draft, potential)
        for name, parents, potential in file.potentials
        if (draft := drafts.connect(name, parents, potential.line))
    ]
    for draft, potential in tables:
        if isinstance(draft, UtilityDraft):
            _fill_utility(drafts, draft, potential)
        else:
            _fill(draft, potential)
    drafts.fill_missing()
    return drafts.opened(file.net.text("name") or file.name, file.net.text("credit"), file.net.text("hr_desc"))


def _parsed(tokens: Tokens) -> _File:
    """Parse the file's blocks.

    A file is a list of blocks, or one class that holds them. A lone class is a network like any other.
    """
    file = _File(Attributes(tokens, 1))
    if not tokens.keyword("class"):
        while not tokens.ended:
            if not _read_block(tokens, file):
                raise tokens.expected("'net', 'node' or 'potential'")
        return file
    file.name = tokens.name("the class's name")
    tokens.expect("{")
    while not tokens.take("}"):
        if not _read_block(tokens, file):
            _read_attribute(tokens, file.net)
    if tokens.keyword("class"):
        raise _object_oriented(tokens.line, "class", tokens.name())
    if not tokens.ended:
        raise tokens.expected("the end of the file after its class")
    return file


def _read_block(tokens: Tokens, file: _File) -> bool:
    """Add the block that comes next to the file, and say whether one did."""
    line, prefix = tokens.line, tokens.keyword("discrete", "continuous")
    match kind := tokens.keyword(*_KINDS):
        case "net":
            file.net = _block(tokens, line)
        case "node" | "decision" | "utility":
            kind = "continuous" if (prefix, kind) == ("continuous", "node") else kind
            file.nodes.append((kind, tokens.name("the node's name"), _block(tokens, line)))
        case "potential":
            tokens.expect("(")
            name = tokens.name("a node's name")
            parents = tokens.names(")", "a parent's name or ')'") if tokens.take("|") else []
            tokens.expect(")", "'|' or ')' after the one node of a potential")
            file.potentials.append((name, parents, _block(tokens, line)))
        case "function":
            raise not_chance(line, tokens.name("the node's name"), kind)
        case "class" | "instance":
            raise _object_oriented(line, kind, tokens.name())
        case "temporal":
            raise dynamic(line)
    return kind is not None


def _object_oriented(line: int, kind: str, name: str) -> MapindError:
    advice = "In Hugin, save it as a plain network (a domain)."
    return fault(line, f"This is an object-oriented network, with the {kind} {name!r}. {advice}")


def _block(tokens: Tokens, line: int) -> Attributes:
    block = Attributes(tokens, line)
    tokens.expect("{")
    while not tokens.take("}"):
        _read_attribute(tokens, block)
    return block


def _read_attribute(tokens: Tokens, block: Attributes) -> None:
    key = tokens.name("an attribute or '}'").lower()
    tokens.expect("=")
    block.remember(key)


def _declare(drafts: Drafts, kind: str, name: str, node: Attributes) -> None:
    states = None if kind in ("continuous", "utility") else _states(node)
    keys = [key for key in node.spans if key in ("label", "units", "entered", "edges") or key.startswith(STATE_LABEL)]
    found = {key: node.text(key) for key in keys}
    comments = [node.text(f"hr_state_{i}") for i in range(len(states or ()))]
    found["description"] = described(node.text("hr_desc"), states or (), comments)
    found["choice"] = "yes" if kind == "decision" else ""
    if pair := position(node.raw("position")):
        found["position"] = f"{pair[0]} {0 - pair[1]}"  # Hugin's y points up
    subtype, values = node.text("subtype").lower(), " ".join(node.names("state_values"))
    if subtype == "interval":
        found["edges"] = values
    elif subtype == "number" and numbers_in(values) != numbers_in(" ".join(states or ())):
        drafts.notes.add(file_notes.STATE_VALUES, name)
    if kind == "utility":
        drafts.declare_utility(name, node.line, found)
    else:
        drafts.declare(name, node.line, states, found)


def _states(node: Attributes) -> list[str]:
    """Numbered, interval and Boolean nodes may leave their states' labels empty."""
    labels = node.names("states")
    if any(labels):
        return labels
    subtype, values = node.text("subtype").lower(), node.names("state_values")
    if subtype == "boolean":
        return ["false", "true"]
    if subtype == "interval":
        return [f"{low} - {high}" for low, high in pairwise(values)]
    return values or [str(i) for i in range(len(labels))]


def _has_expression(potential: Attributes) -> bool:
    return bool(potential.raw("model_data").strip("() \t\r\n"))


def _fill_utility(drafts: Drafts, draft: Draft, potential: Attributes) -> None:
    table = potential.numbers("data", draft.name) if "data" in potential else ()
    if _has_expression(potential) and not any(table):  # a table is all zeros until it is generated
        drafts.give_up_utilities(file_notes.UNTABLED_UTILITIES, draft.name)
    elif "data" in potential:
        draft.fill(table)


def _fill(draft: Draft, potential: Attributes) -> None:
    has_expression = _has_expression(potential)
    if "data" not in potential:
        if has_expression:
            raise _only_an_expression(draft)
    elif draft.states is None:
        draft.fill_normals(_normals(potential, draft.name))
    else:
        rows = draft.as_rows(potential.numbers("data", draft.name))
        if has_expression and draft.width > 1 and (rows == 1).all():  # a table is all ones until it is generated
            raise _only_an_expression(draft)
        with np.errstate(all="ignore"):
            sums = rows.sum(axis=1, keepdims=True)
        unnormalised = (np.abs(sums - 1) > ROUNDING) & (sums > 0) & np.isfinite(sums)
        if unnormalised.any():
            draft.notes.add(file_notes.NORMALISED, draft.name)
        draft.fill(rows / np.where(unnormalised, sums, 1))


def _only_an_expression(draft: Draft) -> MapindError:
    advice = "In Hugin, generate the table from it and save again."
    return fault(draft.line, f"The table of {draft.name!r} is given only as an expression. {advice}")


def _normals(potential: Attributes, name: str) -> Iterator[Linear]:
    tokens = potential.open("data")
    while tokens.position < potential.spans["data"][1]:
        if tokens.keyword("normal"):
            line, normal = tokens.line, read_normal(tokens)
            with located(line):
                mean, variance = mean_and_spread(normal, {})
            yield Linear(mean.constant, mean.slopes, variance)
        elif not tokens.match(PUNCTUATION):
            raise tokens.expected(f"'normal' in the data of the continuous node {name!r}")


def write(contents: Contents, notes: Notes) -> str:
    """Return the network as Hugin NET text."""
    network = renamed(with_memory_arcs(network_alone(contents, notes), notes), _IDENTIFIERS, notes)
    notes.add(file_notes.PGMPY_NET_TEXT, *(name for name in network.nodes if name.endswith("node")))
    notes.add(file_notes.PGMPY_NET_TEXT, *states_where(network, _HARD_STATE.search))
    notes.add(file_notes.PGMPY_NET_TEXT, *filter(_HARD_TEXT.search, texts(network)))
    notes.add(file_notes.UNREAD_KINDS, *continuous(network), *network.choices, *network.utilities)
    notes.add(file_notes.PYAGRUM_ONE_STATE, *with_one_state(network))
    about = {"name": network.name, "credit": network.credit, "HR_Desc": network.description}
    blocks = [_written("net", {key: quoted(value) for key, value in about.items() if value})]
    blocks += map(_written_node, network.elements.values())
    for node in network.elements.values():
        given = " | " + " ".join(arcs_into(node)) if arcs_into(node) else ""
        values = {} if node.name in network.choices else {"data": _data(node, ())}
        blocks.append(_written(f"potential ({node.name}{given})", values))
    return "\n".join(blocks)


def _written_node(node: Element) -> str:
    """Write a node's block. What Hugin has no attribute for goes in attributes of our own, which it keeps."""
    values = {key: quoted(value) for key, value in properties(node).items() if key != "choice"}
    if node.description:
        values["HR_Desc"] = values.pop("description")
    if node.position:
        values["position"] = f"({round(node.position[0])} {round(-node.position[1])})"
    if isinstance(node, ContinuousNode):
        return _written(f"continuous node {node.name}", values)
    if isinstance(node, Utility):
        return _written(f"utility {node.name}", values)
    values = {"states": f"({' '.join(map(quoted, node.states))})", **values}
    if node.edges and not falling(node.edges):  # Hugin's own intervals must rise
        del values["edges"]
        values["subtype"] = "interval"
        values["state_values"] = f"({' '.join(map(repr, node.edges)).replace('inf', 'infinity')})"
    return _written(f"{'decision' if node.choice else 'node'} {node.name}", values)


def _written(head: str, values: dict[str, str]) -> str:
    return f"{head}\n{{\n" + "".join(f"    {key} = {value};\n" for key, value in values.items()) + "}\n"


def _data(node: Element, row: tuple[int, ...]) -> str:
    """Return the part of the table that starts with these parents' states, with a bracket for each further parent."""
    rows = node.variance.shape if isinstance(node, ContinuousNode) else node.table.shape[:-1]
    if len(row) < len(rows):
        return "(" + f"\n{' ' * (12 + len(row))}".join(_data(node, (*row, i)) for i in range(rows[len(row)])) + ")"
    if isinstance(node, ContinuousNode):
        return f"normal({written_mean(node, row)}, {float(node.variance[row])!r})"
    return f"({numbers(node.table[row])})"
