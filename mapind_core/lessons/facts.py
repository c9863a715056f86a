"""What a lesson's texts and conditions can ask the engine. docs/lessons.md lists the same names for teachers.

Everything here gives back plain values, so that a lesson file can reach nothing but figures and words.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from mapind_core.base import marks
from mapind_core.base.arguments import whole
from mapind_core.base.errors import MapindError, TooLarge, did_you_mean, listed
from mapind_core.base.limits import WORKED_MIXTURE_WORK
from mapind_core.explanation.taxonomy.model import factorisation
from mapind_core.inference.continuous.mixture import Moments
from mapind_core.lessons import sliders
from mapind_core.lessons.pruning import settled
from mapind_core.lessons.scene import Scene
from mapind_core.network.findings import Evidence, Findings, checked_finding
from mapind_core.network.graph import d_connected
from mapind_core.network.separation_steps import SeparationSteps
from mapind_core.network.stakes import weight
from mapind_core.present import sentences
from mapind_core.present.glossary import PAPER
from mapind_core.present.sensitivity import numbers
from mapind_core.present.sentences import estimated
from mapind_core.present.shift import shift_sentences
from mapind_core.present.taxonomy import graph_sentences
from mapind_core.present.taxonomy.kinds import EXPLAINING, METHODS, Kind
from mapind_core.question import Names
from mapind_core.stability.result import Stability
from mapind_core.stability.shift.mixture import sampled_distances

MOST_LISTED = 20


class Figure(float):
    """A number that prints as the pages print it. It is rounded, so that `==` sees through round-off."""

    text: str

    def __new__(cls, value: float, text: str) -> "Figure":
        figure = super().__new__(cls, f"{value:.11g}")
        figure.text = re.sub(r"(?<=\d) (?=\S+$)", "\N{NO-BREAK SPACE}", text.replace(".0%", "%"))  # before its unit
        return figure

    def __str__(self) -> str:
        return self.text


class Words(str):
    """Names that a page sets apart, and that a condition can still compare with plain text."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and marks.plain(self) == marks.plain(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(marks.plain(self))


@dataclass(frozen=True)
class PlanFacts:
    first: str | None  # the node to observe first, or None if it is best to answer now
    tests: Figure  # on average
    right: Figure  # the chance that the final answer is right
    loss: Figure  # the mean cost of the mistakes that are left
    total: Figure  # that, and the mean cost of the tests


@dataclass(frozen=True)
class TippingFacts:
    node: str
    state: str
    value: Figure  # the chance of that state, in the model
    tips_at: Figure
    gap: Figure  # between those two
    factor: Figure  # between their odds


@dataclass(frozen=True)
class RoughFacts:
    """All but the first are estimates, and print as such."""

    cases: Figure  # that each row of a table is worth
    holds: Figure  # the share of trials with the same answer
    low: Figure  # the 5th percentile of the answer's probability
    high: Figure  # and the 95th
    fragile: Figure  # the share of trials in which one observation alone could change the answer


@dataclass(frozen=True)
class SampleFacts:
    """The paper's estimates (§3.4), from one seeded sample of outcomes."""

    distances: list[Figure]  # of the first `MOST_LISTED`
    mean: Figure
    strength: Figure  # the share that are within ε


