"""The output of a table of cases: the input's columns, and then those that hold the results."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Literal, NamedTuple, Self

from mapind_core.base import marks
from mapind_core.base.errors import Mention, listed
from mapind_core.data.cases.answers import NO, YES, Case
from mapind_core.data.cases.results import Results
from mapind_core.data.cases.roles import Role
from mapind_core.data.cases.sheet import Sheet
from mapind_core.network.goals import is_chance
from mapind_core.network.model import Network
from mapind_core.network.names import folded
from mapind_core.present import sentences
from mapind_core.present.answer import causes
from mapind_core.present.answer.voices import voice_class
from mapind_core.present.cases import judgements
from mapind_core.present.stability.surveys import stage_refused
from mapind_core.question import Question

Cell = Callable[[Case], object]  # None, or no text, is an empty cell


class Column(NamedTuple):
    """An added column. A file has names, which a script can rely on. A screen has labels."""

    name: str
    title: str
    cell: Cell
    labelled: Cell | None = None  # the cell for a screen, where that differs
    chance: bool = False  # It holds probabilities.
    role: Literal["answer", "score", "after", "error", "figure"] = "figure"  # by which a screen places it


class KindColumns(NamedTuple):
    """The columns that differ from one kind of answer to another."""

    sureness: list[Column]  # They follow the answer.
    worth: Column  # of what to observe next
    by_state: list[Column]  # a figure for each state
    score: Column | None = None  # against the known answer, which a decision does not have
    score_after: Column | None = None  # the same, with the results of the hidden tests


@dataclass(frozen=True)
class Output:
    """The columns of the file of results."""

    sheet: Sheet
    kept: list[str]  # the names of the input's columns
    added: list[Column]

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """Name the columns. An input column is renamed if it holds the known answer, or clashes with an added one."""
        answers = _answers(sheet, "", "", lambda case: case.answer.assignment)
        added = [column._replace(role="answer") for column in answers]
        ours = set(map(folded, sheet.subject))
        for column in _results(sheet):
            added.append(column._replace(name=_unused(column.name, ours)))
            ours.add(folded(added[-1].name))
        kept, known = list(sheet.table.columns), sheet.known_readers
        taken = ours | set(map(folded, kept))
        for place, heading in enumerate(sheet.table.columns):
            if place in known or folded(heading) in ours:
                kept[place] = _unused(f"{heading}_{'known' if place in known else 'input'}", taken)
                taken.add(folded(kept[place]))
        return cls(sheet, kept, added)

    @property
    def header(self) -> list[str]:
        """The names of all the columns."""
        return self.kept + [column.name for column in self.added]

    def having(self, role: str) -> list[Column]:
        """Return the added columns that have this role."""
        return [column for column in self.added if column.role == role]

    def row(self, cells: Sequence[str], case: Case) -> list[object]:
        """Return a row's own cells, followed by its results."""
        return [*cells, *(column.cell(case) for column in self.added)]

    def notes(self) -> list[str]:
        """Say how the table was understood, where that is not plain."""
        sheet, headings, known = self.sheet, self.sheet.table.columns, self.sheet.known_readers
        notes = [*sheet.cautions, *_causal_notes(sheet)]
        if known:
            notes.append(self._known_note())
        for place, (old, new) in enumerate(zip(headings, self.kept, strict=True)):
            if old != new and place not in known:
                notes.append(f"The column {old!r} is kept as {new!r}, since the output has one of that name.")
        if known and sheet.readers.keys() == known.keys():
            notes.append(f"No column holds evidence: only {listed(headings[place] for place in known)} matched a node.")
        return notes

    def _known_note(self) -> Mention:
        """Name the known answer's columns: by their headings in the files, and on a page by their nodes' titles."""
        known = self.sheet.known_readers
        headings = listed(self.sheet.table.columns[place] for place in known)
        titles = listed(reader.network.title(reader.name) for reader in known.values())
        columns, are, they = ("column", "is", "It") if len(known) == 1 else ("columns", "are", "They")
        kept = f"{they} {are} kept as {listed(self.kept[place] for place in known)}, and {are} not evidence."
        return Mention.of(
            f"The {columns} {headings} {are} the known answer. {kept}",
            f"The {columns} for {titles} {are} the known answer, and not evidence.",
        )


