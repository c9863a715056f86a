"""A file of results, given back as a table of cases."""

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.cli import main
from mapind_core.data.tables.table_output import csv_bytes
from mapind_core.session.workspace import Workspace
from pages.parts.widgets.table_upload import Upload
from tests.oracle import network_of
from tests.pages.app import Page

pytestmark = pytest.mark.filterwarnings("ignore:The table holds earlier", "ignore:These columns match no node")

ASIA, RIVER = mi.example("asia"), mi.example("river")
PATIENTS = mi.sample(ASIA, 12, ["smoke", "xray", "dysp", "lung", "bronc"], gaps=0.2, seed=3)
READINGS = mi.sample(RIVER, 4, ["probe", "oxygen", "water"]).round(2)


def texts(cases):
    return csv_bytes(cases.rows()).decode()


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("network", "table", "hypothesis", "hidden"),
    [
        (ASIA, PATIENTS, ["lung"], None),
        (ASIA, PATIENTS, ["lung", "bronc"], ["xray"]),
        (ASIA, PATIENTS.drop(columns="lung"), ["lung", "tub"], None),
        (
            ASIA,
            PATIENTS.rename(columns={"lung": "Lung cancer"}).assign(error="x", miss="y", age_known="z"),
            ["lung"],
            None,
        ),
        (ASIA, PATIENTS.assign(lung_known="by biopsy"), ["lung"], None),
        (RIVER, READINGS, ["water"], ["oxygen"]),
        (RIVER, READINGS[["probe"]].assign(probe_sd="0.1"), ["water", "oxygen"], None),
    ],
)
def test_results_give_the_same_results_twice_round(network, table, hypothesis, hidden, suffix, tmp_path):
    first = cases = mi.run_cases(network, table, hypothesis, max_size=1, hidden=hidden)
    for _ in range(2):
        cases.save(path := tmp_path / f"results.{suffix}")
        cases = mi.run_cases(network, path, hypothesis, max_size=1, hidden=hidden)
        assert texts(cases) == texts(first) and cases.tally.lines() == first.tally.lines()
        assert "earlier results" in cases.sheet.cautions[0]


def test_an_answer_is_no_finding_for_another_question_and_no_data_to_learn_from():
    results = mi.run_cases(ASIA, PATIENTS, "lung", max_size=1).to_frame()
    assert (results.lung != results.lung_known).any()
    assert texts(mi.run_cases(ASIA, results, "bronc", max_size=1)) == texts(
        mi.run_cases(ASIA, PATIENTS, "bronc", max_size=1)
    )
    with pytest.warns(UserWarning):
        assert mi.fit(ASIA, results).checksum == mi.fit(ASIA, PATIENTS).checksum


def test_results_are_known_after_columns_are_moved_or_deleted():
    results = mi.run_cases(ASIA, PATIENTS.drop(columns="lung"), "lung", max_size=1).to_frame()
    trimmed = results[["lung", "smoke", "verdict", "error", "P(lung=yes)"]].assign(dysp="yes")
    again = mi.run_cases(ASIA, trimmed, "lung", max_size=1)
    assert again.judgement is None and again.sheet.table.headings == ("smoke", "dysp")
    assert "bronc" in mi.read_table(results.drop(columns="lung"), ASIA).headings
    with pytest.raises(mi.MapindError, match="'lung' could be an answer of theirs"):
        mi.run_cases(ASIA, results[["smoke", "lung", "probability", "verdict", "weakest_set"]], "lung")


def test_a_table_of_the_users_own_is_not_taken_for_results():
    table = PATIENTS.assign(probability=0.5, verdict="well", strength=3, error="")
    assert mi.read_table(table, ASIA).headings == tuple(table)


def test_nodes_may_have_the_names_of_our_columns():
    network = network_of(verdict=("", [0.6, 0.4]), strength=("verdict", [[0.9, 0.1], [0.3, 0.7]]))
    first = mi.run_cases(network, mi.sample(network, 8), "verdict")
    assert texts(mi.run_cases(network, first.to_frame(), "verdict")) == texts(first)


def test_what_is_said_of_a_column_follows_it():
    table = pd.DataFrame({"smoke": ["yes", "no"], "lung": ["yes", "-9"]})
    results = mi.run_cases(ASIA, table, "lung", max_size=1).to_frame()
    options = {"columns": {"lung": None, "lung_known": "lung"}, "missing": {"lung_known": ["-9"]}}
    again = mi.run_cases(ASIA, results, "lung", max_size=1, **options)
    assert [case.score for case in again.results] == [0, None] and not again.tally.errors


def test_the_command_and_the_page_judge_by_the_known_answers(tmp_path, capsys):
    table = pd.DataFrame({"smoke": ["yes", "no"], "lung": ["yes", "no"]})
    mi.run_cases(ASIA, table, "lung", max_size=1).save(path := tmp_path / "results.csv")
    main(["cases", "asia", str(path), "-H", "lung", "-o", str(tmp_path / "again.csv")])
    page = Page("cases", Workspace(ASIA).with_hypothesis(["lung"]))
    page.app.session_state["cases-upload"] = Upload(path.name, path.read_bytes(), "results")
    for text in "".join(capsys.readouterr()), page.run().text:
        assert "Right in 50.0%" in text and "earlier results" in text
