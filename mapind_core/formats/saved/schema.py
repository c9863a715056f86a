"""The shape of the saved file and of a link as they are written today, which is version 3.

The parts that have not changed are those of version 2. Until a version is released, it may gain fields that have a
default. After that it is frozen: name this module for it, give it a migration, and raise the version in `saved`.
"""

from typing import Annotated, Literal

from pydantic import Field

from mapind_core.base.limits import MAX_NODES, SEARCH_SIZE
from mapind_core.formats.saved import version_2
from mapind_core.formats.saved.version_2 import Continuous as Continuous
from mapind_core.formats.saved.version_2 import Names, Numbers, Pair, Part
from mapind_core.formats.saved.version_2 import TypedRow as TypedRow


class Discrete(version_2.Discrete):
    interval_states: Names = Field(default_factory=list)
    shown: Names = Field(default_factory=list)


class Utility(Part):
    name: str
    parents: Names
    table: Numbers
    label: str = ""
    units: str = ""
    description: str = ""
    position: Annotated[Numbers, Field(min_length=2, max_length=2)] | None = None
    entered: bool = True


class PlainNetwork(Part):
    name: str = ""
    credit: str = ""
    description: str = ""
    nodes: Annotated[list[Annotated[Discrete | Continuous, Field(discriminator="kind")]], Field(fail_fast=True)]
    utilities: Annotated[list[Utility], Field(fail_fast=True, default_factory=list)]


class Reading(Part):
    numeric: str = "gaussian"
    bins: Annotated[int, Field(ge=2)] | None = None
    kinds: dict[str, Literal["states", "states with NA", "numbers", "bins", "left out"]] = Field(default_factory=dict)
    cuts: dict[str, Numbers] = Field(default_factory=dict)
    columns: dict[str, str | None] = Field(default_factory=dict)
    missing: Names = Field(default_factory=list)
    missing_in: dict[str, Names] = Field(default_factory=dict)
    weights: str | None = None
    lenient: bool = False
    layout: dict[Literal["sheet", "header", "decimal"], str] = Field(default_factory=dict)


class Search(version_2.Search):
    target: str | None = None
    tiers: Annotated[list[Names], Field(fail_fast=True, default_factory=list)]
    bootstrap: Annotated[int, Field(ge=0)] = 0


class Confidence(Part):
    arc: Pair
    share: Annotated[float, Field(ge=0, le=1)]


class Origin(Part):
    table: str
    rows: Annotated[int, Field(ge=1)]
    search: Search | None = None
    checksum: str
    smoothing: Annotated[float, Field(gt=0)]
    nodes: Names
    from_columns: bool = False
    binned: Names = Field(default_factory=list)
    earlier: Names = Field(default_factory=list)
    start: PlainNetwork | None = None
    reading: Reading = Reading()
    counts_overstated: bool = False
    confidence: Annotated[list[Confidence], Field(fail_fast=True, default_factory=list)]


class Network(PlainNetwork):
    origin: Origin | None = None


class Case(version_2.Case):
    interventions: dict[str, str | float] = Field(default_factory=dict)
    tests_done: Names = Field(default_factory=list)


class Question(version_2.Question):
    """What a saved file and a link have in common."""

    tests_done: Names = Field(default_factory=list)
    measured: Names | None = None
    interventions: dict[str, str | float] = Field(default_factory=dict)
    deciding: bool = False
    choices: Names = Field(default_factory=list)
    goal: dict[str, dict[str, float]] = Field(default_factory=dict)


class File(Question):
    format: Literal["mapind"]
    network: Network
    cases: dict[str, Case] = Field(default_factory=dict)
    open_case: str | None = None
    typed: Annotated[list[TypedRow], Field(fail_fast=True, default_factory=list)]


class Place(Part):
    """What was chosen on a page, beside the question."""

    method: str | None = None  # of the taxonomy
    boxes: dict[str, str | int | Names] = Field(default_factory=dict)  # of that method, by name
    picked: Names = Field(default_factory=list)  # the set whose outcomes are listed
    search: Annotated[int, Field(ge=1, le=MAX_NODES)] = SEARCH_SIZE
    measure: Literal["strength", "gain"] = "strength"  # that colours the heatmap
    doubt: Annotated[int, Field(ge=0, le=2)] = 0  # the tab of the sensitivity


class Link(Question):
    example: str | None  # None stands for the file that the server was started on
    checksum: str
    place: Place = Place()
