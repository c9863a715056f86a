"""No work is lost, and none is seen by another tab."""

import json
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from mapind_core.session import named_cases
from tests.browser import drawing
from tests.browser.drawing import KEY
from tests.browser.driver import free_port, serving
from tests.browser.test_data import learn, open_learning, send
from tests.formats.test_saved import RELEASED, VERSION_1, WEIR


def draw(dashboard, name):
    drawing.add_node(drawing.start(dashboard), name, 200, 150)
    return dashboard


def asks_before_leaving(dashboard):
    asked = []
    dashboard.page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    drawing.refresh(dashboard)
    return asked == ["beforeunload"]


def test_a_restart_of_the_server_loses_nothing(new_dashboard, tmp_path):
    port = free_port()
    with serving(tmp_path, VERSION_1, port=port) as url:
        dashboard = new_dashboard(url).open("network")
        assert drawing.texts(dashboard) == ["0.1", "0.9", "0,4", "", "0.8", "0.2"]
        drawing.fill(dashboard, "Label", "Downpour")
        left = new_dashboard(url).open("network")
        drawing.fill(left, "Label", "Drizzle")
        left.go("Lessons").press("Open lesson 1").press("Predict A")
        said = left.page.locator(".mi-result").text_content()
        left.page.goto("about:blank")
    with serving(tmp_path, port=port):
        left.open("network")
        assert left.card("Rain", KEY)["title"] == "Drizzle"
        expect(left.go("Lessons").press("Open lesson 1").page.locator(".mi-result")).to_have_text(said)
        # The first tab was never reloaded. It has reconnected once its history, which the old server held, is gone.
        expect(dashboard.page.get_by_label("Label", exact=True)).to_be_enabled(timeout=90_000)
        expect(dashboard.sidebar.get_by_role("button", name="Undo")).to_be_disabled()
        expect(dashboard.settle().sidebar).to_contain_text("Unsaved changes")
        work = mi.load_workspace(drawing.save(dashboard, tmp_path))
    assert (work.network["Rain"].label, work.network.checksum) == ("Downpour", WEIR.network.checksum)
    assert vars(work) == vars(WEIR) | {"network": work.network, "opening": work.opening}


def test_work_that_version_1_left_in_the_tab_opens_whole(dashboard, tmp_path):
    storage = json.loads((RELEASED / "tab.json").read_text("utf-8"))
    dashboard.open("network").page.evaluate("(storage) => Object.assign(sessionStorage, storage)", storage)
    drawing.refresh(dashboard)
    assert mi.load_workspace(drawing.save(dashboard, tmp_path)) == WEIR


def test_a_refresh_keeps_a_table_of_cases_with_its_options_and_results(dashboard):
    send(dashboard.open("cases").example("Chest"), "cases", "today.csv", "smoke,dysp,xrey\nyes,yes,\nno,no,\n")
    dashboard.main.get_by_text("Yes, it is that node").click()
    dashboard.settle()
    dashboard.press("Options").page.get_by_text("Only single nodes", exact=True).click()
    dashboard.settle().page.get_by_label("Sheet of a workbook").fill("Monday")
    dashboard.page.keyboard.press("Enter")
    expect(dashboard.settle().main).to_contain_text("today.csv: 2 rows")
    said = dashboard.main.locator(".mi-headline").first.text_content()
    drawing.refresh(dashboard.go("Network"))
    drawing.refresh(dashboard.go("Cases"))
    expect(dashboard.main.locator(".mi-headline").first).to_have_text(said)
    expect(dashboard.press("Options").page.get_by_role("radio", name="Only single nodes", exact=True)).to_be_checked()
    expect(dashboard.page.get_by_label("Sheet of a workbook")).to_have_value("Monday")


def test_a_refresh_takes_a_stopped_run_along_and_a_duplicate_does_not(dashboard):
    rows = mi.sample(mi.example("hepar2"), 1000, gaps=0.6).to_csv(index=False)
    dashboard.open("cases").example("Liver")
    box = dashboard.page.locator('[class*="st-key-cases-file-"] input[type=file]')
    box.set_input_files({"name": "many.csv", "mimeType": "text/csv", "buffer": rows.encode()})
    dashboard.page.locator(".st-key-stop-cases button").click()
    stopped = dashboard.main.get_by_text("Stopped after").text_content()
    with dashboard.page.expect_popup() as opening:
        dashboard.page.evaluate("window.open(location.href)")
    expect(opening.value.locator(".st-key-stop-cases button")).to_be_visible(timeout=90_000)
    opening.value.close()
    drawing.refresh(dashboard)
    expect(dashboard.main.get_by_text("Stopped after")).to_have_text(stopped)


