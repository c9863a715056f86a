"""What goes into a class file. tests/browser/test_class_file.py plays one."""

import pickle
import sys

import pytest

import mapind_core as mi
from mapind_core.lessons.library import library
from mapind_core.live.class_file import ClassFile
from tests.test_imports import imported_by

PLAYING = """
import pathlib, pickle, sys
reader = pickle.loads(pathlib.Path({path!r}).read_bytes())()
reader.screen()
assert not any("_steps" in vars(lesson.steps) for lesson in reader.student.lessons.values())
for name, lesson in reader.student.lessons.items():
    for at in range(len(lesson.steps)):
        for action in dict(kind="go", lesson=name, at=at), dict(kind="predict", choice=None):
            reader.take(action)
            assert "mi-notice" not in reader.screen().markup, (name, at)
reader.take(dict(kind="hand-in", texts=[""]))
"""


def test_every_step_plays_with_only_what_the_file_holds(tmp_path):
    path = tmp_path / "reader"
    path.write_bytes(pickle.dumps(ClassFile("", tuple(library().lessons.values())).reader()))
    modules = imported_by(PLAYING.format(path=str(path))) - imported_by("import numpy.random, jinja2.sandbox")
    assert {name.partition(".")[0] for name in modules} - sys.stdlib_module_names <= {"mapind_core", "numpy", "jinja2"}


def test_only_the_same_file_finds_the_same_progress():
    coins, strength = map(library().lesson, ["two-coins", "strength"])
    files = [("", (coins,)), ("", (coins,)), ("Group B", (coins,)), ("", (coins, strength))]
    first, again, *others = (ClassFile(*each).reader()().key for each in files)
    assert first == again and len({first, *others}) == 3


@pytest.mark.parametrize(
    ("lessons", "reason"),
    [
        ("gaussian-shift", "no lesson. Left out: “The Gaussian shift”. Continuous nodes"),
        (["two-coin"], "Did you mean 'two-coins'"),
        (["strength", "strength"], "Two lessons have the link name 'strength'"),
        (["absent.toml"], "Cannot read the lesson 'absent.toml'"),
    ],
)
def test_a_bad_choice_is_refused_and_nothing_is_written(lessons, reason, tmp_path):
    with pytest.raises(mi.MapindError, match=reason):
        mi.share_lessons(tmp_path / "class.html", lessons)
    assert not list(tmp_path.iterdir())
