import csv
import json
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest

import mapind_core as mi
from tests.browser.driver import launch

ASIA = mi.example("asia")


def odd_network():
    states = ["x", "y", "x|y", "x:0.5", "k=v", "1:2|3"]
    cause = mi.DiscreteNode("h", ["t", "f"], [], [0.5, 0.5])
    table = [[0.1, 0.2, 0.3, 0.2, 0.1, 0.1], [0.3, 0.1, 0.1, 0.1, 0.2, 0.2]]
    return mi.Network([cause, *(mi.DiscreteNode(name, states, ["h"], table) for name in ("a", "a=b", "c|d:e"))])


@pytest.mark.parametrize(
    ("word", "evidence"),
    [
        ("a=x|y", {"a": "x|y"}),
        ("a=y|x", {"a": ["x", "y"]}),
        ("a=x:0.5", {"a": "x:0.5"}),
        ("a=x:0.8|y:0.125", {"a": {"x": 0.8, "y": 0.125}}),
        ("a=k=v", {"a": "k=v"}),
        ("a=b=k=v", {"a=b": "k=v"}),
        ("c|d:e=1:2|3|y", {"c|d:e": ["y", "1:2|3"]}),
        ("a=1:2|3:4|x:0.5:1", {"a": {"x:0.5": 1, "1:2|3": 4}}),
        (" A = Y ", {"a": "y"}),
    ],
)
def test_names_may_hold_the_signs_of_a_finding(mapind, word, evidence):
    mi.save_workspace(mi.Workspace(odd_network()), "odd.json")
    found = json.loads(mapind("explain", "odd.json", "-e", word, "-H", "h", "--json").out)
    assert found["evidence"] == evidence
    assert found["probability"] == pytest.approx(mi.explain(odd_network(), evidence, "h").probability)


def test_the_summary_and_the_json_agree_with_python(mapind):
    mi.save(ASIA, "asia.bif.gz")
    arguments = "explain", "asia.bif.gz", "-e", "dysp=yes", "-e", "smoke=yes", "-H", "lung"
    explanation, found = (
        mi.explain(ASIA, {"dysp": "yes", "smoke": "yes"}, "lung"),
        json.loads(mapind(*arguments, "--json").out),
    )
    assert found["assignment"] == explanation.assignment and found["scan_complete"]
    strengths = {row.nodes: row.strength for row in explanation.scan()}
    assert {tuple(row["nodes"]): row["strength"] for row in found["scan"]} == pytest.approx(strengths)
    assert f'"Lung cancer: no" ({explanation.probability:.1%})' in mapind(*arguments).out


def test_a_list_may_follow_one_option(mapind):
    repeated = mapind("explain", "-e", "dysp=yes", "-e", "smoke=no", "-H", "lung", "-H", "tub", "asia")
    assert mapind("explain", "asia", "-e", "dysp=yes", "smoke=no", "-H", "lung", "tub") == repeated
    assert '"Lung cancer: no" and "Tuberculosis: no"' in repeated.out


def test_a_continuous_hypothesis(mapind):
    found = json.loads(mapind("explain", "river", "-e", "probe=11.250", "-H", "water", "--epsilon", 1, "--json").out)
    explanation = mi.explain(mi.example("river"), {"probe": 11.25}, "water")
    assert found["assignment"] == pytest.approx(explanation.assignment)
    assert found["scan"][0]["strength"] == pytest.approx(explanation.shift_scan(epsilon=1).weakest.strength)


