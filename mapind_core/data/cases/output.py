"""The output of a table of cases: the input's columns, and then those that hold the results."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Literal, NamedTuple

from mapind_core.base.marks import capitalised
from mapind_core.data.cases.answers import Case, Query
from mapind_core.data.cases.validation import Validation
from mapind_core.network.names import folded
from mapind_core.present import sentences
from mapind_core.present.cases import judgements
from mapind_core.present.cases.tallies import NO, YES

Cell = Callable[[Case], object]  # None, or no text, is an empty cell


class Column(NamedTuple):
    """A file has names, which a script can rely on. A screen has labels."""

    name: str
    title: str
    cell: Cell
    labelled: Cell | None = None  # the cell for a screen, where that differs
    chance: bool = False  # It holds probabilities.
    role: Literal["answer", "score", "after", "error", "figure"] = "figure"  # by which a screen places it


@dataclass(frozen=True)
class Layout:
    kept: list[str]  # the names of the input's columns
    added: list[Column]

    @classmethod
    def of(cls, query: Query, headings: Sequence[str], known: Collection[int], validation: Validation) -> "Layout":
        """The added columns keep their names, and an input column that clashes is renamed, as are those in `known`."""
        answers = _answers(query, "", "", lambda case: case.answer.assignment)
        added, ours = [column._replace(role="answer") for column in answers], set(map(folded, query.hypothesis))
        for column in _results(query, bool(known), validation):
            added.append(column._replace(name=_unused(column.name, ours)))
            ours.add(folded(added[-1].name))
        kept, taken = list(headings), ours | set(map(folded, headings))
        for place, heading in enumerate(headings):
            if place in known or folded(heading) in ours:
                kept[place] = _unused(f"{heading}_{'known' if place in known else 'input'}", taken)
                taken.add(folded(kept[place]))
        return cls(kept, added)

    @property
    def columns(self) -> list[str]:
        return self.kept + [column.name for column in self.added]

    def having(self, role: str) -> list[Column]:
        return [column for column in self.added if column.role == role]

    def row(self, cells: Sequence[str], case: Case) -> list[object]:
        return [*cells, *(column.cell(case) for column in self.added)]


def _results(query: Query, judged: bool, validation: Validation) -> Iterator[Column]:
    network, discrete = query.network, query.discrete

    def nodes(name: str, title: str, field: str) -> Column:
        def labelled(case: Case) -> str:
            return sentences.plus(network, getattr(case.answer, field))

        return Column(name, title, lambda case: " + ".join(getattr(case.answer, field)), labelled)

    if discrete:
        yield Column("probability", "Probability", partial(_sureness, 0), chance=True)
        yield Column("margin", "Margin", partial(_sureness, 1), chance=True)
    else:
        for place, name in enumerate(query.hypothesis):
            yield Column(f"{name}_sd", f"{network.title(name)}: s.d.", partial(_sureness, place))
        yield Column("peak_share", "Share of its peak", partial(_sureness, -1))
    yield Column("verdict", "Verdict", lambda case: case.answer.verdict, lambda case: case.answer.verdict or "error")
    yield nodes("smallest_set", "Smallest set", "smallest")
    yield nodes("weakest_set", "Weakest set", "weakest")
    strength = capitalised(sentences.strength_name(discrete))
    yield Column("strength", strength, lambda case: case.answer.strength, chance=True)
    yield nodes("observe_next", "Observe next", "next")
    worth = ("gain", "Fall in the loss" if query.stakes else "Gain") if discrete else ("mean_distance", "Mean move")
    yield Column(*worth, lambda case: case.answer.worth, chance=discrete and not query.stakes)
    yield Column("exact", "Exact", lambda case: _yes(case.answer.exact if case.answer.assignment else None))
    yield Column("strength_interval", "95% interval of the strength", _interval)
    if judged:
        yield _scored(discrete, "", "", lambda case: case.score)._replace(role="score")
    if query.hidden:
        yield Column("could_change", "Tests could change it", lambda case: case.answer.need.could)
        yield Column("did_change", "Tests changed it", lambda case: _yes(case.answer.need.did))
        after = list(_answers(query, "_after", " with the tests", lambda case: case.answer.need.assignment))
        if judged:
            after.append(_scored(discrete, "_after", " with the tests", lambda case: case.score_after))
        yield from (column._replace(role="after") for column in after)
    for place, name in enumerate(query.hypothesis if discrete else ()):
        for index, state in enumerate(network.discrete(name).states):
            title = f"P({network.title(name)}: {network.state_title(name, state)})"
            yield Column(f"P({name}={state})", title, partial(_chance, place, index), chance=True)
    if tag := judgements.basis_tag(validation.basis):
        yield Column("basis", "Basis", lambda _: tag)
    if validation.folds:
        yield Column("fold", "Fold", lambda case: validation.fold_of(case.row) + 1)
    yield Column(
        "error", "Error", lambda case: case.answer.error, lambda case: case.answer.labelled_error, role="error"
    )


def _answers(query: Query, suffix: str, words: str, of: Callable[[Case], Sequence[str | float]]) -> Iterator[Column]:
    """A column for each hypothesis node."""
    network = query.network

    def cell(place: int, case: Case) -> str | float | None:
        return of(case)[place] if of(case) else None

    def labelled(place: int, case: Case) -> object:
        found = cell(place, case)
        return network.state_title(query.hypothesis[place], found) if isinstance(found, str) else found

    for place, name in enumerate(query.hypothesis):
        yield Column(name + suffix, network.title(name) + words, partial(cell, place), partial(labelled, place))


def _scored(discrete: bool, suffix: str, words: str, of: Callable[[Case], float | None]) -> Column:
    if discrete:
        return Column(f"correct{suffix}", f"Correct{words}", lambda case: _yes(of(case)))
    return Column(f"miss{suffix}", f"Miss{words}", of)


def _sureness(place: int, case: Case) -> float | None:
    return case.answer.sureness[place] if case.answer.sureness else None


def _chance(node: int, state: int, case: Case) -> float | None:
    return case.answer.chances[node][state] if case.answer.chances else None


def _interval(case: Case) -> str:
    interval = None if case.answer.strength is None else case.answer.interval
    return "{:.4f} to {:.4f}".format(*interval) if interval else ""


def _yes(truth: float | None) -> str:
    return "" if truth is None else YES if truth else NO


def _unused(name: str, taken: set[str]) -> str:
    spellings = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(spelling for spelling in spellings if folded(spelling) not in taken)