def file_rows(cases: Results) -> Iterator[Sequence[object]]:
    """Yield the rows of the file of results, its header first."""
    output = Output.of(cases.sheet)
    yield output.header
    for case, (_, cells) in zip(cases.results, cases.sheet.table.rows(), strict=False):
        yield output.row(cells, case)


def error_text(case: Case, labelled: bool = False) -> str:
    """Say all that went wrong in a row. For a screen, the nodes are `labelled`."""
    stages = [stage_refused(stage, reason) for stage, reason in case.answer.cut_short]
    return " ".join([*stages, case.answer.labelled_error if labelled else case.answer.error]).strip()


def _causal_notes(sheet: Sheet) -> Iterator[str]:
    """Say what is set, and what that assumes."""
    question, network, setting = sheet.question, sheet.question.network, sheet.having[Role.SET]
    if question.given:
        yield marks.quoted(f"Set in every row: {sentences.assignment(network, question.given)}.")
        if sheet.known_readers:
            yield "The known answers are a fair test only if that was so in those cases."
    if setting:
        columns = listed(sheet.table.headings[column] for column in setting)
        yield f"These columns set their nodes by intervention: {columns}."
    cut = [*question.interventions, *(reader.name for reader in setting.values())]
    cut += question.choices if question.deciding else ()
    if set(cut).difference(network.choices):
        yield causes.of_cutting(network)


def _discrete_columns(question: Question) -> KindColumns:
    network, chances = question.network, []
    for place, name in enumerate(question.hypothesis):
        for index, state in enumerate(network.discrete(name).states):
            title = f"P({network.title(name)}: {network.state_title(name, state)})"
            chances.append(Column(f"P({name}={state})", title, partial(_chance, place, index), chance=True))
    gain = "Fall in the loss" if question.stakes else "Gain"
    return KindColumns(
        sureness=[
            Column("probability", "Probability", lambda case: case.answer.probability, chance=True),
            Column("margin", "Margin", lambda case: case.answer.margin, chance=True),
        ],
        worth=Column("gain", gain, lambda case: case.answer.worth, chance=not question.stakes),
        score=Column("correct", "Correct", lambda case: _yes(case.score), role="score"),
        score_after=Column(
            "correct_after", "Correct with the tests", lambda case: _yes(case.score_after), role="after"
        ),
        by_state=chances,
    )


def _decision_columns(network: Network, choices: Sequence[str], chance: bool) -> KindColumns:
    """With `chance`, each value is the probability of the goal."""
    values = []
    for place, name in enumerate(choices):
        for index, state in enumerate(network.discrete(name).states):
            title = f"Value with {network.title(name)}: {network.state_title(name, state)}"
            values.append(Column(f"V({name}={state})", title, partial(_value, place, index), chance=chance))
    return KindColumns(
        sureness=[
            Column("value", "Chance of the goal" if chance else "Value", lambda case: case.answer.value, chance=chance),
            Column("lead", "Lead", lambda case: case.answer.lead, chance=chance),
        ],
        worth=Column("gain", "Worth up to", lambda case: case.answer.worth, chance=chance),
        by_state=values,
    )


def _continuous_columns(question: Question) -> KindColumns:
    spreads = [
        Column(f"{name}_sd", f"{question.network.title(name)}: s.d.", partial(_spread, place))
        for place, name in enumerate(question.hypothesis)
    ]
    return KindColumns(
        sureness=[*spreads, Column("peak_share", "Share of its peak", lambda case: case.answer.peak_share)],
        worth=Column("mean_distance", "Mean move", lambda case: case.answer.worth),
        score=Column("miss", "Miss", lambda case: case.score, role="score"),
        score_after=Column("miss_after", "Miss with the tests", lambda case: case.score_after, role="after"),
        by_state=[],
    )