def test_a_refresh_keeps_what_is_being_learned_from(dashboard):
    rows = mi.sample(mi.example("pump"), 200, ["flow", "load"]).to_csv(index=False)
    send(open_learning(dashboard), "learn", "pump.csv", rows).main.get_by_text("Binned into states").click()
    dashboard.settle().choose("learn-bins", "5")
    drawing.refresh(learn(dashboard))
    dashboard.main.get_by_text("Learn from data").click()
    expect(dashboard.main.get_by_text("Learned a network of")).to_be_visible()
    expect(dashboard.main).to_contain_text("pump.csv: 200 rows")
    expect(dashboard.page.get_by_label("Bins", exact=True)).to_have_value("5")


def test_a_refresh_keeps_a_lesson_s_prediction_and_changes(dashboard):
    dashboard.open("lessons?lesson=two-coins&step=2").press("Predict A").click_state("same", "no", "lesson-graph")
    drawing.refresh(dashboard)
    expect(dashboard.page.locator(".mi-result")).to_contain_text("With your changes")
    expect(dashboard.press("Put it back").page.locator(".mi-result")).to_contain_text("You said")


def test_a_file_holds_what_was_typed_just_before_the_click(dashboard, tmp_path):
    dashboard.open("network").example("Chest").page.get_by_role("tab", name="Save and export").click()
    for name, button, suffix in [("Ward", "Export", ".bif"), ("Clinic", "Save work", ".mapind.json")]:
        dashboard.settle().page.get_by_label("Name of the network").fill(name)
        path = drawing.download(dashboard, dashboard.main.get_by_role("button", name=button), tmp_path)
        assert (path.name, mi.load(path.rename(tmp_path / f"moved{suffix}")).name) == (name + suffix, name)
        expect(dashboard.sidebar).to_contain_text("Unsaved changes" if button == "Export" else "Nothing unsaved")


def test_two_tabs_of_one_browser_keep_apart(dashboard):
    first = draw(dashboard, "Mine").page
    second = dashboard.page = dashboard.context.new_page()
    dashboard.main = second.get_by_test_id("stMain")
    assert "Mine" not in drawing.nodes(dashboard.open("network"))
    drawing.refresh(draw(dashboard, "Theirs"))
    assert drawing.nodes(dashboard) == ["Theirs"]
    dashboard.page, dashboard.main = first, first.get_by_test_id("stMain")
    drawing.refresh(dashboard)
    assert drawing.nodes(dashboard) == ["Mine"]


def test_a_duplicated_tab_goes_its_own_way(dashboard):
    first = draw(dashboard, "Shared").page
    with first.expect_popup() as opening:
        first.evaluate("window.open(location.href)")  # which copies the sessionStorage
    dashboard.page = opening.value
    drawing.add_node(dashboard, "Copy", 400, 400)
    assert drawing.nodes(dashboard) == ["Shared", "Copy"]
    dashboard.page = first
    drawing.refresh(dashboard)
    assert drawing.nodes(dashboard) == ["Shared"]


def test_leaving_asks_only_while_there_are_unsaved_edits(dashboard, tmp_path):
    drawing.add_node(dashboard.open("network"), "Extra", 30, 20)
    assert asks_before_leaving(dashboard)
    assert asks_before_leaving(dashboard.click_card("Extra", key=KEY))
    drawing.save(dashboard, tmp_path)
    assert not asks_before_leaving(dashboard)


def test_opening_another_network_can_be_undone_even_after_a_refresh(dashboard):
    drawing.refresh(draw(dashboard, "Mine").example("Chest"))
    assert drawing.nodes(dashboard.press("Undo")) == ["Mine"]


def test_a_newer_file_is_refused_and_the_work_stays(dashboard):
    draw(dashboard, "Mine").upload("work.json", VERSION_1.read_bytes().replace(b'"version": 1', b'"version": 99'))
    expect(dashboard.refusal).to_contain_text("newer version of mapind")
    assert drawing.nodes(dashboard) == ["Mine"]


def test_named_cases(dashboard):
    dashboard.open("network").example("Chest").sidebar.get_by_text("Named cases").click()
    drawing.fill(dashboard, "Name of a new case", "Traveller")
    dashboard.press("Clear evidence").click_card("smoke", key=KEY).click_state("smoke", "no", KEY)
    drawing.fill(dashboard, "Name of a new case", "**Abstainer**")
    dashboard.choose("named-case", "Traveller")
    assert [dashboard.card(node, KEY)["role"] for node in ("asia", "smoke")] == ["evidence", "free"]
    drawing.fill(dashboard, "Name", "tobacco")
    dashboard.choose("named-case", "**Abstainer**")
    assert (drawing.belief(dashboard, "tobacco"), dashboard.card("asia", KEY)["role"]) == (0, "free")
    dashboard.click_state("tobacco", "yes", KEY).press("Update case")
    dashboard.choose("named-case", "Traveller").press("Delete case").choose("named-case", "**Abstainer**")
    assert drawing.belief(dashboard, "tobacco") == 1


