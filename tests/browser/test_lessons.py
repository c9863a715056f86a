"""The Lessons page in a browser. Its words are checked in tests/lessons/test_page.py."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from mapind_core.lessons.library import library
from tests.browser.driver import serving
from tests.lessons.test_files import ONE_FILE
from tests.lessons.test_library import LESSON
from tests.lessons.test_shipped import RIGHT

GRAPH = "lesson-graph"


def result(dashboard):
    return dashboard.page.locator(".mi-result")


def onward(dashboard):
    dashboard.page.locator(".mi-stepper").last.click()
    return dashboard.settle()


def add(dashboard, label, option):
    dashboard.page.get_by_label(label, exact=True).select_option(label=option)
    return dashboard.settle()


def slide(dashboard, name, notches):
    """`name` is the slider's name in the lesson's file."""
    lesson = library().lesson(parse_qs(urlsplit(dashboard.page.url).query)["lesson"][0])
    thumb = dashboard.page.get_by_role("slider", name=lesson.script.slider[name].label)
    for _ in range(notches):
        thumb.press("ArrowRight")
    dashboard.settle()


def drawn(dashboard):
    """The edges, as {ends: whether it is an arrow}."""
    edges = dashboard.canvas(GRAPH).evaluate("(root) => root.canvas.data.edges")
    return {"-".join(sorted([edge["source"], edge["target"]])): edge["directed"] for edge in edges}


def test_the_lessons_plots_are_drawn(dashboard):
    dashboard.open("lessons")
    kinds = {"heatmap", "posterior", "shift", "epsilon-strength"}
    for number, lesson in enumerate(library().lessons.values(), 1):
        if not any(step.script.figure in kinds for step in lesson.steps):
            continue
        dashboard.press(f"Open lesson {number}:")
        for step in lesson.steps:
            if step.script.figure in kinds:
                kinds.remove(step.script.figure)
                expect(dashboard.press("Predict A").main.locator(".cartesianlayer, .mi-heatmap")).to_be_visible()
            onward(dashboard)
        dashboard.press("All lessons")
    assert not kinds


def test_a_change_replaces_the_explanation(dashboard, new_dashboard):
    link = "lessons?lesson=two-coins&step=2"
    dashboard.open(link).click_state("same", "no", GRAPH)
    expect(dashboard.page.get_by_text("Make your prediction first")).to_be_visible()
    assert dashboard.card("same", GRAPH)["role"] == "free"
    dashboard.press("Just show me")
    slide(dashboard, "bias", 3)
    expect(result(dashboard)).to_contain_text("The chance of Second coin: heads is 53%.")
    expect(dashboard.main).not_to_contain_text("It stays the same")
    expect(result(new_dashboard().open(link).press("Predict B"))).to_contain_text("It is still 50%")
    dashboard.click_state("first", "tails", GRAPH).click_state("second", "heads", GRAPH)
    expect(dashboard.refusal).to_contain_text("Nothing was changed")
    expect(result(dashboard)).to_contain_text("heads is 0%.")
    dashboard.press("Put it back")
    expect(result(dashboard)).to_contain_text("It is still 50%")
    dashboard.page.get_by_text("Findings", exact=True).click()
    add(dashboard, "First coin", "heads")
    expect(result(dashboard)).to_contain_text("heads is 100%.")


def test_the_gaussian_lesson_is_live(dashboard):
    dashboard.open("lessons?lesson=gaussian-shift&step=4").press("Just show me")
    slide(dashboard, "d", 2)
    expect(result(dashboard)).to_contain_text("over the likeliest 86.6% of outcomes: more than ε")
    expect(result(dashboard.hold_slider(1.1))).to_contain_text("goes from 16.0 to 22.0 °C")  # before it is let go
    dashboard.page.mouse.up()
    dashboard.settle().click_card("water", "ask", GRAPH)
    expect(dashboard.main).to_contain_text("“Put it back” returns to that question")


def test_the_four_moves_are_drawn_for_a_query_of_ones_own(dashboard):
    dashboard.open("lessons?lesson=d-separation").click_state("alarm", "yes", GRAPH)
    add(dashboard, "Observed", "Earthquake")
    expect(dashboard.main).to_contain_text("Is Radio report independent of Burglary, given Earthquake?")
    add(dashboard, "Observed", "Leave work")
    arcs = {"alarm-burglary": True, "alarm-earthquake": True, "alarm-leave": True, "earthquake-radio": True}
    moral = arcs | {"burglary-earthquake": False}
    before = arcs
    for after in (arcs, moral, dict.fromkeys(moral, False), {"alarm-burglary": False}):
        assert drawn(dashboard) == before
        before = drawn(dashboard.press("Just show me"))
        assert before == after
        onward(dashboard)
    dashboard.press("Back")
    expect(result(dashboard)).to_contain_text("No route is left")
    add(dashboard, "One side", "Burglary")  # which empties the other side
    expect(dashboard.main).to_contain_text("Choose a node for each side")
    add(dashboard, "Other side", "Alarm")
    expect(dashboard.main).to_contain_text("Is a route still left from Radio report and Burglary to Alarm?")
    expect(result(dashboard)).to_have_count(0)


def test_own_work_is_left_alone_until_a_network_is_carried_and_undo_brings_it_back(dashboard):
    dashboard.open().example("Asia").click_state("smoke", "yes")
    sidebar = dashboard.page.get_by_test_id("stSidebarUserContent")
    mine = sidebar.inner_text()
    dashboard.go("Lessons").press("Explaining away").press("Just show me").click_state("alarm", "yes", GRAPH)
    slide(dashboard, "burglaries", 2)
    dashboard.go("Explain")
    assert sidebar.inner_text() == mine
    dashboard.go("Lessons").press("Explaining away")
    shown = dashboard.card("burglary", GRAPH)["states"]
    dashboard.press("Use in the other pages")
    expect(dashboard.sidebar).to_contain_text("The burglar alarm")
    assert (dashboard.card("burglary")["role"], dashboard.card("burglary")["states"]) == ("hypothesis", shown)
    dashboard.press("Undo")
    assert sidebar.inner_text() == mine
    assert dashboard.press("Undo").card("smoke")["role"] == "free"  # so the lesson itself added no step


def test_a_cold_link_and_a_teachers_folder(new_dashboard, tmp_path):
    (tmp_path / "mine").mkdir()
    odd = "![x](x.png) <b>a</b>"
    (tmp_path / "mine" / "x-ray.toml").write_text(LESSON.replace("Half or more", odd).replace("An X-ray", odd), "utf-8")
    (tmp_path / "mine" / "broken.toml").write_text(LESSON.replace("xray =", "xrey ="), "utf-8")
    with serving(tmp_path, "--lessons", "mine") as url:
        dashboard = new_dashboard(url).open("lessons?lesson=pruning&step=3")
        expect(dashboard.main).to_contain_text("Downwards from a pair")
        onward(dashboard).page.reload()
        expect(dashboard.main).to_contain_text("One step further")
        dashboard.open("lessons?lesson=x-rays&step=99")
        expect(dashboard.main).to_contain_text("No lesson 'x-rays'. Did you mean 'x-ray'?")
        expect(dashboard.main).to_contain_text("'broken.toml', step 1: No node 'xrey'")
        dashboard.press(f"Open lesson {len(RIGHT) + 1}")
        expect(dashboard.page.locator(".mi-tile").last).to_contain_text(odd)
        expect(result(dashboard.press("Predict B"))).to_contain_text(f"You said “{odd}”")
        expect(dashboard.main.locator("img")).to_have_count(0)
        dashboard.page.close()


def test_a_lesson_from_the_file_box_survives_a_refresh(dashboard):
    dashboard.open().upload("lawn.toml", ONE_FILE).press("Predict A").click_state("lawn", "dry", GRAPH)
    dashboard.page.reload()
    expect(result(dashboard)).to_contain_text("2.7%")
    expect(dashboard.settle().go("Explain").sidebar).to_contain_text("Nothing unsaved")


def test_no_empty_sidebar_stays_beside_the_list(dashboard):
    expect(dashboard.open().go("Lessons").sidebar).to_be_hidden()
    expect(dashboard.go("Explain").sidebar).to_be_visible()


def test_an_intervention_and_a_price_follow_the_sliders(dashboard):
    bars = dashboard.page.locator(".mi-lesson-bars")
    dashboard.open("lessons?lesson=seeing-and-doing&step=2").press("Predict A")
    expect(bars).to_contain_text("60.2%")
    slide(dashboard, "others", 5)
    expect(bars).to_contain_text("81.5%")
    expect(result(dashboard)).to_contain_text("Had you only seen that, the chance of Exam: pass would be 63.7%")
    dashboard.open("lessons?lesson=value-of-information&step=3").press("Predict A")
    slide(dashboard, "fuel", 10)
    expect(result(dashboard)).to_contain_text("Knowing Night sky is worth up to 99.8")
