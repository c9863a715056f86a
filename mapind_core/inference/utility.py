"""Expected utility as an objective, by Cooper's reduction of an influence diagram to a Bayesian network.

Each choice that is still to be made is a root with equal probabilities. One more node, the lottery, has the states

    gain    with probability Σⱼ uⱼ⁺ / M
    loss    with probability Σⱼ uⱼ⁻ / M
    rest    otherwise

where uⱼ⁺ and uⱼ⁻ are the positive and negative parts of utility j, and M = Σⱼ max |uⱼ|. Then E[U] is M times
P(gain) − P(loss). Gains and losses are carried apart, so a penalty of −10⁹ on one option blurs no other.

The hypothesis is the present choices, then what each later choice sees and that choice, and last the lottery. Backward
induction turns its joint into the value of each option a:

    V(a, r) = N M  Σ_o₁ max_d₁ … Σ_oₖ max_dₖ  [P(a, o, d, gain, r, e) − P(a, o, d, loss, r, e)]

N is the number of ways to make all the choices, and undoes their equal probabilities.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MOST_OPTIONS, require_room
from mapind_core.inference.elimination import reduced
from mapind_core.inference.factors import BATCH, Factor, Indices, Mask, batch_size, product
from mapind_core.inference.objectives import Lead, Objective, Outcomes, Stopping, pick
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import Ranking, States
from mapind_core.network.agenda import Agenda
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, DiscreteNode, Utility

TIE = 1e-9  # Two options tie within this share of the larger of their expected |U|.
ROUND_OFF = 1e-13  # A value below this share of its expected |U| is zero.
MOST_LISTED = 2**17  # assignments of the hypothesis that are worth listing, for the passes that sets share
TABLE_FLOATS = 8  # that are held for each entry of the hypothesis's joint

_OWN = "\0"  # The name of each node that the reduction adds starts with this, which no file can hold.


class NeedsStates(MapindError):
    """A later choice is shown a continuous node."""


class Values(NamedTuple):
    """Each is (option, ...)."""

    mean: Array  # E[U]
    size: Array  # E[Σ |uⱼ|], against which a tie is measured


@dataclass(frozen=True, eq=False)
class ExpectedUtility(Objective):
    """The answer is the option of highest value. Its loss is how far that falls short of `ceiling`."""

    PLAN_TIE = 1e-12  # The loss is measured from the ceiling, so it can be far larger than the values that matter.

    agenda: Agenda
    utilities: tuple[Utility, ...]
    signs: tuple[int, ...]  # of the lottery's states

    @classmethod
    def of(cls, network: Network, agenda: Agenda, utilities: Sequence[Utility]) -> "ExpectedUtility":
        """Reduce a decision. The result's `network` is the given one with the lottery and its helpers added."""
        _check_size(network, agenda)
        used = [sign for sign in (1, -1) if any((sign * each.table > 0).any() for each in utilities)]
        signs = (*(used or [1]), 0)
        # A later choice sees a copy of each node, since the node itself may be observed now, as a candidate.
        copies = [_copy(network.discrete(name)) for stage in agenda.later for name in stage.seen]
        lotteries = list(_lotteries(utilities, signs))
        stages = [name for seen, choice in agenda.later for name in (*map(_copy_name, seen), choice)]
        hypothesis = (*agenda.present, *stages, lotteries[-1].name)
        return cls(network.with_descendants([*copies, *lotteries]), hypothesis, agenda, tuple(utilities), signs)

    @property
    def subject(self) -> tuple[str, ...]:
        return self.agenda.present

    @property
    def linear(self) -> bool:
        return not self.agenda.later

    @cached_property
    def block(self) -> int:
        return math.prod(self._shape) // self._options

    @cached_property
    def definitions(self) -> frozenset[str]:
        return frozenset(name for name in self.network.nodes if name.startswith(_OWN) or name in self.hypothesis)

    @property
    def floats(self) -> int:
        return TABLE_FLOATS * math.prod(self._shape)

    @cached_property
    def unit(self) -> float:
        return _largest(self.utilities) or 1.0

    @cached_property
    def ceiling(self) -> float:
        """A value that no option comes near, so that no loss is negative or lost in round-off."""
        return 2 * sum(max(float(each.table.max()), 0.0) for each in self.utilities)

    def values(self, joint: Array) -> Values:
        """Find each option's value, times the chance of its outcome, from the joint as (assignment, ...)."""
        mean, size = self.worths(joint)
        return Values(*self.induce(mean, [mean, size]))

    def worths(self, joint: Array) -> Values:
        """Do the same for each cell, as (option, *stage, ...). A cell fixes all of the hypothesis but the lottery."""
        parts = joint.reshape(len(joint) // len(self.signs), len(self.signs), math.prod(joint.shape[1:]))
        signs = self._ways * self.unit * np.array(self.signs, float)
        shape = (len(joint) // self.block, *self._stage_shape, *joint.shape[1:])
        return Values((signs @ parts).reshape(shape), (np.abs(signs) @ parts).reshape(shape))

    def induce(self, guide: Array, tables: Sequence[Array]) -> list[Array]:
        """Run backward induction on the worths in `guide`, and sum each table over the cells that it follows."""
        for axis in reversed(range(1, 1 + len(self._stage_shape))):
            if self._chooses[axis - 1]:
                best = guide.argmax(axis, keepdims=True)
                guide, *tables = (np.take_along_axis(table, best, axis) for table in (guide, *tables))
            guide, *tables = (table.sum(axis) for table in (guide, *tables))
        return list(tables)

    def cells(self, posterior: Posterior, nodes: Sequence[str] = ()) -> Array:
        """Return P(what is seen, `nodes` | e) under every way to choose, as (option, *stage, *node)."""
        cell = self.hypothesis[:-1]
        others = [name for name in nodes if name not in cell]
        entries = math.prod(self.network.sizes[name] for name in (*cell, *nodes))
        require_room(TABLE_FLOATS * entries, "Following every option")
        table = self._ways * posterior.table([*cell, *others])
        # A node that is a choice has its axis among the cell's, and needs one of its own too.
        axes = {name: axis for axis, name in enumerate([*cell, *others])}
        operands: list[object] = [table, list(range(table.ndim))]
        for name in filter(cell.__contains__, nodes):
            operands += [np.eye(self.network.sizes[name]), [axes[name], len(axes) + cell.index(name)]]
        last = [len(axes) + cell.index(name) if name in cell else axes[name] for name in nodes]
        spread: Array = np.einsum(*operands, [*range(len(cell)), *last])  # type: ignore[call-overload]
        return spread.reshape(self._options, *self._stage_shape, *spread.shape[len(cell) :])

    def joint(self, posterior: Posterior) -> Array:
        """Return P(h | e) for every assignment of the hypothesis, in state order."""
        return posterior.table(self.hypothesis).ravel()

    def terms(self, assignments: Indices, joint: Array) -> Array:
        return self.worths(joint).mean

    def scores(self, assignments: Indices, joint: Array) -> Array:
        return self.values(joint).mean

    def lead(self, assignments: Indices, joint: Array, own: int | Indices | None = 0) -> Lead:
        return _lead(self.values(joint), own)

    def figures(self, answers: ArrayLike, scores: Array) -> Array:
        return scores

    def reported(self, figures: ArrayLike, certain: ArrayLike) -> Array:
        return np.asarray(figures, float)

    def stopping(self, assignments: Indices, joint: Array, earlier: Stopping | None = None) -> Stopping:
        top = self.values(joint).mean.max(axis=0)
        if earlier is not None:
            top = np.maximum(top, earlier.top)
        chance = self._options * joint[: self.block].sum(axis=0)  # No option changes the chance of an outcome.
        return Stopping(top, np.maximum(self.ceiling * chance - top, 0))

    def rank(self, posterior: Posterior) -> Ranking:
        """Rank every option. The figures in the result are their values."""
        values = _without_round_off(self.values(self.joint(posterior)))
        tied = _ties_for_top(values)
        order = np.argsort(np.where(tied, -np.inf, -values.mean), kind="stable")
        options = list(map(tuple, self.options_at(order).tolist()))
        ties = int(tied.sum())
        runners_up = list(zip(options[ties:], values.mean[order[ties:]].tolist(), strict=True))
        possible = None
        if math.prod(self._shape) <= MOST_LISTED:
            cells = (order[:, None] * self.block + np.arange(self.block)).ravel()
            possible = np.array(np.unravel_index(cells, self._shape)).T
        value, size = (float(each[order[0]]) for each in values)
        return Ranking(options[0], value, options[1:ties], runners_up, possible, TIE * size)

    def loss(self, posterior: Posterior, ranking: Ranking) -> float:
        return max(self.ceiling - ranking.figure, 0.0)

    def judge(self, factors: Sequence[Factor], answer: States, nodes: Sequence[str] = ()) -> Outcomes:
        total, values = self._given(factors, nodes)
        lead = _lead(values, int(self.number(answer)))
        return Outcomes(total, lead.star, lead.top, lead.overturn)

    def best_answers(self, factors: Sequence[Factor]) -> Indices:
        return self.options_at(_ties_for_top(self._given(factors)[1]).argmax(axis=0))

    def conclude(self, factors: Sequence[Factor], answers: Indices) -> tuple[Array, Array]:
        means = self._given(factors)[1].mean
        values = np.broadcast_to(means, (len(means), len(answers)))[self.number(answers), np.arange(len(answers))]
        return values, np.maximum(self.ceiling - values, 0)

    def least_losses(self, factors: Sequence[Factor], nodes: Sequence[str], log_scale: float) -> Array:
        total, values = self._given(factors, nodes)
        losses: Array = np.exp(total - log_scale) * np.maximum(self.ceiling - values.mean.max(axis=0), 0)
        return np.moveaxis(losses.reshape(*(self.network.sizes[name] for name in nodes), -1), -1, 0)

    def _given(self, factors: Sequence[Factor], nodes: Sequence[str] = ()) -> tuple[Array, Values]:
        """Return the log of each outcome's chance, and each option's value given that outcome."""
        sizes, scope = self.network.sizes, (*self.hypothesis, *nodes, BATCH)
        factors = reduced(factors, sizes, scope[:-1])
        shape = [*self._shape, *(sizes[name] for name in nodes), batch_size(factors)]
        require_room(TABLE_FLOATS * math.prod(shape), "Valuing every option in every outcome")
        logs = np.broadcast_to(product(factors, scope), shape).reshape(math.prod(self._shape), -1)
        peak = logs.max(axis=0)
        joint = np.exp(logs - np.where(peak > -np.inf, peak, 0))
        mass = np.maximum(joint.sum(axis=0), 1)  # It is at least 1, unless the outcome cannot happen.
        return peak + np.log(mass), _without_round_off(self.values(joint / mass))

    def number(self, options: ArrayLike) -> Indices:
        """Turn state indices, given as (..., present choice), into each option's place in state order."""
        states = np.moveaxis(np.asarray(options), -1, 0)
        return np.asarray(np.ravel_multi_index(tuple(states), self._shape[: len(self.subject)]))

    def options_at(self, numbers: ArrayLike) -> Indices:
        """Do the opposite of `number`."""
        return np.array(np.unravel_index(np.asarray(numbers, dtype=int), self._shape[: len(self.subject)])).T

    @cached_property
    def _shape(self) -> tuple[int, ...]:
        return tuple(self.network.sizes[name] for name in self.hypothesis)

    @cached_property
    def _options(self) -> int:
        return math.prod(self._shape[: len(self.subject)])

    @cached_property
    def _stage_shape(self) -> tuple[int, ...]:
        """The sizes of the nodes that come after the present choices and before the lottery."""
        return self._shape[len(self.subject) : -1]

    @cached_property
    def _chooses(self) -> list[bool]:
        """For each of those nodes, whether it is a later choice, and not something that is seen."""
        return [not name.startswith(_OWN) for name in self.hypothesis[len(self.subject) : -1]]

    @cached_property
    def _ways(self) -> int:
        return self._options * math.prod(self.network.sizes[stage.choice] for stage in self.agenda.later)


def beats(rival: Values, own: Values) -> Mask:
    """Say where the first value is above the second by more than a tie."""
    return np.asarray(rival.mean - own.mean > TIE * np.maximum(rival.size, own.size))


def _without_round_off(values: Values) -> Values:
    """Make a value exactly zero where its gains and its losses cancel."""
    return Values(np.where(np.abs(values.mean) > ROUND_OFF * values.size, values.mean, 0.0), values.size)


def _best(values: Values) -> Values:
    best = values.mean.argmax(axis=0, keepdims=True)
    return Values(np.take_along_axis(values.mean, best, 0)[0], np.take_along_axis(values.size, best, 0)[0])


def _ties_for_top(values: Values) -> Mask:
    return ~beats(_best(values), values)


def _lead(values: Values, own: int | Indices | None) -> Lead:
    top = _best(values)
    star = top if own is None else Values(pick(values.mean, own), pick(values.size, own))
    return Lead(star.mean, top.mean, np.maximum(top.size, star.size))


def _check_size(network: Network, agenda: Agenda) -> None:
    for seen, choice in agenda.later:
        if continuous := [name for name in seen if not network.is_discrete(name)]:
            raise NeedsStates(
                network.mention(choice),
                " is shown the continuous ",
                network.mention(*continuous),
                ", and a rule for a later choice needs states. Cut that into intervals, or remove the arc.",
            )
    options = math.prod(network.sizes[name] for name in agenda.present)
    if options > MOST_OPTIONS:
        raise TooLarge(
            network.mention(*agenda.present),
            f" have {options:,} options together, and the limit is {MOST_OPTIONS:,}. Make some of the choices first.",
        )
    later = math.prod(network.sizes[name] for seen, choice in agenda.later for name in (*seen, choice))
    advice = "Enter what is already known, or remove arcs into the later choices."
    require_room(3 * TABLE_FLOATS * options * later, "Working out the later choices", advice)


def _largest(utilities: Iterable[Utility]) -> float:
    return sum(float(np.abs(each.table).max()) for each in utilities)


def _copy_name(name: str) -> str:
    return f"{_OWN}seen {name}"


def _copy(node: DiscreteNode) -> DiscreteNode:
    return DiscreteNode(_copy_name(node.name), node.states, (node.name,), np.eye(len(node.states)))


def _lotteries(utilities: Sequence[Utility], signs: tuple[int, ...]) -> Iterator[DiscreteNode]:
    """Yield a chain of nodes, of which each is the lottery of the utilities so far, so that no table is large.

    A node takes its own utility's lottery with that utility's share of M so far, and otherwise copies the one before.
    """
    states, before, earlier_total = tuple(map(str, signs)), tuple[str, ...](), 0.0
    for number, utility in enumerate(utilities):
        largest = _largest([utility])
        scaled = utility.table / (largest or 1)
        table = np.stack([np.maximum(sign * scaled, 0) if sign else 1 - np.abs(scaled) for sign in signs], axis=-1)
        if earlier_total:
            mixed = largest * table[..., None, :] + earlier_total * np.eye(len(signs))
            table = mixed / (largest + earlier_total)
        name = f"{_OWN}lottery {number}"
        yield DiscreteNode(name, states, (*utility.parents, *before), table)
        earlier_total += largest
        before = (name,) if earlier_total else ()
