"""The scripts of "Show as Python" run, and give what the pages compute."""

from dataclasses import replace
from pathlib import Path

import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.data.cases.results import accumulating
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.cases.validation import validating
from mapind_core.data.tables.matching import with_missing
from mapind_core.network.edits.structure import remove_arc, rename_node
from mapind_core.present.scripts import cases_script, learning_script, question_script
from mapind_core.question import Question
from mapind_core.session import results
from mapind_core.session.file_names import SAVED, network_file
from mapind_core.session.workspace import Settings
from mapind_core.stability.survey import Depth, surveying

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ASIA, PUMP, RIVER = (mi.example(name) for name in ("asia", "pump", "river"))
ODD = "it's \"odd\" \\ {x}'''); raise SystemExit #"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ran(script, network):
    """Run a script beside the saved file, if it asks for that, and return its variables."""
    if "mi.load(" in script:
        mi.save_workspace(mi.Workspace(network), network_file(mi.Workspace(network), SAVED))
    exec(script, names := {})
    return names


def test_a_plain_question_names_no_default():
    script = question_script(mi.Workspace(ASIA, {"xray": "yes"}, ("lung",)))
    assert script.splitlines()[2:8] == [
        "network = mi.example('asia')",
        "",
        "answer = mi.explain(network, evidence={'xray': 'yes'}, hypothesis=['lung'])",
        "print(answer.assignment, answer.probability)",
        "",
        "survey = mi.survey(answer)",
    ]


@pytest.mark.parametrize(
    "workspace",
    [
        mi.Workspace(
            ASIA,
            {"xray": {"yes": 0.8, "no": 0.1}},
            ("lung",),
            frozenset({"either", "tub"}),
            {"lung": {"yes": 9.0}},
            interventions={"bronc": "yes"},
            costs={"dysp": 0.5},
            settings=Settings(max_tests=2, wrong=40.0, row_cases=30.0),
        ),
        mi.Workspace(rename_node(ASIA, "xray", ODD), {ODD: "yes"}, ("lung",), frozenset(ASIA.nodes) - {"xray"}),
        mi.Workspace(ASIA, {"asia": "yes"}, deciding=True, choices=("smoke",), goal={"dysp": {"no": 1.0}}),
        replace(mi.example_workspace("frost"), costs={"sky": 20.0}),
        mi.Workspace(RIVER, {"air": 25.5}, ("water",), settings=Settings("manhattan", 0.7, 3.0)),
        mi.Workspace(RIVER, {"air": 25.0}, ("water",), settings=Settings(epsilon=0.3, standardise=True)),
    ],
)
def test_a_question_s_script_gives_the_page_s_figures(workspace, capsys):
    names = ran(question_script(workspace, plan=True, doubt=True), workspace.network)
    shown, printed = results.explanation(workspace), capsys.readouterr().out
    verdict = finish(surveying(shown.empty_survey(), Depth())).verdict
    figure = shown.value if workspace.deciding else shown.probability if workspace.discrete else shown.std
    assert f"{shown.assignment} {figure}" in printed and f"\n{verdict.tone}\n" in printed
    assert verdict.weakest is None or f"{verdict.weakest.nodes} {verdict.weakest.strength}" in printed
    assert names["survey"].verdict.candidates == verdict.candidates
    assert names["plan"].total == shown.plan(**workspace.plan_terms).total
    if workspace.discrete:
        assert names["trials"].holds == finish(shown.doubting_all_numbers(workspace.settings.doubts)).holds


def clinic(name="clinic.csv"):
    """Write a table with a title row, a code for a gap in every column, and another in one."""
    rows = mi.sample(PUMP, 80, gaps=0.05).round(2).fillna({"flow": -200}).fillna("refused")
    Path(name).write_text("Pumps\n" + rows.to_csv(index=False), "utf-8")
    return lambda network=None: with_missing(mi.read_table(name, network, header=2, missing="refused"), {"flow": -200})


LEARNINGS = {
    "defaults": lambda table: mi.learn(table()),
    "options": lambda table: mi.learn(
        table(), bins=4, cuts={"flow": [40]}, forbidden=[("fault", "flow")], max_parents=2, seed=1, smoothing=0.5
    ),
    "for a target": lambda table: mi.learn(table(), target="fault", tiers=[["load"], ["fault"]], bootstrap=2),
    "given nodes": lambda table: mi.learn(table(PUMP), PUMP),
    "fitted": lambda table: mi.fit(PUMP, table(PUMP)),
    "edited": lambda table: remove_arc(mi.fit(PUMP, table(PUMP)), *PUMP.arcs[0]),
}


@pytest.mark.parametrize("learning", LEARNINGS)
def test_a_learning_s_script_gives_the_same_network(learning):
    network = LEARNINGS[learning](clinic("it's a clinic.csv"))
    script = learning_script(network)
    assert ran(script, network)["network"].checksum == network.checksum
    assert ("mi.learn(" in script or "mi.fit(" in script) == (learning != "edited")
    assert ("seed=" in script) == ("bins=" in script) == (learning == "options")


@pytest.mark.parametrize("weights", ["n", "", None])
def test_a_script_names_the_column_of_counts(weights):
    mi.sample(ASIA, 30, ["smoke", "bronc"]).assign(n=range(1, 31), NumCases=[1, 5] * 15).to_csv("n.csv", index=False)
    network = mi.learn("n.csv", weights=weights, kinds={"n": "left out", "NumCases": "left out"})
    table = mi.read_table("n.csv", network, weights=weights)
    names = ran(cases_script(TableRun(Question(network, {}, ("bronc",))), table), network)
    assert names["network"].checksum == network.checksum and names["cases"].sheet.table.counts == table.counts


@pytest.mark.parametrize(
    ("learning", "options"),
    [("options", {}), ("edited", {}), ("defaults", {"new_cases": True}), ("fitted", {"cross_validate": False})],
)
def test_a_table_s_script_gives_the_page_s_accuracy(learning, options, capsys):
    network = LEARNINGS[learning](read := clinic())
    question = Question(network, {}, ("fault",), frozenset({"load"})).with_stakes(
        {"fault": {PUMP["fault"].states[1]: 3}}
    )
    run, table = TableRun.of(question, 1).with_hidden(["flow"]), read(network)
    validation = finish(validating(question, table, **{"cross_validate": True, **options}))
    shown = finish(accumulating(run, table, validation))
    cases = ran(cases_script(run, table, **options), network)["cases"]
    assert capsys.readouterr().out.splitlines()[-1] == str(shown.judgement.overall.value)
    assert cases.results == shown.results and cases.judgement.basis == shown.judgement.basis
