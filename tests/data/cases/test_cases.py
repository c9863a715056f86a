import re
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from pgmpy.inference import VariableElimination

import mapind_core as mi
from mapind_core.base import work
from mapind_core.data.cases import running
from mapind_core.data.judging.record import Band
from tests.oracle import subsets
from tests.pages.app import Page

ASIA = mi.example("asia")
SEEN = ["smoke", "xray", "dysp"]


@pytest.mark.parametrize("max_size", [2, None])
def test_every_column_against_pgmpy(max_size):
    rows = mi.sample(ASIA, 40, SEEN, gaps=0.4).drop_duplicates()[: 40 if max_size else 4]
    engine, frame = (
        VariableElimination(mi.to_pgmpy(ASIA)),
        mi.run_cases(ASIA, rows, "lung", max_size=max_size).to_frame(),
    )
    for (_, row), (_, ours) in zip(rows.iterrows(), frame.iterrows(), strict=True):
        evidence = row.dropna().to_dict()
        free = [name for name in ASIA.nodes if name not in (*evidence, "lung")]
        posterior = engine.query(["lung"], evidence).values
        best, strength, gain = posterior.argmax(), {}, {}
        for nodes in subsets(free, max_size):
            joint = engine.query(["lung", *nodes], evidence)
            table = np.moveaxis(joint.values, joint.variables.index("lung"), 0)
            strength[" + ".join(nodes)] = table.sum(0)[table[best] >= table.max(0) * (1 - 1e-5)].sum()
            gain[" + ".join(nodes)] = (table.max(0) - table[best]).sum()
        assert ours.lung == ASIA["lung"].states[best] and ours.verdict == "fragile"
        assert (ours.probability, ours.margin) == pytest.approx((posterior.max(), np.ptp(posterior)))
        assert ours.strength == pytest.approx(min(strength.values())) == strength[ours.weakest_set]
        assert ours.smallest_set.count("+") == min(nodes.count("+") for nodes in gain if gain[nodes] > 1e-12)
        highest = max(value for nodes, value in gain.items() if nodes.count("+") <= 1)
        assert ours.gain == pytest.approx(highest) == gain[ours.observe_next]


def test_a_verdict_claims_only_what_was_searched():
    def verdict(candidates, max_size):
        return (
            mi.run_cases(ASIA, pd.DataFrame({"xray": ["no"]}), "lung", candidates, max_size).results[0].answer.verdict
        )

    assert verdict(["asia", "smoke"], 1) == "stable for single nodes"
    assert verdict(["asia", "smoke"], 2) == "stable"
    assert verdict(["asia", "smoke", "bronc"], 2) == "stable for singles and pairs"
    assert verdict(["asia", "smoke", "bronc"], None) == "stable"
    assert verdict(["xray"], 2) == "nothing to observe"


def test_complete_rows_are_not_called_stable():
    cases = mi.run_cases(ASIA, mi.sample(ASIA, 5), "lung")
    assert cases.tally.lines()[-2:] == [
        "Nothing is left to observe in any case.",
        "To ask who needed a test, name its column in hidden=.",
    ]
    assert list(cases.judgement.by_strength) == [Band.NOTHING_LEFT]


def test_a_pair_is_next_where_no_node_matters_alone():
    coins = [mi.DiscreteNode(name, ["0", "1"], [], [0.5, 0.5]) for name in "abc"]
    parity = mi.DiscreteNode("h", ["even", "odd"], ["a", "b"], [[[1, 0], [0, 1]], [[0, 1], [1, 0]]])
    row = mi.run_cases(mi.Network([*coins, parity]), pd.DataFrame({"c": [1.0]}), "h").to_frame().iloc[0]
    assert (row.observe_next, row.gain, row.margin) == ("a + b", pytest.approx(0.5), 0)


def test_known_answers_are_scored_and_never_evidence():
    rows = pd.DataFrame({"xray": ["no", "no", None, "no", "no"], "Lung": ["yes", "no", "no", None, "nope"]})
    cases = mi.run_cases(ASIA, rows, "lung", ["xray", "smoke"])
    frame = cases.to_frame()
    assert frame.Lung_known.tolist() == ["yes", "no", "no", "", "nope"] and set(frame.lung) == {"no"}
    assert frame.probability[0] == frame.probability[3] and frame.correct.tolist() == ["no", "yes", "yes", "", ""]
    by_strength = {band: (mean.hits, mean.cases) for band, mean in cases.judgement.by_strength.items()}
    assert by_strength == {Band.BELOW_99: (1, 1), Band.STABLE: (1, 2)}
    assert "'nope'" in frame.error[4]


