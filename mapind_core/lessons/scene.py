"""What a step puts on show: a workspace of the lesson's own, and what is being asked of it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import require_room
from mapind_core.base.work import finish
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.decision import Decision
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation, answer, explain
from mapind_core.inference.marginals import Marginal, marginals_given
from mapind_core.inference.posterior import Posterior
from mapind_core.network.choices import require_choices
from mapind_core.network.findings import Evidence, Findings
from mapind_core.network.model import Network
from mapind_core.network.separation_steps import Nodes, SeparationSteps, separation_steps
from mapind_core.planning.result import Plan
from mapind_core.present.answer.continuous import ContinuousVoice
from mapind_core.present.answer.decision import DecisionVoice
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice
from mapind_core.question import hashable
from mapind_core.sensitivity_analysis.findings import FindingDoubts
from mapind_core.sensitivity_analysis.rough import Doubt
from mapind_core.sensitivity_analysis.tipping import TippingPoints
from mapind_core.session.workspace import Workspace
from mapind_core.stability.shift.profile import Profile, Snapshot

if TYPE_CHECKING:  # A live file plays lessons without pydantic.
    from mapind_core.lessons import schema

DOUBTING = ("tipping", "rough", "overturning", "surprise", "findings")  # the figures of the Sensitivity page
ROW_FLOATS = 100  # about the memory that one listed combination takes


class Unasked(MapindError):
    """The scene lacks a part of the question. That is a mistake in a lesson's file, but a student is free to do it."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Checked when made. It never changes, so all the students at one step share it and its results."""

    workspace: Workspace
    watch: Mapping[str, str] = field(default_factory=dict)  # the states whose chances the step is about
    measure: Nodes = ()  # the further observations that it is about
    between: tuple[Nodes, Nodes] | None = None  # the two sides of a d-separation query; the evidence is what is given
    tried: tuple[Nodes, ...] = ()  # sets whose verdicts are computed, for the theorems to build on
    tables: Nodes = ()  # the nodes whose tipping points are drawn, if not all
    reading: float | None = None  # a value of the one measured node, supposed but not observed
    figure: schema.Figure | None = None  # which also decides what is said of the scene once it has been changed

    def __post_init__(self) -> None:
        for name, state in self.watch.items():
            Evidence.of(self.network, {self.network.discrete(name).name: state})
        self.network.known([*self.measure, *(name for nodes in self.tried for name in nodes)])
        evidence = self.posterior.evidence  # impossible findings are refused here
        for name in self.network.known([name for side in self.between or () for name in side]):
            if name in evidence.findings:
                advice = ". Take it out of the question to observe it."
                raise MapindError("The question is about ", self.network.mention(name), advice)
        if self.between and evidence.likelihoods:
            raise MapindError("The steps of d-separation need each finding to be one state or one value.")

    @property
    def network(self) -> Network:
        """The network as it was built, which the sliders edit. That of `posterior` has its set nodes cut."""
        return self.workspace.network

    @property
    def planned(self) -> bool:
        """Whether the measured nodes are tests for a plan to choose from, and not one set."""
        return self.figure == "plan"

    @cached_property
    def key(self) -> Hashable:
        """All that a student can change and that a result depends on. Moving a card changes none of it."""
        now = self.workspace
        return now.key(), hashable(now.costs), now.settings, self.between, self.reading

    def observing(self, findings: Findings) -> Scene:
        return replace(self, workspace=self.workspace.observe(findings))

    def intervening(self, settings: Findings) -> Scene:
        return replace(self, workspace=self.workspace.intervene(settings))

    @property
    def roles(self) -> tuple[Nodes, ...]:
        """The two sides of the d-separation query, and what is given."""
        assert self.between
        return *self.between, tuple(self.workspace.given)

    def asking(self, role: int, names: Nodes) -> Scene:
        """Make these nodes the query's first side (0), second side (1) or givens (2), and nothing else."""
        xs, ys, given = (
            names if i == role else tuple(name for name in nodes if name not in names)
            for i, nodes in enumerate(self.roles)
        )
        workspace = self.workspace.with_hypothesis(()).retract(set(self.workspace.given) - set(given))
        for name in given:
            if name not in workspace.given:  # any finding would do, and the likeliest is sure to be possible
                likeliest = explain(workspace.causal_network, workspace.given, name).assignment
                workspace = workspace.observe(likeliest)
        return replace(self, workspace=workspace, between=(xs, ys))

    @cached_property
    def looked(self) -> Nodes:
        """The nodes that the step asks about observing, once the student has observed them all."""
        if self.figure in (*DOUBTING, "joint", "factorisation", "doing", "options"):
            return ()  # These are not about a further look.
        nodes = self.measure or tuple(dict.fromkeys(name for each in self.tried for name in each))
        now = self.workspace
        return nodes if all(name in now.evidence and name not in now.candidates for name in nodes) else ()

    @cached_property
    def beforehand(self) -> Scene:
        """The scene before that look, which its figure can still show. One measured value becomes the reading."""
        if not self.looked:
            return self
        found = self.workspace.evidence[self.looked[0]]
        reading = found if len(self.looked) == 1 and isinstance(found, float) else self.reading
        return replace(self, workspace=self.workspace.retract(self.looked), reading=reading)

    def carried(self) -> Workspace:
        """Return the workspace for the other pages, which need something to explain."""
        subjects = [*self.watch, *(self.between[0] if self.between else ())]
        free = [name for name in subjects if name not in self.workspace.given]
        workspace = self.workspace.with_hypothesis(self.workspace.hypothesis or free[:1])
        if not self.planned:
            return workspace
        # With more tests to choose from, the Plan page would show another plan than the lesson did.
        return workspace.with_observable([*self.measure, *workspace.evidence, *workspace.hypothesis])

    @cached_property
    def posterior(self) -> Posterior:
        network = self.workspace.causal_network
        return Posterior(network, Evidence.of(network, self.workspace.given))

    @cached_property
    def beliefs(self) -> dict[str, Marginal]:
        return marginals_given(self.workspace.causal_network, self.workspace.given)

    def require_choices(self, nodes: Nodes) -> None:
        """Refuse nodes whose probabilities hang on a choice that has not been made."""
        require_choices(self.posterior.network, self.posterior.evidence, nodes)

    def joint(self, nodes: Nodes) -> list[tuple[dict[str, str], float]]:
        """Return every assignment of these discrete nodes, with its probability given the evidence."""
        states = [self.network.discrete(name).states for name in nodes]
        self.require_choices(nodes)
        require_room(ROW_FLOATS * math.prod(map(len, states)), "Listing every combination")
        return [
            ({name: options[i] for name, options, i in zip(nodes, states, index, strict=True)}, float(chance))
            for index, chance in np.ndenumerate(self.posterior.table(nodes))
        ]

    @cached_property
    def explanation(self) -> Explanation:
        if not self.workspace.subject:
            raise Unasked("This needs a choice to make." if self.workspace.deciding else "This needs a hypothesis.")
        return answer(self.workspace.question)

    @property
    def voice(self) -> AnyVoice:
        return voice(self.explanation)

    @property
    def shifts(self) -> bool:
        """Whether the answer is judged by how far it moves."""
        return self.voice.criterion is not None

    @property
    def discrete(self) -> DiscreteExplanation:
        return self.voice.require(DiscreteVoice, Unasked("This needs a discrete hypothesis.")).explanation

    @property
    def continuous(self) -> ContinuousExplanation:
        return self.voice.require(ContinuousVoice, Unasked("This needs a continuous hypothesis.")).explanation

    @property
    def decision_voice(self) -> DecisionVoice:
        if not self.workspace.deciding:
            raise Unasked("This needs a decision: set 'deciding' to true.")
        return self.voice.require(DecisionVoice)

    @property
    def solved(self) -> DiscreteExplanation | Decision:
        """The answer, for what applies alike to a discrete hypothesis and to a decision."""
        return self.decision_voice.explanation if self.workspace.deciding else self.discrete

    @property
    def unseen(self) -> Nodes:
        """The measured nodes that can still be observed."""
        if not self.measure:
            raise MapindError("This needs the nodes that are to be observed next: name them in 'measure'.")
        if not (nodes := tuple(name for name in self.measure if name in self.workspace.candidates)):
            names = self.network.mention(*self.measure)
            raise Unasked("Nothing is left to ask about ", names, ": it is known, asked about, or follows a choice.")
        return nodes

    @cached_property
    def plan(self) -> Plan:
        settings = self.workspace.settings
        return self.discrete.plan(self.unseen, settings.max_tests, self.workspace.costs, settings.wrong)

    @cached_property
    def tipping(self) -> TippingPoints:
        return self.discrete.tipping_points()

    @cached_property
    def rough(self) -> Doubt:
        """The same trials as the Sensitivity page draws."""
        return finish(self.discrete.doubting(self.workspace.settings.row_cases, self.workspace.candidates))

    @cached_property
    def records(self) -> FindingDoubts:
        return finish(self.discrete.doubting_findings())

    @cached_property
    def separation(self) -> SeparationSteps:
        if self.between is None:
            raise MapindError("This needs a d-separation query: name its two sides in 'between'.")
        if not all(self.between):
            raise Unasked("What would you like to ask? Choose a node for each side, above the graph.")
        return separation_steps(self.workspace.causal_network, *self.between, self.workspace.given)

    @cached_property
    def profile(self) -> Profile:
        gauge = self.continuous.gauge(self.unseen)
        return self.continuous.profile(gauge.measure(self.unseen))

    def position(self, reading: float | None = None) -> float:
        """Return where a reading lies on the profile's line. By default it is the scene's own, or else the mean."""
        (origin, scale), value = self.profile.reading, self.reading if reading is None else reading
        return (value - origin) / scale if value is not None and len(self.profile.varying) == 1 else 0.0

    @cached_property
    def snapshot(self) -> Snapshot:
        """The posterior after the scene's reading."""
        return self.profile.at(self.position())
