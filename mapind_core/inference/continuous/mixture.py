"""The posterior of continuous nodes: a mixture with one normal component for each case of their discrete parents."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import require_room, room
from mapind_core.inference.continuous.conditioning import (
    Group,
    count_cases,
    discrete_parents_of,
    every_case,
    groups,
    naming,
)
from mapind_core.inference.continuous.filtering import condition, floats_to_condition
from mapind_core.inference.continuous.gaussian import Gaussians
from mapind_core.inference.factors import Factor, Indices
from mapind_core.inference.plan import make_plan
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.scopes import tables_over
from mapind_core.network.nodes import Array

DRAWS = 20_000  # of the discrete parents, for moments whose components are too many to list
MOMENT_FLOATS = 2**24  # the memory that moments may take, since nobody has asked for any one of them


@dataclass(frozen=True)
class Moments:
    mean: float
    std: float
    exact: bool = True


@dataclass(frozen=True, eq=False)
class Mixture:
    """P(discrete nodes, continuous nodes | e). An assignment of the discrete ones is numbered with the last fastest."""

    log_weights: Array  # (assignment, component); their exponentials sum to one over both axes
    cases: Indices  # (assignment, component): the component's place in `gaussians`, which holds only possible ones
    gaussians: Gaussians


def mixture(posterior: Posterior, nodes: Sequence[str]) -> Mixture:
    """Return the joint posterior of nodes of either kind. None of them may have a hard finding."""
    network, evidence = posterior.network, posterior.evidence
    discrete = tuple(name for name in nodes if network.is_discrete(name))
    continuous = [name for name in nodes if not network.is_discrete(name)]
    group = coupled(posterior, continuous)
    axes = tuple(dict.fromkeys((*discrete, *group.discrete_parents)))
    purpose = "The posterior of {}"
    if axes:
        purpose += f", with a component for each assignment of {len(axes):,} discrete nodes,"
    require_room(
        floats_to_condition(count_cases(network, group.discrete_parents), len(group.nodes))
        + count_cases(network, axes) * (len(axes) + 8),
        naming(network, purpose, nodes),
        "Ask about fewer nodes, or observe some of their parents.",
    )
    logs = posterior.log_table(axes).ravel() if axes else np.zeros(1)
    states = every_case(network, axes)
    number = np.zeros(logs.shape, np.intp)
    for name in group.discrete_parents:
        number = number * network.sizes[name] + states[name]
    possible = np.flatnonzero(logs > -np.inf)
    _, first, place = np.unique(number[possible], return_index=True, return_inverse=True)
    cases = np.zeros(logs.shape, np.intp)
    cases[possible] = place
    chosen = {name: states[name][possible[first]] for name in group.discrete_parents}
    gaussians, _ = condition(network, group.nodes, evidence.values, evidence.states | chosen, len(first), continuous)
    shape = (count_cases(network, discrete), -1)
    return Mixture(logs.reshape(shape), cases.reshape(shape), gaussians)


def count_components(posterior: Posterior, nodes: Sequence[str]) -> int:
    """Count the components of these nodes' joint posterior, impossible ones too. One means a Gaussian."""
    network = posterior.network
    discrete_parents = coupled(posterior, [name for name in nodes if not network.is_discrete(name)]).discrete_parents
    return count_cases(network, {*discrete_parents, *filter(network.is_discrete, nodes)})


def moments(posterior: Posterior) -> dict[str, Moments]:
    """Return every continuous node's mean and standard deviation. Past the budget they are marked as estimates."""
    network, evidence = posterior.network, posterior.evidence
    continuous = [name for name in network.nodes if not network.is_discrete(name)]
    found = {name: Moments(value, 0.0) for name, value in evidence.values.items()}
    parts: list[tuple[list[str], Group]] = []
    for group in groups(network, evidence, continuous):
        free = [name for name in group.nodes if name not in found]
        if not free:
            continue
        if _quick(posterior, group):
            parts.append((free, group))
        else:  # Barren relatives bring discrete parents of their own, so a node may be cheap where its group is not.
            parts += [([name], own) for name in free if _quick(posterior, own := coupled(posterior, [name]))]
    tables = _parent_tables(posterior, [group.discrete_parents for _, group in parts if group.discrete_parents])
    for nodes, group in parts:
        weights = tables.get(group.discrete_parents) if group.discrete_parents else np.ones(1)
        if weights is not None:
            floats = floats_to_condition(weights.size, len(group.nodes))
            require_room(floats, naming(network, "The posterior of {}", nodes))
            states = evidence.states | every_case(network, group.discrete_parents)
            normal, _ = condition(network, group.nodes, evidence.values, states, weights.size, nodes)
            found |= _moments(nodes, weights.ravel(), normal.mean, normal.std)
    if unlisted := [name for name in continuous if name not in found]:
        found |= _estimated_moments(posterior, unlisted)
    return {name: found[name] for name in continuous}


