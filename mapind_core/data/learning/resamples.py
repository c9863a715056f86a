"""The bootstrap: what is learned from other samples like this one, and whether the arcs and the answer recur there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.base.work import Work
from mapind_core.data.learning.dataset import Dataset
from mapind_core.explanation.explain import Explanation
from mapind_core.network.model import Network
from mapind_core.network.origin import Search
from mapind_core.stability.estimate import wilson_interval
from mapind_core.stability.row import Interval


def resample(data: Dataset, search: Search, number: int) -> tuple[Dataset, Search]:
    """Draw as many cases as the table has, with replacement. The states and the cut points stay the table's own.

    Each resample breaks ties in its own way, or an arc whose direction the data leave open would always point alike.
    """
    # A spawned stream, since the seed's own may be the very one that a simulated table was drawn from.
    rng = np.random.default_rng(np.random.SeedSequence(search.seed, spawn_key=(number,)))
    drawn = rng.multinomial(max(1, round(data.cases.sum())), data.cases / data.cases.sum())
    return replace(data, weights=drawn.astype(float)), replace(search, seed=int(rng.integers(2**32)), bootstrap=0)


def with_confidence(network: Network, resampled: Sequence[Network]) -> Network:
    """Record how many resamples were used, and the share of them that join each arc's ends in either direction.

    A required arc gets no share, since it is in them all whatever the data say.
    """
    origin = network.origin
    assert origin is not None and origin.search is not None
    arcs = [arc for arc in network.arcs if arc not in origin.search.required] if resampled else []
    confidence = []
    for parent, child in arcs:
        joined = sum(parent in other[child].parents or child in other[parent].parents for other in resampled)
        confidence.append(((parent, child), joined / len(resampled)))
    search = replace(origin.search, bootstrap=len(resampled))
    return network.with_origin(replace(origin, search=search, confidence=tuple(confidence)))


@dataclass(frozen=True)
class Recurrence:
    """How often an answer holds in the networks that were learned from resamples. It is an estimate."""

    held: int
    tried: int
    unanswered: int  # of those tried, the networks in which the question was refused. They do not count as held.
    progress: float

    @property
    def holds(self) -> float:
        return self.held / self.tried

    @property
    def interval(self) -> Interval:
        """The 95% interval of `holds`."""
        return wilson_interval(self.held, self.tried)


def asking_again(explanation: Explanation, resampled: Sequence[Network]) -> Work[Recurrence]:
    """Put the explanation's question to each of the networks."""
    held = unanswered = 0
    for tried, network in enumerate(resampled, 1):
        try:
            held += explanation.holds_in(network)
        except MapindError:
            unanswered += 1
        yield Recurrence(held, tried, unanswered, tried / len(resampled))
