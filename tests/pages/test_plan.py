"""The Plan page, and the same plan in the command and the report."""

import json

import pytest

import mapind_core as mi
from mapind_core.cli import main
from mapind_core.formats.examples import catalogue
from tests.continuous_oracle import choice, normal, switched
from tests.pages.app import Page
from tests.pages.controls import control
from tests.present.test_plans import CLINIC

ASKED = mi.Workspace(CLINIC).with_hypothesis(["h"])


@pytest.mark.parametrize("name", [entry.name for entry in catalogue()])
def test_no_example_is_a_dead_end(name):
    page = Page("plan", mi.example_workspace(name))
    assert page.texts(".mi-headline")[0].startswith(("Observe ", "Measure "))
    assert "What more tests buy" in page.text and not page.texts(".mi-notice")


def test_pasted_costs_change_the_plan_and_a_bad_line_costs_only_itself():
    page = Page("plan", ASKED)
    control(page, "cost-lines").set_value("screen\t10\nconfirm\t1")
    assert page.run().texts(".mi-headline")[0].endswith("is worth what it costs.")
    assert "say what a wrong answer costs" in page.text
    control(page, "wrong").set_value("100")
    assert page.run().texts(".mi-headline")[0] == "Observe confirm first."
    control(page, "cost-lines").set_value("screen\t-10\nconfirm\t2")
    assert "Line 1: " in page.run().texts(".mi-reason", page.app.sidebar)[0] and page.workspace.costs == {
        "screen": 10,
        "confirm": 2,
    }
    assert control(page, "cost-lines").value == "screen\t-10\nconfirm\t2" and "Not changed" not in page.text
    control(page, "wrong").set_value("€1.040,50")
    assert page.run().workspace.settings.wrong == 1040.5


def test_costs_count_for_a_continuous_answer_on_the_page_and_in_the_command(tmp_path, capsys):
    net = mi.Network([normal("h"), normal("fine", 0.1, h=1), normal("rough", h=1)])
    page = Page("plan", mi.Workspace(net).with_hypothesis(["h"]))
    assert page.texts(".mi-headline")[0] == "Measure fine."
    control(page, "cost-lines").set_value("fine\t60\nrough\t1")
    assert "say what the answer’s present uncertainty costs" in page.run().text
    control(page, "wrong").set_value("100")
    assert page.run().texts(".mi-headline")[0] == "Measure rough."
    mi.save_workspace(page.workspace, path := tmp_path / "priced.json")
    main(["explain", str(path), "--json"])
    plan = json.loads(capsys.readouterr().out)["plan"]
    assert (plan["total"], plan["exact"], plan["searched"]) == (pytest.approx(51), True, 3)


def test_a_sampled_effort_is_marked_in_the_json_and_the_report(tmp_path, capsys):
    net = mi.Network([choice("h", [0.5, 0.5]), *(switched(name, "h", [0, 2], [1, 1]) for name in "xy")])
    mi.save_workspace(mi.Workspace(net).with_hypothesis(["h"]), path := tmp_path / "readings.json")
    main(["explain", str(path), "--cost", "y=1", "--wrong", "100", "--json", "--report", str(tmp_path / "r.html")])
    plan = json.loads(capsys.readouterr().out)["plan"]
    assert not plan["exact"] and not plan["exact_effort"] and not plan["first"]["branches"][0]["exact"]
    assert "at a mean cost of an estimated 0." in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_command_takes_costs_and_prints_the_plan(tmp_path, capsys):
    mi.save_workspace(ASKED, path := tmp_path / "clinic.json")
    asking = ["explain", str(path), "--cost", "screen=1", "--cost", "confirm=10", "--wrong", "1000"]
    main(asking)
    printed = capsys.readouterr().out
    assert 'Observe "screen" first.' in printed and '  If "screen: s1" (43.6%): observe "confirm".' in printed
    main([*asking, "--json"])
    expected = mi.explain(CLINIC, {}, "h").plan(costs={"screen": 1, "confirm": 10}, wrong=1000)
    assert json.loads(capsys.readouterr().out)["plan"]["total"] == pytest.approx(expected.total)


@pytest.mark.parametrize("option", ["--cost=screen=-1", "--cost=screen=dear", "--wrong=0", "--stake=h=s1:0"])
def test_the_command_refuses_a_bad_cost_or_stake(option, tmp_path, capsys):
    mi.save_workspace(ASKED, path := tmp_path / "clinic.json")
    with pytest.raises(SystemExit) as stopped:
        main(["explain", str(path), option])
    printed = capsys.readouterr()
    assert stopped.value.code and not printed.out and len(printed.err.splitlines()) == 1


def test_the_report_draws_a_small_plan_on_its_first_sheet_and_a_large_one_later():
    small = mi.report(mi.explain(CLINIC, {}, "h"))
    case = mi.example_workspace("hepar2")
    large = mi.report(
        mi.explain(case.network, case.evidence, case.hypothesis), candidates=["ama", "ESR", "ggtp", "le_cells"]
    )
    assert small.index('<div class="mi-tree">') < small.index('id="details"')
    assert large.index("drawn on the next page") < large.index('id="details"') < large.index('<div class="mi-tree">')
