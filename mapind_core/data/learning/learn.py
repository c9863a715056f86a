"""Learning from a table: the numbers of a network, or its arcs too."""

import warnings
from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mapind_core.base.arguments import positive, whole
from mapind_core.base.errors import MapindError, Mention, TooLarge, did_you_mean
from mapind_core.base.limits import MOST_RESAMPLES
from mapind_core.base.phrases import count
from mapind_core.base.work import Pause, Work, finish
from mapind_core.data.learning import account
from mapind_core.data.learning.climbing import climbing
from mapind_core.data.learning.cuts import Cuts
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.fitting import fitting
from mapind_core.data.learning.reading import reading_of
from mapind_core.data.learning.resamples import resample, with_confidence
from mapind_core.data.learning.understanding import understanding
from mapind_core.data.tables.intervals import with_named_intervals
from mapind_core.data.tables.matching import Columns, read_table
from mapind_core.data.tables.missing import Missing
from mapind_core.data.tables.pacing import portion
from mapind_core.network.edits.structure import add_continuous, add_discrete, with_parents
from mapind_core.network.model import Network, checked_network
from mapind_core.network.names import Names, node_names
from mapind_core.network.nodes import DiscreteNode, Node
from mapind_core.network.origin import Arc, Kind, Origin, Reading, Search

Arcs = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Learning:
    """How far the work has come."""

    stage: str
    progress: float | None = None  # None while there is no telling
    network: Network | None = None  # once its numbers are fitted
    cautions: tuple[Mention, ...] = ()
    resampled: tuple[Network, ...] = ()  # those learned from the bootstrap's resamples so far


def understand(
    table: Any,
    network: Network | None = None,
    numeric: str = Reading.numeric,
    bins: int | None = Reading.bins,
    kinds: Mapping[str, Kind] | None = None,
    columns: Columns | None = None,
    missing: Missing = (),
    cuts: Mapping[str, Cuts] | None = None,
    *,
    weights: str | None = None,
    lenient: bool = False,
) -> Dataset:
    """Show how `fit` or `learn` would read each column, and how many gaps it has."""
    read = read_table(table, network, columns=columns, missing=missing)
    reading = reading_of(read, numeric, bins, kinds, cuts, weights, lenient)
    return finish(understanding(read, network, reading), label="Reading the columns")


def fit(
    network: Network,
    table: Any,
    smoothing: float = 1.0,
    lenient: bool = False,
    columns: Columns | None = None,
    missing: Missing = (),
    *,
    weights: str | None = None,
) -> Network:
    """Estimate the network's numbers from a file or a pandas frame. `lenient` takes mistyped cells for gaps."""
    data = understand(
        table, checked_network(network), columns=columns, missing=missing, weights=weights, lenient=lenient
    )
    return _warned(data, None, smoothing)


def learn(
    table: Any,
    network: Network | None = None,
    *,
    numeric: str = Reading.numeric,
    bins: int | None = Reading.bins,
    kinds: Mapping[str, Kind] | None = None,
    required: Arcs = (),
    forbidden: Arcs = (),
    max_parents: int = 4,
    seed: int = 0,
    smoothing: float = 1.0,
    lenient: bool = False,
    columns: Columns | None = None,
    missing: Missing = (),
    cuts: Mapping[str, Cuts] | None = None,
    weights: str | None = None,
    target: str | None = None,
    tiers: Iterable[Iterable[str]] = (),
    bootstrap: int = 0,
) -> Network:
    """Learn arcs by hill climbing, and then numbers. The nodes are those of `network`, or else the columns."""
    data = understand(table, network, numeric, bins, kinds, columns, missing, cuts, weights=weights, lenient=lenient)
    search = Search(
        required=_known(required, data),
        forbidden=_known(forbidden, data),
        max_parents=whole("max_parents", max_parents, 1),
        seed=whole("seed", seed, 0),
        target=None if target is None else _node(target, data, "The target is"),
        tiers=_known_tiers(tiers, data),
        bootstrap=whole("bootstrap", bootstrap, 0),
    )
    return _warned(data, search, smoothing)


def learning(data: Dataset, search: Search | None, smoothing: float = 1.0) -> Work[Learning]:
    """Learn in short steps. Without a `search`, the arcs stay those of the dataset's network."""
    smoothing = positive("smoothing, which keeps an unseen combination possible,", smoothing)
    if data.fault and not data.reading.lenient:
        raise MapindError(
            f"{data.fault} Mend the table, name its codes for a missing value (the option 'missing'), "
            "or let all such cells count as gaps (the option 'lenient')."
        )
    if search and search.bootstrap > MOST_RESAMPLES:
        raise TooLarge(f"A bootstrap takes at most {MOST_RESAMPLES:,} resamples, not {search.bootstrap:,}.")
    yield Learning("Starting")
    base = data.network or Network()
    shape = base if search is None else (yield from _searching(data, search))
    yield Learning("Fitting the numbers")
    fit = yield from portion(fitting(data, shape, smoothing), 0, 1)
    fitted = {name: node for name, node in fit.nodes.items() if name not in base.choices}  # The user sets a choice.
    if not fitted:
        raise MapindError("Nothing can be fitted: no node has values for itself and for its continuous parents.")
    kept = [name for name in shape.nodes if name not in fitted and name not in base.choices]
    nodes, some_kept = (fitted.get(node.name, node) for node in shape), bool(kept or fit.hidden)
    network = base.replaced(nodes, name=account.name(data, search), credit=account.credit(data, search, some_kept))
    given = dict(data.reading.cuts)
    origin = Origin(
        data.table.name,
        data.rows,
        search,
        network.checksum,
        smoothing,
        data.reading,
        nodes=tuple(name for name in network.nodes if name in data.used and data.filled((name,)).any()),
        from_columns=data.network is None,
        binned=tuple(name for name, column in data.used.items() if column.cuts and column.heading not in given),
        earlier=_earlier(base.origin, some_kept) if search is None else (),
        start=base.with_origin(None) if fit.hidden and search is None else None,
        counts_overstated=bool(kept and base.origin and base.origin.counts_overstated),
    )
    done = Learning("Done", 1.0, network.with_origin(origin), tuple(account.cautions(data, fit, kept, search)))
    if search and search.bootstrap:
        yield from _bootstrapping(done, data, search, smoothing)
    else:
        yield done


