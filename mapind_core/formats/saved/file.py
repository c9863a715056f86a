"""The saved file: a whole workspace as JSON with a format version. `schema` gives its fields."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from mapind_core.base.criterion import Criterion
from mapind_core.base.errors import MapindError, NodeError, did_you_mean
from mapind_core.base.limits import check_node_count, check_table_size
from mapind_core.formats.faults import fault, located
from mapind_core.formats.json_text import line_of
from mapind_core.network.edits.numbers import Grid
from mapind_core.network.findings import Evidence
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, Element, Node, Utility
from mapind_core.network.origin import Origin, Reading, Search, recalled
from mapind_core.planning.terms import Terms, checked_costs
from mapind_core.question import Question
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.session.workspace import ReportText, Settings, TypedRows, Workspace

if TYPE_CHECKING:
    from pydantic import BaseModel

    from mapind_core.formats.saved import schema

    Saved = schema.Discrete | schema.Continuous | schema.Utility

FORMAT = "mapind"
VERSION = 3

Schema = TypeVar("Schema", bound="BaseModel")
Sizes = Mapping[str, int | None]  # the number of states of each node, or None for a continuous one

_ABOUT = {"label", "units", "description", "position", "entered"}
_PAIRS = ("kinds", "cuts", "columns", "missing_in", "layout")  # the fields of a reading that are saved as objects


def write(workspace: Workspace) -> str:
    """Return the text of the workspace's saved file."""
    return joined(network_text(workspace.network), rest_text(workspace))


def joined(network: str, rest: str, version: int = VERSION) -> str:
    """Make the file from its two parts. They are made apart, since the network is large and seldom changes."""
    return f'{{\n"format": "{FORMAT}",\n"version": {version},\n{rest},\n"network": {network}\n}}\n'


def network_text(network: Network) -> str:
    """Return the network as JSON, with a line for each node."""
    nodes = ",\n".join(f"  {_json(_node_fields(node))}" for node in network)
    utilities = ",".join(f"\n  {_json(_fields(utility))}" for utility in network.utilities.values())
    about = ", ".join(f'"{key}": {_json(getattr(network, key))}' for key in ("name", "credit", "description"))
    if network.origin:
        about += f', "origin": {_origin_text(network.origin)}'
    return f'{{{about}, "nodes": [\n{nodes}\n], "utilities": [{utilities}]}}'


def _origin_text(origin: Origin) -> str:
    plain_origin = vars(origin) | {
        "search": origin.search and asdict(origin.search),
        "start": origin.start and json.loads(network_text(origin.start)),
        "reading": asdict(origin.reading) | {key: dict(getattr(origin.reading, key)) for key in _PAIRS},
        "confidence": [{"arc": arc, "share": share} for arc, share in origin.confidence],
    }
    return _json(plain_origin)


def question_fields(workspace: Workspace) -> dict[str, Any]:
    """Return the fields that a saved file shares with a link."""
    network = workspace.network
    return {
        "evidence": Evidence.of(network, workspace.evidence).findings,
        "hypothesis": network.known(workspace.hypothesis),
        "unobservable": network.known(workspace.unobservable),
        "settings": asdict(workspace.settings),
        "costs": {name: workspace.costs[name] for name in network.nodes if name in workspace.costs},
        "stakes": workspace.stakes,
        "tests_done": workspace.tests_done,
        "measured": workspace.measured,
        "interventions": workspace.interventions,
        "deciding": workspace.deciding,
        "choices": workspace.choices,
        "goal": workspace.goal,
    }


def rest_text(workspace: Workspace) -> str:
    """Return all but the network, as the members of a JSON object."""
    parts = question_fields(workspace) | {
        "cases": {name: _case_fields(workspace, name) for name in workspace.cases},
        "open_case": workspace.open_case if workspace.open_case in workspace.cases else None,
        "typed": [
            {"node": name, "row": row, "cells": cells}
            for name, rows in workspace.typed.items()
            for row, cells in rows.items()
        ],
    }
    return ",\n".join(f'"{key}": {_json(part)}' for key, part in parts.items())


def _case_fields(workspace: Workspace, name: str) -> dict[str, Any]:
    title, notes = workspace.reports.get(name, ReportText())
    findings, interventions = workspace.case(name)
    return {
        "evidence": Evidence.of(workspace.network, findings).findings,
        "interventions": interventions,
        "report_title": title,
        "report_notes": notes,
        "tests_done": workspace.case_tests.get(name, ()),
    }


def _fields(element: Element) -> dict[str, Any]:
    own = {part.name: getattr(element, part.name) for part in fields(element)}
    own |= {key: value.ravel().tolist() for key, value in own.items() if isinstance(value, np.ndarray)}
    return own | {"position": None if element.position is None else list(map(float, element.position))}


