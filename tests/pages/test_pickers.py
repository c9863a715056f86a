"""What the sidebar's boxes store is what was typed, and what they show is what is stored."""

import ast

import pytest
from streamlit.runtime.scriptrunner import StopException

import mapind_core as mi
from mapind_core.base.assets import APP_FOLDER
from mapind_core.session import costs, named_cases
from mapind_core.session.history import History
from tests.pages.app import Page
from tests.pages.controls import control

ASIA = mi.example_workspace("asia").clear_evidence()


def widget(page, kind, label):
    (found,) = (each for each in getattr(page.app, kind) if each.label == label)
    return found


def enter(page, kind, label, value):
    widget(page, kind, label).set_value(value)
    return page.run()


def refusal(page):
    return page.app.session_state["refusal"]


def reasons(page):
    return " ".join(page.texts(".mi-reason") + page.texts(".mi-reason", page.app.sidebar))


def test_likelihoods_reopen_as_stored_and_are_read_or_refused():
    page = Page("network", ASIA.observe({"xray": {"yes": 1 / 3, "no": 0.25}}))
    enter(page, "selectbox", "Add a finding", "xray")
    assert [widget(page, "text_input", f"Likelihood {i}").value for i in (1, 2)] == ["0.3333333333", "0.25"]
    for typed, reason in [("", "'no': The box is empty"), ("-1", "not be negative"), ("1,234", "could be")]:
        widget(page, "text_input", "Likelihood 2").set_value(typed)
        assert page.press("Observe").workspace.evidence == {"xray": {"yes": 1 / 3, "no": 0.25}}
        assert reason in refusal(page)
    widget(page, "text_input", "Likelihood 2").set_value("0,8")
    assert page.press("Observe").workspace.evidence == {"xray": {"yes": 1 / 3, "no": 0.8}}


def test_other_findings_reopen_as_stored():
    page = Page("network", mi.example_workspace("child").observe({"ChestXray": ["Normal", "Plethoric"], "Sick": "no"}))
    enter(page, "selectbox", "Add a finding", "ChestXray")
    assert widget(page, "multiselect", "States still possible").value == ["Normal", "Plethoric"]
    assert widget(enter(page, "selectbox", "Add a finding", "Sick"), "selectbox", "State").value == "no"


def test_a_value_and_a_position_are_read_or_refused():
    page = Page("network", mi.example_workspace("river").observe({"probe": 8.5}))
    enter(page, "selectbox", "Add a finding", "probe")
    for typed, reason in [("8 mg", "not a number"), ("", "empty")]:
        assert enter(page, "text_input", "Value", typed).workspace.evidence["probe"] == 8.5
        assert reason in reasons(page) and widget(page, "text_input", "Value").value == typed
    assert enter(page, "text_input", "Value", "2,5").workspace.evidence["probe"] == 2.5
    assert next(iter(enter(page, "text_input", "Down", "12,5").workspace.network)).position[1] == 12.5


@pytest.mark.parametrize(("typed", "stored"), [("2,5", 2.5), ("", None), ("-1", 3), ("much", 3)])
def test_epsilon_is_read_or_refused(typed, stored):
    page = Page("explain", mi.example_workspace("river").with_tolerance(3))
    assert enter(page, "text_input", "ε", typed).workspace.settings.tolerance == stored
    assert bool(reasons(page)) == (stored == 3)


def test_only_these_has_one_meaning_and_belongs_to_its_network():
    def shown():
        return widget(page, "radio", "Observable").value, widget(page, "multiselect", "Listed nodes").value

    everything = set(ASIA.network.nodes)
    page = Page("network", ASIA.with_observable(everything)).unfold("observable-nodes")
    assert enter(page, "radio", "Observable", "Only these").workspace.unobservable == everything
    assert enter(page, "multiselect", "Listed nodes", ["xray"]).workspace.unobservable == everything - {"xray"}
    assert enter(page, "radio", "Observable", "All but these").workspace.unobservable == everything - {"xray"}
    assert set(shown()[1]) == everything - {"xray"}
    enter(page, "radio", "Observable", "Only these")
    assert enter(page, "multiselect", "Listed nodes", []).workspace.unobservable == everything
    assert page.press("Undo") and shown() == ("Only these", ["xray"])
    assert not enter(page, "selectbox", "Open an example", "coins").workspace.unobservable
    assert shown() == ("All but these", [])


