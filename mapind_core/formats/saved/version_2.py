"""Version 2 of the saved file and of a link, with their migration to version 3.

Files like this exist, so never change the schema. Arrays are flat, with their last axis changing fastest.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Names = Annotated[list[str], Field(fail_fast=True)]
Numbers = Annotated[list[float], Field(fail_fast=True)]
Pair = Annotated[Names, Field(min_length=2, max_length=2)]
Findings = dict[str, Any]  # each is checked against its node


class Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Node(Part):
    name: str
    label: str = ""
    units: str = ""
    description: str = ""
    position: Annotated[Numbers, Field(min_length=2, max_length=2)] | None = None
    entered: bool = True


class Discrete(_Node):
    kind: Literal["discrete"]
    states: Names
    parents: Names = []
    table: Numbers
    state_labels: Names = []
    edges: Annotated[list[float | Literal["inf", "-inf"]], Field(fail_fast=True)] = []  # JSON has no infinity
    choice: bool = False
    counts: Numbers | None = None


class Continuous(_Node):
    kind: Literal["continuous"]
    discrete_parents: Names = []
    continuous_parents: Names = []
    intercept: Numbers
    coefficients: Numbers = []
    variance: Numbers


class PlainNetwork(Part):
    name: str = ""
    credit: str = ""
    description: str = ""
    nodes: Annotated[list[Annotated[Discrete | Continuous, Field(discriminator="kind")]], Field(fail_fast=True)]


class Search(Part):
    required: list[Pair] = []
    forbidden: list[Pair] = []
    max_parents: Annotated[int, Field(ge=1)]
    seed: Annotated[int, Field(ge=0)]


class Summary(Part):
    node: str
    known: Annotated[int, Field(ge=1, le=10**15)]
    mean: float
    std: Annotated[float, Field(ge=0)]


class Fingerprint(Part):
    table: str
    rows: Annotated[int, Field(ge=1)]
    columns: Annotated[list[Summary], Field(fail_fast=True)]
    joint: Annotated[float, Field(ge=0)]


class Origin(Part):
    checksum: str
    fingerprint: Fingerprint
    search: Search | None = None
    smoothing: Annotated[float, Field(gt=0)]
    earlier: Annotated[list[Fingerprint], Field(fail_fast=True)] = []
    start: PlainNetwork | None = None


class Network(PlainNetwork):
    origin: Origin | None = None


class TypedRow(Part):
    node: str
    row: int
    cells: Names


class Settings(Part):
    distance: str = "euclidean"
    epsilon: float | None = None
    d: float = 2.0
    threshold: float = 0.8
    report_title: str = ""
    report_notes: str = ""
    standardise: bool = False
    bits: float | None = None
    max_tests: Annotated[int, Field(ge=0)] = 3
    wrong: Annotated[float, Field(gt=0)] = 1.0
    row_cases: float | None = None
    share: float = 0.1


class Case(Part):
    evidence: Findings = {}
    report_title: str = ""
    report_notes: str = ""


class Question(Part):
    """What a saved file and a link have in common."""

    version: int
    evidence: Findings = {}
    hypothesis: Names = []
    unobservable: Names = []
    costs: dict[str, Annotated[float, Field(ge=0)]] = {}
    stakes: dict[str, dict[str, float]] = {}
    settings: Settings = Settings()


class File(Question):
    format: Literal["mapind"]
    network: Network
    cases: dict[str, Case] = {}
    open_case: str | None = None
    typed: Annotated[list[TypedRow], Field(fail_fast=True)] = []


class Place(Part):
    """What was chosen on a page, beside the question."""

    method: str | None = None  # of the taxonomy
    boxes: dict[str, str | int | Names] = {}  # of that method, by name
    picked: Names = []  # the set whose outcomes are listed
    measured: Names = []  # the set whose shift is plotted
    followed: Names = []  # the findings that count against the plan's tests
    search: Annotated[int, Field(ge=1, le=5_000)] = 3
    measure: Literal["strength", "gain"] = "strength"  # that colours the heatmap
    doubt: Annotated[int, Field(ge=0, le=2)] = 0  # the tab of the sensitivity


class Link(Question):
    example: str | None  # None stands for the file that the server was started on
    checksum: str
    place: Place = Place()


def _whole_cases(counts: list[float], table: list[float], smoothing: float) -> bool:
    """Return whether a learned table was tallied from recorded cases alone.

    Version 2 also counted the shares that EM gave to rows with gaps, which can make 20 cases look like 5,000. The
    recorded cases cannot be had back from such counts, but those shares show as fractions of a case.
    """
    states = len(table) // len(counts)
    cases = (
        count * entry - smoothing
        for row, count in enumerate(counts)
        for entry in table[row * states : (row + 1) * states]
    )
    return all(min(number % 1, -number % 1) < 1e-6 for number in cases)


def migrated(file: File | Link) -> dict[str, Any]:
    """Return the same work as a document of version 3."""
    document = file.model_dump()
    document["version"] = 3
    if isinstance(file, Link):  # Only a link held these two, and it held them as a place on the page.
        document["tests_done"] = document["place"].pop("followed")
        document["measured"] = document["place"].pop("measured") or None
    elif origin := document["network"]["origin"]:  # Of a fingerprint, only the names and the number of rows are kept.
        counted = [node for node in document["network"]["nodes"] if node.get("counts")]
        recorded = all(_whole_cases(node["counts"], node["table"], origin["smoothing"]) for node in counted)
        origin["counts_overstated"] = not recorded
        fingerprint = origin.pop("fingerprint")
        origin["table"], origin["rows"] = fingerprint["table"], fingerprint["rows"]
        origin["nodes"] = [column["node"] for column in fingerprint["columns"]]
        origin["earlier"] = [earlier["table"] for earlier in origin["earlier"]]
    return document
