"""The number that a step asks for, and the reading of what a student types."""

import math
from dataclasses import dataclass

from mapind_core.base.errors import MapindError
from mapind_core.present import sentences
from mapind_core.session import cells

CHANCE_WITHIN = 0.01  # By default a chance is right within one percentage point,
NUMBER_WITHIN = 0.02  # and another number within this share of itself.
ROUND_OFF = 1e-9


@dataclass(frozen=True)
class AskedNumber:
    """`value` is the engine's, and `within` is the lesson's own tolerance, if it gives one."""

    value: float
    is_chance: bool
    within: float | None

    def __post_init__(self) -> None:
        if not math.isfinite(self.value) or (self.is_chance and not -ROUND_OFF <= self.value <= 1 + ROUND_OFF):
            wanted = "a chance, from 0 to 1" if self.is_chance else "a finite number"
            raise MapindError(f"It must give {wanted}, but it gives {self.value:g}.")

    def accepts(self, answer: float) -> bool:
        """Return whether an answer is near enough to be right."""
        default = CHANCE_WITHIN if self.is_chance else NUMBER_WITHIN * abs(self.value)
        return abs(answer - self.value) <= (default if self.within is None else self.within) + ROUND_OFF

    @property
    def hint(self) -> str:
        """How to write an answer, and how near it must be. It gives nothing of the value away."""
        if self.is_chance:
            points = 100 * (CHANCE_WITHIN if self.within is None else self.within)
            near = f"{points:g} percentage point{'' if points == 1 else 's'}"
            return f"Type a percentage, a decimal or a fraction. It counts as right within {near}."
        near = f"{NUMBER_WITHIN:.0%} of the exact value" if self.within is None else sentences.number(self.within)
        return f"Type a number, with no unit. It counts as right within {near}."

    def written(self, answer: float) -> str:
        """Return an answer as text."""
        return f"{100 * answer:.12g}%" if self.is_chance else f"{answer:.12g}"

    @property
    def right_answer(self) -> str:
        """The value to four significant digits, or to as many more as the tolerance calls for."""
        needed = math.ceil(math.log10(abs(self.value) / self.within)) + 1 if self.within and self.value else 0
        return self.written(float(f"{self.value:.{max(4, needed)}g}"))

    def read(self, typed: str) -> float:
        """Return the number in 0.36, 0,36 or 9/25, or for a chance in 36%. Refuse what is unclear."""
        answer, is_percentage = cells.number(typed, self.is_chance), "%" in typed
        if is_percentage and not self.is_chance:
            raise MapindError("This is not a chance, so write it without %.")
        if self.is_chance and not 0 <= answer <= 1:
            could_be = 1 < answer <= 100 and not is_percentage
            advice = f" If you mean a percentage, write {cells.shown(answer)}%." if could_be else ""
            raise MapindError(f"A chance lies between 0 and 1, or 0% and 100%.{advice}")
        return answer