def test_bad_rows_stop_nothing():
    rows = pd.DataFrame({"tub": ["yes", "yse", "None", "yes|no"], "either": ["no", "on", "no", "no:1|yes:0.5"]})
    errors = mi.run_cases(ASIA, rows, "lung").to_frame().error
    assert "cannot all be true" in errors[0] and "'yse'" in errors[1] and "'on'" in errors[1]
    assert "Leave it empty" in errors[2] and not errors[3]


def test_na_is_a_gap_unless_the_node_has_such_a_state():
    region = mi.DiscreteNode("region", ["N/A", "EU"], [], [0.5, 0.5])
    rows = pd.DataFrame({"smoke": ["NA", "NaN"], "region": ["N/A", "NA"]})
    cases = mi.run_cases(mi.Network([*ASIA, region]), rows, "lung", [])
    assert cases.evidence(0) == {"region": "N/A"}
    assert cases.to_frame().error[1].startswith("Node 'region' has no state 'NA'. Did you mean 'N/A'?")


@pytest.mark.filterwarnings("error")
def test_no_column_goes_unused_in_silence():
    rows = pd.DataFrame({"smoke": ["yes"], "x_ray": ["yes"], "ward": ["B"]})
    with pytest.raises(mi.MapindError, match="'x_ray' nearly names the node 'xray'"):
        mi.run_cases(ASIA, rows, "lung")
    with pytest.warns(UserWarning, match=r"only copied: 'ward'\.") as said:
        assert mi.run_cases(ASIA, rows, "lung", columns={"x_ray": "xray"}).evidence(0) == dict.fromkeys(SEEN[:2], "yes")
    assert said[0].filename == __file__
    assert mi.run_cases(ASIA, rows, "lung", columns={"x_ray": None, "ward": None}).evidence(0) == {"smoke": "yes"}


def test_results_line_up_with_the_rows_of_the_file(tmp_path):
    pd.DataFrame({"smoke": ["no", None, "yes"], "asia": None}).to_csv(path := tmp_path / "rows.csv", index=False)
    with pytest.warns(UserWarning, match="Empty rows, first row 3,"):
        assert mi.run_cases(ASIA, path, "lung").to_frame().probability.tolist() == pytest.approx([0.99, 0.945, 0.9])


def test_each_long_call_on_a_table_is_watched(monkeypatch):
    def tick(watch, ended):
        ended.wait()
        shown[watch.label] = watch.progress

    shown, rows = {}, mi.sample(ASIA, 9)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(work, "_tick", tick)
    mi.run_cases(ASIA, rows, "lung", jobs=1)
    mi.fit(ASIA, rows)
    running = {"Cross-validating", "Reading the columns", "Running the cases", "Fitting logistic regression"}
    assert shown.keys() == {"Reading the table", *running, "Learning"}
    assert shown["Running the cases"] == shown["Learning"] == 1


@pytest.mark.parametrize("progress", [False, True])
def test_progress_that_is_asked_for_is_shown_even_without_a_terminal(capsys, progress):
    mi.run_cases(ASIA, mi.sample(ASIA, 50), "lung", jobs=1, progress=progress)
    assert ("Running the cases: " in capsys.readouterr().err) == progress


def test_the_page_asks_about_a_near_heading():
    page = Page("cases", mi.Workspace(ASIA, hypothesis=("lung",)))
    (box,) = page.app.main.file_uploader
    box.set_value(("ward.csv", b"smoke,x_ray\nyes,yes\n", "text/csv"))
    assert "Is the column x_ray the node Abnormal X-ray?" in page.run().text and not page.app.dataframe
    for answer, findings in [(True, {"smoke": "yes", "xray": "yes"}), (False, {"smoke": "yes"})]:
        (question,) = (radio for radio in page.app.radio if radio.key.startswith("cases-column-"))
        question.set_value(answer)
        assert page.run().app.session_state["jobs"]["cases"].latest.evidence(0) == findings


def test_clashing_names_lose_nothing():
    network = mi.Network([mi.DiscreteNode(name, ["a", "b"], [], [0.7, 0.3]) for name in ("margin", "error")])
    given = ["error", "probability", "probability_input", "margin", "margin_known", "note", "note"]
    frame = mi.run_cases(network, pd.DataFrame([list("b23b567")], columns=given), "margin").to_frame()
    kept = ["error_input", "probability_input_2", "probability_input", "margin_known_2", "margin_known", "note", "note"]
    assert list(frame.columns[:10]) == [*kept, "margin", "probability", "margin_2"]
    assert frame.iloc[0, :8].tolist() == list("b23b567a")