def _node_fields(node: Node) -> dict[str, Any]:
    own = {"name": node.name, "kind": "continuous", **_fields(node)}
    if isinstance(node, DiscreteNode):
        own |= {"kind": "discrete", "edges": [edge if math.isfinite(edge) else repr(edge) for edge in node.edges]}
    return own


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def is_saved(document: Any) -> bool:
    """Tell whether parsed JSON is meant to be a saved file, however damaged."""
    if not isinstance(document, dict):
        return False
    return document.get("format") == FORMAT or ("network" in document and "cpds" not in document)


def read(document: dict[str, Any], text: str) -> Workspace:
    """Return the saved workspace. `document` is `text` parsed, and the text serves to find a fault's line."""
    file = _up_to_date(document, text)
    origin = _origin(file.network.origin, text) if file.network.origin else None
    network = recalled(_network(file.network, text, origin))
    workspace = asked(network, file, text)
    cases, reports, case_tests, case_interventions = {}, {}, {}, {}
    for name, case in file.cases.items():
        with _within(name, text, "the case "):
            given = Question.of(network, case.evidence, case.interventions)
            cases[name] = given.evidence
            if given.interventions:
                case_interventions[name] = given.interventions
            if case.tests_done:
                case_tests[name] = network.known(case.tests_done)
        if case.report_title or case.report_notes:
            reports[name] = ReportText(case.report_title, case.report_notes)
    with _within("open_case", text):
        if file.open_case is not None and file.open_case not in cases:
            raise MapindError(f"No case {file.open_case!r}.{did_you_mean(file.open_case, cases)}")
    with _within("typed", text):
        typed = _typed(network, file.typed)
    workspace = replace(workspace, cases=cases, case_tests=case_tests, case_interventions=case_interventions)
    return replace(workspace, reports=reports, open_case=file.open_case, typed=typed)


def asked(network: Network, file: "schema.Question", text: str) -> Workspace:
    """Return the network with a file's question, each part of which is checked against it."""
    with _within("hypothesis", text):
        workspace = Workspace(network).with_hypothesis(file.hypothesis)
    with _within("choices", text):
        workspace = workspace.with_choices(file.choices)
    with _within("goal", text):
        workspace = workspace.with_goal(file.goal)
    with _within("evidence", text):
        workspace = workspace.observe(file.evidence)
    with _within("interventions", text):
        Question.of(network, file.evidence, file.interventions)  # It refuses a node that is both seen and set.
        workspace = workspace.intervene(file.interventions)
    with _within("stakes", text):
        workspace = workspace.with_stakes(file.stakes)
    with _within("unobservable", text):
        unobservable = frozenset(network.known(file.unobservable))
    with _within("costs", text):
        costs = checked_costs(network, file.costs)
    with _within("tests_done", text):
        workspace = replace(workspace, tests_done=network.known(file.tests_done))
    with _within("measured", text):
        workspace = workspace if file.measured is None else workspace.with_measured(file.measured)
    with _within("settings", text):
        settings = Settings(**dict(file.settings))
        for epsilon in (settings.epsilon, settings.bits):
            Criterion.of(settings.distance, epsilon, settings.d)
        Doubts(settings.row_cases, settings.share)
        Terms.of(network, settings.max_tests, costs, settings.wrong)
        if not 0 <= settings.threshold <= 1:
            raise MapindError(f"The threshold must be from 0 to 1, not {settings.threshold:g}.")
    return replace(workspace, unobservable=unobservable, costs=costs, settings=settings, deciding=file.deciding)


def _up_to_date(document: dict[str, Any], text: str) -> "schema.File":
    """Check the document against the schema of its own version, and migrate it from each version to the next."""
    from mapind_core.formats.saved import schema, version_1, version_2  # Pydantic is slow to import.

    version = document.get("version")
    if type(version) is not int or version < 1:
        raise fault(line_of("version", text), f"The saved file needs its format's 'version', such as {VERSION}.")
    if version > VERSION:
        raise fault(
            line_of("version", text),
            f"It was saved by a newer version of mapind (format {version}; this one reads up to {VERSION}). "
            "Upgrade mapind to open it.",
        )
    network = document.get("network")
    if isinstance(network, dict) and isinstance(network.get("nodes"), list):
        with located(line_of("network", text)):
            check_node_count(len(network["nodes"]))
    if version <= 1:
        document = version_1.migrated(validated(version_1.File, document, text))
    if version <= 2:
        document = version_2.migrated(validated(version_2.File, document, text))
    return validated(schema.File, document, text)


def validated(shape: type[Schema], document: dict[str, Any], text: str) -> Schema:
    """Check a document against a schema, and name the line and the field of its first fault."""
    from pydantic import ValidationError

    try:
        return shape.model_validate(document)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
    path = first["loc"]
    line, where = line_of(str(path[0]), text), ".".join(map(str, path))
    if path[:2] == ("network", "nodes") and path[3:]:
        name = str(document["network"]["nodes"][path[2]].get("name", ""))
        line, where = _node_line(name, text), f"{'.'.join(map(str, path[4:]))} of node {name!r}"
    elif path[:2] == ("network", "utilities") and path[3:]:
        name = str(document["network"]["utilities"][path[2]].get("name", ""))
        line, where = _node_line(name, text), f"{'.'.join(map(str, path[3:]))} of the utility {name!r}"
    problem = {"model_type": "Input should be an object", "extra_forbidden": "There is no such field"}
    raise fault(line, f"In {where}: {problem.get(first['type'], first['msg'])}.")


