"""The words for an answer that is a choice among states: a discrete explanation, or a decision's best option."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from markupsafe import Markup

from mapind_core.base.errors import TooLarge
from mapind_core.base.phrases import joined
from mapind_core.explanation.solved import SolvedExplanation
from mapind_core.network.findings import Findings
from mapind_core.present import graph_objects as go
from mapind_core.present.answer.voice import Series, Voice
from mapind_core.present.cases import side_by_side
from mapind_core.present.sensitivity import findings, what_ifs
from mapind_core.present.sensitivity.rough import RoughPresenter
from mapind_core.present.sentences import assignment, movement, names, strength
from mapind_core.present.stability.set_sentences import overturn
from mapind_core.present.stability.working import of_states
from mapind_core.sensitivity_analysis.what_if import WhatIf
from mapind_core.stability.result import Overturn, Stability
from mapind_core.stability.working import Working

E = TypeVar("E", bound=SolvedExplanation[Any])


class SolvedVoice(Voice[E, Stability]):
    STRENGTH, STRENGTH_HEADING = "strength", "Strength"
    LETTER, GIVEN = "h", "P(h | r, e)"  # how a working writes an answer, and its figure after an outcome
    SCORE = "P(h | r, e)"  # what the best answer has most of
    CAN = CAN_TOO = "can"
    CHANGE_IT = "change it"
    ALL_NUMBERS = RoughPresenter

    @property
    def subject(self) -> str:
        answer = self.explanation.assignment
        return assignment(self.network, answer) if len(answer) <= 2 else f"today's {self.NOUN}"

    def axis_title(self) -> str:
        return f"Chance of {self.subject}"

    @property
    def change(self) -> str:
        return f"change the {self.NOUN}"

    @property
    def stays(self) -> str:
        return "holds"

    def becomes(self, assignment: Mapping[str, str | float]) -> str:
        return f"the {self.NOUN} becomes {self._differing(assignment)}"

    def difference(self, other: Findings, most: int = 6) -> str:
        """Describe another answer by the nodes at which it departs from this one."""
        answer = self.explanation.assignment
        return assignment(self.network, {name: state for name, state in other.items() if state != answer[name]}, most)

    def harm(self, case: WhatIf) -> float:
        return case.measure

    def fall(self, case: WhatIf) -> str:
        return f"Today's {self.NOUN} {movement(*self.apart(self.explanation.figure, case.measure))}."

    def baseline(self) -> list[WhatIf]:
        return [WhatIf({}, self.explanation.assignment, self.explanation.figure, False)]

    def what_if_chart(self, labels: Sequence[str], series: Sequence[Series], overlaid: bool = False) -> go.Figure:
        return what_ifs.figures(self, self.axis_title(), labels, series, overlaid)

    def competing(self, pairs: Sequence[tuple[WhatIf, WhatIf]]) -> tuple[list[str], str]:
        ends = min(pairs, key=lambda pair: pair[0].measure), max(reversed(pairs), key=lambda pair: pair[0].measure)
        seen = [
            f"If {findings.change(self, case)}, the {self.NOUN} has {self.having(case.measure)}." for case, _ in ends
        ]
        return seen, "it would be " + joined(dict.fromkeys(self.amount(case.measure) for _, case in ends))

    def across(self, answered: Mapping[str, E], cases: str) -> str:
        return side_by_side.count_answers(answered, self.NOUN, cases)

    def overturning(self, row: Stability) -> Sequence[Overturn]:
        return row.overturning

    def weighted(self, answer: Mapping[str, str], figure: str) -> str:
        """Write an answer's figure as the score by which answers are compared."""
        return figure

    def working(self, found: Working) -> Markup:
        return of_states(self, found)

    def unmeasured(self) -> dict[str, float]:
        return {self.STRENGTH_HEADING: 1.0, self.WORTH: 0.0}

    def effect(self, row: Stability) -> str:
        nodes = names(self.network, row.nodes)
        if row.independent:
            return f"Observing only {nodes} cannot {self.change}."
        if row.independent is None:
            return f"It is not known whether observing {nodes} can {self.change}: no sampled outcome did."
        return f"Observing {nodes} can {self.change}."

    def facts(self, row: Stability) -> list[str]:
        worth = f"{self.WORTH} {self.worth(row)}"
        if row.independent:
            return [f"Cannot {self.change}", worth] if row.gain else [f"Cannot {self.change}"]
        verdict = f"Can {self.change}" if row.changes else "Not known: no sampled outcome changed it"
        return [verdict, f"Strength {strength(row)}", worth]

    def example(self, row: Stability) -> str:
        with suppress(TooLarge):
            for turn in row.overturning[:1]:
                return overturn(self, turn)
        return ""

    def _differing(self, rival: Findings, most: int = 6) -> str:
        shares_a_state = any(state == self.explanation.assignment[name] for name, state in rival.items())
        changes = self.difference(rival, most)
        return f"{changes}, with the rest unchanged" if shares_a_state else changes
