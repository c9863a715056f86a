"""Version 1 of the saved file, and its migration to version 2. Files like this exist, so never change the schema."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Names = Annotated[list[str], Field(fail_fast=True)]
Numbers = Annotated[list[float], Field(fail_fast=True)]
Findings = dict[str, Any]  # each is checked against its node


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Node(_Part):
    name: str
    label: str = ""
    units: str = ""
    position: Annotated[Numbers, Field(min_length=2, max_length=2)] | None = None
    entered: bool = True


class Discrete(_Node):
    kind: Literal["discrete"]
    states: Names
    parents: Names = []
    table: Numbers


class Continuous(_Node):
    kind: Literal["continuous"]
    discrete_parents: Names = []
    continuous_parents: Names = []
    intercept: Numbers
    coefficients: Numbers = []
    variance: Numbers


class Network(_Part):
    name: str = ""
    credit: str = ""
    nodes: Annotated[list[Annotated[Discrete | Continuous, Field(discriminator="kind")]], Field(fail_fast=True)]


class TypedRow(_Part):
    node: str
    row: int
    cells: Names


class Settings(_Part):
    distance: str = "euclidean"
    epsilon: float | None = None
    d: float = 2.0
    threshold: float = 0.8
    report_title: str = ""
    report_notes: str = ""


class File(_Part):
    format: Literal["mapind"]
    version: int
    network: Network
    evidence: Findings = {}
    hypothesis: Names = []
    unobservable: Names = []
    cases: dict[str, Findings] = {}
    settings: Settings = Settings()
    typed: Annotated[list[TypedRow], Field(fail_fast=True)] = []


def migrated(file: File) -> dict[str, Any]:
    """Return the same work as a document of version 2."""
    document = file.model_dump()
    document["version"] = 2
    settings = document["settings"]

    # Version 1 had one ε, whose unit depended on the distance and on the number of hypothesis nodes.
    if file.settings.distance == "jensen-shannon":
        settings["bits"], settings["epsilon"] = file.settings.epsilon, None
    elif file.settings.epsilon is not None:
        settings["standardise"] = len(set(file.hypothesis)) > 1

    # It had one title and one set of notes, and took the first case that matched the evidence to be the open one.
    document["cases"] = {name: {"evidence": findings} for name, findings in file.cases.items()}
    matching = [name for name, findings in file.cases.items() if findings == file.evidence]
    if matching:
        document["open_case"] = matching[0]
        document["cases"][matching[0]].update(
            report_title=file.settings.report_title, report_notes=file.settings.report_notes
        )
    return document
