"""The joint distribution of every pair of nodes, all from one elimination tree.

Each table has a batch axis, with one case for each assignment of some carried nodes, such as the hypothesis. After the
pass down, which gives each clique's joint, one more pass up carries a matrix P(x = state | separator) with a column for
each state of each node below. Two nodes are independent given the clique where their branches meet, so all the pairs
between two branches are one matrix product.
"""

import math
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mapind_core.base.work import check_time
from mapind_core.inference.elimination import Conditionals, clique_tables
from mapind_core.inference.factors import summed
from mapind_core.inference.plan import EliminationPlan
from mapind_core.network.nodes import Array

Block = tuple[slice, slice, Array]  # rows, columns, and P(row's state, column's state, case) as (case, row, column)
Scope = tuple[str, ...]

BUNDLE = 2**11  # entries: up to here, stretching matrices to one scope is quicker than contracting them in twos
WORTH_COSTING = 2**20  # floats: below this, a crude bound on the memory will do
CARRIED_AT_ONCE = 2**22  # floats: a larger matrix is carried some columns at a time, which saves memory and time


@dataclass(slots=True, eq=False)
class _Branch:
    """A maximal clique with all that hangs below it. Without a clique, it is one target node."""

    scope: Scope  # what its columns depend on: the separator, or the target itself
    width: int = 0
    clique: Scope = ()
    below: list["_Branch"] = field(default_factory=list)
    bundles: list[tuple[Scope, list["_Branch"]]] = field(default_factory=list)  # `below`, grouped under shared scopes
    start: int = 0  # its first column

    @property
    def lone(self) -> bool:
        """Whether it holds nothing but its clique's first node, so that its matrix is that node's conditional."""
        return len(self.clique) == len(self.scope) + 1 and len(self.below) == 1 and not self.below[0].clique


class _Clique(NamedTuple):
    """What the pass down leaves for the pass up. Each table has the cases first."""

    joint: Array  # P(clique, case)
    separator: Array  # P(separator, case), with an axis of length one for each other node of the clique
    marginals: list[Array]  # P(scope, case) for each bundle


class _Matrix(NamedTuple):
    scope: Scope
    columns: slice
    values: Array  # P(column | scope), as (case, *scope, column)