@pytest.mark.parametrize("jobs", [1, 2])
def test_identical_rows_are_computed_once(monkeypatch, jobs):
    asked, real = [], running.answering
    monkeypatch.setattr(running, "answering", lambda query, findings: asked.append(findings) or real(query, findings))
    rows = pd.DataFrame({"id": range(90), "smoke": ["yes", " YES", "no"] * 30})
    with joblib.parallel_config(backend="threading"):
        frame = mi.run_cases(ASIA, rows, "lung", jobs=jobs).to_frame()
    assert len(asked) == 2 and frame.probability.tolist() == pytest.approx([0.9, 0.9, 0.99] * 30)


def test_processes_give_the_same_rows_in_the_same_order(monkeypatch):
    monkeypatch.setattr(running, "REMEMBERED", 3)
    rows = mi.sample(ASIA, 120, [*SEEN, "tub", "lung"], gaps=0.3).replace({"tub": {"no": "on"}})
    assert (
        mi.run_cases(ASIA, rows, "lung", jobs=2).to_frame().equals(mi.run_cases(ASIA, rows, "lung", jobs=1).to_frame())
    )


def test_the_page_of_the_docs_runs_and_its_cluster_does_the_work(tmp_path, monkeypatch):
    from distributed import get_worker

    def on_a_worker(*arguments):
        workers.append(get_worker().address)
        return real(*arguments)

    monkeypatch.chdir(tmp_path)
    names, workers, real = {}, [], running.answering
    page = (Path(__file__).parents[3] / "docs" / "data.md").read_text("utf-8")
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        with monkeypatch.context() as patch:
            if "dask" in block:
                patch.setattr(running, "answering", on_a_worker)
            exec(block, names)
    assert workers and all("127.0.0.1" in address for address in workers)
    assert names["spread"].to_frame().equals(mi.run_cases(ASIA, "patients.csv", "lung").to_frame())


def test_a_gaussian_case():
    river = mi.example("river")
    row = mi.run_cases(river, pd.DataFrame({"probe": [11.0], "water": [14]}), "water", epsilon=1).to_frame().iloc[0]
    explanation = mi.explain(river, {"probe": 11.0}, "water")
    value, weakest = explanation.assignment["water"], explanation.shift_scan(epsilon=1).weakest
    assert (row.water, row.miss, row.water_sd) == pytest.approx((value, abs(14 - value), explanation.std["water"]))
    assert (row.weakest_set, row.strength, row.exact) == (
        " + ".join(weakest.nodes),
        pytest.approx(weakest.strength),
        "yes",
    )


def test_a_hybrid_case_is_marked_as_an_estimate():
    pump = mi.example("pump")
    row = mi.run_cases(pump, pd.DataFrame({"flow": [110.5]}), "fault", ["vibration"]).to_frame().iloc[0]
    low, high = map(float, row.strength_interval.split(" to "))
    finer = mi.explain(pump, {"flow": 110.5}, "fault").stability("vibration").strength
    assert row.exact == "no" and low - 0.002 <= finer <= high + 0.002


@pytest.mark.parametrize("name", ["asia", "river", "pump"])
def test_samples_have_the_networks_marginals(name):
    network = mi.example(name)
    rows = mi.sample(network, 40_000, seed=5)
    for node, belief in mi.marginals(network).items():
        if isinstance(belief, dict):
            assert rows[node].value_counts(normalize=True).to_dict() == pytest.approx(belief, abs=0.01)
        else:
            assert (rows[node].mean(), rows[node].std()) == pytest.approx(
                (belief.mean, belief.std), abs=belief.std / 40
            )


def test_a_strength_of_one_is_given_only_where_no_set_can_change_the_answer():
    def row(candidates, max_size):
        cases = mi.run_cases(ASIA, pd.DataFrame({"xray": ["no"]}), "lung", candidates, max_size)
        assert list(mi.case_plot(cases).data[1].y) == [1]
        return cases.to_frame().iloc[0]

    assert row(["asia", "smoke"], 2).strength == 1
    assert row(["asia", "smoke"], 1).strength is None and row(["asia", "smoke", "bronc"], 2).strength is None