@contextmanager
def _within(key: str, text: str, kind: str = "") -> Iterator[None]:
    try:
        yield
    except MapindError as error:
        raise fault(line_of(key, text), f"In {kind}{key!r}: {error}") from None


def _origin(saved: "schema.Origin", text: str) -> Origin:
    parts: dict[str, Any] = {
        "search": Search(**_frozen_fields(saved.search)) if saved.search else None,
        "start": _network(saved.start, text) if saved.start else None,
        "reading": Reading(**_frozen_fields(saved.reading)),
        "confidence": tuple((_frozen(entry.arc), entry.share) for entry in saved.confidence),
    }
    return Origin(**(_frozen_fields(saved) | parts))


def _frozen_fields(part: "BaseModel") -> dict[str, Any]:
    return {key: _frozen(value) for key, value in part}


def _frozen(value: Any) -> Any:
    """Return a value of JSON with a tuple for each list, and a tuple of pairs for each object."""
    if isinstance(value, dict):
        return tuple((key, _frozen(item)) for key, item in value.items())
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _network(saved: "schema.PlainNetwork", text: str, origin: Origin | None = None) -> Network:
    sizes = {node.name: len(node.states) if node.kind == "discrete" else None for node in saved.nodes}
    try:
        nodes = [_node(node, sizes) for node in saved.nodes]
        utilities = [_utility(utility, sizes) for utility in saved.utilities]
        return Network(
            nodes, saved.name, saved.credit, description=saved.description, origin=origin, utilities=utilities
        )
    except NodeError as error:
        raise fault(_node_line(error.node, text), str(error)) from None
    except MapindError as error:
        raise type(error)(f"Line {line_of('network', text)}: {error}") from None


def _array(saved: "Saved", parents: Sequence[str], sizes: Sizes, field: str, *last: int) -> Array:
    """Give a flat list its axes: one for each discrete parent, and then `last`."""
    shape = []
    for parent in parents:
        if (size := sizes.get(parent)) is None:
            hint = "" if parent in sizes else did_you_mean(parent, sizes)
            raise NodeError(f"The parent {parent!r} of {saved.name!r} is not a discrete node.{hint}", saved.name)
        shape.append(size)
    check_table_size(saved.name, [*shape, math.prod(last)])
    numbers, wanted = getattr(saved, field), math.prod([*shape, *last])
    if len(numbers) != wanted:
        raise NodeError(f"The {field} of {saved.name!r} needs {wanted:,} numbers, not {len(numbers):,}.", saved.name)
    return np.reshape(numbers, (*shape, *last))


def _utility(saved: "schema.Utility", sizes: Sizes) -> Utility:
    table = _array(saved, saved.parents, sizes, "table")
    return Utility(saved.name, tuple(saved.parents), table, **saved.model_dump(include=_ABOUT))


def _node(node: "schema.Discrete | schema.Continuous", sizes: Sizes) -> Node:
    array = partial(_array, node, node.parents if node.kind == "discrete" else node.discrete_parents, sizes)
    about = node.model_dump(include=_ABOUT)
    if node.kind == "discrete":
        about.update(state_labels=node.state_labels, edges=node.edges, choice=node.choice)
        about.update(interval_states=node.interval_states, shown=node.shown)
        about["counts"] = None if node.counts is None else array("counts")
        return DiscreteNode(
            node.name, tuple(node.states), tuple(node.parents), array("table", len(node.states)), **about
        )
    numbers = array("intercept"), array("coefficients", len(node.continuous_parents)), array("variance")
    return ContinuousNode(node.name, tuple(node.discrete_parents), tuple(node.continuous_parents), *numbers, **about)


def _node_line(name: str, text: str) -> int:
    starts = [found.start() for found in re.finditer(rf'"name"\s*+:\s*+{re.escape(_json(name[:200]))}', text)]
    return text.count("\n", 0, starts[-1]) + 1 if starts else line_of("network", text)


def _typed(network: Network, rows: "list[schema.TypedRow]") -> Mapping[str, TypedRows]:
    grids = {name: Grid.of(network, name) for name in dict.fromkeys(row.node for row in rows)}
    typed: dict[str, dict[int, tuple[str, ...]]] = {name: {} for name in grids}
    for row in rows:
        if not 0 <= row.row < grids[row.node].height or len(row.cells) != len(grids[row.node].columns):
            raise MapindError(f"The table of {row.node!r} has no row {row.row} of {len(row.cells):,} cells.")
        typed[row.node][row.row] = tuple(row.cells)
    return typed
