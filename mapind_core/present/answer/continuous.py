"""The words for a continuous answer."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from mapind_core.base.criterion import JENSEN_SHANNON, Criterion
from mapind_core.base.limits import STEADY_STRENGTH
from mapind_core.base.phrases import count, joined
from mapind_core.explanation.continuous import ContinuousExplanation, NamedPeak
from mapind_core.network.model import Network
from mapind_core.present import graph_objects as go
from mapind_core.present.answer.voice import Series, Voice
from mapind_core.present.cases import side_by_side
from mapind_core.present.planning.measurements import MeasurementsPresenter
from mapind_core.present.sensitivity import findings, what_ifs
from mapind_core.present.sensitivity.perturbations import JointPerturbationPresenter, PerturbationsPresenter
from mapind_core.present.sentences import (
    estimated,
    missing,
    named,
    names,
    number,
    percent,
    quantity,
    strength,
    with_units,
)
from mapind_core.present.shift.working import of_shift
from mapind_core.sensitivity_analysis.what_if import WhatIf
from mapind_core.stability.row import Subset
from mapind_core.stability.shift.result import Shift
from mapind_core.stability.shift.working import ShiftWorking
from mapind_core.stability.verdict import Verdict

MOST = 3  # nodes, and peaks, that are spelt out
LEAST_SHARE = 0.005  # of a peak that is worth a mention


class ContinuousVoice(Voice[ContinuousExplanation, Shift]):
    STRENGTH, TERMS = "ε-strength", ("ε", "ε-strength")
    STRENGTH_HEADING, WORTH = "ε-strength", "Mean move"
    CAN, CAN_TOO = "is likely to", "could"
    CHANGE_IT, CHANGE_ANY = "move it by more than ε", "move the answer by more than ε"
    PLAN, ONE_NUMBER, ALL_NUMBERS = MeasurementsPresenter, PerturbationsPresenter, JointPerturbationPresenter

    criterion: Criterion

    def __init__(self, explanation: ContinuousExplanation) -> None:
        super().__init__(explanation)
        self.criterion = explanation.criterion

    def lay(self) -> ContinuousVoice:
        technical = self.criterion.standardised or self.criterion.distance == JENSEN_SHANNON
        return LayVoice(self.explanation) if technical else self

    def answer(self, most: int = 6) -> str:
        top = self.explanation.peaks[0]
        values = (f"{named(self.network, name)} is about {self._value(name, top)}" for name in top.assignment)
        return f"{joined(values, most)}."

    def sureness(self) -> list[str]:
        explanation, lines = self.explanation, []
        if not any(explanation.std.values()):
            return ["The findings fix the answer exactly, as far as the model goes."]
        for name in explanation.hypothesis[:MOST]:
            low, high = explanation.central_range(name)
            ends = f"at {quantity(self.network, name, low)}"
            if high > low:
                ends = f"between {number(low, high - low)} and {quantity(self.network, name, high, high - low)}"
            lines.append(f"{self._of_100}, the model expects 95 to have {named(self.network, name)} {ends}.")
        return [*lines, *filter(None, [self.rivals(), self.ties()])]

    def exactness(self) -> str:
        if self.explanation.is_mixture:
            return "The distribution of the answer is exact. Its peak, the conclusion, is found by a numerical search."
        return "The conclusion, and how sure it is, are computed exactly from the model."

    def spread(self) -> str:
        top = self.explanation.peaks[0]
        if rivals := self.rivals():
            return rivals
        if len(top.std) == 1:
            return f"Give or take {self._std(next(iter(top.std)), top)} (one standard deviation)."
        each = (f"{named(self.network, name)} {self._std(name, top)}" for name in top.std)
        return f"Standard deviations: {joined(each, MOST)}."

    def rivals(self) -> str:
        """Describe each peak of weight with its share and its own spread, if there is more than one."""
        top, *others = self.explanation.peaks
        if sum(peak.share for peak in others) < LEAST_SHARE:
            return ""
        shown = [top, *(peak for peak in others[: MOST - 1] if peak.share >= LEAST_SHARE)]
        about = "about " if len(top.assignment) > 1 else ""
        parts = [f"{about}{percent(peak.share)} lies near {self._place(peak)}" for peak in shown]
        if (rest := sum(peak.share for peak in others[len(shown) - 1 :])) >= LEAST_SHARE:
            parts.append(f"{percent(rest)} near {count(len(others) + 1 - len(shown), 'other peak')}")
        return f"It has more than one peak: {'; '.join(parts)}."

    def ties(self) -> str:
        if not (others := len(self.explanation.ties)):
            return ""
        return f"It ties with {count(others, 'other peak')}, and is only the lowest in value."

    @property
    def change(self) -> str:
        return f"move the answer by more than {self.amount(self.criterion.epsilon)}"

    @property
    def stays(self) -> str:
        return f"stays within {self.amount(self.criterion.epsilon)}"

    def threshold(self) -> str:
        return f"The tolerance ε is {self.amount(self.criterion.epsilon)}."

    def counting(self) -> str:
        return (
            f"A set counts if it moves the answer that far in over {1 - STEADY_STRENGTH:.0%} of cases, or on average."
        )

    def assurance(self, verdict: Verdict) -> list[str]:
        return [] if verdict.weakest else ["No outcome moves it at all."]

    def becomes(self, assignment: Mapping[str, str | float]) -> str:
        network, std = self.network, self.explanation.std
        moves = (f"{named(network, n)} goes to {quantity(network, n, float(v), std[n])}" for n, v in assignment.items())
        return joined(moves, MOST)

    def harm(self, case: WhatIf) -> float:
        return -case.measure

    def what_if_chart(self, labels: Sequence[str], series: Sequence[Series], overlaid: bool = False) -> go.Figure:
        return what_ifs.moves(self, labels, series, overlaid)

    def competing(self, pairs: Sequence[tuple[WhatIf, WhatIf]]) -> tuple[list[str], str]:
        ends = pairs[0], pairs[-1]
        seen = [findings.supposing(self, case) for case, _ in ends]
        return seen, "; or ".join(dict.fromkeys(self.becomes(case.assignment) for _, case in ends))

    def across(self, answered: Mapping[str, ContinuousExplanation], cases: str) -> str:
        return side_by_side.extremes(answered, cases)

    def bars_across(self, answered: Mapping[str, ContinuousExplanation]) -> dict[str, list[side_by_side.Stretch]]:
        return side_by_side.ranges(answered)

    def effect(self, row: Shift) -> str:
        nodes = names(self.network, row.nodes)
        if not row.moves:
            return f"Observing only {nodes} cannot move the answer."
        beyond = f"by more than {self.amount(row.epsilon)} in {missing(row)} of cases"
        return f"Observing {nodes} {self.benefit(row)}, and {beyond}."

    def facts(self, row: Shift) -> list[str]:
        if not row.moves:
            return ["Cannot move the answer"]
        return [f"Moves the answer by {self.worth(row)} on average", f"ε-strength {strength(row)}"]

    def worth(self, row: Shift) -> str:
        return estimated(self.amount(row.mean_distance), exact=row.mean_interval is None)

    def benefit(self, row: Shift) -> str:
        return f"moves the answer by {self.worth(row)} on average"

    def example(self, row: Shift) -> str:
        network, moving = self.network, f"moves by more than {self.amount(row.epsilon)}"
        if row.safe_interval is None or not math.isfinite(width := row.safe_interval[1] - row.safe_interval[0]):
            return f"Once {names(network, row.nodes)} is known, the answer {moving} in {missing(row)} of cases."
        (name,), (low, high) = row.nodes, row.safe_interval
        outside = f"below {number(low, width)} or above {quantity(network, name, high, width)}"
        return f"If {named(network, name)} is {outside} (a chance of {missing(row)}), the answer {moving}."

    def working(self, found: ShiftWorking) -> Markup:
        return of_shift(self, found)

    def amount(self, distance: float) -> str:
        return amount(distance, unit(self.network, self.explanation.hypothesis, self.criterion, "standard deviations"))

    def _value(self, name: str, peak: NamedPeak) -> str:
        return quantity(self.network, name, peak.assignment[name], peak.std[name])

    def _std(self, name: str, peak: NamedPeak) -> str:
        return quantity(self.network, name, peak.std[name], peak.std[name])

    def _place(self, peak: NamedPeak) -> str:
        places = {name: f"{self._value(name, peak)}, give or take {self._std(name, peak)}" for name in peak.assignment}
        if len(places) == 1:
            return next(iter(places.values()))
        return joined((f"{named(self.network, name)} {place}" for name, place in places.items()), MOST)


class LayVoice(ContinuousVoice):
    """A distance in bits or standard deviations is told as a multiple of the tolerance."""

    def amount(self, distance: float) -> str:
        times = number(distance / self.criterion.epsilon)
        return "the tolerance" if distance == self.criterion.epsilon else f"{times} times the tolerance"

    def tolerance(self) -> str:
        meaning = "The tolerance is the largest move that is taken not to matter."
        if self.criterion.distance == JENSEN_SHANNON:
            return f"{meaning} Becoming more or less sure of the answer counts as a move too."
        network, epsilon = self.network, self.criterion.epsilon
        spreads = ((name, std) for name, std in self.explanation.std.items() if std)
        each = joined(
            (f"{quantity(network, n, epsilon * std)} in {named(network, n)}" for n, std in spreads), MOST, "or"
        )
        return f"{meaning} If only one value moved, that would be {each}." if each else meaning


def unit(network: Network, hypothesis: Subset, criterion: Criterion, spreads: str = "s.d.") -> str:
    """Return what a distance is measured in, if anything."""
    if criterion.distance == JENSEN_SHANNON:
        return "bits"
    if criterion.standardised:
        return spreads
    units = {network[name].units for name in hypothesis}
    return units.pop() if len(units) == 1 else ""


def amount(distance: float, unit: str) -> str:
    figure = number(distance)
    if figure == "1" and unit in ("bits", "standard deviations"):
        unit = unit.removesuffix("s")
    return with_units(figure, unit)
