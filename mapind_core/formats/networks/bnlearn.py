"""The fitted networks of R's bnlearn. A `bn.fit` is a named list of nodes, each with its parents and its numbers."""

import math
from collections.abc import Iterator

import numpy as np

from mapind_core.base.errors import MapindError, listed
from mapind_core.formats import file_notes
from mapind_core.formats.faults import NO_LINE
from mapind_core.formats.networks import r_objects
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.drafts import Draft, Drafts
from mapind_core.formats.networks.r_objects import Value
from mapind_core.network.nodes import Array

_NODE_CLASSES = {"bn.fit.dnode", "bn.fit.onode", "bn.fit.gnode", "bn.fit.cgnode"}
_INTERCEPT = "(Intercept)"

Axes = list[tuple[str, list[str]]]  # for each axis of an array: a parent's name, which may be empty, and its levels


def read(data: bytes) -> Contents:
    """Read the first network in the file. The data that it was fitted to, such as its residuals, is not kept."""
    objects = list(_objects(r_objects.parse(data), ""))
    networks = [(name, value) for name, value in objects if _is_network(value)]
    if not networks:
        raise _no_network(objects)
    (name, network), drafts = networks[0], Drafts()
    drafts.notes.add(file_notes.OTHER_NETWORKS, *(other for other, _ in networks[1:]))
    drafts.notes.add(file_notes.OTHER_OBJECTS, *(other for other, value in objects if not _is_network(value)))
    nodes = network.members()
    for node_name, node in nodes:
        drafts.declare(node_name, NO_LINE, _states(node_name, node), {})
    tables = [(drafts.link(node_name, node.member("parents").texts(), NO_LINE), node) for node_name, node in nodes]
    for draft, node in tables:
        if draft.states is None:
            draft.fill_regressions(_regressions(draft, node))
        else:
            draft.fill_with_gaps(_probabilities(draft, node.member("prob")))
    return drafts.opened(name)


def _objects(value: Value, name: str) -> Iterator[tuple[str, Value]]:
    """Return the objects of a file, each under the name that R would find it by. A list of networks is taken apart."""
    members = value.members()
    is_top_list = not name and members and not value.attribute("class").texts()
    if _is_network(value) or not (is_top_list or any(_is_network(member) for _, member in members)):
        yield name, value
        return
    for number, (key, member) in enumerate(members, 1):
        if not key:
            yield from _objects(member, f"{name}[[{number}]]")
        else:
            yield from _objects(member, f"{name}${key}" if name else key)


def _is_network(value: Value) -> bool:
    """Tell whether this is a network. One that has lost its class is known by its first node."""
    if classes := value.attribute("class").texts():
        return "bn.fit" in classes
    nodes = value.members()
    fields = dict(nodes[0][1].members()) if nodes else {}
    return "parents" in fields and ("prob" in fields or "coefficients" in fields)


def _no_network(objects: list[tuple[str, Value]]) -> MapindError:
    if any("bn" in value.attribute("class").texts() for _, value in objects):
        return MapindError("The file holds a network's arcs, but no numbers. In R, save the result of bn.fit.")
    names = [name for name, _ in objects if name]
    found = f", only {listed(names)}" if names else ""
    return MapindError(f"The file holds no fitted network of bnlearn{found}. In R, save the result of bn.fit.")


def _states(name: str, node: Value) -> list[str] | None:
    """Return a discrete node's states, which are on the first axis of its table. A continuous node has none."""
    if unknown := [kind for kind in node.attribute("class").texts() if kind not in _NODE_CLASSES]:
        raise MapindError(f"Node {name!r} is a {unknown[0]!r}. Only discrete and Gaussian nodes can be opened.")
    if "coefficients" in dict(node.members()):
        return None
    table = node.member("prob")
    axes = _axes(table.attribute("dimnames"))
    return axes[0][1] if axes else table.attribute("names").texts()


def _probabilities(draft: Draft, table: Value) -> Array:
    axes = _axes(table.attribute("dimnames"))[1:]
    return _rows(draft, table.numbers(), draft.width, axes, "table")


def _regressions(draft: Draft, node: Value) -> Array:
    """Return the rows of `Draft.fill_regressions`. bnlearn numbers them as `expand.grid(dlevels)` does."""
    coefficients, axes = node.member("coefficients"), _axes(node.member("dlevels"))
    terms = [_INTERCEPT, *draft.continuous_parents]
    means = _rows(draft, coefficients.numbers(), len(terms), axes, "list of coefficients")
    dimensions = _axes(coefficients.attribute("dimnames"))
    names = dimensions[0][1] if dimensions else coefficients.attribute("names").texts()
    if (order := _order(names, terms)) is not None:
        means = means[:, order]
    deviations = _rows(draft, node.member("sd").numbers(), 1, axes, "list of standard deviations")
    if (deviations < 0).any():
        raise MapindError(f"A standard deviation of {draft.name!r} is negative.")
    with np.errstate(all="ignore"):
        return np.hstack([means[:, :1], np.square(deviations), means[:, 1:]])


def _axes(levels: Value) -> Axes:
    return [(name, value.texts()) for name, value in levels.members()]


def _rows(draft: Draft, numbers: Array, width: int, axes: Axes, what: str) -> Array:
    """Turn an array of R, with a row's axis first and then `axes`, into rows with the last parent fastest."""
    subject, parents = f"The {what} of {draft.name!r}", draft.discrete_parents
    if len(axes) != len(parents):
        raise MapindError(f"{subject} names the levels of {len(axes):,} discrete parents, but it has {len(parents)}.")
    places = _order([name for name, _ in axes], [parent.name for parent in parents]) or list(range(len(axes)))
    orders = []
    for parent, place in zip(parents, places, strict=True):
        if (order := _order(axes[place][1], list(parent.states or ()))) is None:
            raise MapindError(f"{subject} has other levels for {parent.name!r} than that node has.")
        orders.append(order)
    if len(numbers) != (wanted := width * math.prod(draft.rows)):
        raise MapindError(f"{subject} has {len(numbers):,} numbers, but needs {wanted:,}.")
    array = numbers.reshape(width, *(len(levels) for _, levels in axes), order="F")
    array = array.transpose(*(place + 1 for place in places), 0)
    return array[np.ix_(*orders)].reshape(-1, width)


def _order(names: list[str], wanted: list[str]) -> list[int] | None:
    """Where each wanted name is among the names, or None unless those are just the wanted ones."""
    places = {name: place for place, name in enumerate(names)}
    return [places[name] for name in wanted] if sorted(names) == sorted(wanted) else None
