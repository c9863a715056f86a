"""A lesson in one file, as a visitor sends it through the File box."""

import re

import pytest

from mapind_core import MapindError
from mapind_core.base.limits import MAX_LESSON_BYTES, MOST_SENT_LESSONS
from mapind_core.lessons import FOLDER_VARIABLE, reading, templates
from mapind_core.lessons.lesson import told
from mapind_core.lessons.library import SHIPPED, library
from mapind_core.lessons.reading import opened, read
from tests.lessons.test_library import LESSON, MANUAL
from tests.lessons.test_shipped import RIGHT
from tests.pages.app import Page

ONE_FILE = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
MANY_NODES = "".join(f'node n{i} {{ states = ("a"); }} potential (n{i}) {{ data = (1); }}\n' for i in range(99))
FIGURE = "{{ p('rain', 'yes') }}"


def reveal(text):
    return told(opened(text.encode(), "lawn.toml").steps[0]).reveal


def send(page, name, text):
    page.app.file_uploader[0].set_value((name, text.encode(), "text/plain"))
    return page.run()


def test_the_manuals_lesson_gives_bayes_rule():
    assert f"from 20% to {0.2 * 0.9 / (0.2 * 0.9 + 0.8 * 0.1):.1%}" in reveal(ONE_FILE)