class Facts:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def paper(self, term: str) -> str:
        """Return the paper's name and section for a term of the glossary, and its formula, as two paragraphs."""
        if term not in PAPER:
            raise MapindError(f"paper() knows {listed(PAPER)}, and not {term!r}.")
        name, section, formula = PAPER[term]
        return f"\n\nThe paper's **{name}** ({section}):\n\n{formula}.\n\n"

    # Beliefs

    def given(self, findings: Findings) -> "Facts":
        """Ask the same questions with more findings."""
        workspace = self._scene.workspace.retract(list(findings))
        workspace = replace(workspace, evidence={**workspace.evidence, **findings})
        return Facts(replace(self._scene, workspace=workspace, between=None))

    def do(self, settings: Findings) -> "Facts":
        """Ask the same questions with these nodes set by intervention."""
        return Facts(replace(self._scene, between=None).intervening(settings))

    def prior(self) -> "Facts":
        """Ask the same questions with no findings, and nothing set."""
        return Facts(replace(self._scene, workspace=self._scene.workspace.clear_evidence()))

    def p(self, node: str | Mapping[str, str], state: str = "") -> Figure:
        """Return the chance of a node's state, or of several at once."""
        wanted = dict(node) if isinstance(node, Mapping) else {node: state}
        table = self._scene.joint(self._scene.network.known(list(wanted)))
        Evidence.of(self._scene.network, wanted)
        chance = next(chance for states, chance in table if states == wanted)
        return Figure(chance, sentences.percent(chance, certain=sum(chance > 0 for _, chance in table) == 1))

    def mean(self, node: str) -> Figure:
        return self._amount(node, self._moments(node).mean)

    def sd(self, node: str) -> Figure:
        return self._amount(node, self._moments(node).std)

    # The graph

    def names(self, nodes: Names) -> str:
        return Words(sentences.names(self._scene.network, self._scene.network.known(nodes)))

    def parents(self, node: str) -> list[str]:
        return list(self._scene.posterior.network[node].parents)

    def factors(self) -> int:
        return len(factorisation(self._scene.posterior.network))

    def separated(self, xs: Names, ys: Names) -> bool:
        """Return whether the evidence d-separates them."""
        network, evidence = self._scene.posterior.network, self._scene.posterior.evidence
        reached = d_connected(network, network.known(xs), evidence.hard, evidence.likelihoods)
        return reached.isdisjoint(network.known(ys))

    def steps(self) -> SeparationSteps:
        """Return the procedure for the step's query."""
        return self._scene.separation

    def query(self) -> str:
        xs, verb, ys = self._sides()
        return f"{verb.capitalize()} {xs} independent of {ys}?"

    def route(self, nodes: Iterable[str]) -> str:
        return Words(graph_sentences.walk(self._scene.network, nodes))

    def verdict(self) -> str:
        xs, verb, ys = self._sides()
        if self.steps().separated:
            return f"No route is left. So {xs} {verb} independent of {ys}."
        return f"A route is left: {self.route(self.steps().route)}. So {xs} may depend on {ys}."

    # The taxonomy

    def kinds(self) -> tuple[Kind, ...]:
        """Return the four kinds of explanation, without the support methods."""
        return EXPLAINING

    def kind(self, method: str) -> Kind:
        """Return the kind that one of the Taxonomy page's methods belongs to."""
        if method not in METHODS:
            raise MapindError(f"The taxonomy has no method {method!r}.{did_you_mean(method, METHODS)}")
        return METHODS[method][0]

    # The explanation

    def answer(self) -> str:
        return self._scene.voice.answer()

    def best(self, node: str) -> str | Figure:
        """Return a hypothesis node's part of the explanation, or a present choice's part of the best option."""
        if (found := self._scene.explanation.assignment.get(node)) is None:
            role = "among the present choices" if self._scene.workspace.deciding else "a hypothesis node"
            raise MapindError(f"{self._scene.network[node].name!r} is not {role}.")
        return found if isinstance(found, str) else self._amount(node, found)

    def ties(self) -> int:
        return len(self._scene.explanation.ties)

    def harmless(self, nodes: Names | None = None) -> bool:
        """Return whether the explanation is MAP-independent of the nodes, by default the step's `measure`."""
        if (independent := self._stability(nodes).independent) is None:
            raise MapindError("This set is too large for an exact verdict. Ask about fewer nodes.")
        return independent

    def strength(self, nodes: Names | None = None) -> Figure:
        row = self._stability(nodes)
        return Figure(row.strength, sentences.strength(row))

    def same_decision(self, states: Mapping[str, str], threshold: float) -> Figure:
        """Return the chance that these states reach the threshold once the step's `measure` is observed."""
        nodes = self._scene.unseen
        share = self._scene.discrete.same_decision(nodes, states, threshold)
        return Figure(share, estimated(sentences.chance(share), self._scene.network.are_discrete(nodes)))

    def overturn(self, nodes: Names | None = None) -> str:
        """Return the likeliest outcome that changes the explanation, as a sentence."""
        if not (example := self._scene.voice.example(self._stability(nodes))):
            raise MapindError("overturn() has nothing to say, since no outcome of these nodes changes the answer.")
        return example

    def sets(self, reason: str = "all", harmless: bool | None = None) -> int:
        """Count the sets of candidates: all, or those "tried", "open", or settled by "Theorem 3.1" or "3.2"."""
        if reason not in (reasons := ("all", "tried", "open", "Theorem 3.1", "Theorem 3.2")):
            raise MapindError(f"sets() counts one of {reasons}, not {reason!r}.")
        return sum(
            reason in ("all", known.reason if known else "open") and harmless in (None, known and known.independent)
            for known in settled(self._scene.discrete, self._scene.tried).values()
        )

    def settled(self, nodes: Names) -> str:
        """Return what the tried sets say of this one: "harmless", "can change it" or "open"."""
        wanted, sets = set(self._scene.discrete.candidates(nodes)), settled(self._scene.discrete, self._scene.tried)
        known = sets[tuple(name for name in self._scene.network.nodes if name in wanted)]
        return "open" if known is None else "harmless" if known.independent else "can change it"

    # A decision. Every value is in the units of its utilities.

    def value(self, option: Mapping[str, str] | None = None) -> Figure:
        """Return the expected value of an option, by default the best."""
        decision = self._scene.decision_voice.explanation
        for states, value in decision.options:
            if option in (None, states):
                return self.amount(value)
        raise MapindError(f"{option!r} is not an option. An option has the form {decision.assignment!r}.")

    def amount(self, value: float) -> Figure:
        """Return a number that prints as a value or a price does."""
        return Figure(value, self._scene.decision_voice.amount(value))

    # Stakes, costs and the plan. Every cost is in the unit of `wrong`.

    def plain(self) -> "Facts":
        """Ask the same questions with no stakes."""
        return Facts(replace(self._scene, workspace=self._scene.workspace.with_stakes({})))

    def stake(self, node: str, state: str) -> Figure:
        known = checked_finding(self._scene.network, self._scene.network.discrete(node).name, state)
        return _number(weight(self._scene.workspace.stakes, node, str(known)))

    def threshold(self, node: str, state: str) -> Figure:
        share = sliders.threshold(self._scene, node, state)
        return Figure(share, sentences.percent(share))

    def cost(self, node: str) -> Figure:
        return _number(self._scene.workspace.costs.get(self._scene.network[node].name, 0.0))

    def wrong(self) -> Figure:
        return _number(self._scene.workspace.settings.wrong)

    def loss(self) -> Figure:
        """Return the mean cost of mistakes, if the answer is given now."""
        return _number(self.wrong() * self._scene.discrete.loss)

    def worth(self, nodes: Names | None = None) -> Figure:
        """Return how much of the `loss` is saved by observing all these nodes. For a decision it is their price."""
        row = self._stability(nodes)
        if self._scene.workspace.deciding:
            return Figure(row.gain, self._scene.decision_voice.price(row.gain))
        return _number(self.wrong() * row.gain)

    def plan(self) -> PlanFacts:
        plan = self._scene.plan
        loss = self.wrong() * plan.loss
        return PlanFacts(
            plan.first.test,
            tests=Figure(plan.mean_tests, estimated(sentences.number(plan.mean_tests), plan.exact_effort)),
            right=Figure(plan.right, estimated(sentences.chance(plan.right), plan.exact)),
            loss=Figure(loss, estimated(sentences.number(loss), plan.exact)),
            total=Figure(plan.total, estimated(sentences.number(plan.total), plan.exact)),
        )

    # Doubt about the numbers and the findings

    def tipping(self, node: str | None = None, given: Mapping[str, str] | None = None) -> TippingFacts:
        """Return the nearest tipping point: of all, of a node's table, or of the row at its parents' `given` states."""
        name = None if node is None else self._scene.network.discrete(node).name
        Evidence.of(self._scene.network, given or {})
        for point in self._scene.tipping:
            if name in (None, point.node) and (given or {}).items() <= point.given.items():
                values = point.value, point.tips_at, abs(point.tips_at - point.value)
                value, tips_at, gap = map(Figure, values, numbers.shares(*values))
                factor = Figure(point.factor, numbers.factor(point.factor))
                return TippingFacts(point.node, point.state, value, tips_at, gap, factor)
        raise MapindError("tipping() has nothing to say, since no such number tips the answer.")

    def rough(self) -> RoughFacts:
        found = self._scene.rough
        if found.unwatched:
            raise MapindError(f"rough() cannot try {self.names(found.unwatched)}, as continuous or too slow.")
        shares = found.holds, *found.probability_range, found.verdict.fragile if found.verdict else 0.0
        holds, low, high, fragile = (Figure(share, f"about {sentences.percent(share)}") for share in shares)
        return RoughFacts(_number(found.cases), holds, low, high, fragile)

    def surprise(self, node: str) -> Figure:
        """Return the chance of a finding, given the others."""
        name = self._scene.network[node].name
        for doubt in self._scene.records.each:
            if doubt.node == name and doubt.surprise is not None:
                return Figure(doubt.surprise, sentences.chance(doubt.surprise))
        raise MapindError(f"surprise() needs a node that has been observed, and {name!r} has not.")

    def crucial(self) -> list[str]:
        """Return the findings whose absence, or another value, would change the answer, in the network's order."""
        found = {doubt.node for doubt in self._scene.records.each if doubt.crucial}
        return [name for name in self._scene.network.nodes if name in found]

    # A continuous hypothesis, and the step's `measure`

    def reading(self, d: float | None = None) -> Figure:
        """Return the step's reading, or the one that is `d` standard deviations above the mean."""
        origin, scale = self._scene.profile.reading
        return self._amount(self._scene.unseen[0], origin + scale * (self._scene.position() if d is None else d))

    def shift(self, reading: float | None = None) -> Figure:
        """Return how far a reading moves the explanation."""
        return self._distance(self._scene.profile.at(self._scene.position(reading)).distance)

    def epsilon(self) -> Figure:
        return self._distance(self._scene.profile.shift.epsilon)

    def mean_shift(self) -> Figure:
        return self._distance(self._scene.profile.shift.mean_distance)

    def worst_shift(self) -> Figure:
        return self._distance(_gaussian(self._scene.profile.shift.worst_distance))

    def coverage(self) -> Figure:
        share = _gaussian(self._scene.profile.shift.coverage)
        return Figure(share, sentences.percent(share))

    def epsilon_strength(self) -> Figure:
        return Figure(self._scene.profile.shift.strength, sentences.strength(self._scene.profile.shift))

    def sample(self, size: int) -> SampleFacts:
        """Draw so many outcomes of the step's `measure`. The same size always gives the same sample."""
        response, criterion = self._scene.profile.response, self._scene.profile.shift.criterion
        if whole("size", size, 1) * response.cost(criterion)[1] > WORKED_MIXTURE_WORK:
            raise TooLarge(f"A sample of {size:,} outcomes would take too long. Draw fewer.")
        distances = sampled_distances(response, criterion, size, seed=0)
        share, mean = float((distances <= criterion.epsilon).mean()), float(distances.mean())
        first = [self._distance(distance) for distance in distances[:MOST_LISTED].tolist()]
        return SampleFacts(first, self._distance(mean), Figure(share, f"{share:.1%}"))

    def _sides(self) -> tuple[str, str, str]:
        steps = self.steps()
        given = f"given {self.names(steps.given)}" if steps.given else "with nothing observed"
        return self.names(steps.xs), "is" if len(steps.xs) == 1 else "are", f"{self.names(steps.ys)}, {given}"

    def _stability(self, nodes: Names | None) -> Stability:
        return self._scene.solved.stability(self._scene.unseen if nodes is None else nodes)

    def _moments(self, node: str) -> Moments:
        self._scene.require_choices((node,))
        belief = self._scene.beliefs[self._scene.network.continuous(node).name]
        assert isinstance(belief, Moments)
        return belief

    def _amount(self, node: str, value: float) -> Figure:
        return Figure(value, sentences.quantity(self._scene.network, node, value))

    def _distance(self, value: float) -> Figure:
        value = value if value > 1e-9 * self._scene.profile.shift.epsilon else 0.0  # round-off at the mean
        return Figure(value, shift_sentences.amount(self._scene.network, self._scene.profile, value))


def _number(value: float) -> Figure:
    return Figure(value, sentences.number(value))


def _gaussian(figure: float | None) -> float:
    if figure is None:
        raise MapindError("A worst point is known only where all is Gaussian.")
    return figure
