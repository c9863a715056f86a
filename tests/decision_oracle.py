"""Random influence diagrams, and their values by enumeration: sums and maxima over one table of all the nodes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import networkx as nx
import numpy as np

import mapind_core as mi
from mapind_core import DiscreteNode, Network
from mapind_core.network.nodes import Utility
from tests.oracle import random_finding, random_network

TIE = 1e-9


def as_choice(node, shown=()):
    uniform = np.full(len(node.states), 1 / len(node.states))
    return DiscreteNode(node.name, node.states, (), uniform, choice=True, shown=tuple(shown))


def random_utility(rng, name, parents):
    """Small whole numbers give exact ties. Some tables bar one row, and some have one sign."""
    shape = [len(node.states) for node in parents]
    table = np.array(rng.integers(-3, 4, shape) if rng.random() < 0.4 else rng.normal(0, 50, shape), float)
    if rng.random() < 0.3:
        table = np.array(np.abs(table) * rng.choice([-1, 1]))
    if rng.random() < 0.15:
        table.flat[rng.integers(table.size)] = -1e9
    return Utility(name, tuple(node.name for node in parents), table)


def random_decision(seed, size=7):
    """Odd seeds have a later choice, and even ones none. Every one has a candidate, and findings that can be true."""
    rng = np.random.default_rng(seed)
    while True:
        chance = random_network(rng, size)
        names = [f"n{i}" for i in range(size)]  # Parents come before their children.
        choices = sorted(map(str, rng.permutation(names[1:])[: rng.integers(0, 4)]))
        nodes = {name: chance[name] for name in names}
        for name in choices:
            nodes[name] = as_choice(
                nodes[name], map(str, rng.permutation(names[: names.index(name)])[: rng.integers(3)])
            )

        def some(count, among=names):
            return [str(name) for name in rng.permutation(among)[:count]]

        named = some(rng.integers(1, 3), [n for n in names if n not in choices]) if rng.random() < 0.3 else []
        if not (named or choices):
            continue
        families = [dict.fromkeys(some(1, named + choices) + some(rng.integers(3))) for _ in range(rng.integers(1, 4))]
        utilities = [random_utility(rng, f"u{i}", [nodes[n] for n in each]) for i, each in enumerate(families)]
        goal = {name: {s: float(rng.choice([-2, 1, 1, 3.5])) for s in nodes[name].states[:2]} for name in some(2)}
        given = some(rng.integers(4), [name for name in names if name not in named])
        hard = {name: str(rng.choice(nodes[name].states)) for name in given}
        do = {name: hard[name] for name in given[:1] if name not in choices and rng.random() < 0.4}
        evidence = {n: hard[n] if n in choices else random_finding(rng, nodes[n]) for n in given if n not in do}
        net = Network(nodes.values(), utilities=utilities)
        case = Enumerated(net, evidence, do, named, goal if rng.random() < 0.2 else {})
        seen_in_time = case.effects.isdisjoint(evidence)
        if case.present and case.candidates and seen_in_time and bool(case.later) == seed % 2 and case.weights.any():
            return case


@dataclass
class Enumerated:
    """The network must list its choices in the order in which they are made."""

    net: Network
    evidence: dict = field(default_factory=dict)
    do: dict = field(default_factory=dict)
    named: list = field(default_factory=list)
    goal: dict = field(default_factory=dict)

    def decide(self):
        return mi.decide(self.net, self.evidence, self.named, self.goal, self.do)

    @cached_property
    def known(self):
        return {n for n, finding in (self.evidence | self.do).items() if isinstance(finding, str) or len(finding) == 1}

    @cached_property
    def unmade(self):
        return [node.name for node in self.net if node.choice and node.name not in self.known] + [
            name for name in self.named if not self.net[name].choice
        ]

    def knows(self, choice, skipped=()):
        """The unknown chance nodes that this choice or an earlier one is shown."""
        so_far = [node for node in list(self.net)[: self.net.nodes.index(choice) + 1] if node.name not in skipped]
        return {name for node in so_far for name in node.shown} - self.known - set(self.unmade)

    @cached_property
    def awaited(self):
        """A chance node that is named as a choice knows what every choice that has been made was shown."""
        last = (name if self.net[name].choice else self.net.nodes[-1] for name in self.present)
        return set().union(*(self.knows(name, self.later) for name in last)) - self.effects

    @cached_property
    def present(self):
        return self.named or [name for name in self.unmade if self.knows(name) == self.knows(self.unmade[0])]

    @cached_property
    def later(self):
        return [name for name in self.unmade if name not in self.present]

    @cached_property
    def effects(self):
        graph = nx.DiGraph(arc for arc in self.net.arcs if arc[1] not in {*self.do, *self.named})
        return {name for choice in self.unmade if choice in graph for name in nx.descendants(graph, choice)}

    @cached_property
    def candidates(self):
        return [name for name in self.net.nodes if name not in {*self.known, *self.unmade, *self.effects}]

    @cached_property
    def options(self):
        states = product(*(self.net[name].states for name in self.present))
        return [dict(zip(self.present, each, strict=True)) for each in states]

    @cached_property
    def utilities(self):
        by_state = {n: [worths.get(s, 0.0) for s in self.net[n].states] for n, worths in self.goal.items()}
        return [Utility(n, (n,), table) for n, table in by_state.items()] or list(self.net.utilities.values())

    def spread(self, table, names):
        """Give a table an axis for every node."""
        order = sorted(range(len(names)), key=lambda axis: self.net.nodes.index(names[axis]))
        return np.transpose(table, order).reshape([self.net.sizes[n] if n in names else 1 for n in self.net.nodes])

    def likelihood(self, findings):
        weights = np.ones([1] * len(self.net.nodes))
        for name, finding in findings.items():
            finding = [finding] if isinstance(finding, str) else finding
            each = finding if isinstance(finding, dict) else dict.fromkeys(finding, 1)
            weights = weights * self.spread([each.get(state, 0) for state in self.net[name].states], [name])
        return weights

    @cached_property
    def weights(self):
        """P(chance nodes, e | choices), by the truncated factorisation."""
        weights = self.likelihood(self.evidence | self.do) * np.ones([self.net.sizes[n] for n in self.net.nodes])
        for node in self.net:
            if not node.choice and node.name not in {*self.do, *self.named}:
                weights = weights * self.spread(node.table, [*node.parents, node.name])
        return weights

    def chance(self, seen):
        """P(seen | e), for nodes that no unmade choice affects."""
        return (self.weights * self.likelihood(seen)).sum() / self.weights.sum()

    def values(self, seen=None):
        """Each option's value given e and `seen`, and its expected |U|."""
        weights = self.weights * self.likelihood(seen or {})
        weights = weights / weights.sum() * np.prod([self.net.sizes[name] for name in self.unmade])
        tables = [self.spread(utility.table, utility.parents) for utility in self.utilities]
        mean, size = weights * sum(tables), weights * sum(map(np.abs, tables))
        for choice in [*reversed(self.later), None]:
            kept = {*self.unmade, *(self.knows(choice) if choice else ())}
            unseen = tuple(axis for axis, name in enumerate(self.net.nodes) if name not in kept)
            mean, size = mean.sum(unseen, keepdims=True), size.sum(unseen, keepdims=True)
            if choice:
                best = mean.argmax(axis := self.net.nodes.index(choice), keepdims=True)
                mean, size = np.take_along_axis(mean, best, axis), np.take_along_axis(size, best, axis)
        axes = [self.net.nodes.index(name) for name in self.present]
        return tuple(np.moveaxis(each, axes, range(len(axes))).ravel() for each in (mean, size))

    def tied(self, seen=None):
        """The numbers of the options that no other beats."""
        mean, size = self.values(seen)
        return np.flatnonzero((mean - mean[:, None] <= TIE * np.maximum(size, size[:, None])).all(axis=1)).tolist()

    @cached_property
    def best(self):
        return self.tied()[0]

    @cached_property
    def slack(self):
        """How far a figure may be off, since options that tie can differ."""
        return 4 * TIE * self.values()[1][self.best] + 1e-12

    def outcomes(self, nodes, path=None):
        """Each outcome that can happen after the path, joined to it, with their chance."""
        for states in product(*(self.net[name].states for name in nodes)):
            seen = (path or {}) | dict(zip(nodes, states, strict=True))
            if chance := self.chance(seen):
                yield seen, chance

    def stability(self, nodes):
        """(independent, strength, gain)"""
        rows = [(self.best in self.tied(r), chance, self.values(r)[0].max()) for r, chance in self.outcomes(nodes)]
        keeps, chances, tops = map(np.array, zip(*rows, strict=True))
        return bool(keeps.all()), chances @ keeps, chances @ tops - self.values()[0][self.best]

    def plan_value(self, tests, left, costs, path=None):
        """The value of the best plan after a path, times the path's chance."""
        path = path or {}
        ways = [self.chance(path) * self.values(path)[0].max()]
        for name in set(tests) - set(path) if left else ():
            after = sum(self.plan_value(tests, left - 1, costs, seen) for seen, _ in self.outcomes([name], path))
            ways.append(after - self.chance(path) * costs.get(name, 0))
        return max(ways)

    def following(self, option, policies):
        """The joint of all the nodes when the option is taken and the policies are followed."""
        weights = self.weights * self.likelihood(option)
        for choice, policy in policies.items():
            weights = weights * sum(self.likelihood(rule.case | {choice: rule.option}) for rule in policy.rules)
        return weights / self.weights.sum() * np.prod([self.net.sizes[name] for name in self.unmade])

    def with_probability(self, name, given, state, value):
        """Move one entry, and scale the rest of its row in proportion."""
        node = self.net[name]
        table, own = node.table.copy(), node.states.index(state)
        row = table[tuple(self.net[parent].states.index(given[parent]) for parent in node.parents)]
        row *= (1 - value) / np.delete(row, own).sum()
        row[own] = value
        nodes = [node.with_table(table) if each is node else each for each in self.net]
        return replace(self, net=Network(nodes, utilities=self.net.utilities.values()))

    def with_worth(self, name, index, value):
        moved = replace(self)
        moved.utilities = list(self.utilities)
        for number, utility in enumerate(self.utilities):
            if utility.name == name:
                table = utility.table.copy()
                table[index] = value
                moved.utilities[number] = utility.with_table(table)
        return moved


