"""The shape of a lesson file."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Names = Annotated[list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)]
Findings = dict[str, Any]  # each is checked against its node

Stage = Literal["ancestral", "moral", "undirected", "removed", "separation"]
Figure = Literal[
    "joint",
    "outcomes",
    "working",
    "factorisation",
    "sum",
    "taxonomy",
    "heatmap",
    "theorem-3.1",
    "theorem-3.2",
    "posterior",
    "shift",
    "epsilon-strength",
    "plan",
    "tipping",
    "rough",
    "overturning",
    "surprise",
    "findings",
    "doing",
    "options",
    "prices",
]
# These count in a lesson's digest only where it uses them, so that progress kept before they existed is still its own.
LATER_KEYS = {"deciding", "intervene", "chance", "number", "within", "distance"}


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, frozen=True)


class Slider(_Part):
    """It moves one number of a node's table, or else a setting. A threshold names its state, and a cost its node."""

    label: str
    node: str = ""
    column: str = ""  # a state; "utility"; or "intercept", "× parent" or "standard deviation"
    given: dict[str, str] = {}  # the states of the discrete parents, which choose the row
    setting: Literal["reading", "epsilon", "d", "threshold", "cost", "cases"] | None = None
    range: Annotated[list[float], Field(min_length=3, max_length=3)] | None = None  # least, greatest and step


class Setup(_Part):
    """What a step may say for itself, or else takes from the top of the file."""

    network: str = ""
    evidence: Findings = {}
    hypothesis: Names = []
    deciding: bool = False
    watch: dict[str, str] = {}
    measure: Names = []
    between: Annotated[list[Names], Field(min_length=2, max_length=2)] | None = None
    tried: Annotated[list[Names], Field(max_length=100)] = []
    tables: Names = []
    stakes: dict[str, dict[str, float]] = {}
    costs: dict[str, float] = {}
    wrong: float = 1
    max_tests: int = 3
    distance: Literal["euclidean", "manhattan", "jensen-shannon"] = "euclidean"
    sliders: Names = []
    values: dict[str, float] = {}
    draw: Stage | None = None
    figure: Figure | None = None
    bars: bool = False
    open: bool = False


class StepScript(Setup):
    title: str
    text: str = ""
    question: str
    choices: Annotated[dict[str, str], Field(min_length=2, max_length=6)] = {}  # each with when it is right
    chance: str = ""  # In place of choices, an expression for a probability that the student is to type,
    number: str = ""  # or for any other number.
    within: Annotated[float, Field(ge=0)] | None = None  # how far from that a right answer may be
    observe: Findings = {}
    intervene: Findings = {}
    reveal: str
    explore: str = ""


class File(Setup):
    title: str
    summary: str = ""
    group: str = "Your lessons"
    credit: str = ""
    takeaways: list[str] = []
    slider: dict[str, Slider] = {}
    networks: dict[str, str] = {}  # the text of network files, by their names
    step: Annotated[list[StepScript], Field(min_length=1, max_length=20)]
