import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import mapind_core

CORE = Path(mapind_core.__file__).parent
LAYERS = [
    "base",
    "network",
    "question",
    "inference",
    "stability",
    "planning",
    "sensitivity_analysis",
    "explanation",
    "data",
    "session",
    "formats",
    "present",
    "screens",
    "lessons",
    "live",
    "api",
    "cli",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    "layer", sorted({path.relative_to(CORE).parts[0] for path in CORE.rglob("*.py")} - {"__init__.py"})
)
def test_a_layer_imports_only_those_before_it(layer):
    allowed = LAYERS[: LAYERS.index(layer.removesuffix(".py")) + 1]
    for path in [CORE / layer] if layer.endswith(".py") else (CORE / layer).rglob("*.py"):
        for name in imports(path):
            package, *inside = name.split(".")
            assert package not in ("streamlit", "pages"), f"{path} imports {name}"
            if package == "mapind_core" and layer != "cli":  # the command may use the whole public interface
                assert inside and inside[0] in allowed, f"{path} imports {name}"


# What a page may import from the layers that compute: values, and calls that give a whole result. Any other import
# would mean that a page ranks, deepens or decides for itself.
ENGINE_FOR_PAGES = {
    "stability.result.Stability",
    "stability.row.Row",
    "stability.row.weakest_nodes",
    "stability.shift.profile.Profile",
    "stability.shift.result.Shift",
    "stability.spread.marginals",
    *(f"stability.survey.{name}" for name in ("Depth", "Survey", "surveying")),
}
MEASURING = {"scan", "scanning", "shift", "shift_scan", "stability", "searching", "seeking", "relevant_sets", "gauge"}
FIGURES = {"strength", "gain", "worth", "probability", "mean_distance", "worst_distance"}


@pytest.mark.parametrize("path", sorted((CORE.parent / "pages").rglob("*.py")), ids=lambda path: path.name)
def test_a_page_computes_nothing(path):
    names = [name.removeprefix("mapind_core.") for name in imports(path)]
    assert not {name.split(".")[0] for name in names} & {"numpy", "scipy", "networkx", "pgmpy", "statistics"}
    assert {name for name in names if name.startswith(("inference.", "stability."))} <= ENGINE_FOR_PAGES
    assert not computations(path.read_text(encoding="utf-8"))


def computations(source):
    """The places that measure a set, or that compare, rank or do arithmetic on a result's figures."""
    found = []
    for node in ast.walk(ast.parse(source)):
        called = node.func if isinstance(node, ast.Call) else None
        ranking = isinstance(called, ast.Name) and called.id in ("min", "max", "sorted", "sum")
        if ranking or isinstance(node, ast.BinOp | ast.Compare):
            methods = {id(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)}
            parts = (part for part in ast.walk(node) if isinstance(part, ast.Attribute) and id(part) not in methods)
            if any(part.attr in FIGURES for part in parts):
                found.append(ast.unparse(node))
        if (
            isinstance(called, ast.Attribute)
            and called.attr in MEASURING
            and "explanation" in ast.unparse(called.value)
        ):
            found.append(ast.unparse(node))
    return found


@pytest.mark.parametrize(
    "source", ["min(rows, key=lambda row: row.strength)", "row.gain > 0", "1 - row.strength", "explanation.scan(2)"]
)
def test_that_check_sees_a_page_that_computes(source):
    assert computations(source)


def test_importing_the_core_leaves_the_slow_libraries_for_later():
    script = "import sys, mapind_core; print(*{'pgmpy', 'streamlit', 'pandas', 'plotly', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=CORE.parent, text=True).split() == []


ENGINE = ("inference.", "stability.", "planning.", "sensitivity_analysis.", "explanation.")
# The engine's functions that only read or rearrange a result, or the graph.
READING = {
    "by_weakness",
    "by_worth",
    "colliders",
    "count_subsets",
    "factorisation",
    "length",
    "merged",
    "scale",
    "settled",
}
READING |= {"additions", "chance_of_change", "weakest_nodes"}
RUNNING = MEASURING | {"curve", "doubting_findings", "plan", "planning", "profile", "tipping_points", "what_if"}


@pytest.mark.parametrize("path", sorted((CORE / "present").rglob("*.py")), ids=lambda path: path.name)
def test_the_words_and_figures_take_only_values_from_the_engine(path):
    names = [name.removeprefix("mapind_core.") for name in imports(path)]
    imported = {name.rpartition(".")[2] for name in names if name.startswith(ENGINE)}
    assert {name for name in imported if name.islower()} <= READING  # Classes and constants have capitals.
    calls = [node.func for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.Call)]
    assert not [
        call for call in map(ast.unparse, calls) if call.rpartition("explanation.")[2] in RUNNING and "." in call
    ]


KINDS = r"(Discrete|Continuous|Staked|Lay)(Explanation|Voice)|Plan|Measurements|TippingPoints|(Joint)?Perturbations?"
KIND_TEST = re.compile(
    rf"(isinstance\([^()]*, |cast\(|case )({KINDS}|Doubt|Stability)\b"
    r"|is_discrete\b.*hypothesis|(if|not) [\w.]*(explanation\.stakes|survey\.criterion)\b"
)


def test_nothing_above_the_explanations_asks_which_kind_of_answer_it_has():
    folders = CORE / "present", CORE / "screens", CORE / "lessons", CORE / "api", CORE / "cli", CORE.parent / "pages"
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    assert [path.name for path in paths if KIND_TEST.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize(
    "source",
    [
        "isinstance(job.latest, TippingPoints)",
        "cast(DiscreteVoice, voice)",
        "network.is_discrete(hypothesis[0])",
        "if voice.explanation.stakes:",
        "if survey.criterion is None:",
    ],
)
def test_that_check_sees_a_test_of_the_kind(source):
    assert KIND_TEST.search(source)
