"""What every answer has, whatever its kind. Each kind binds the engine's methods once, for all that uses it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from mapind_core.base.arguments import between
from mapind_core.base.criterion import Criterion
from mapind_core.base.errors import MapindError, OtherKind
from mapind_core.base.work import Work, finish
from mapind_core.inference.posterior import Posterior
from mapind_core.network.choices import require_choices
from mapind_core.network.findings import Evidence, Finding
from mapind_core.network.model import Network
from mapind_core.network.stakes import Weights
from mapind_core.planning.result import AnyPlan
from mapind_core.planning.terms import Costs
from mapind_core.question import Names, Question
from mapind_core.sensitivity_analysis.doubts import AllNumbers, Doubts, OneNumber
from mapind_core.sensitivity_analysis.findings import FindingDoubts, retracting
from mapind_core.sensitivity_analysis.what_if import Changes, WhatIf
from mapind_core.stability.gauge import Gauge
from mapind_core.stability.survey import Survey

if TYPE_CHECKING:
    from mapind_core.stability.shift.profile import Profile

P = TypeVar("P", bound=AnyPlan, covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class BaseExplanation(ABC, Generic[P]):
    """A question with its answer. Wherever `candidates` is None, the question's own are meant."""

    LACKS: ClassVar[Mapping[str, str]] = {}  # by the name of a method that only another kind has: what to do instead

    question: Question
    posterior: Posterior

    @property
    def network(self) -> Network:
        """The network that the answer is computed with, in which whatever is set or chosen has no parents."""
        return self.question.causal_network

    @property
    def hypothesis(self) -> tuple[str, ...]:
        return self.question.subject

    @property
    def stakes(self) -> Weights:
        return {} if self.question.deciding else self.question.stakes

    @property
    def evidence(self) -> dict[str, Finding]:
        return dict(self.posterior.evidence.findings)

    @property
    def observations(self) -> dict[str, Finding]:
        """The findings that were seen, and neither chosen nor set."""
        return {name: found for name, found in self.question.evidence.items() if name not in self.network.choices}

    @property
    def nbytes(self) -> int:
        return self.posterior.nbytes

    @property
    @abstractmethod
    def assignment(self) -> Mapping[str, Any]:
        """The answer: a state or a value for each node that was asked about."""

    @property
    @abstractmethod
    def ties(self) -> Sequence[Mapping[str, Any]]:
        """The other answers that are as good."""

    @abstractmethod
    def details(self) -> dict[str, object]:
        """Return how sure the answer is, as plain data."""

    @cached_property
    def if_seen(self) -> Self | None:
        """The answer if each node that is set had merely been seen. It is None if that is the same, or impossible."""
        if any(self.question.network[name].parents for name in self.question.interventions):
            with suppress(MapindError):
                return self.of(self.question.seen_instead)
        return None

    @classmethod
    @abstractmethod
    def of(cls, question: Question) -> Self:
        """Find this kind of answer to a question."""

    def candidates(self, names: Names | None = None) -> tuple[str, ...]:
        """Check that these nodes are unknown, and so could be observed next."""
        nodes = self.question.candidates if names is None else self.network.known(names)
        roles = dict.fromkeys(self.hypothesis, "is a hypothesis node")
        roles |= dict.fromkeys(self.network.choices, "is a choice")
        roles |= dict.fromkeys(self.posterior.evidence.hard, "is already observed")
        for name in nodes:
            if name in roles:
                advice = f" {roles[name]}, so it cannot be a further observation. Leave it out."
                raise MapindError(self.network.mention(name), advice)
        require_choices(self.network, self.posterior.evidence, nodes)
        return nodes

    def reframed(self, candidates: Names | None = None, criterion: Criterion | None = None) -> Self:
        """Return the same answer, to the question with other candidates or another criterion."""
        question = self.question if candidates is None else self.question.with_observable(self.candidates(candidates))
        return replace(self, question=replace(question, criterion=criterion or question.criterion))

    # Would it change if we looked at something else?

    @abstractmethod
    def gauge(self, candidates: Names | None = None) -> Gauge:
        """Return what a survey measures sets with."""

    @abstractmethod
    def working(self, row: Any) -> object:
        """Work a measured set out again, outcome by outcome, for its voice to lay out."""

    def empty_survey(self) -> Survey:
        """Return the question's survey, before anything is measured."""
        return Survey(self.gauge(), tuple(name for name in self.question.unknown if name in self.question.unobservable))

    def illustration(self, survey: Survey) -> "Profile | None":
        """Work out how a useful set would move the answer, if it is a kind that moves."""
        return None

    # Then what should we look at?

    def plan(
        self,
        candidates: Names | None = None,
        max_tests: int = 3,
        costs: Costs | None = None,
        wrong: float = 1,
        seconds: float = math.inf,
    ) -> P:
        """Find what to observe, for the lowest sum of the tests' costs and `wrong` times the loss that is left."""
        return finish(self.planning(candidates, max_tests, costs, wrong), seconds, "Planning")

    @abstractmethod
    def planning(
        self, candidates: Names | None = None, max_tests: int = 3, costs: Costs | None = None, wrong: float = 1
    ) -> Iterator[P]:
        """Do the work of `plan` a short step at a time."""

    # Would it change if a number or a finding were wrong?

    @abstractmethod
    def doubting_each_number(self, doubts: Doubts) -> Work[OneNumber]:
        """Move the model's numbers one at a time."""

    @abstractmethod
    def doubting_all_numbers(self, doubts: Doubts) -> Work[AllNumbers]:
        """Move all of the model's numbers at once."""

    def doubting_findings(self, other_values: bool = True) -> Work[FindingDoubts]:
        """Take back each finding in turn, and try its other values."""
        return retracting(self.posterior, self.what_if, self.observations, other_values=other_values)

    @abstractmethod
    def what_if(self, changes: Changes) -> WhatIf:
        """Ask again with these findings changed. It raises `ImpossibleEvidence` if they cannot all be true."""

    def holds_in(self, network: Network) -> bool:
        """Return whether this is a best answer too in another network of the same nodes and states."""
        then = self.of(replace(self.question, network=network))
        return self.assignment in (then.assignment, *then.ties)

    def changed(self, changes: Changes) -> Posterior:
        """Return the posterior with these findings changed, unless the answer would then hang on a choice."""
        return posterior_of(self.question.changed(changes))

    if not TYPE_CHECKING:  # A type checker that saw this would take any misspelt name for an attribute.

        def __getattr__(self, name):
            if name in self.LACKS:
                raise OtherKind(self.LACKS[name])
            return object.__getattribute__(self, name)


def posterior_of(question: Question) -> Posterior:
    """Return the posterior that explains the hypothesis, unless that hangs on a choice."""
    network = question.causal_network
    evidence = Evidence.of(network, question.given)
    require_choices(network, evidence, question.hypothesis)
    return Posterior(network, evidence)


def checked_error(standard_error: float) -> float:
    """Check the precision that a caller asks of an estimate."""
    return between("standard_error", standard_error, 1e-5, 0.5)
