"""What a heatmap is coloured by, and so what each set's cell holds. Darker always means that the set does more."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from mapind_core.present import sentences, theme
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability.heat_tables import Cell, Look, Ramp
from mapind_core.stability.additions import Effect, chance_of_change
from mapind_core.stability.row import Interval, Row, Subset

Measure = Literal["strength", "gain"]

TITLES = {
    "strength": "Strength: chance that the {noun} holds",
    "ε-strength": "ε-strength: chance of moving by ε or less",
    "gain": "Gain: rise in the chance of being right",
    "saving": "Loss saved: fall in the cost of mistakes",
    "price": "Price: the most that knowing it is worth",
    "success": "Gain: rise in the chance of success",
    "span": "Width of the range of its probability",
}


class Colouring(ABC):
    name: str  # of its scale, in `TITLES`
    acts: str  # what a set does if it does anything, to follow "none"
    more: str  # what a pair is if it does more, to follow "makes a pair noticeably"

    def __init__(self, voice: AnyVoice) -> None:
        self.voice = voice

    @abstractmethod
    def effect(self, row: Row) -> Effect: ...

    @abstractmethod
    def figure(self, row: Row, narrow: bool) -> str:
        """Write what stands in a set's cell. A narrow cell has room for about four characters."""

    def value(self, row: Row) -> float:
        return self.effect(row)[1]

    def inert(self, row: Row) -> bool | None:
        """Return whether the set lies outside the scale, since it does nothing at all."""
        acts = self.effect(row)[0]
        return None if acts is None else not acts

    def facts(self, row: Row) -> list[str]:
        return self.voice.facts(row)

    def written(self, value: float) -> str:
        if self.name == "price":
            return sentences.number(value)
        return f"{100 * value:.0f}%" if value >= 0.1 else f"{100 * value:.2g}%"

    def ends(self, values: Sequence[float]) -> tuple[float, float]:
        return 0.0, (max(values, default=0) or 1.0) if self.name == "price" else max([0.01, *values])

    def ramp(self, cells: Iterable[Cell]) -> Ramp:
        """Return the scale of colours that holds these cells."""
        light, dark = self.ends([cell.value for cell in cells if cell.value is not None])
        ticks = [self.written(value) for value in (light, (light + dark) / 2, dark)]
        title = TITLES[self.name].format(noun=self.voice.NOUN)
        return Ramp(title, theme.BLUES if self.name == "span" else theme.SCALE, (light, dark), ticks)

    def cell(self, row: Row, title: str, look: Look = Look.PLAIN, narrow: bool = False) -> Cell:
        """Return a set's cell. `look` is how it is drawn if it lies on the scale."""
        about, inert = [title, *self.facts(row)], self.inert(row)
        if inert is None:
            return Cell(Look.NOT_KNOWN, about)
        if inert:
            return Cell(Look.NO_EFFECT if self.name in ("ε-strength", "span") else Look.CANNOT, about)
        figure = "" if narrow and look is Look.QUIET else self.figure(row, narrow)
        return Cell(look, about, self.value(row), figure or ("" if row.exact else "≈"))


class ByStrength(Colouring):
    def __init__(self, voice: AnyVoice) -> None:
        super().__init__(voice)
        self.name, self.acts, self.more = voice.STRENGTH, f"{voice.CAN} {voice.change}", "weaker"

    def effect(self, row: Row) -> Effect:
        return chance_of_change(row)

    def value(self, row: Row) -> float:
        return row.strength

    def inert(self, row: Row) -> bool | None:
        """A continuous answer's set stays on the scale if it moves it at all, since it may then pass ε."""
        return row.inert

    def figure(self, row: Row, narrow: bool) -> str:
        return _share(row.strength, row.exact, narrow, certain=row.sure)

    def ends(self, values: Sequence[float]) -> tuple[float, float]:
        """The scale runs at least from 100% to 50%, so that heatmaps can be compared."""
        return 1.0, 0.5 if min(values, default=1) >= 0.5 else 0.0


class ByGain(Colouring):
    def __init__(self, voice: AnyVoice) -> None:
        super().__init__(voice)
        self.name, self.acts, self.more = voice.GAIN, f"can {voice.change}", "more useful"

    def effect(self, row: Row) -> Effect:
        """A set that cannot change the best option can still be worth something to a later choice."""
        return True if row.inert and row.worth > 0 else row.changes, self.voice.gained(row)

    def figure(self, row: Row, narrow: bool) -> str:
        if self.name != "price":
            return _share(self.value(row), row.exact, narrow)
        price = f"{'' if row.exact else '≈'}{sentences.number(self.value(row))}"
        return "" if narrow and len(price) > 4 else price


class BySpan(Colouring):
    """How far each set can move the answer's probability, where none can change the answer."""

    def __init__(self, voice: AnyVoice, spans: Mapping[Subset, Interval]) -> None:
        super().__init__(voice)
        self.name, self.acts, self.more = "span", f"can move the {voice.NOUN}'s probability", "more telling"
        self.spans = spans

    def effect(self, row: Row) -> Effect:
        if row.nodes not in self.spans:
            return None, 0.0
        low, high = self.spans[row.nodes]
        return high - low >= 1e-12, high - low

    def facts(self, row: Row) -> list[str]:
        span = [sentences.span(*self.spans[row.nodes]).removesuffix(".")] if row.nodes in self.spans else []
        return [*super().facts(row), *span]

    def figure(self, row: Row, narrow: bool) -> str:
        low, high = self.spans[row.nodes]
        return _share(high - low, True, narrow) if narrow else f"{sentences.chance(low)}–\n{sentences.chance(high)}"


def colouring(voice: AnyVoice, measure: Measure) -> Colouring:
    """Return the colouring by that measure, or by strength if this kind of answer has no gain."""
    return ByGain(voice) if measure == "gain" and voice.GAIN else ByStrength(voice)


def _share(share: float, exact: bool, narrow: bool, certain: bool = False) -> str:
    """Write a share. In a narrow cell it is a percentage without its sign, and never rounds to 0 or 100."""
    if not narrow:
        return sentences.percent(share, certain) if exact else sentences.roughly(share)
    if not exact:
        return f"≈{min(max(round(100 * share), 1), 99)}"
    if share < 0.0995 or certain:
        return sentences.percent(share, certain).removesuffix("%")
    return ">99" if share > 0.99 else f"{100 * share:.0f}"
