"""What each kind of answer says and draws for each analysis. Its voice hands these out, bound to a result.

The subclasses live in the folders of their analyses. The pages, the report and the command know only these classes.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from markupsafe import Markup

from mapind_core.present import graph_objects as go
from mapind_core.present.answer.voice import AnyVoice, Bar
from mapind_core.present.network.graph import Overlay
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis.tipping import TippingPoints
from mapind_core.stability.survey import Survey

T = TypeVar("T")

Record = dict[str, Any]  # a row of a table, by the headings of its columns


class Exhibit(NamedTuple):
    """A figure under its heading."""

    heading: str
    hint: str
    figure: go.Figure
    key: str = ""  # of its caption in `pictures.CAPTIONS`


class Listing(NamedTuple):
    """A table whose rows are made only when it is opened."""

    title: str
    records: Iterator[Record]
    name: str  # of its file


class Presenter(ABC, Generic[T]):
    def __init__(self, voice: AnyVoice, found: T) -> None:
        self.voice, self.network, self.found = voice, voice.network, found

    @abstractmethod
    def as_json(self) -> dict[str, Any]:
        """Return the result's figures as plain data."""


class PlanPresenter(Presenter[T]):
    RANKS_SINGLE_TESTS: ClassVar[bool] = False  # whether the explanation has `single_tests`

    @abstractmethod
    def lead(self, scoped: bool = False) -> list[str]:
        """Return a headline and its details. If the tests are `scoped`, some nodes were marked as not observable."""

    @abstractmethod
    def outline(self) -> Iterator[str]:
        """Yield the whole plan as indented lines, for a terminal."""

    @abstractmethod
    def budgets(self) -> tuple[str, list[Bar]]:
        """Return the name of the measure that the plan is chosen by, and what each number of tests achieves in it."""

    def tree(self, clickable: bool = False) -> Markup:
        """Draw the plan from left to right, if it is a kind that branches."""
        return Markup()

    def count_endings(self) -> int:
        """Return the number of leaves in that drawing."""
        return 0

    def singles_hint(self) -> str:
        """Say how to read the table of `single_tests`, if it does not give the mutual information."""
        return ""

    def single_tests(self, tests: Iterable[Any], costs: Mapping[str, float]) -> list[Record]:
        """Return a row for each of the explanation's `single_tests`, the most useful first."""
        return []


class OneNumberPresenter(Presenter[T]):
    LEGEND: ClassVar[Sequence[tuple[str, str]]]  # the colours of `overlay`, and what they mean
    TAGS: ClassVar[str] = ""  # how to read its tags

    @abstractmethod
    def told(self) -> Told:
        """Say whether one wrong number could change the answer."""

    @abstractmethod
    def overlay(self) -> Overlay:
        """Mark each node by how much its numbers matter."""

    @abstractmethod
    def leading_nodes(self) -> list[str]:
        """Return the nodes whose numbers matter, those that matter most first."""

    @abstractmethod
    def listing(self) -> Listing | None:
        """Return a table of the numbers that matter, if there are any."""

    def points(self) -> TippingPoints | None:
        """Return the points to draw as lines, if this kind of answer tips."""
        return None

    def other_lines(self) -> Markup:
        """Draw the lines of the numbers that are not probabilities, if any of them tips the answer."""
        return Markup()

    def exhibits(self) -> list[Exhibit]:
        """Return the figures of the numbers that matter most."""
        return []

    def reach(self) -> str:
        """Say how far the search went, for a picture that may be seen without `told`."""
        return ""


class AllNumbersPresenter(Presenter[T]):
    BY_SHARE: ClassVar[bool] = False  # whether the numbers are moved by a share, and not drawn as if from some cases

    @abstractmethod
    def told(self, survey: Survey) -> Told:
        """Say how often the answer held when all the numbers were rough."""

    @abstractmethod
    def trials(self) -> str:
        """Say what was tried in each trial."""

    def exhibits(self) -> list[Exhibit]:
        """Return the figure about the answer, and then any about the verdict."""
        return []

    def listing(self) -> Listing | None:
        """Return a table of the observations that were tried, if there are any."""
        return None