def test_a_control_stays_the_same_widget_across_its_own_edits_and_no_others():
    page = Page("network", ASIA.with_hypothesis(["tub"]))
    first = control(page, "hypothesis").key
    enter(page, "multiselect", "Hypothesis", ["tub", "lung"])
    enter(page, "text_input", "Credit", "Someone")
    assert control(page.press("Undo"), "hypothesis").key == first
    shown = control(page.press("Undo"), "hypothesis")
    assert shown.key != first and shown.value == ["tub"]


TWINS = named_cases.save_case(named_cases.save_case(ASIA, "Ada"), "Ben")


@pytest.mark.parametrize(
    "moved",
    [named_cases.with_report_text(TWINS, "", "Newer"), named_cases.switch_case(TWINS, "Ada")],
    ids=["another value", "another case with an equal value"],
)
def test_an_edit_of_an_older_version_is_not_heard(moved):
    page = Page("network", TWINS)
    page.app.session_state["history"] = History(moved)  # The browser has not heard of this yet.
    assert enter(page, "text_area", "Notes", "Late").workspace == moved
    assert widget(page, "text_area", "Notes").value == moved.settings.report_notes


def test_another_network_has_other_widgets_even_for_equal_values():
    page = Page("network", ASIA)
    before = control(page, "report_notes")
    after = control(enter(page, "selectbox", "Open an example", "coins"), "report_notes")
    assert before.value == after.value and before.key != after.key


def test_text_is_stored_before_a_choice_or_a_click_that_comes_with_it():
    page = Page("network", TWINS).unfold("named-cases")
    control(page, "report_notes").set_value("For Ben")
    enter(page, "selectbox", "Switch to a case", "Ada")
    assert page.workspace.open_case == "Ada" and page.workspace.reports == {"Ben": ("", "For Ben")}
    control(page, "report_notes").set_value("For Ada")
    assert page.press("Undo").workspace.reports == {"Ben": ("", "For Ben")} and page.workspace.open_case == "Ada"
    assert page.press("Redo").workspace.reports["Ada"].notes == "For Ada"


def test_an_edit_is_stored_even_if_the_run_that_brought_it_was_stopped(monkeypatch):
    def stopped(*_):
        monkeypatch.undo()
        raise StopException

    monkeypatch.setattr(costs, "checked_wrong", stopped)
    page = Page("plan", ASIA)
    assert enter(page, "text_input", "A wrong answer costs", "40").workspace.settings.wrong == 1
    assert page.run().workspace.settings.wrong == 40


def test_a_refused_paste_stays_until_it_is_mended_or_the_costs_change():
    page = Page("plan", ASIA)
    control(page, "cost-lines").set_value("xray\t5\nsmoke\tdear")
    assert "Line 2" in reasons(page.run()) and refusal(page) is None
    assert control(page.go("explain").run().go("plan"), "cost-lines").value == "xray\t5\nsmoke\tdear"
    assert "Line 2" in reasons(page)
    enter(page, "text_input", "Its cost", "3")
    assert control(page, "cost-lines").value == costs.as_lines(page.workspace) and not reasons(page)


def test_a_refusal_stays_on_its_page():
    page = Page("explain", ASIA).unfold("named-cases")
    assert "A case needs a name" in page.press("Keep").run().text
    assert "Nothing was changed" not in page.go("subsets").text + page.go("explain").text


STATEFUL = {"text_input", "text_area", "number_input", "selectbox", "multiselect", "radio", "segmented_control"}
STATEFUL |= {"pills", "checkbox", "toggle", "slider", "select_slider", "date_input", "time_input", "datetime_input"}
STATEFUL |= {"color_picker", "feedback"}


def test_only_the_pickers_make_widgets_that_hold_a_value():
    makers = {
        path.name
        for path in [APP_FOLDER / "app.py", *(APP_FOLDER / "pages").rglob("*.py")]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in STATEFUL and ast.unparse(node.value) != "pickers"
    }
    assert makers == {"pickers.py"}