def _results(sheet: Sheet) -> Iterator[Column]:
    """Yield the columns that follow the answer. This is the one place that chooses them by the kind of answer."""
    question, validation = sheet.question, sheet.validation
    if question.deciding:
        own = _decision_columns(question.network, sheet.subject, is_chance(question.goal))
    else:
        own = _discrete_columns(question) if question.discrete else _continuous_columns(question)

    def nodes(name: str, title: str, of: Callable[[Case], Sequence[str]]) -> Column:
        def labelled(case: Case) -> str:
            return sentences.plus(question.network, of(case))

        return Column(name, title, lambda case: " + ".join(of(case)), labelled)

    yield from own.sureness
    yield Column("verdict", "Verdict", lambda case: case.answer.verdict, lambda case: case.answer.verdict or "error")
    yield nodes("smallest_set", "Smallest set", lambda case: case.answer.smallest)
    yield nodes("weakest_set", "Weakest set", lambda case: case.answer.weakest)
    yield Column("strength", voice_class(question).STRENGTH_HEADING, lambda case: case.answer.strength, chance=True)
    yield nodes("observe_next", "Observe next", lambda case: case.answer.next)
    yield own.worth
    yield Column("exact", "Exact", lambda case: _yes(case.answer.exact if case.answer.assignment else None))
    yield Column("strength_interval", "95% interval of the strength", _interval)
    if sheet.known_readers and own.score:
        yield own.score
    if sheet.run.hidden:
        yield Column("could_change", "Tests could change it", lambda case: case.answer.need.could)
        yield Column("did_change", "Tests changed it", lambda case: _yes(case.answer.need.did))
        for column in _answers(sheet, "_after", " with the tests", lambda case: case.answer.need.assignment):
            yield column._replace(role="after")
        if sheet.known_readers and own.score_after:
            yield own.score_after
    yield from own.by_state
    if tag := judgements.basis_tag(validation.basis):
        yield Column("basis", "Basis", lambda _: tag)
    if validation.folds:
        yield Column("fold", "Fold", lambda case: validation.fold_number(case.row))
    yield Column("error", "Error", error_text, partial(error_text, labelled=True), role="error")


def _answers(sheet: Sheet, suffix: str, words: str, of: Callable[[Case], Sequence[str | float]]) -> Iterator[Column]:
    """Yield a column for each hypothesis node or choice. A choice is empty in a row where it is made later."""
    network = sheet.question.network

    def cell(place: int, case: Case) -> str | float | None:
        return of(case)[place] if place < len(of(case)) else None

    def labelled(place: int, case: Case) -> object:
        found = cell(place, case)
        return network.state_title(sheet.subject[place], found) if isinstance(found, str) else found

    for place, name in enumerate(sheet.subject):
        yield Column(name + suffix, network.title(name) + words, partial(cell, place), partial(labelled, place))


def _spread(node: int, case: Case) -> float | None:
    return case.answer.spreads[node] if case.answer.spreads else None


def _chance(node: int, state: int, case: Case) -> float | None:
    return case.answer.chances[node][state] if case.answer.chances else None


def _value(choice: int, state: int, case: Case) -> float | None:
    return case.answer.values[choice][state] if choice < len(case.answer.values) else None


def _interval(case: Case) -> str:
    interval = None if case.answer.strength is None else case.answer.interval
    return "{:.4f} to {:.4f}".format(*interval) if interval else ""


def _yes(truth: float | None) -> str:
    if truth is None:
        return ""
    return YES if truth else NO


def _unused(name: str, taken: set[str]) -> str:
    spellings = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(spelling for spelling in spellings if folded(spelling) not in taken)
