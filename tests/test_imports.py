"""Nobody waits for a library that their work does not need."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import mapind_core as mi
from mapind_core.live import packing
from mapind_core.live.reader import Reader

PACKAGE = Path(mi.__file__)
DISCRETE_QUESTION = """
import mapind_core as mi
answer = mi.explain(mi.example("asia"), {"dysp": "yes"}, ["bronc"])
assert mi.survey(answer).verdict.tone == "fragile" and answer.plan(max_tests=2).first.test
"""
READING = """
import pathlib, pickle
for path in pathlib.Path({folder!r}).iterdir():
    reader = pickle.loads(path.read_bytes())()
    workspace = reader.authors
    first, second, *_ = workspace.candidates
    for action in (
        dict(kind="pick", nodes=[first, second]),
        dict(kind="state", node=first, state=workspace.network[first].states[0]),
        dict(kind="set", node=first),
        dict(kind="scope", part="graph", scope="all"),
        dict(kind="save"),
    ):
        reader.take(action)
        reader.screen()
    reader.take(dict(kind="start-again"))
    list(reader.finishing())
"""


def imported_by(script):
    """Run a script in a new process, and return the modules that it imported."""
    listing = f"{script}\nimport sys\nprint(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", listing], cwd=PACKAGE.parents[1], text=True)
    return set(output.splitlines()[-1].split())


@pytest.mark.parametrize("command", [[], ["dashboard"], ["explain"], ["cases"]], ids=str)
def test_help_needs_no_engine(command):
    modules = imported_by(f"from mapind_core.cli import main; main({[*command, '--help']})")
    assert "typer" in modules
    assert not modules & {"numpy", "networkx", "mapind_core.network", "mapind_core.inference"}


def test_a_discrete_question_imports_no_large_library_but_numpy():
    assert not imported_by(DISCRETE_QUESTION) & {"scipy", "pandas", "networkx"}


def test_its_working_imports_neither_of_them_nor_plotly():
    working = "from mapind_core.present.answer.voices import voice\n"
    working += "voice(answer).working(answer.working(answer.stability('smoke')))"
    assert not imported_by(DISCRETE_QUESTION + working) & {"scipy", "pandas", "plotly"}


def test_a_type_checker_sees_the_names_that_a_script_gets():
    imports = [node for node in ast.walk(ast.parse(PACKAGE.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)]
    typed = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    assert typed == mi._MODULES
    assert all(callable(getattr(mi, name)) and name in dir(mi) for name in mi.__all__)


def test_a_live_file_s_reader_imports_only_what_the_file_holds(tmp_path):
    for name in "alarm", "frost":
        reader = Reader(mi.example_workspace(name))
        reader.screen()
        (tmp_path / name).write_bytes(packing.pickled(reader))
    modules = imported_by(READING.format(folder=str(tmp_path))) - imported_by("import numpy.random, markupsafe")
    assert {name.partition(".")[0] for name in modules} - sys.stdlib_module_names <= {"mapind_core", "numpy"}
    assert {"mapind_core.planning.planner", "mapind_core.formats.saved"} <= modules
