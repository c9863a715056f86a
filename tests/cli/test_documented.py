"""Every `mapind explain`, `decide`, `cases` and `share` in the docs, the README and the help runs as it stands."""

import re
import shlex
from pathlib import Path

import pytest

import mapind_core as mi

ROOT = Path(__file__).parents[2]
COMMAND = re.compile(
    r"^\s*(?:\$ )?(?:uvx? (?:run |--from \S+ ))?mapind ((?:explain|decide|cases|share|share-lessons) .*)$", re.MULTILINE
)


def commands(text):
    return [
        shlex.split(line, comments=True) for line in COMMAND.findall(text.replace("\\\n", " ")) if "NETWORK" not in line
    ]


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if commands(page.read_text("utf-8"))]


def test_the_commands_are_found():
    assert len(commands((ROOT / "docs" / "command.md").read_text("utf-8"))) == 13


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_run(page, mapind, runtime):
    """Its Python blocks run too, in order, since they make the files."""
    names = {}
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(block, names)
        for arguments in commands(block):
            ran = mapind(*arguments)
            assert ran.status == 0 and ran.out, (arguments, ran.err)


@pytest.mark.parametrize("command", [[], ["explain"], ["decide"], ["cases"], ["share"], ["share-lessons"]])
def test_the_examples_in_the_help_run(command, mapind, runtime):
    mi.save_workspace(mi.example_workspace("asia"), "work.mapind.json")
    mi.sample(mi.example("asia"), 10, ["smoke", "dysp"]).to_csv("patients.csv", index=False)
    Path("readings.csv").write_text("probe;air\n11,250;9\n")
    examples = commands(mapind(*command, "--help").out)
    assert len(examples) >= 2
    for arguments in examples:
        ran = mapind(*arguments)
        assert ran.status == 0 and "error" not in ran.out, (arguments, ran.err)