class PairTree:
    """A plan with a column for each state of each target. A branch's columns lie together.

    Column 0 stands for no node at all, so that a single node is its pair with column 0.
    """

    def __init__(
        self, plan: EliminationPlan, sizes: Mapping[str, int], targets: Collection[str], pairs: bool, cases: int
    ) -> None:
        self.plan, self.sizes, self.pairs = plan, sizes, pairs
        self.root = _Branch(())
        self.branches: list[_Branch] = []  # depth first and children first, so that few matrices wait at once
        self.first_column: dict[str, int] = {}
        self._grow(targets)
        self.shape = self.root.width + 1, self.root.width + 1 if pairs else 1  # of the table that the blocks fill
        carrying = self._bundle(BUNDLE / cases) if pairs else 0
        self._number_columns()
        self.work = 4 * plan.total + carrying + math.prod(self.shape)  # for each case, like the next
        self.floats = 4 * plan.total + plan.peak + 2 * carrying + math.prod(self.shape) // 2  # were nothing freed
        if pairs and self.floats > WORTH_COSTING:
            self.floats = self._floats_for_pairs()

    def _grow(self, targets: Collection[str]) -> None:
        """Make the tree of maximal cliques, without the branches that hold no target."""
        waiting: dict[str, list[_Branch]] = {}
        for clique, count in self.plan.maximal_cliques:
            branch = _Branch(clique[count:], clique=clique)
            for name in clique[:count]:
                branch.below += waiting.pop(name, ())
                if name in targets:
                    branch.below.append(_Branch((name,), self.sizes[name]))
            branch.width = sum([child.width for child in branch.below])
            if not branch.width:
                continue
            if branch.scope:
                waiting.setdefault(branch.scope[0], []).append(branch)
            else:
                self.root.below.append(branch)
        self.root.width = sum(branch.width for branch in self.root.below)
        stack = list(self.root.below)
        while stack:
            self.branches.append(branch := stack.pop())
            stack += [child for child in branch.below if child.clique]
        self.branches.reverse()

    def _bundle(self, allowance: float) -> int:
        """Group each clique's branches, and give the work of carrying their matrices."""
        work = 0
        for branch in self.branches:
            whole = self._entries(branch.clique) * branch.width
            if whole <= allowance * len(branch.below):
                branch.bundles = [(branch.clique, branch.below)]
                work += 2 * whole
                continue
            width = 0
            for child in sorted(branch.below, key=lambda child: self._entries(child.scope)):
                scope, members = branch.bundles[-1] if branch.bundles else ((), [])
                wider = tuple([name for name in branch.clique if name in scope or name in child.scope])
                if members and self._entries(wider) * (width + child.width) <= allowance * (len(members) + 1):
                    branch.bundles[-1], width = (wider, [*members, child]), width + child.width
                else:
                    branch.bundles.append((child.scope, [child]))
                    width = child.width
            branch.below = [child for _, members in branch.bundles for child in members]
            scopes = [branch.scope, *(scope for scope, _ in branch.bundles)]
            work += 2 * max(map(self._entries, scopes)) * branch.width
        return work

    def _floats_for_pairs(self) -> int:
        """The most that is held at once. A matrix waits only until its parent clique has taken it in."""
        tables = sum([self.plan.entries[clique[0]] for clique, _ in self.plan.maximal_cliques])
        matrices: dict[_Branch, int] = {}
        waiting, most = 0, self.plan.peak
        for branch in self.branches:
            separator = self._entries(branch.scope)
            tables += separator + sum([self._entries(scope) for scope, _ in branch.bundles])
            matrices[branch] = separator * branch.width
            most = max(most, waiting + self._floats_to_pass_up(branch))
            waiting += matrices[branch] - sum([matrices.pop(child, 0) for child in branch.below])
        return tables + max(most, _two_blocks(self.root))

    def _floats_to_pass_up(self, branch: _Branch) -> int:
        """What one clique needs, beside the matrices that are waiting."""
        shapes = [(self._entries(scope), sum([each.width for each in members])) for scope, members in branch.bundles]
        stretched = sum(
            height * width
            for (height, width), (_, members) in zip(shapes, branch.bundles, strict=True)
            if len(members) > 1 or not members[0].clique
        )
        between = [min(a[0] * b[1], b[0] * a[1]) for a, b in combinations(shapes, 2)]
        made = max(self._entries(branch.scope) * branch.width, stretched, *between)
        clique, largest = self._entries(branch.clique), max(made, *map(math.prod, shapes))
        scratch = 2 * clique + 2 * min(largest, max(CARRIED_AT_ONCE, clique))
        return stretched + made + scratch + _two_blocks(branch)

    def _number_columns(self) -> None:
        self.root.start = 1
        for branch in (self.root, *reversed(self.branches)):
            column = branch.start
            for child in branch.below:
                child.start, column = column, column + child.width
                if not child.clique:
                    self.first_column[child.scope[0]] = child.start

    def _entries(self, scope: Scope) -> int:
        return math.prod([self.sizes[name] for name in scope])

    def blocks(self, conditionals: Conditionals, weights: Array) -> Iterator[Block]:
        """Yield the table of pairs below its diagonal, in blocks. `weights` is P(case), on any scale.

        For pairs the conditionals must be by clique, and for single nodes by node.
        """
        return self._pairs(conditionals, weights) if self.pairs else self._singles(conditionals, weights)

    def _singles(self, conditionals: Conditionals, weights: Array) -> Iterator[Block]:
        for name, joint in clique_tables(self.plan, conditionals):
            if column := self.first_column.get(name):
                marginal = joint.reshape(len(joint), -1, joint.shape[-1]).sum(axis=1) * weights
                yield slice(column, column + len(joint)), slice(0, 1), marginal.T[..., None]

    def _pairs(self, conditionals: Conditionals, weights: Array) -> Iterator[Block]:
        cliques = self._pass_down(conditionals, weights)
        matrices: dict[_Branch, Array] = {}
        for branch in self.branches:
            if branch.lone:
                matrices[branch] = conditionals.pop(branch.clique[0]).swapaxes(0, -1)
            else:
                matrices[branch] = yield from self._pass_up(branch, cliques.pop(branch), matrices)
        singles = weights[:, None, None].repeat(self.shape[0], axis=2)
        for branch in self.root.below:  # Separate trees are independent.
            columns, own = slice(branch.start, branch.start + branch.width), matrices[branch][:, None]
            singles[..., columns] *= own
            yield columns, slice(0, branch.start), own.mT * singles[..., : branch.start]

    def _pass_down(self, conditionals: Conditionals, weights: Array) -> dict[_Branch, _Clique]:
        """The tables of each maximal clique. The conditionals that go into them are used up, to free their memory."""
        cliques = {}
        separators = dict.fromkeys(self.root.below, weights)  # P(separator, case)
        for branch in reversed(self.branches):
            if branch.lone:
                continue
            check_time()
            table = conditionals.pop(branch.clique[0])
            above = separators.pop(branch)
            separator = above.reshape(len(above), *[1] * (len(branch.clique) - len(branch.scope)), *above.shape[1:])
            joint = np.multiply(table.transpose(-1, *range(table.ndim - 1)), separator, order="C")
            marginals = [_arranged(joint, branch.clique, scope) for scope, _ in branch.bundles]
            for (scope, members), marginal in zip(branch.bundles, marginals, strict=True):
                for child in members:
                    if child.clique and not child.lone:
                        separators[child] = _arranged(marginal, scope, child.scope)
            cliques[branch] = _Clique(joint, separator, marginals)
        return cliques

    def _pass_up(
        self, branch: _Branch, tables: _Clique, matrices: dict[_Branch, Array]
    ) -> Generator[Block, None, Array]:
        """Yield the pairs that meet in one clique, and return the branch's matrix."""
        joint, separator, marginals = tables
        bundles = [self._stretched(scope, members, matrices) for scope, members in branch.bundles]
        for bundle, (_, members), marginal in zip(bundles, branch.bundles, marginals, strict=True):
            if len(members) > 1:
                yield from _within(bundle, members, marginal)
        for earlier, later in combinations(bundles, 2):
            yield later.columns, earlier.columns, _between(joint, branch.clique, later, earlier)
        joint /= np.maximum(separator, math.ulp(0))  # It is now P(clique | separator, case).
        return _carried(joint, branch.clique, bundles, branch.scope)

    def _stretched(self, scope: Scope, members: list[_Branch], matrices: dict[_Branch, Array]) -> _Matrix:
        """The members' matrices as one, over a scope that holds all of theirs."""
        parts = [matrices.pop(member) if member.clique else _identity(member.width) for member in members]
        start, stop = members[0].start, members[-1].start + members[-1].width
        if len(members) == 1 and members[0].scope == scope:
            return _Matrix(scope, slice(start, stop), parts[0])
        values = np.empty((max(map(len, parts)), *[self.sizes[name] for name in scope], stop - start))
        for member, matrix in zip(members, parts, strict=True):
            axes = [slice(None) if name in member.scope else None for name in scope]
            values[..., member.start - start : member.start - start + member.width] = matrix[:, *axes]
        return _Matrix(scope, slice(start, stop), values)


