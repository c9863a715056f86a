"""The sum behind a set's strength, term by term, as the paper's §3.2 defines it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import MOST_WORKED
from mapind_core.inference.factors import Indices, Mask
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence
from mapind_core.network.nodes import Array
from mapind_core.stability.outcomes import tabulate
from mapind_core.stability.row import Row, Subset
from mapind_core.stability.solution import Solution

MOST_TERMS = 9  # outcomes that get a line each


@dataclass(frozen=True)
class Term:
    """One outcome r that can happen."""

    outcome: dict[str, str]
    chance: float  # P(r | e), which is never zero
    keeps: bool
    tied: bool  # whether several answers are best after it
    best: dict[str, str]  # the best answer after it, which is h* wherever that is kept
    best_figure: float  # that answer's probability given r and e, or its value
    own_figure: float  # the same for h*


class Rest(NamedTuple):
    """The outcomes that can happen and get no line of their own."""

    outcomes: int = 0
    chance: float = 0.0
    kept: float = 0.0  # the part of that chance which keeps the answer


@dataclass(frozen=True)
class Working:
    """It has no terms if the row's strength is an estimate, or if a member that matters is continuous."""

    row: Row
    idle: Subset = ()  # members that are left out, since the others d-separate them from the hypothesis
    terms: tuple[Term, ...] = ()
    rest: Rest = Rest()  # noqa: RUF009 (a tuple)
    impossible: int = 0  # outcomes


def working(solution: Solution, row: Row) -> Working:
    """Lay out the outcomes of a measured set. A set with few outcomes keeps its idle members, as the paper does."""
    network, nodes = solution.network, row.nodes

    def outcomes_of(names: Subset) -> float:
        return math.prod(network.sizes.get(name, math.inf) for name in names)

    if outcomes_of(nodes) > MOST_TERMS:
        nodes = solution.requisite(nodes)
    if not row.exact or not network.are_discrete(nodes):
        return Working(row)
    if outcomes_of(nodes) > MOST_WORKED:
        raise TooLarge(f"The working goes through at most {MOST_WORKED:,} outcomes. Choose fewer nodes.")
    judged = tabulate(solution, nodes)
    numbers, possible = np.flatnonzero(judged.total > -np.inf), judged.possible()
    chances, keeps, own = np.maximum(possible.chances, math.ulp(0)), ~possible.overturn, solution.figures(possible)
    shown, rest = likeliest(chances, keeps)
    terms = []
    for i in shown:
        states = np.unravel_index(numbers[i], [network.sizes[name] for name in nodes])
        outcome = {name: network.discrete(name).states[state] for name, state in zip(nodes, states, strict=True)}
        terms.append(_term(solution, outcome, float(chances[i]), bool(keeps[i]), float(own[i])))
    idle = tuple(name for name in row.nodes if name not in nodes)
    return Working(row, idle, tuple(terms), rest, len(judged.total) - len(numbers))


def likeliest(chances: Array, keeps: Mask) -> tuple[Indices, Rest]:
    """Choose the outcomes to show, the likeliest first. If any changes the answer, one of those is among them."""
    order = np.argsort(-chances.round(12), kind="stable")
    shown = order[:MOST_TERMS].copy()
    if keeps[shown].all() and not keeps.all():
        shown[-1] = order[np.argmin(keeps[order])]
    others = np.setdiff1d(order, shown)
    return shown, Rest(len(others), float(chances[others].sum()), float(chances[others] @ keeps[others]))


def _term(solution: Solution, outcome: Mapping[str, str], chance: float, keeps: bool, own: float) -> Term:
    network, objective = solution.network, solution.objective
    ranking = objective.rank(Posterior(network, Evidence.of(network, {**solution.evidence.findings, **outcome})))
    own = float(objective.reported(own, keeps and ranking.unrivalled))
    best = solution.best if keeps else ranking.best
    figure = own if keeps else float(objective.reported(ranking.figure, ranking.unrivalled))
    return Term(dict(outcome), chance, keeps, bool(ranking.ties), objective.named(best), figure, own)