def _bootstrapping(done: Learning, data: Dataset, search: Search, smoothing: float) -> Work[Learning]:
    """Learn again from each resample. Every step has the network, so the work can be stopped at any of them."""
    assert done.network is not None
    wanted, resampled = search.bootstrap, list[Network]()
    while True:
        tried = len(resampled)
        stage, network = f"{tried:,} of {count(wanted, 'resample')}", with_confidence(done.network, resampled)
        yield (step := Learning(stage, tried / wanted, network, done.cautions, tuple(resampled)))
        if tried == wanted:
            return
        work = learning(*resample(data, search, tried), smoothing)
        try:
            again = yield from portion(work, tried / wanted, (tried + 1) / wanted)
        except MapindError as error:
            ended = f"The bootstrap ended after {stage}, since the next could not be learned from. "
            yield replace(step, cautions=(*done.cautions, Mention.of(f"{ended}{error}", ended + error.labelled)))
            return
        assert again.network is not None
        resampled.append(again.network)


def _earlier(origin: Origin | None, some_kept: bool) -> tuple[str, ...]:
    """The tables that a network still owes its arcs or some numbers to, once it has been fitted again."""
    if origin is None:
        return ()
    last = (origin.table,) if origin.search or some_kept else ()
    return tuple(dict.fromkeys(origin.earlier + last))


def _searching(data: Dataset, search: Search) -> Generator[Learning | Pause, None, Network]:
    """The network of the arcs that are found, with placeholders for its numbers."""
    names = data.network.nodes if data.network else tuple(data.used)
    if not names:
        raise MapindError(f"No column of {data.table.name!r} can be learned from. {' '.join(data.cautions[:3])}")
    if missing := [name for name in names if name not in data.used]:
        raise MapindError(
            "To learn its arcs, every node needs a column, and there is none for ", data.mention(*missing), "."
        )
    required, forbidden = _known(search.required, data), _known(search.forbidden, data)
    for choice in data.network.choices if data.network else ():
        if any(child == choice for _, child in required):
            raise MapindError(data.mention(choice), " is a choice, so no arc can lead to it.")
        forbidden += tuple((name, choice) for name in names if name != choice)
    for step in climbing(data, names, replace(search, required=required, forbidden=forbidden)):
        if isinstance(step, Pause):
            yield step
        else:
            arcs = set(step)
            yield Learning(f"{count(len(arcs), 'arc')} so far")
    bare = Network(placeholder(data, name) for name in names)
    return Network(with_parents(bare, node, [name for name in names if (name, node.name) in arcs]) for node in bare)


def placeholder(data: Dataset, name: str) -> Node:
    """Return a column's node without parents or numbers, but with all else that the dataset's network has for it."""
    states, cuts = data.used[name].states, data.used[name].cuts
    node = (add_discrete(Network(), name, states) if states else add_continuous(Network(), name))[name]
    if isinstance(node, DiscreteNode):
        node = with_named_intervals(node)
    if data.network is None:
        return node
    old = data.network[name]
    if isinstance(old, DiscreteNode) and isinstance(node, DiscreteNode) and not cuts:
        return old if old.choice else replace(old.with_table(node.table, ()), entered=False)
    return replace(node, label=old.label, units=old.units, description=old.description, position=old.position)


def _node(given: str, data: Dataset, naming: str) -> str:
    """Return the node that the user meant. `naming` begins the refusal if there is none."""
    nodes = tuple(data.used)
    names = Names(nodes) if data.network is None else node_names(data.network)
    if (name := names.find(str(given))) is None:
        raise MapindError(f"{naming} {given!r}, which is not a column in use.{did_you_mean(given, nodes)}")
    return name


def _known(arcs: Arcs, data: Dataset) -> tuple[Arc, ...]:
    pairs = list(arcs)
    if not all(isinstance(arc, tuple | list) and len(arc) == 2 for arc in pairs):
        raise MapindError("Give arcs as a list of (parent, child) pairs.")
    return tuple((_node(parent, data, "An arc names"), _node(child, data, "An arc names")) for parent, child in pairs)


def _known_tiers(tiers: Iterable[Iterable[str]], data: Dataset) -> tuple[tuple[str, ...], ...]:
    if not isinstance(tiers, tuple | list) or not all(isinstance(tier, tuple | list) for tier in tiers):
        raise MapindError("Give tiers as a list of lists of columns, as in [['age', 'sex'], ['stroke']].")
    return tuple(tuple(_node(name, data, "A tier names") for name in tier) for tier in tiers)


def _warned(data: Dataset, search: Search | None, smoothing: float) -> Network:
    result = finish(learning(data, search, smoothing), label="Learning")
    gaps = [] if data.filled(tuple(data.used)).all() else [data.gaps()]
    for caution in (*data.cautions, *gaps, *result.cautions):
        warnings.warn(str(caution), stacklevel=3)
    assert result.network is not None
    return result.network