def _two_blocks(branch: _Branch) -> int:
    """The most floats in two blocks of pairs that meet in a branch. One is still in use while the next is made."""
    side = max(branch.width // 2, *[child.width for child in branch.below], 0)
    return 2 * (side + 1) * (branch.width - side + 1)


def _within(bundle: _Matrix, members: list[_Branch], joint: Array) -> Iterator[Block]:
    """The pairs between each member of a bundle and the members before it."""
    start, flat = bundle.columns.start, _flat(bundle.values)
    joint = joint.reshape(len(joint), 1, -1)
    for member in members[1:]:
        before = member.start - start
        block = np.multiply(flat.mT[:, before : before + member.width], joint, order="C") @ flat[..., :before]
        yield slice(member.start, member.start + member.width), slice(start, member.start), block


def _between(joint: Array, clique: Scope, rows: _Matrix, columns: _Matrix) -> Array:
    """The pairs between two bundles. One is carried to the other's scope, whichever way makes the smaller table."""
    height, width = rows.values.shape[-1], columns.values.shape[-1]
    if math.prod(rows.values.shape[1:-1]) * width > math.prod(columns.values.shape[1:-1]) * height:
        return _between(joint, clique, columns, rows).mT
    return _flat(rows.values).mT @ _flat(_carried(joint, clique, [columns], rows.scope))


def _flat(matrix: Array) -> Array:
    """As (case, entry of the scope, column)."""
    return matrix.reshape(len(matrix), -1, matrix.shape[-1])


def _carried(table: Array, clique: Scope, matrices: list[_Matrix], scope: Scope) -> Array:
    """Σ table × matrix over the nodes outside `scope`, for adjacent matrices, as (case, *scope, column)."""
    first, last = matrices[0].columns.start, matrices[-1].columns.stop
    result = np.empty((len(table), *[table.shape[clique.index(name) + 1] for name in scope], last - first))
    for matrix in matrices:
        _carry(table, clique, matrix, scope, result[..., matrix.columns.start - first : matrix.columns.stop - first])
    return result


def _carry(table: Array, clique: Scope, matrix: _Matrix, scope: Scope, result: Array) -> None:
    """Fill in one matrix's columns, by a stack of matrix products."""
    shared = [name for name in scope if name in matrix.scope]
    new = [name for name in scope if name not in matrix.scope]
    gone = [name for name in matrix.scope if name not in scope]
    left = _arranged(table, clique, shared + new + gone)
    right = matrix.values.transpose(0, *[matrix.scope.index(name) + 1 for name in shared + gone], -1)
    result = result.transpose(0, *[scope.index(name) + 1 for name in shared + new], -1)
    stack, inner = math.prod(left.shape[1 : len(shared) + 1]), math.prod(left.shape[len(scope) + 1 :])
    left, width = left.reshape(len(left), stack, -1, inner), result.shape[-1]
    step = max(1, CARRIED_AT_ONCE * width // max(result.size, right.size))
    for start in range(0, width, step):
        check_time()
        columns = right[..., start : start + step].reshape(len(right), stack, inner, -1)
        result[..., start : start + step] = (left @ columns).reshape(*result.shape[:-1], -1)


def _arranged(table: Array, clique: Scope, names: Sequence[str]) -> Array:
    """A clique's table as (case, *names), summed over its other nodes."""
    if names == clique:
        return table
    kept = [name for name in clique if name in names]
    table = summed(table, tuple([axis for axis, name in enumerate(clique, 1) if name not in names]))
    return table.transpose(0, *[kept.index(name) + 1 for name in names])


@cache
def _identity(size: int) -> Array:
    return np.eye(size)[None]
