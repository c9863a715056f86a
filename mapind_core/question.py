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
from mapind_core.network.agenda import Agenda
from mapind_core.network.choices import needed_choices
from mapind_core.network.codes import refuse_codes
from mapind_core.network.findings import Evidence, Finding, Findings, checked_finding, is_uncertain
from mapind_core.network.goals import Goal, checked_goal
from mapind_core.network.interventions import checked_interventions, cut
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
    interventions: Findings = field(default_factory=dict)  # the nodes that are set, and not seen
    deciding: bool = False  # The question is "what should we do?", and the hypothesis and its stakes lie idle.
    choices: tuple[str, ...] = ()  # the nodes to choose among now; none means the diagram's next choices
    goal: Goal = field(default_factory=dict)  # If there is one, it stands in for the diagram's utilities.

    @classmethod
    def of(cls, network: Network, evidence: Findings | None, do: Findings | None) -> "Question":
        """Check what a public call is told of a case."""
        seen = cls(network, Evidence.of(network, evidence).findings)
        if both := [name for name in checked_interventions(network, do) if name in seen.evidence]:
            raise MapindError(network.mention(*both), " cannot be both seen and set. Take it out of one of them.")
        return seen.intervene(do)

    @classmethod
    def as_typed(cls, network: Network, evidence: Findings | None, do: Findings | None) -> "Question":
        """Check it as `of` does, and refuse a code for a missing value too. A saved question is taken as it stands."""
        question = cls.of(network, evidence, do)
        refuse_codes(network, evidence or {})
        return question

    def __hash__(self) -> int:
        return hash(self.key())

    def key(self, without: Collection[str] = ()) -> Hashable:
        """Return a key for a result, which depends on every field except those that are named.

        Networks that differ only in labels, positions and counts share a key. So the result must hold names and not
        titles, and must not depend on how many cases a row rests on.
        """
        return tuple(part for name, part in self._hashable_fields.items() if name not in without)

    @property
    def discrete(self) -> bool:
        """Whether the answer gives states, and not values."""
        return self.deciding or self.network.are_discrete(self.hypothesis)

    @property
    def subject(self) -> tuple[str, ...]:
        """The nodes that the answer is about: the hypothesis, or the present choices."""
        return self.agenda.present if self.deciding else self.hypothesis

    @property
    def given(self) -> Findings:
        """The findings and the interventions together, which is the evidence of `causal_network`."""
        return {**self.evidence, **self.interventions}

    @property
    def seen_instead(self) -> Self:
        """The question in which each node that is set has merely been seen in that state."""
        return replace(self, evidence=self.given, interventions={})

    @cached_property
    def causal_network(self) -> Network:
        """The network that is computed with, in which each node that is set or chosen is cut from its parents."""
        return cut(self.network, [*self.interventions, *(self.choices if self.deciding else ())], self.interventions)

    @cached_property
    def agenda(self) -> Agenda:
        """The choices that are still to be made, in their order."""
        return Agenda.of(self.causal_network, self._known, self.choices, self.network.choices)

    @property
    def unknown(self) -> tuple[str, ...]:
        """The nodes that are neither known, chosen nor asked about. One with an uncertain finding is not known."""
        taken = {*self._known, *self.subject, *self.causal_network.choices}
        if self.deciding:  # What hangs on a choice cannot be seen before that is made.
            taken.update(self.agenda.effects)
        return tuple(name for name in self.network.nodes if name not in taken)

    @property
    def candidates(self) -> tuple[str, ...]:
        """The unknown nodes that could still be observed."""
        return tuple(name for name in self.unknown if name not in self.unobservable)

    @property
    def seen_too_early(self) -> list[str]:
        """The nodes with a finding that hang on a choice which is still to be decided."""
        return [name for name in self.evidence if name in self.agenda.effects] if self.deciding else []

    @property
    def needed_choices(self) -> list[str]:
        """The choices to set before the question can be answered."""
        if self.deciding:
            return []
        evidence = Evidence.of(self.network, self.given)
        return needed_choices(self.causal_network, evidence, self.hypothesis + self.candidates)

    def observe(self, findings: Findings) -> Self:
        """Add findings, replacing whatever their nodes were seen as or set to.

        A node that the user has named as theirs to choose is set, so that it stays chosen if the question changes.
        """
        chosen = {name: state for name, state in findings.items() if self.deciding and name in self.choices}
        return self._seeing(_without(findings, chosen)).intervene(chosen)

    def intervene(self, settings: Findings | None) -> Self:
        """Set nodes by intervention. For a choice that is the same as a finding, and it is kept as one."""
        checked = checked_interventions(self.network, settings)
        made = {name: state for name, state in checked.items() if name in self.network.choices}
        forced, asked = _without(checked, made), self._freeing(checked)._seeing(made)
        return replace(asked, evidence=_without(asked.evidence, forced), interventions={**self.interventions, **forced})

    def with_case(self, evidence: Findings, interventions: Findings | None = None) -> Self:
        """Put other findings and interventions in the place of all the present ones."""
        return self.clear_evidence()._seeing(evidence).intervene(interventions)

    def retract(self, names: Iterable[str]) -> Self:
        """Take back whatever these nodes were seen as or set to."""
        gone = self.network.known(names)
        return replace(self, evidence=_without(self.evidence, gone), interventions=_without(self.interventions, gone))

    def changed(self, changes: Mapping[str, Finding | None]) -> Self:
        """Give some nodes other states or values, or with None take them back. A node that is set stays set."""
        settings = {name: finding for name, finding in changes.items() if finding is not None}
        set_again = {name: finding for name, finding in settings.items() if name in self.interventions}
        withdrawn = self.retract(name for name in changes if name not in settings)
        return withdrawn.observe(_without(settings, set_again)).intervene(set_again)

    def clear_evidence(self) -> Self:
        """Take back every finding and every intervention."""
        return replace(self, evidence={}, interventions={})

    def with_hypothesis(self, names: Iterable[str]) -> Self:
        """Ask about these nodes. Those that were in the hypothesis before keep their stakes."""
        hypothesis = self.network.known(names)
        for name in hypothesis:
            if name in self.given:
                what = "observed. Retract its finding" if name in self.evidence else "set. Retract that"
                raise MapindError(self.network.mention(name), f" is {what} to make it a hypothesis node.")
        stakes = {name: weights for name, weights in self.stakes.items() if name in hypothesis}
        return replace(self, hypothesis=hypothesis, stakes=stakes)

    def with_deciding(self, deciding: bool) -> Self:
        """Ask what to do, or else what explains the findings. What was chosen for the other question is kept."""
        return replace(self, deciding=deciding)

    def with_choices(self, names: Iterable[str]) -> Self:
        """Choose among the states of these nodes now. Whatever they were seen as or set to is taken back."""
        choices = self.network.known(names)
        if continuous := [name for name in choices if not self.network.is_discrete(name)]:
            raise MapindError(
                "An option is a state, and ",
                self.network.mention(*continuous),
                " is continuous. Compare values by intervening on it, or cut it into intervals.",
            )
        return replace(self.retract(name for name in choices if name not in self.choices), choices=choices)

    def with_goal(self, goal: Goal | None) -> Self:
        """Give a worth to some states. With none, the diagram's own utilities count."""
        return replace(self, goal=checked_goal(self.network, goal))

    def with_stakes(self, stakes: Weights | None) -> Self:
        """Say how bad it is to miss each state of the hypothesis."""
        return replace(self, stakes=checked_stakes(self.network, self.hypothesis, stakes))

    def with_observable(self, names: Iterable[str]) -> Self:
        """Mark these nodes, and no others, as ones that can really be observed."""
        return replace(self, unobservable=frozenset(self.network.nodes) - set(self.network.known(names)))

    def _seeing(self, findings: Findings) -> Self:
        free = self._freeing(findings)
        checked = {name: checked_finding(self.network, name, finding) for name, finding in findings.items()}
        return replace(free, evidence={**self.evidence, **checked}, interventions=_without(self.interventions, checked))

    def _freeing(self, names: Collection[str]) -> Self:
        """Check that these nodes may be given a state. While deciding, they leave the idle hypothesis."""
        if not (asked := [name for name in self.hypothesis if name in names]):
            return self
        if not self.deciding:
            advice = " is a hypothesis node. Take it out of the hypothesis to observe it."
            raise MapindError(self.network.mention(asked[0]), advice)
        return self.with_hypothesis(name for name in self.hypothesis if name not in asked)

    @property
    def _known(self) -> set[str]:
        return {name for name, finding in self.given.items() if not is_uncertain(finding)}

    @cached_property
    def _hashable_fields(self) -> dict[str, Hashable]:
        return {part.name: hashable(getattr(self, part.name)) for part in fields(Question)}


def _without(findings: Findings, names: Collection[str]) -> dict[str, Finding]:
    return {name: finding for name, finding in findings.items() if name not in names}


def hashable(value: object) -> Hashable:
    """Return a stand-in for a value that may hold mappings, lists or a network. Equal values have equal stand-ins."""
    if isinstance(value, Network):
        return value.checksum
    if isinstance(value, Mapping):
        return frozenset((key, hashable(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(hashable, value))
    return value