def test_a_saved_question_is_used_and_reported(mapind):
    mi.save_workspace(mi.Workspace(ASIA, {"xray": "yes"}, ("tub",)).with_observable(["asia"]), "saved.json")
    found = json.loads(mapind("explain", "saved.json", "--json", "--report", "out.html").out)
    assert (found["evidence"], found["hypothesis"], found["candidates"]) == ({"xray": "yes"}, ["tub"], ["asia"])
    assert "Tuberculosis: no" in Path("out.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("explain", 2, "NETWORK"),
        ("explain asia --jsno", 2, "--json"),
        ("explian asia", 1, "'explain'"),
        ("explain gone.bif -H a", 1, "gone.bif"),
        ("explain asia", 1, "-H"),
        ("explain asia -H lugn", 1, "'lung'"),
        ("explain asia -H lung -e smoke", 1, "node=state"),
        ("explain asia -H lung -e smoke=yse", 1, "'yes'"),
        ("explain asia -H lung -e smoke=yes:-1|no:1", 1, "negative"),
        ("explain asia -H lung -e smoke=yes -e smoke=no", 1, "two findings"),
        ("explain asia -H lung -e tub=yes -e either=no", 1, "cannot all be true"),
        ("explain asia -H lung -c lung", 1, "hypothesis node"),
        ("explain asia -H lung --report no/such.html", 1, "such.html"),
        ("explain river -H water -e probe=1,234", 1, "1234"),
        ("explain river -H water -e probe=nan", 1, "not a number"),
        ("explain river -H water --epsilon 0", 1, "epsilon"),
        ("cases asia in.csv -H lung", 2, "--output"),
        ("cases asia gone.csv -H lung -o out.csv", 1, "gone.csv"),
        ("cases asia in.csv -H lung -o ./in.csv", 1, "replace an input"),
        ("cases asia in.csv -H lung -o link.csv", 1, "replace an input"),
        ("cases asia in.csv -H lung -o no/out.csv", 1, "no/out.csv"),
        ("cases asia in.csv -H lung -o out.xls", 1, ".xlsx"),
        ("cases asia in.csv -H lung -o out.csv --jobs 0", 1, "jobs"),
        ("cases asia in.csv -H lung -o out.csv --decimal x", 1, "'comma'"),
        ("cases river in.csv -H water -o out.csv", 1, "No column"),
        ("cases pump in.csv -H fault -H flow -o out.csv", 1, "mixes"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(mapind, line, status, words):
    Path("in.csv").write_text("smoke\nyes\n")
    Path("link.csv").hardlink_to("in.csv")
    ran = mapind(*line.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (status, "", 1) and words in ran.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == dict.fromkeys(
        ["in.csv", "link.csv"], "smoke\nyes\n"
    )


def test_cases_writes_each_row_and_sums_up(mapind):
    Path("in.csv").write_text("id,smoke,ward,lung\n=1+1,yes,a,no\n007,maybe,b,\n")
    ran = mapind("cases", "asia", "in.csv", "-H", "lung", "--output", "out.csv")
    assert ran.status == 0 and "only copied: 'id', 'ward'" in ran.err
    assert ran.out.startswith("Right in 100% of 1 case, against 100%") and "row 3: Node 'smoke'" in ran.out
    first, second = csv.DictReader(Path("out.csv").read_text("ascii").splitlines())
    assert (first["id"], first["lung"], float(first["probability"]), first["error"]) == (
        "'=1+1",
        "no",
        pytest.approx(0.9),
        "",
    )
    assert (second["id"], second["lung"], second["probability"]) == ("007", "", "") and "maybe" in second["error"]


def test_the_positive_state_can_be_chosen(mapind):
    Path("in.csv").write_text("xray,lung\nno,no\nno,yes\n")
    command = "cases", "asia", "in.csv", "-H", "lung", "-o", "out.csv"
    assert "Sensitivity: 0% " in mapind(*command).out
    assert "Sensitivity: 100% " in mapind(*command, "--positive", "no").out
    assert "no state 'ill'" in mapind(*command, "--positive", "ill").err


def test_a_near_heading_is_settled_by_an_option(mapind):
    Path("in.csv").write_text("smoke,x_ray,a=b\nyes,yes,no\n")
    command = "cases", "asia", "in.csv", "-H", "lung", "-o", "out.csv"
    refused = mapind(*command)
    assert refused.status == 1 and "--column x_ray=xray or --column x_ray=." in refused.err
    assert "needs the form heading=node" in mapind(*command, "--column", "x_ray").err
    for words, findings in [(["x_ray=xray", "a=b="], {"xray": "yes"}), (["x_ray=", "a=b=asia"], {"asia": "no"})]:
        ran = mapind(*command, "--column", words[0], "--column", words[1])
        (row,) = csv.DictReader(Path("out.csv").read_text().splitlines())
        expected = mi.explain(ASIA, {"smoke": "yes", **findings}, "lung").probability
        assert (ran.status, ran.err, float(row["probability"])) == (0, "", pytest.approx(expected))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal.")
def test_a_terminated_run_leaves_no_worker_and_no_file(tmp_path, monkeypatch):
    def workers():
        return [child for child in psutil.Process(command.pid).children() if "LokyProcess" in " ".join(child.cmdline())]

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    alarm = mi.example("alarm")
    mi.sample(alarm, 5_000, alarm.nodes[:20], gaps=0.5).to_csv(tmp_path / "in.csv", index=False)
    with launch(tmp_path, "cases", "alarm", "in.csv", "-H", "BP", "-o", "out.xlsx", "--jobs", 2) as command:
        while command.poll() is None and len(workers()) < 2:
            time.sleep(0.05)
        started = workers()
        assert list(tmp_path.glob("openpyxl.*"))
        command.terminate()
        assert command.wait() == 128 + signal.SIGTERM
    assert not any(worker.is_running() for worker in started)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_an_interrupted_run_leaves_the_old_output(mapind, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mapind_core.data.cases.running.answering", interrupt)
    Path("in.csv").write_text("smoke\nyes\n")
    Path("out.csv").write_text("old")
    assert mapind("cases", "asia", "in.csv", "-H", "lung", "-o", "out.csv").status == 130
    assert Path("out.csv").read_text() == "old" and len(list(Path().iterdir())) == 2
