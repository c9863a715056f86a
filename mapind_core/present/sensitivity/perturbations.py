"""How far a continuous answer moves with the model's numbers, one at a time and all at once."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from mapind_core.base.marks import capitalised, plain
from mapind_core.base.phrases import count
from mapind_core.network.model import Network
from mapind_core.present import theme
from mapind_core.present.answer.presenters import AllNumbersPresenter, Exhibit, Listing, OneNumberPresenter, Record
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.present.sensitivity.numbers import condition, estimate, of_trials, tone_of_trials, untried
from mapind_core.present.sentences import YES_OR_NO, named, set_percent
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis.perturbation import JointPerturbation, Perturbation, Perturbations
from mapind_core.stability.survey import Survey
from mapind_core.stability.verdict import FRAGILE, OPEN, STABLE

if TYPE_CHECKING:
    from mapind_core.present.answer.continuous import ContinuousVoice

MOST = 8  # numbers in a figure


class PerturbationsPresenter(OneNumberPresenter[Perturbations]):
    LEGEND = ((theme.ORANGE, "one of its numbers moves the answer by more than ε"), (theme.TEAL, "none found"))

    def told(self) -> Told:
        voice, network, found = self.voice, self.network, self.found
        by, details = set_percent(found.share), []
        if found.each and (worst := found.each[0].worst) and worst.measure:
            moved = f"{by} {'smaller' if worst is found.each[0].smaller else 'larger'}"
            becomes = voice.becomes(worst.assignment)
            details.append(f"It hangs most on {_term(network, found.each[0])}. With that {moved}, {becomes}.")
        if not found.complete:
            details.append(f"Only {len(found.each):,} of the {found.total:,} numbers were tried.")
        if found.impossible:
            details.append(f"{count(found.impossible, 'number')} cannot be moved without ruling out the findings.")
        details.append(untried(network, found.untried))
        if tipping := sum(tried.overturns for tried in found.each):
            which = "one number" if tipping == 1 else f"any one of {tipping:,} numbers"
            return Told.of(FRAGILE, f"If wrong by {by}, {which} could {voice.change}.", *details)
        if found.complete and not found.untried and not found.impossible:
            return Told.of(STABLE, f"No one number, if wrong by {by}, would {voice.change}.", *details)
        return Told.of(OPEN, f"No one number that was tried, if wrong by {by}, would {voice.change}.", *details)

    def overlay(self) -> Overlay:
        marks = dict.fromkeys(self.network.elements, Mark(faded=True) if self.found.complete else Mark())
        marks |= dict.fromkeys(self.found.untried, Mark("not tried", theme.PURPLE))
        for name, tried in self.found.by_node().items():
            marks[name] = Mark("moves it past ε", theme.ORANGE) if tried.overturns else Mark(colour=theme.TEAL)
        return Overlay(marks)

    def leading_nodes(self) -> list[str]:
        return [each.node for each in self.found.each]

    def listing(self) -> Listing | None:
        return Listing("Every number tried", map(self._record, self.found.each), "numbers") if self.found.each else None

    def exhibits(self) -> list[Exhibit]:
        if not (shown := self.found.each[:MOST]):
            return []
        by = set_percent(self.found.share)
        series = [
            ([each.smaller for each in shown], theme.BLUE, f"The number is {by} smaller"),
            ([each.larger for each in shown], theme.PURPLE, f"{by} larger"),
        ]
        figure = self.voice.what_if_chart([capitalised(_term(self.network, each)) for each in shown], series)
        hint = "Each of the model's numbers is moved alone. A bar that leaves the shaded band changes the answer."
        return [Exhibit("The numbers that move the answer most", hint, figure, "nudges")]

    def as_json(self) -> dict[str, Any]:
        return asdict(self.found)

    def _record(self, tried: Perturbation) -> Record:
        return {
            "Number": plain(_term(self.network, tried)),
            "In the model": tried.value,
            "Largest move of the answer": tried.move,
            "More than ε": YES_OR_NO[tried.overturns],
        }


class JointPerturbationPresenter(AllNumbersPresenter[JointPerturbation]):
    BY_SHARE = True

    voice: "ContinuousVoice"

    def told(self, survey: Survey) -> Told:
        voice, found = self.voice, self.found
        every = "every number of the continuous nodes" if found.untried else "every number"
        held = f"the answer {voice.stays} in {of_trials(found.holds, found.draws)}"
        headline = f"With {every} off by up to {set_percent(found.share)}, {held}."
        return Told.of(tone_of_trials(found), headline, estimate(found), untried(voice.network, found.untried))

    def as_json(self) -> dict[str, Any]:
        return asdict(self.found)

    def trials(self) -> str:
        voice, found = self.voice, self.found
        by = set_percent(found.share)
        how = f"Each trial moves every intercept, coefficient and spread by its own random share of up to {by}."
        if found.move_range is None:
            return f"{how} The findings were then always impossible, since a node has no noise of its own."
        low, high = map(voice.amount, found.move_range)
        return f"{how} In 9 trials of 10, the answer moved by {low} to {high}. {voice.threshold()}"


def _term(network: Network, tried: Perturbation) -> str:
    """Name one number of a continuous node."""
    title = named(network, tried.node)
    terms = {"intercept": f"the baseline (intercept) of {title}", "standard deviation": f"the spread of {title}"}
    own = f"the effect of {named(network, tried.parent)} on {title}" if tried.parent else terms[tried.term]
    return ", ".join(filter(None, [own, condition(network, tried.given)]))