def coupled(posterior: Posterior, targets: Sequence[str]) -> Group:
    """Return all that the continuous targets depend on, as one group."""
    network, evidence, wanted = posterior.network, posterior.evidence, set(targets)
    nodes = [name for group in groups(network, evidence, targets) if wanted & set(group.nodes) for name in group.nodes]
    return Group(tuple(nodes), discrete_parents_of(network, evidence, nodes))


def _quick(posterior: Posterior, group: Group) -> bool:
    floats = floats_to_condition(count_cases(posterior.network, group.discrete_parents), len(group.nodes))
    return len(group.discrete_parents) <= 1 or floats <= min(room(), MOMENT_FLOATS)


def _parent_tables(posterior: Posterior, scopes: list[tuple[str, ...]]) -> dict[tuple[str, ...], Array]:
    """P(scope | e) for each scope that fits the budget: all from one elimination tree, if that stays small."""
    sizes, scopes = posterior.network.sizes, list(dict.fromkeys(scopes))
    factors = posterior.factors(name for scope in scopes for name in scope) if scopes else []
    # A factor of ones changes nothing, but makes sure that some clique holds the whole scope.
    factors += [Factor(scope, np.zeros([sizes[name] for name in scope])) for scope in scopes]
    plan, tables = make_plan([factor.scope for factor in factors], sizes), {}
    if 2 * plan.total + plan.peak > min(room(), MOMENT_FLOATS):
        for scope in scopes:
            with suppress(TooLarge):
                tables[scope] = posterior.table(scope)
        return tables
    return {scope: table[..., 0] for scope, table in tables_over(factors, plan, scopes)[1].items()}


def _estimated_moments(posterior: Posterior, nodes: Sequence[str]) -> dict[str, Moments]:
    network, evidence = posterior.network, posterior.evidence
    whole, wanted = coupled(posterior, nodes), set(nodes)
    draws = min(DRAWS, max(room() // (4 * len(whole.nodes) + 4 * len(whole.discrete_parents)), 100))
    drawn = posterior.sample(whole.discrete_parents, draws, np.random.default_rng(0))
    found: dict[str, Moments] = {}
    for group in groups(network, evidence, nodes):
        if asked := [name for name in group.nodes if name in wanted]:
            each = floats_to_condition(1, len(group.nodes))
            require_room(each, naming(network, "The posterior of {}", asked))
            step = max(min(room(), MOMENT_FLOATS) // each, 1)
            count = min(draws, max(16 * MOMENT_FLOATS // each, 100))
            means, spreads = np.zeros((2, count, len(asked)))
            for start in range(0, count, step):
                rows = slice(start, min(start + step, count))
                states = evidence.states | {name: drawn[name][rows] for name in group.discrete_parents}
                part, _ = condition(network, group.nodes, evidence.values, states, rows.stop - start, asked)
                means[rows], spreads[rows] = part.mean, part.std
            found |= _moments(asked, np.full(count, 1 / count), means, spreads, exact=False)
    return found


def _moments(
    nodes: Sequence[str], weights: Array, means: Array, spreads: Array, exact: bool = True
) -> dict[str, Moments]:
    # Measured from one case's means, a node with the same value in every case keeps a spread of exactly zero.
    anchor = means[np.argmax(weights)]
    mean = anchor + weights @ (means - anchor)
    std = np.sqrt(weights @ (spreads**2 + (means - mean) ** 2))
    return {name: Moments(float(m), float(s), exact) for name, m, s in zip(nodes, mean, std, strict=True)}
