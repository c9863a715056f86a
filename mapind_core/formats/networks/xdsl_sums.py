"""GeNIe's weighted sums of utilities, `<mau>` and `<maux>`.

A network's utilities are simply added up. So each is multiplied by its weight in the total, which is the sum, over the
paths from it to a node without children, of the product of the weights on the path. A weight may depend on decisions.
"""

import math
from dataclasses import dataclass

import numpy as np

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import check_items
from mapind_core.formats import file_notes
from mapind_core.formats.faults import fault
from mapind_core.formats.networks.drafts import Drafts, UtilityDraft, check_count
from mapind_core.formats.networks.elements import Element
from mapind_core.formats.networks.linear import Linear, read_sum, worked_out
from mapind_core.formats.networks.unrolling import Instance
from mapind_core.network.nodes import Array, Utility

SUMS = ("mau", "maux")
_ONE = Utility("one", (), np.ones(()))  # the weight of what is no part of any sum


@dataclass(frozen=True)
class _Sum:
    terms: list[str]  # the utilities and the other sums among its parents
    decisions: tuple[str, ...]
    weights: Array  # (*decisions, term)
    constant: Array  # (*decisions)


def fold(drafts: Drafts, instances: list[Instance]) -> None:
    """Multiply the weights of these sums into the utilities. What is left of a sum is its constant, if it has one."""
    if not drafts.keeps_utilities:
        return
    sums, work = {}, 0
    for instance in instances:
        if (found := _read(drafts, instance)) is None:
            drafts.give_up_utilities(file_notes.NONLINEAR_SUMS, instance.name)
            return
        work += found.weights.size
        check_items(work, instance.table.line)
        sums[instance.name] = found
    if not sums:
        return
    import networkx as nx  # It is slow to import, and few files have sums.

    graph = nx.DiGraph((name, term) for name, each in sums.items() for term in each.terms)
    graph.add_nodes_from(sums)
    if not nx.is_directed_acyclic_graph(graph):
        name = nx.find_cycle(graph)[0][0]
        raise fault(drafts[name].line, f"The arcs form a cycle: the utility {name!r} is a part of itself.")

    totals = _Totals(drafts)
    for name in nx.topological_sort(graph):
        weight = totals.weights.pop(name, _ONE)
        if isinstance(utility := drafts[name].node, Utility):
            totals.scale(name, utility, weight)
            continue
        own = sums[name]
        for i, term in enumerate(own.terms):
            totals.add(term, weight, Utility(name, own.decisions, own.weights[..., i]))
        if own.constant.any():
            totals.scale(name, Utility(name, own.decisions, own.constant, **drafts[name].details), weight)
        else:
            drafts.leave_out(name, "utility")
    drafts.notes.add(file_notes.WEIGHTED_SUMS, *sums)


class _Totals:
    """The weight in the total that each utility has so far, as a table over decisions."""

    def __init__(self, drafts: Drafts) -> None:
        self.drafts = drafts
        self.weights: dict[str, Utility] = {}

    def add(self, name: str, first: Utility, second: Utility) -> None:
        """Add the product of two weights to a utility's weight."""
        weight = self._combined(name, first, second, np.multiply)
        if name in self.weights:
            weight = self._combined(name, self.weights[name], weight, np.add)
        self.weights[name] = weight

    def scale(self, name: str, utility: Utility, weight: Utility) -> None:
        """Fill a draft with the utility times its weight."""
        self.drafts[name].node = self._combined(name, utility, weight, np.multiply)

    def _combined(self, name: str, first: Utility, second: Utility, operation: np.ufunc) -> Utility:
        parents = list(dict.fromkeys([*first.parents, *second.parents]))
        self.drafts.count_entries(name, [self.drafts[parent].width for parent in parents], self.drafts[name].line)
        with np.errstate(all="ignore"):  # The network refuses a number that has overflowed.
            table = operation(_along(first, parents), _along(second, parents))
        return first.with_table(table + 0.0, parents)  # adding 0.0 turns -0.0 into 0.0


def _along(utility: Utility, parents: list[str]) -> Array:
    """Return the table with an axis for each of these parents, of length 1 for one that it does not have."""
    padded = utility.table.reshape(utility.table.shape + (1,) * (len(parents) - utility.table.ndim))
    return np.moveaxis(padded, range(len(utility.parents)), [parents.index(name) for name in utility.parents])


def _read(drafts: Drafts, instance: Instance) -> _Sum | None:
    """Return a node's weights, or None if it is no weighted sum."""
    name, table = instance.name, instance.table
    parents = drafts.find_parents(name, instance.parents, table.line)
    terms = [parent.name for parent in parents if isinstance(parent, UtilityDraft)]
    decisions = tuple(parent.name for parent in parents if parent.choice)
    if len(terms) + len(decisions) < len(parents):
        return None
    rows = drafts.link(name, decisions, table.line).rows
    if table.tag == "maux":
        return _linear(instance, terms, decisions, rows)
    weights = np.asarray(table.one("weights").numbers(name) if terms else ())
    line = table.one("weights").line if terms else table.line
    check_count(weights, math.prod(rows) * len(terms), f"The list of weights of {name!r}", line)
    if not np.isfinite(weights).all():
        raise fault(line, f"A weight of {name!r} is {weights[~np.isfinite(weights)][0]}. It must be a finite number.")
    return _Sum(terms, decisions, weights.reshape(*rows, len(terms)), np.zeros(rows))


def _linear(instance: Instance, terms: list[str], decisions: tuple[str, ...], rows: tuple[int, ...]) -> _Sum | None:
    """Read a `<maux>`, which has an expression for each row of its decisions."""
    expressions = instance.table.all("expression")
    if instance.table is not instance.node or len(expressions) != math.prod(rows):
        return None
    # In every time slice, an expression names the parents as the template does.
    in_slice = dict(zip(instance.node.text_of("parents").split(), instance.parents, strict=True))
    columns = {term: i for i, term in enumerate(terms)}
    check_items(len(expressions) * len(terms), instance.table.line)
    weights, constant = np.zeros((len(expressions), len(terms))), np.zeros(len(expressions))
    for row, expression in enumerate(expressions):
        if (linear := _linear_form(expression)) is None:
            return None
        constant[row] = linear.constant
        for name, slope in linear.slopes.items():
            if (column := columns.get(in_slice.get(name, ""))) is None:
                return None
            weights[row, column] = slope
    return _Sum(terms, decisions, weights.reshape(*rows, len(terms)), constant.reshape(rows))


def _linear_form(expression: Element) -> Linear | None:
    tokens = expression.tokens()
    try:
        linear = worked_out(read_sum(tokens), {})
    except TooLarge:
        raise
    except MapindError:
        return None
    return linear if tokens.ended and not linear.normals else None