def choice(name, *shown, states=("s0", "s1")):
    return as_choice(DiscreteNode(name, states, (), []), shown)


def coin(name, first=0.5):
    return DiscreteNode(name, ("s0", "s1"), (), [first, 1 - first])


def diagram(*nodes, **utilities):
    """From the nodes, and name=(parents, table) for each utility."""
    worths = [Utility(name, tuple(parents.split()), table) for name, (parents, table) in utilities.items()]
    return Network(nodes, utilities=worths)


def wildcatter():
    """Raiffa's oil wildcatter, whose second choice is also shown the weather, which is of no use."""
    found = [[[0.6, 0.3, 0.1, 0], [0.3, 0.4, 0.3, 0], [0.1, 0.4, 0.5, 0]], [[0, 0, 0, 1]] * 3]
    return diagram(
        DiscreteNode("oil", ("dry", "wet", "soaking"), (), [0.5, 0.3, 0.2]),
        coin("weather"),
        choice("test", states=("yes", "no")),
        DiscreteNode("result", ("diffuse", "open", "closed", "none"), ("test", "oil"), found),
        choice("drill", "test", "result", "weather", states=("yes", "no")),
        fee=("test", [-10, 0]),
        profit=("drill oil", [[-70, 50, 200], [0, 0, 0]]),
    )
