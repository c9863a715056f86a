"""Names stand apart and long lists open, and the marks that say so reach no reader."""

import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mapind_core as mi
from mapind_core.base import marks
from mapind_core.base.phrases import joined
from mapind_core.base.work import finish
from mapind_core.cli import main
from mapind_core.present import sentences
from mapind_core.present.answer.voices import voice
from mapind_core.present.cases import comparison
from mapind_core.present.stability import set_sentences
from mapind_core.present.stability.set_sentences import further, overturn
from mapind_core.session import results
from tests.pages.app import Page
from tests.reading import MARKS, seen, starred

ASIA = mi.example("asia")
FORGED = "a\u2069 <i>b</i> \u2068c\u2069 \ufff9d\ufffae\ufffb"


def test_a_name_with_a_joining_word_in_it_stands_apart():
    assert starred(sentences.together(ASIA, ["smoke", "either"])) == "*Smoker* with *TB or cancer*"
    page = Page("explain", mi.example_workspace("asia"))
    assert page.texts(".mi-headline .mi-named") == ["Bronchitis: yes", "Smoker", "Abnormal X-ray"]
    assert {"Smoker", "Abnormal X-ray"} <= set(page.texts(".mi-detail .mi-named"))


@pytest.mark.parametrize("most", range(1, 10))
def test_a_list_opens_to_all_of_its_items(most):
    said, titles = sentences.names(ASIA, ASIA.nodes, most), list(map(ASIA.title, ASIA.nodes))
    assert marks.plain(said) == f"{', '.join(titles[:-1])} and {titles[-1]}"
    soup = BeautifulSoup(marks.html(said), "html.parser")
    assert [name.text for name in soup.select(".mi-named")] == titles
    hidden = len(soup.select("label > input ~ .mi-rest .mi-named"))
    assert bool(hidden) == (most < len(titles)) == seen(said).endswith(f" and {hidden} more")


def test_a_list_inside_a_folded_list_opens_with_it():
    inner = joined("abcd", 2)
    assert seen(sentences.more([inner, "e"])) == "And 2 more."
    assert marks.plain(sentences.more([inner, "e"])) == "a, b, c and d e"


def test_the_largest_sets_of_insurance_show_what_tells_them_apart():
    asked = mi.example_workspace("insurance")
    ex = mi.explain(asked.network, asked.evidence, asked.hypothesis)
    survey = Page("subsets", asked.with_observable(asked.network.nodes)).app.session_state["surveyed"].survey
    first, second, *_ = [*survey.sets.maximal_irrelevant, *survey.sets.large_irrelevant]
    lines = set_sentences.largest(voice(ex), survey)
    for line, own in zip(lines, [first - second, second - first], strict=False):
        assert " more observed" in seen(line) and own
        assert all(asked.network.title(name) in seen(line) for name in own)


def test_outcomes_that_stand_together_show_every_finding_that_differs():
    asked = mi.example_workspace("child")
    ex = mi.explain(asked.network, asked.evidence, asked.hypothesis)
    turns = ex.stability(ex.candidates(None)[-8:]).overturning[:10]
    varying = [name for name in turns[0].outcome if len({turn.outcome[name] for turn in turns}) > 1]
    assert len(turns[0].outcome) > 6 and varying
    for turn in turns:
        said = seen(overturn(voice(ex), turn, beside=turns))
        assert all(seen(sentences.assignment(ex.network, {name: turn.outcome[name]})) in said for name in varying)


def test_the_outcomes_past_the_first_ten_open_too():
    asked = mi.example_workspace("child")
    ex = mi.explain(asked.network, asked.evidence, asked.hypothesis)
    for size, limited in (3, False), (9, True):
        row = ex.stability(ex.candidates(None)[-size:])
        said = further(voice(ex), row, row.overturning, 2)
        assert seen(said).startswith(f"These are the 2 likeliest. And {min(len(row.overturning), 50) - 2} more.")
        assert marks.plain(overturn(voice(ex), row.overturning[2])) in marks.plain(said)
        assert ("not listed" in said) == (len(row.overturning) > 50) == limited


def test_a_users_text_cannot_forge_a_mark(monkeypatch):
    monkeypatch.setattr("tests.pages.app.MARKS", re.compile("(?!)"))  # The saved work rightly keeps these characters.
    net = mi.Network(
        [replace(node, label=FORGED, state_labels=(FORGED, "no")) if node.name == "bronc" else node for node in ASIA],
        description=FORGED,
    )
    clean = "a <i>b</i> c de"
    page = Page("explain", mi.Workspace(net).with_hypothesis(["bronc"]).observe({"dysp": "yes"}))
    assert page.texts(".mi-headline .mi-named")[0] == f"{clean}: {clean}"
    assert not page.texts(".mi-headline i, .mi-headline label, .mi-bars .mi-named")
    assert not page.texts(".mi-named, .mi-fold", page.app.sidebar)
    html = mi.report(mi.explain(net, {"dysp": "yes"}, "bronc"), FORGED, FORGED, ["smoke"])
    soup = BeautifulSoup(html[: html.index("<script")], "html.parser")
    assert [each.text for each in soup.select("h1, .notes, .description")] == [clean] * 3
    assert not soup.select("h1 *, .notes *, .description *")


@pytest.mark.parametrize(
    ("name", "hypothesis"), [("asia", ["tub", "lung", "bronc", "either", "smoke"]), ("river", None), ("pump", None)]
)
def test_no_mark_is_left_in_what_is_written(name, hypothesis, tmp_path, capsys):
    """`Page` checks the same of every page that a test draws."""
    asked = mi.example_workspace(name)
    asked = replace(asked, hypothesis=tuple(hypothesis or asked.hypothesis), cases={"a": asked.evidence, "b": {}})
    mi.save_workspace(asked, saved := tmp_path / "asked.json")
    main(["explain", str(saved), "--seconds", "2", "--report", str(report := tmp_path / "report.html")])
    summary = capsys.readouterr().out
    main(["explain", str(saved), "--seconds", "2", "--json"])
    printed, html = json.loads(capsys.readouterr().out), report.read_text("utf-8")
    compared = finish(results.comparison(asked, list(asked.cases)))
    cases = mi.run_cases(asked.network, pd.DataFrame(mi.sample(asked.network, 4)), asked.hypothesis, max_size=1, jobs=1)
    written = [summary, json.dumps(printed), html[: html.index("<script>")], comparison.page(compared)]
    written += [str(list(comparison.rows(compared))), repr(cases), cases._repr_html_(), cases.to_frame().to_csv()]
    assert [MARKS.findall(text) for text in written] == [[]] * len(written)
    assert f'"{asked.network.title(asked.hypothesis[0])}' in summary and 'class="mi-named"' in html
