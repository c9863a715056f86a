"""A choice is not a finding."""

from dataclasses import replace
from pathlib import Path

import pytest

import mapind_core as mi
from mapind_core import formats
from mapind_core.base import marks
from mapind_core.cli import main
from mapind_core.present import pictures
from mapind_core.present.answer.voices import voice
from mapind_core.present.sensitivity import findings
from tests.pages.app import Page
from tests.reading import texts

FILE = Path(__file__).parents[1] / "pages" / "orchard.xdsl"
WAITING = formats.opened(FILE.read_bytes(), FILE.name).workspace.observe({"spray": "s1"})
ANOTHER = "another choice would change the answer. If Spraying: Spray now, the answer becomes Blight: Healthy."


@pytest.mark.parametrize(
    ("seen", "said"),
    [
        ({}, ANOTHER),  # The chance of blight is 0.6 after waiting, and 0.1 after spraying.
        ({"roots": "rotten"}, ANOTHER),  # 0.91 and 0.44
        ({"spots": "s1"}, "no other option of any one choice would change the answer."),  # 0.96 and 0.64
    ],
)
def test_the_report_the_command_and_the_pages_say_what_another_option_does(seen, said, tmp_path, capsys):
    asked = WAITING.observe(seen)
    mi.save_workspace(asked, saved := tmp_path / "asked.json")
    main(["explain", str(saved), "--report", str(path := tmp_path / "report.html")])
    printed, report = capsys.readouterr().out.replace('"', ""), path.read_text("utf-8")
    (column,) = texts(report, "#summary .columns section:first-child")
    of_findings, of_choices = column.split("The choices")
    assert "Spraying" not in of_findings and of_choices.strip().startswith("Spraying")
    (evidence,) = (line for line in printed.splitlines() if line.startswith("Evidence"))
    assert "Spraying" not in evidence and "Choices: Spraying: Wait." in printed
    plain = Page("taxonomy", asked, method="sentences").text
    assert "We have chosen Spraying: Wait." in plain and "observed Spraying" not in plain
    for text in of_choices, printed, plain, Page("sensitivity", asked).text:
        assert said in " ".join(text.split())


def test_an_option_that_rules_out_the_findings_is_passed_over():
    network = mi.Network(
        [
            mi.DiscreteNode("gate", ("open", "shut"), (), [0.5, 0.5], choice=True),
            mi.DiscreteNode("h", ("a", "b"), ("gate",), [[0.9, 0.1], [0.1, 0.9]]),
            mi.DiscreteNode("flow", ("yes", "no"), ("gate",), [[0.5, 0.5], [0, 1]]),
        ]
    )
    ex = mi.explain(network, {"gate": "open", "flow": "yes"}, "h")
    first, *_, last = ex.doubting_findings()
    assert "no other option" in findings.options(voice(ex), last)[0]
    for unfinished in None, first:
        assert findings.options(voice(ex), unfinished) == ["The other options of a choice have not been tried."]


def test_a_picture_and_the_taxonomy_do_not_count_a_choice_as_a_finding():
    line = pictures.question(pictures.About.ANSWER, WAITING)
    assert marks.plain(line).endswith("Findings: none. Choices: Spraying: Wait.")
    page = Page("taxonomy", WAITING)
    for name in ("update", "paths", "withdrawal", "rivals", "similar"):
        assert "Nothing is observed" in page.go("taxonomy", method=name).texts(".mi-card")[0]
    assert "Of 100 cases with these choices" in page.go("taxonomy", method="sentences").text


def test_a_comparison_counts_choices_apart():
    cases = {"a": {"spray": "s1", "roots": "sound"}, "b": {"spray": "s0", "roots": "sound"}}
    assert "Their choices differ on Spraying." in Page("cases", replace(WAITING, cases=cases)).text


def test_the_first_sheet_lists_only_a_few_choices():
    gates = [mi.DiscreteNode(f"gate{i}", ("open", "shut"), (), [0.5, 0.5], choice=True) for i in range(6)]
    network = mi.Network([*gates, mi.DiscreteNode("h", ("a", "b"), (), [0.9, 0.1])])
    report = mi.report(mi.explain(network, {gate.name: "open" for gate in gates}, "h"))
    assert len(texts(report, "#summary .findings tr")) == 4 and "And 2 more" in report
    assert len(texts(report, "#details .findings tr")) == 6