def test_it_works_in_a_teachers_folder_too(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    (tmp_path / "lawn.toml").write_text(ONE_FILE, "utf-8")
    assert told(library().lesson("lawn").steps[0]).reveal == reveal(ONE_FILE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it(encoding):
    data = ONE_FILE.replace('"Rain"', '"Regen, später"').replace("\n", "\r\n").encode(encoding)
    assert opened(data, "lawn.toml.txt").steps[0].after.network.title("rain") == "Regen, später"


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.toml")), ids=lambda path: path.stem)
def test_each_shipped_lesson_can_be_sent_with_its_networks_inside(path):
    inside = "".join(f"\"{net.name}\" = '''{net.read_text('utf-8')}'''\n" for net in SHIPPED.glob("*.net"))
    sent = opened(f"{path.read_text('utf-8')}\n[networks]\n{inside}".encode(), path.name)
    assert list(map(told, sent.steps)) == list(map(told, library().lesson(reading.link_name(path)).steps))


def test_it_can_name_an_example_but_no_file(tmp_path, monkeypatch):
    assert "5.5% to 48.9%" in reveal(LESSON)
    (tmp_path / "here.net").write_bytes((SHIPPED / "coins.net").read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    for name in ("here.net", "./here.net", "coins.net", (tmp_path / "here.net").as_posix(), "absent.net"):
        with pytest.raises(MapindError, match="The lesson holds no network"):
            opened(LESSON.replace('"asia"', f'"{name}"').encode(), str(tmp_path / "mine.toml"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (ONE_FILE, "", "The file is empty"),
        ('network = "lawn.net"', 'network = "lown.net"', r"no network 'lown\.net'\. Did you mean 'lawn\.net'"),
        ('network = "lawn.net"', 'network = "lawn"', r"no network 'lawn'\. Did you mean 'lawn\.net'"),
        ('network = "lawn.net"', "network = '''net {}\nnode a {}'''", r"Put the text under that name in \[networks\]"),
        ('"lawn.net" =', "lawn.net =", "each name in it in quotes"),
        ("(0.2 0.8)", "(0.2 0.8 0.1)", r"step 1: Cannot read 'lawn\.net'\. Line 4"),
        ("node rain", f"{MANY_NODES}node rain", "limit of 100 nodes"),
        ('"A wet lawn"', "“A wet lawn”", "line 1.* reads 'title = “A wet lawn”'. Curly quotes"),
        ('= "A wet', '=\N{NO-BREAK SPACE}"A wet', "line 1.*no-break spaces"),
        ("[networks]", f"# {'x' * MAX_LESSON_BYTES}\n[networks]", "more than 200 kB"),
        ("[networks]", f"{'a.' * 5000}b = 1\n[networks]", "nested deeper than 64"),
        ("[networks]", f"a = {'[' * 5000}\n[networks]", "nested deeper than 64"),
        (FIGURE, "x" * 2001, "more than 2,000 characters"),
        (FIGURE, f"{{% for each in [1, 2, 3] %}}{'x' * 700}{{% endfor %}}", "more than 2,000 characters"),
        (FIGURE, "{{ 'x' * 9 }}", r"\* takes only numbers"),
        (FIGURE, "{{ '%9d' % 1 }}", "% takes only numbers"),
        (FIGURE, "{{ 9 ** 999 }}", "range error"),
        (FIGURE, "{{ 'x'.center(9) }}", "only the functions that ask the engine"),
        (FIGURE, "{{ '{:9}'.format(1) }}", "only the functions that ask the engine"),
        (FIGURE, "{{ 'x' | center(9) }}", "No filter named 'center'"),
        (FIGURE, "{{ range(9) }}", "Nothing is called 'range'"),
        (FIGURE, "{{ before._scene }}", "unsafe"),
        (FIGURE, "{% set a = 1 %}", "only 'if' and 'for'"),
        (FIGURE, "{% include 'lawn.net' %}", "only 'if' and 'for'"),
        (FIGURE, "{% for a in 'ab' %}{% endfor %}", "only a list"),
        (FIGURE, "{% for a in [1] %}{% for b in [1] %}{% endfor %}{% endfor %}", "inside another"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_or_a_limit_is_named(old, new, message):
    assert old in ONE_FILE
    with pytest.raises(MapindError, match=rf"^Cannot read the lesson 'lawn\.toml'.*{message}"):
        reveal(ONE_FILE.replace(old, new, 1))


def test_a_lesson_that_runs_out_of_time_is_refused(monkeypatch):
    monkeypatch.setattr(templates, "LESSON_SECONDS", -1)
    with pytest.raises(MapindError, match="seconds, which is the limit"):
        reveal(ONE_FILE)


def test_a_teachers_folder_keeps_all_of_jinja(tmp_path):
    wider = "{% set marks = range(3) | join('-') %}{{ marks * 2 }}"
    (tmp_path / "lawn.toml").write_text(ONE_FILE.replace(FIGURE, wider), "utf-8")
    assert "0-1-20-1-2" in told(read(tmp_path / "lawn.toml").steps[0]).reveal


def test_it_opens_from_the_file_box_for_this_tab_alone_and_leaves_the_work_alone():
    page = Page("explain")
    mine = page.app.session_state["history"]
    assert "The lawn is wet" in send(page, "Lawn (1).TOML", ONE_FILE).text
    assert page.app.session_state["history"] is mine
    assert "A wet lawn" in page.go("lessons").text
    other = Page("lessons", lesson="Lawn (1).TOML").text
    assert "which this tab does not hold" in other
    assert "A wet lawn" not in other


def test_a_refused_file_leaves_the_earlier_lesson_and_a_mended_one_replaces_it():
    page = send(Page("lessons"), "lawn.toml", ONE_FILE).press("All lessons")
    assert "Cannot read the lesson 'lawn.toml'" in send(page, "lawn.toml", "title =").text
    assert "must end in .toml" in send(page, "lawn.net", "net {}").text
    assert "A wet lawn" in page.text
    send(page, "lawn.toml", ONE_FILE.replace("A wet lawn", "<b>Dew</b>")).press("All lessons")
    assert page.texts(".mi-tile .mi-headline")[len(RIGHT) :] == ["<b>Dew</b>"]
    for number in range(MOST_SENT_LESSONS):
        send(page, f"{number}.toml", ONE_FILE).press("All lessons")
    assert page.texts(".mi-tile .mi-headline")[len(RIGHT) :] == ["A wet lawn"] * MOST_SENT_LESSONS


def test_what_opening_the_network_changed_is_said():
    page = send(Page("lessons"), "lawn.toml", ONE_FILE.replace("(0.2 0.8)", "(2 8)"))
    assert "On opening this lesson's network" in page.text
