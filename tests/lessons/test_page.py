"""The words of the Lessons page. What only a browser can show is in tests/browser/test_lessons.py."""

from dataclasses import replace

import pytest

from mapind_core.lessons.lesson import told
from mapind_core.lessons.library import library
from tests.lessons.test_shipped import RIGHT
from tests.pages.app import Page
from tests.reading import seen


def plain(words):
    return " ".join(words.replace("**", "").split())


def onward(page):
    page.press(page.texts(".mi-stepper")[-1])


def figures(page):
    drawn = page.texts(
        ".mi-lesson-bars, .mi-lesson-factors, .mi-lesson-sets, .mi-lesson-plan, .mi-lesson-lines, .mi-table, "
        ".mi-heatmap, .mi-taxonomy"
    )
    return len(drawn) + len(page.figures)


@pytest.mark.parametrize("number", range(1, len(RIGHT) + 1))
def test_each_lesson_to_its_end(number):
    lesson = list(library().lessons.values())[number - 1]
    page = Page("lessons").press(f"Open lesson {number}")
    for at, step in enumerate(lesson.steps):
        words = told(step)
        assert page.texts(".mi-question") == [seen(plain(words.question))]
        assert not page.texts(".mi-result, .mi-lesson-bars, .mi-lesson-factors, .mi-lesson-plan")
        assert not page.figures
        cards = {card["id"]: card for card in page.canvas("lesson-graph")["nodes"]}
        assert step.script.bars or not any("p" in state for card in cards.values() for state in card.get("states", ()))
        for name in [*step.script.observe, *step.script.intervene]:  # A step may change a finding that it began with.
            assert (cards[name]["role"] == "evidence") == (name in step.script.evidence)

        if asked := words.number:  # The first answer is wrong on purpose.
            wrong = (asked.value + 0.5) % 1 if asked.is_chance else 2 * abs(asked.value) + 1000
            page.act({"kind": "predict", "texts": [f"{asked.value if at else wrong:.8f}"]})
        else:
            page.press(f"Predict {'ABCDEF'[words.right if at else (words.right + 1) % len(words.choices)]}")
        (result,) = page.texts(".mi-result")
        assert ("You were right" if at else "In fact") in result
        assert page.texts(".mi-result .mi-headline") == [seen(plain(words.choices[words.right]))]
        assert seen(plain(words.reveal)) in result
        assert not page.texts(".mi-notice")
        assert figures(page) == (0 if step.script.figure is None else 1)
        onward(page)
    assert f"right in {len(lesson.steps) - 1} of {len(lesson.steps)} predictions" in page.text
    assert f"Lesson {number} · Finished" in page.press("All lessons").text


@pytest.mark.parametrize("name", ["gaussian-shift", "stakes-and-plans", "three-doubts"])
def test_sliders_outlive_the_hypothesis(name):
    page = Page("lessons", lesson=name)
    for step in library().lesson(name).steps:
        page.press("Just show me")
        page.app.session_state["visits"][name].change(
            replace(step.after, workspace=step.after.workspace.with_hypothesis(()))
        )
        assert "With your changes" in page.run().text
        onward(page)


def test_a_plan_is_carried_to_the_plan_page():
    page = Page("lessons", lesson="stakes-and-plans", step="6").press("Just show me")
    tree = page.texts(".mi-lesson-plan")
    assert tree[0].startswith("Observe Tap")
    page.press("Use in the other pages").go("plan")
    assert "Observe Tap first. Stop if it shows dull. Otherwise go on with Scan." in page.text
