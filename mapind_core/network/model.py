"""The immutable network."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mapind_core.base import marks
from mapind_core.base.errors import MapindError, Mention, NodeError, did_you_mean, listed
from mapind_core.base.limits import check_node_count
from mapind_core.network.checks import checked, checked_utility, repeated
from mapind_core.network.digraph import Digraph
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, Element, Node, Utility, arcs_into
from mapind_core.network.origin import Origin

if TYPE_CHECKING:
    import networkx as nx

NODE_BYTES = 2_000  # of Python objects for each node, with its place in the graph


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Network:
    """A Bayesian network of discrete and linear Gaussian nodes, checked when made.

    `net[name]` is a node, `name in net` tests for one, and iterating gives the nodes in the order of `net.nodes`.
    """

    name: str
    credit: str
    description: str
    origin: Origin | None  # if it was learned from a table
    nodes: tuple[str, ...]
    utilities: Mapping[str, Utility]  # They are not among the nodes.
    order: tuple[str, ...]  # parents before children
    digraph: Digraph[str]
    _by_name: dict[str, Node]

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        name: str = "",
        credit: str = "",
        *,
        description: str = "",
        origin: Origin | None = None,
        utilities: Iterable[Utility] = (),
    ) -> None:
        given = list(nodes) if isinstance(nodes, Iterable) else [nodes]
        if not all(isinstance(node, Node) for node in given):
            raise MapindError("A network is made from a list of DiscreteNode and ContinuousNode.")
        worths = list(utilities)
        if not all(isinstance(utility, Utility) for utility in worths):
            raise MapindError("The utilities of a network are a list of Utility.")
        check_node_count(len(given) + len(worths))
        if (twice := repeated(each.name for each in (*given, *worths))) is not None:
            raise NodeError(f"Two nodes are named {twice!r}.", twice)
        unchecked = {node.name: node for node in given}
        by_name = {node.name: checked(node, unchecked) for node in given}
        digraph = _digraph(by_name)
        vars(self).update(
            name=name,
            credit=credit,
            description=description,
            origin=origin,
            nodes=tuple(by_name),
            utilities={utility.name: checked_utility(utility, by_name) for utility in worths},
            order=_order(digraph),
            digraph=digraph,
            _by_name=by_name,
        )
        if any(isinstance(node, DiscreteNode) and node.shown for node in given):
            _order(self.drawn_digraph)  # The arcs into choices can close a cycle too.

    def __getitem__(self, name: str) -> Node:
        try:
            return self._by_name[name]
        except (KeyError, TypeError):
            if isinstance(name, str) and name in self.utilities:
                raise MapindError(self.mention(name), " is a utility, which has no states or values.") from None
            raise MapindError(f"No node {name!r}.{did_you_mean(name, self.nodes)}") from None

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._by_name

    def __iter__(self) -> Iterator[Node]:
        return iter(self._by_name.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self.nodes)} nodes, {len(self.arcs)} arcs>"

    @cached_property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        """(parent, child) pairs."""
        return tuple((parent, node.name) for node in self for parent in node.parents)

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The number of states of each discrete node."""
        return {node.name: len(node.states) for node in self if isinstance(node, DiscreteNode)}

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the names, states, intervals, choices, arcs and numbers, but of no label and no row's count."""
        digest = hashlib.sha256()
        for node in self:
            if isinstance(node, DiscreteNode):
                states, arrays = node.states, [node.table]
            else:
                states, arrays = (), [node.intercept, node.coefficients, node.variance]
            digest.update(ascii((node.name, states, node.parents)).encode())
            if isinstance(node, DiscreteNode) and (node.edges or node.choice):
                digest.update(ascii((node.edges, node.choice, *node.interval_states)).encode())
            for array in arrays:
                digest.update(array.astype("<f8").tobytes())
            if isinstance(node, DiscreteNode) and node.shown:
                digest.update(ascii(node.shown).encode())
        for utility in self.utilities.values():
            digest.update(ascii((utility.name, utility.parents)).encode() + utility.table.astype("<f8").tobytes())
        return digest.hexdigest()

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The nodes that the user sets, in the order in which they are made: that of the arcs, then of the list."""
        places = {node.name: i for i, node in enumerate(self, 1) if isinstance(node, DiscreteNode) and node.choice}
        if not any(self.discrete(name).shown for name in places):
            return tuple(places)
        order = self.drawn_digraph.topological_order(lambda name: places.get(name, 0))
        return tuple(name for name in order if name in places)

    @cached_property
    def elements(self) -> dict[str, Element]:
        """The nodes, and then the utilities."""
        return {**self._by_name, **self.utilities}

    @cached_property
    def drawn_arcs(self) -> tuple[tuple[str, str], ...]:
        """The arcs, with those into choices and utilities."""
        return tuple((start, name) for name, each in self.elements.items() for start in arcs_into(each))

    @cached_property
    def drawn_digraph(self) -> Digraph[str]:
        """The graph as it is drawn, which also has the utilities and the arcs into choices."""
        return Digraph(self.elements, self.drawn_arcs)

    @cached_property
    def graph(self) -> "nx.DiGraph":
        """`digraph` as a frozen graph of networkx."""
        return _for_networkx(self.nodes, self.arcs)

    def element(self, name: str) -> Element:
        """Return the node or the utility of that name."""
        return self.utilities[name] if isinstance(name, str) and name in self.utilities else self[name]

    @cached_property
    def counted(self) -> bool:
        """Whether any table knows how many cases its rows rest on."""
        return any(self.counts(name) is not None for name in self.sizes)

    def counts(self, name: str) -> Array | None:
        """Return how many recorded cases each row of a discrete node's table rests on, if that is known."""
        return None if self.origin and self.origin.counts_overstated else self.discrete(name).counts

    def replaced(
        self, nodes: Iterable[Node] | None = None, utilities: Iterable[Utility] | None = None, **about: str
    ) -> "Network":
        """Return a network with other nodes, utilities, `name`, `credit` or `description`. The rest is kept."""
        kept = {"name": self.name, "credit": self.credit, "description": self.description}
        worths = self.utilities.values() if utilities is None else utilities
        return Network(self if nodes is None else nodes, **(kept | about), origin=self.origin, utilities=worths)

    def of_elements(self, elements: Iterable[Element]) -> "Network":
        """Return a network that has these nodes and utilities in the place of all of its own."""
        given = list(elements)
        nodes = [each for each in given if not isinstance(each, Utility)]
        return self.replaced(nodes, [each for each in given if isinstance(each, Utility)])

    def with_descendants(self, nodes: Iterable[Node]) -> "Network":
        """Return the network with further nodes, each of which comes after its parents. Only those are checked."""
        by_name = dict(self._by_name)
        for node in nodes:
            if node.name in by_name:
                raise NodeError(f"Two nodes are named {node.name!r}.", node.name)
            by_name[node.name] = checked(node, by_name)
        names, wider = tuple(by_name), object.__new__(Network)
        vars(wider).update({part.name: getattr(self, part.name) for part in fields(self)})
        order = self.order + names[len(self.nodes) :]
        vars(wider).update(nodes=names, order=order, digraph=_digraph(by_name), _by_name=by_name)
        return wider

    def with_origin(self, origin: Origin | None) -> "Network":
        worths = self.utilities.values()
        return Network(self, self.name, self.credit, description=self.description, origin=origin, utilities=worths)

    def discrete(self, name: str) -> DiscreteNode:
        node = self[name]
        if isinstance(node, ContinuousNode):
            raise MapindError("Node ", self.mention(name), " is continuous, so it has no states.")
        return node

    def continuous(self, name: str) -> ContinuousNode:
        node = self[name]
        if isinstance(node, DiscreteNode):
            raise MapindError("Node ", self.mention(name), " is discrete, and a continuous one is needed here.")
        return node

    def is_discrete(self, name: str) -> bool:
        return isinstance(self[name], DiscreteNode)

    def are_discrete(self, names: Iterable[str]) -> bool:
        """Return whether none of these nodes is continuous."""
        return all(map(self.is_discrete, names))

    def known(self, names: str | Iterable[str], utilities: bool = False) -> tuple[str, ...]:
        """Return one name or several as a tuple without repeats. Each must be a node or, if allowed, a utility."""
        if isinstance(names, str) or not isinstance(names, Iterable):
            names = [names]
        elif isinstance(names, set | frozenset):  # no result may depend on a set's order
            names = sorted(names, key=str)
        return tuple(dict.fromkeys((self.element(name) if utilities else self[name]).name for name in names))

    def title(self, name: str) -> str:
        """Return what a reader sees for a node: its label, with the name added where the label alone is ambiguous."""
        label = self.element(name).label
        return _title(name, label or name, self._title_counts)

    def state_title(self, name: str, state: str) -> str:
        """Return what a reader sees for a state (see `shown_states`), with its name where that is ambiguous."""
        titles = self._state_titles[self.discrete(name).name]
        if state not in titles:
            raise MapindError("Node ", self.mention(name), f" has no state {state!r}.{did_you_mean(state, titles)}")
        return titles[state]

    def mention(self, *names: str, most: int = 12) -> Mention:
        """Name nodes in a refusal: as 'Smoker' on a page, and as 'smoke' (Smoker) in a script or a terminal."""
        both = (f"{name!r} ({self.element(name).label})" if self.title(name) != name else repr(name) for name in names)
        return Mention.of(listed(both, most, quote=str), listed(map(self.title, names), most))

    @cached_property
    def nbytes(self) -> int:
        """About how much memory the network holds."""
        values = (value for each in self.elements.values() for value in vars(each).values())
        arrays = (value for value in values if isinstance(value, np.ndarray))
        start = self.origin.start.nbytes if self.origin and self.origin.start else 0
        return sum(array.nbytes for array in arrays) + NODE_BYTES * len(self.nodes) + start

    @cached_property
    def _title_counts(self) -> Counter[str]:
        return Counter(each.label or each.name for each in self.elements.values())

    @cached_property
    def _state_titles(self) -> dict[str, dict[str, str]]:
        titles = {}
        for node in map(self.discrete, self.sizes):
            words = dict(zip(node.states, node.shown_states(), strict=True))
            counts = Counter(words.values())
            titles[node.name] = {state: _title(state, words[state], counts) for state in node.states}
        return titles

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        elements = self.elements.values()
        details = [(each.label, each.units, each.description, each.position, each.entered) for each in elements]
        state_labels = [self.discrete(name).state_labels for name in self.sizes]
        counts = [self.discrete(name).counts for name in self.sizes]
        counted = [None if numbers is None else numbers.tobytes() for numbers in counts]
        return self.checksum, self.name, self.credit, self.description, details, state_labels, counted, self.origin


def checked_network(network: object) -> Network:
    if not isinstance(network, Network):
        raise MapindError(
            f"Expected a network, but got a {type(network).__name__}. "
            "Make one with load(path), example(name) or from_pgmpy(model)."
        )
    return network


def _title(name: str, words: str, counts: Counter[str]) -> str:
    return marks.literal(words if words == name or counts[words] == 1 else f"{words} ({name})")


def _digraph(nodes: Mapping[str, Node]) -> Digraph[str]:
    return Digraph(nodes, ((parent, name) for name, node in nodes.items() for parent in node.parents))


def _for_networkx(nodes: Iterable[str], arcs: Iterable[tuple[str, str]]) -> "nx.DiGraph":
    import networkx as nx  # It is slow to import, and the live file lacks it.

    graph = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(arcs)
    return nx.freeze(graph)


def _order(digraph: Digraph[str]) -> tuple[str, ...]:
    order = digraph.topological_order()
    if len(order) < len(digraph.parents):
        import networkx as nx

        cycle = [parent for parent, _ in nx.find_cycle(_for_networkx(digraph.parents, digraph.arcs))]
        raise NodeError(f"The arcs form a cycle: {' → '.join([*cycle, cycle[0]])}.", cycle[0])
    return tuple(order)
