"""A teacher's own lessons, and their mistakes."""

import os
import re

import pytest

from mapind_core import MapindError
from mapind_core.base.assets import APP_FOLDER
from mapind_core.formats.examples import example_workspace
from mapind_core.lessons import FOLDER_VARIABLE, schema, sliders
from mapind_core.lessons.lesson import told
from mapind_core.lessons.library import SHIPPED, library
from mapind_core.lessons.reading import read
from mapind_core.lessons.scene import Scene
from mapind_core.lessons.templates import VOCABULARY
from tests.lessons.test_shipped import RIGHT

MANUAL = (APP_FOLDER / "docs" / "lessons.md").read_text("utf-8")
LESSON = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


def test_the_manuals_lesson_works(folder):
    (folder / "x-ray.toml").write_text(LESSON, "utf-8")
    words = told(library().lesson("x-ray").steps[0])
    assert words.choices[words.right] == "Still under half"
    assert "from 5.5% to 48.9%" in words.reveal


def test_the_manual_names_every_key_and_function():
    keys = [*schema.File.model_fields, *schema.StepScript.model_fields, *schema.Slider.model_fields, *VOCABULARY]
    assert [key for key in keys if not re.search(rf"`\[*(step\.)?{key}\b", MANUAL)] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it(tmp_path, encoding):
    (tmp_path / "a.toml").write_bytes(LESSON.replace("An X-ray", "Röntgen").replace("\n", "\r\n").encode(encoding))
    assert read(tmp_path / "a.toml").script.title == "Röntgen"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"An X-ray"', '"An X-ray', r"line 1"),
        ("question =", "qestion =", r"step 1: There is no key 'qestion'\. Did you mean 'question'"),
        ("reveal =", "explore =", r"step 1: 'reveal' is missing"),
        ('network = "asia"', "", r"'network' is missing"),
        ('"asia"', '"azia"', r"Did you mean 'asia'"),
        ('"asia"', '"mine.bif"', r"Cannot open .*mine\.bif"),
        ('"asia"', '"../mine.bif"', r"same folder"),
        ('xray = "yes"', 'xray = "yess"', r"step 1: .*no state 'yess'\. Did you mean 'yes'"),
        ('xray = "yes"', 'either = "no", tub = "yes"', r"step 1: .*tub"),
        ("before.p('lung'", "before.p('lungs'", r"step 1, in 'reveal': No node 'lungs'\. Did you mean 'lung'"),
        ("before.p('lung', 'yes')", "strenth()", r"in 'reveal': Nothing is called 'strenth'\. Did you mean 'strength'"),
        ("before.p('lung', 'yes')", "answer", r"Write answer\(…\), with its brackets"),
        ("before.p('lung', 'yes')", "before.q()", r"in 'reveal': .*'q'"),
        ("before.p('lung', 'yes')", "before._scene", r"in 'reveal': .*unsafe"),
        ("before.p('lung', 'yes')", "p('lung')", r"no state ''"),
        ("before.p('lung', 'yes')", "p('lung' 'yes'", r"in 'reveal': unexpected"),
        ("before.p('lung', 'yes')", "1 / 0", r"in 'reveal': division by zero"),
        ("< 0.5", "< 0.4", r"Exactly one choice must be right, but .* none is"),
        (">= 0.5", ">= 0.4", r"2 are: 'Still under half', 'Half or more'"),
        ("\"p('lung', 'yes') < 0.5\"", "true", r"each condition in quotes"),
        ("\"p('lung', 'yes') < 0.5\"", '"harmless"', r"condition of 'Still under half': Write harmless"),
        ('["smokers"]', '["smoker"]', r"No \[slider\.smoker\] is defined\. Did you mean 'smokers'"),
        ('column = "yes"', 'column = "often"', r"in slider 'smokers': .*no column 'often'"),
        ('node = "smoke"', 'node = "lung"', r"'given' must name one state for each discrete parent of 'lung': 'smoke'"),
        ('column = "yes"', 'column = "yes"\nrange = [0.6, 0.9, 0.1]', r"starts at 0.5, outside"),
        ('column = "yes"', 'column = "yes"\nrange = [0, 100, 1]', r"in slider 'smokers'"),
        ("bars = true", 'figure = "pie"', r"'figure' is wrong.*'heatmap'"),
        ("bars = true", 'figure = "shift"', r"in 'figure': .*hypothesis"),
        ("bars = true", 'draw = "moral"', r"'between'"),
        ("bars = true", "open = true", r"An open step cannot 'observe'"),
        ("bars = true", 'intervene = { xray = "no" }', r"step 1: 'xray'.* both 'observe' and 'intervene'"),
        ("bars = true", 'intervene = { smoke = "often" }', r"step 1: .*no state 'often'"),
        ('observe = { xray = "yes" }', 'open = true\nintervene = { xray = "no" }', r"An open step cannot 'intervene'"),
        ("bars = true", 'figure = "options"', r"in 'figure': This needs a decision"),
        ("bars = true", 'figure = "options"\ndeciding = true', r"in 'figure': This needs a choice to make"),
        ("before.p('lung', 'yes')", "value()", r"in 'reveal': This needs a decision"),
        ("bars = true", "stakes = { lung = { yes = 9 } }", r"step 1, in 'stakes': Stakes are for hypothesis nodes"),
        ("bars = true", "stakes = { lung = { yes = 0 } }", r"in 'stakes': The stake of 'lung'"),
        ("bars = true", "stakes = { lung = 9 }", r"'stakes\.lung' is wrong"),
        ("bars = true", "costs = { xrey = 5 }", r"step 1: No node 'xrey'\. Did you mean 'xray'"),
        ("bars = true", "costs = { xray = -5 }", r"step 1: The cost of 'xray'"),
        ("bars = true", "wrong = 0", r"step 1: The cost of a wrong answer"),
        ("bars = true", "max_tests = 99", r"step 1: max_tests must be a whole number from 0 to"),
        ("bars = true", 'figure = "plan"\nhypothesis = "lung"', r"in 'figure': .*'measure'"),
        ('column = "yes"', 'setting = "threshold"', r"in slider 'smokers': A threshold needs .*'column'"),
        ('column = "yes"', 'column = "yes"\nsetting = "threshold"', r"in slider 'smokers': Stakes are for hypothesis"),
        (
            'column = "yes"',
            'column = "yes"\nsetting = "threshold"\nrange = [0, 1, 0.1]',
            r"above 0% and below 100%, not 0%",
        ),
        ('node = "smoke"', 'setting = "cost"\nrange = [0, 9, 1]', r"in slider 'smokers': .*'node' whose cost"),
        ("bars = true", 'credit = "Mine"', r"'credit'\. It belongs elsewhere"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    assert old in LESSON
    (tmp_path / "mine.toml").write_text(LESSON.replace(old, new, 1), "utf-8")
    with pytest.raises(MapindError, match=rf"^Cannot read the lesson 'mine\.toml'.*{message}"):
        read(tmp_path / "mine.toml")


def test_a_condition_compares_names_as_plain_text(tmp_path):
    lesson = LESSON.replace("p('lung', 'yes') < 0.5", "names('lung') == 'Lung cancer'")
    (tmp_path / "a.toml").write_text(
        lesson.replace("p('lung', 'yes') >= 0.5", "route(['lung']) != 'Lung cancer'"), "utf-8"
    )
    assert told(read(tmp_path / "a.toml").steps[0]).right == 0


def test_a_broken_lesson_stops_no_other_and_is_read_again_once_mended(folder):
    for name, text in {"10-late": LESSON, "2-early": LESSON, "broken": "title = ", "3-early": LESSON}.items():
        (folder / f"{name}.toml").write_text(text, "utf-8")
    shelf = library()
    assert list(shelf.lessons)[len(RIGHT) :] == ["early", "late"]
    assert "same link" in shelf.faults["3-early.toml"]
    with pytest.raises(MapindError, match=r"broken\.toml"):
        shelf.lesson("broken")
    (folder / "broken.toml").write_text(LESSON, "utf-8")
    os.utime(folder / "broken.toml", (1, 1))
    assert "broken" in library().lessons


def test_a_copy_replaces_the_shipped_lesson(folder):
    (folder / "coins.net").write_bytes((SHIPPED / "coins.net").read_bytes())
    (folder / "two-coins.toml").write_bytes((SHIPPED / "1-two-coins.toml").read_bytes().replace(b"Two coins", b"Mine"))
    assert [lesson.script.title for lesson in library().lessons.values()][:2] == ["Mine", "Summing out"]


def test_a_missing_folder_leaves_the_shipped_lessons(folder):
    folder.rmdir()
    shelf = library()
    assert len(shelf.lessons) == len(RIGHT)
    assert "Cannot open the folder" in shelf.faults[str(folder)]


def test_a_slider_keeps_the_other_states_in_proportion():
    scene = Scene(example_workspace("pump"))
    moved = sliders.moved(schema.Slider(label="", node="fault", column="none"), scene, 0.6)
    assert moved.network["fault"].table == pytest.approx([0.6, 0.26, 0.14])