def test_the_buttons_of_named_cases_act_on_the_case_that_is_shown(dashboard, tmp_path):
    cases = {"Ada": {"smoke": "yes"}, "Twin": {"smoke": "yes"}, "Barred": {"lung": "yes"}, "Bo": {"smoke": "no"}}
    work = named_cases.switch_case(mi.Workspace(mi.example("asia"), hypothesis=("lung",), cases=cases), "Bo")
    dashboard.open("network").upload("work.json", saved.write(work.retract(["smoke"])))
    drawing.refresh(dashboard)
    dashboard.sidebar.get_by_text("Named cases").click()
    dashboard.press("Update case").choose("named-case", "Twin", "Barred")
    expect(dashboard.refusal).to_contain_text("is a hypothesis node")
    expect(dashboard.page.locator(".st-key-named-case input")).to_have_value("Twin")
    dashboard.page.get_by_role("button", name="Delete case").dblclick(delay=120)
    expect(dashboard.settle().refusal).to_have_count(0)
    dashboard.page.get_by_label("Name of a new case").fill("Cy")
    dashboard.page.get_by_role("button", name="Keep").dblclick(delay=120)
    expect(dashboard.settle().refusal).to_have_count(0)
    left = {"Ada": {"smoke": "yes"}, "Barred": {"lung": "yes"}, "Bo": {}, "Cy": {"smoke": "yes"}}
    found = mi.load_workspace(drawing.save(dashboard, tmp_path))
    assert found == replace(work, network=found.network, evidence={"smoke": "yes"}, cases=left, open_case="Cy")


def test_a_report_goes_out_under_the_title_and_name_of_its_own_case(dashboard, tmp_path):
    cases = {"Ada": {"smoke": "yes"}, "Bo": {"smoke": "no"}}
    work = named_cases.switch_case(mi.Workspace(mi.example("asia"), hypothesis=("lung",), cases=cases), "Ada")
    dashboard.open("network").upload("work.json", saved.write(work)).sidebar.get_by_text("Named cases").click()
    drawing.fill(dashboard.press("Report"), "Title", "A cough since May")
    dashboard.page.keyboard.press("Escape")
    dashboard.settle().choose("named-case", "Bo").press("Report").press("Make the report")
    path = drawing.download(dashboard, dashboard.page.get_by_role("button", name="Download report"), tmp_path)
    assert path.name == "Chest-clinic-ASIA-Bo-report.html"
    assert "A cough since May" not in path.read_text("utf-8")
    dashboard.page.keyboard.press("Escape")
    dashboard.settle().choose("named-case", "Ada").press("Report")
    expect(dashboard.page.get_by_label("Title", exact=True)).to_have_value("A cough since May")


def wide(size):
    """A file in which one table has size² numbers, each of about 23 characters."""
    rng, states = np.random.default_rng(0), [f"s{i}" for i in range(size)]
    tables = {"a": rng.dirichlet(np.ones(size)), "b": rng.dirichlet(np.ones(size), size)}
    nodes = [mi.DiscreteNode("a", states, (), tables["a"]), mi.DiscreteNode("b", states, ("a",), tables["b"])]
    return saved.write(mi.Workspace(mi.Network(nodes)))


@pytest.mark.parametrize(("size", "taken"), [(520, 0), (300, 4_000_000)], ids=["never fits", "no room left"])
def test_work_too_large_for_the_browser_says_so_and_offers_the_file(dashboard, tmp_path, size, taken):
    dashboard.open("network").page.evaluate("(size) => sessionStorage.setItem('other', 'x'.repeat(size))", taken)
    alert = dashboard.upload("wide.json", wide(size)).page.locator(".st-key-unkept")
    expect(alert).to_contain_text("too large")
    assert mi.load(drawing.download(dashboard, alert.get_by_role("button"), tmp_path)).sizes == {"a": size, "b": size}
    dashboard.example("Chest")
    expect(alert).to_have_count(0)


def test_an_unchanged_network_is_not_sent_again(dashboard):
    sizes = []
    dashboard.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))))
    dashboard.open("network").upload("wide.json", wide(300))
    assert max(sizes) > 1_500_000
    sizes.clear()
    dashboard.click_card("b", "ask", KEY).click_card("b", "ask", KEY)
    assert dashboard.card("b", KEY)["role"] == "hypothesis"
    assert 0 < max(sizes) < 200_000
