"""All that is asked of a network, as one value.

A workspace has a question, a row of a table of cases is that question with other evidence, and every explanation keeps
the question that it answers. Results are remembered under its `key`, which is made from all of its fields.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

from mapind_core.base.criterion import Criterion
from mapind_core.base.errors import MapindError
from mapind_core.network.choices import needed_choices
from mapind_core.network.findings import Evidence, Finding, Findings, checked_finding, is_uncertain
from mapind_core.network.model import Network
from mapind_core.network.stakes import Weights, checked_stakes

Names = str | Iterable[str]  # one node, or several


@dataclass(frozen=True)
class Question:
    """Each method that makes another question checks what it is given, and raises if that does not fit the network."""

    network: Network = field(default_factory=Network)
    evidence: Findings = field(default_factory=dict)
    hypothesis: tuple[str, ...] = ()
    unobservable: frozenset[str] = frozenset()  # It is kept this way round so that a new node is observable.
    stakes: Weights = field(default_factory=dict)  # for some states of the hypothesis; every other weight is 1
    criterion: Criterion = field(default_factory=Criterion.of)  # what counts as a change of a continuous answer

    def __hash__(self) -> int:
        return hash(self.key())

    def key(self, without: Collection[str] = ()) -> Hashable:
        """Return a key for a result, which depends on every field except those that are named.

        Networks that differ only in labels and positions share a key, so the result must hold names and not titles.
        """
        return tuple(part for name, part in self._hashable_fields.items() if name not in without)

    @property
    def discrete(self) -> bool:
        """Whether the hypothesis nodes have states, and not values."""
        return all(map(self.network.is_discrete, self.hypothesis))

    @property
    def unknown(self) -> tuple[str, ...]:
        """The nodes that are neither known, chosen nor asked about. One with an uncertain finding is not known."""
        known = (name for name, finding in self.evidence.items() if not is_uncertain(finding))
        taken = {*known, *self.hypothesis, *self.network.choices}
        return tuple(name for name in self.network.nodes if name not in taken)

    @property
    def candidates(self) -> tuple[str, ...]:
        """The unknown nodes that could still be observed."""
        return tuple(name for name in self.unknown if name not in self.unobservable)

    @property
    def needed_choices(self) -> list[str]:
        """The choices to set before the question can be answered."""
        evidence = Evidence.of(self.network, self.evidence)
        return needed_choices(self.network, evidence, self.hypothesis + self.candidates)

    def observe(self, findings: Findings) -> Self:
        """Add findings, replacing any that their nodes had."""
        checked: dict[str, Finding] = {}
        for name, finding in findings.items():
            if name in self.hypothesis:
                raise MapindError(
                    self.network.mention(name), " is a hypothesis node. Take it out of the hypothesis to observe it."
                )
            checked[name] = checked_finding(self.network, name, finding)
        return replace(self, evidence={**self.evidence, **checked})

    def retract(self, names: Iterable[str]) -> Self:
        """Take back whatever findings these nodes have."""
        gone = self.network.known(names)
        return replace(self, evidence={name: finding for name, finding in self.evidence.items() if name not in gone})

    def clear_evidence(self) -> Self:
        """Take back every finding."""
        return replace(self, evidence={})

    def with_hypothesis(self, names: Iterable[str]) -> Self:
        """Ask about these nodes. Those that were in the hypothesis before keep their stakes."""
        hypothesis = self.network.known(names)
        for name in hypothesis:
            if name in self.evidence:
                raise MapindError(
                    self.network.mention(name), " is observed. Retract its finding to make it a hypothesis node."
                )
        stakes = {name: weights for name, weights in self.stakes.items() if name in hypothesis}
        return replace(self, hypothesis=hypothesis, stakes=stakes)

    def with_stakes(self, stakes: Weights | None) -> Self:
        """Say how bad it is to miss each state of the hypothesis."""
        return replace(self, stakes=checked_stakes(self.network, self.hypothesis, stakes))

    def with_observable(self, names: Iterable[str]) -> Self:
        """Mark these nodes, and no others, as ones that can really be observed."""
        return replace(self, unobservable=frozenset(self.network.nodes) - set(self.network.known(names)))

    @cached_property
    def _hashable_fields(self) -> dict[str, Hashable]:
        return {part.name: hashable(getattr(self, part.name)) for part in fields(Question)}


def hashable(value: object) -> Hashable:
    """Return a stand-in for a value that may hold mappings, lists or a network. Equal values have equal stand-ins."""
    if isinstance(value, Network):
        return value.checksum
    if isinstance(value, Mapping):
        return frozenset((key, hashable(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(hashable, value))
    return value
