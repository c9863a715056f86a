"""The pages, the report, the command and a row of a table of cases say the same of the same question."""

import json

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.marks import plain
from mapind_core.cli import main
from mapind_core.present.answer.voices import voice
from mapind_core.present.stability import verdicts
from tests.oracle import random_case
from tests.pages.app import Page
from tests.reading import seen, sheets
from tests.stability.test_survey import jump


def example(name, *tests, epsilon=None):
    workspace = mi.example_workspace(name)
    workspace = workspace.with_observable(tests or workspace.network.nodes)
    return workspace.with_tolerance(epsilon)


def drawn(seed, size):
    brute = random_case(seed, size)
    return mi.Workspace(brute.net).with_hypothesis(brute.hypothesis).observe(brute.evidence)


QUESTIONS = {
    "three harmless tests": lambda: example("hepar2", "alt", "ast", "albumin"),
    "only all three": lambda: example("hepar2", "bilirubin", "le_cells", "platelet"),
    "three useful tests": lambda: example("hepar2", "ama", "cholesterol", "ggtp"),
    "child": lambda: example("child"),
    "river within 5": lambda: example("river", epsilon=5),
    "river within 1.5": lambda: example("river", epsilon=1.5),
    "two continuous nodes": lambda: example("river").with_hypothesis(["water", "oxygen"]).with_tolerance(1),
    "jump": lambda: mi.Workspace(jump().network).with_hypothesis(["level"]),
    **{f"seed {seed}": lambda seed=seed: drawn(seed, 7 + 2 * seed) for seed in range(5)},
}


def cell(finding):
    if isinstance(finding, dict):
        return "|".join(f"{state}:{likelihood!r}" for state, likelihood in finding.items())
    return "|".join(finding) if isinstance(finding, tuple) else finding


@pytest.mark.parametrize("name", QUESTIONS)
def test_one_question_has_one_verdict(name, tmp_path, capsys):
    workspace = QUESTIONS[name]()
    network, epsilon, tests = workspace.network, workspace.settings.epsilon, workspace.candidates
    ex = mi.explain(network, workspace.evidence, workspace.hypothesis)
    survey = mi.survey(ex, tests, epsilon=epsilon)
    verdict, words = survey.verdict, voice(ex.reframed(criterion=survey.criterion))
    told, (brief, further) = verdicts.told(words, verdict), verdicts.at_a_glance(words, verdict, advising=False)
    checks = words.plan(ex.plan(tests)).lead(bool(survey.left_out))

    page = Page("explain", workspace)
    lead = brief.headline, *brief.details
    assert all(seen(line) in page.text for line in (*lead, *told.details))
    card = page.go("taxonomy", method="stability").text
    assert all(seen(line) in card for line in (*lead, *told.details))
    assert all(seen(line) in page.go("taxonomy", method="sentences").text for line in [told.headline, *checks])
    assert seen(lead[0]) in page.go("subsets").text
    assert page.go("taxonomy", method="next").texts(".mi-headline")[0] == seen(checks[0])
    assert seen(*checks) in page.go("plan").text
    if network.is_discrete(workspace.hypothesis[0]):
        assert checks[0].startswith("Observe ") == any(row.gain > 1e-9 for row in ex.scan(3, tests))

    html = mi.report(ex, candidates=tests, epsilon=epsilon, seconds=600)
    sheet = sheets(html)[0]
    assert all(seen(line) in sheet for line in [brief.headline, *brief.details, *checks])
    assert all(seen(line) in sheets(html)[1] for line in further)

    mi.save_workspace(workspace, tmp_path / "question.json")
    main(["explain", str(tmp_path / "question.json"), "--json", "--seconds", "600"])
    printed = json.loads(capsys.readouterr().out)["verdict"]
    assert [printed["tone"], printed["headline"], *printed["details"]] == [
        told.tone,
        *map(plain, (told.headline, *told.details)),
    ]

    cells = {name: [cell(finding)] for name, finding in workspace.evidence.items()} or {tests[0]: ["?"]}
    row = mi.run_cases(network, pd.DataFrame(cells), workspace.hypothesis, tests, epsilon=epsilon).to_frame().iloc[0]
    assert row.verdict == verdict.tone
    assert row.observe_next == " + ".join(verdict.most_useful.nodes if verdict.most_useful else ())
    if verdict.tone == "fragile":
        assert (row.weakest_set, row.strength) == (
            " + ".join(verdict.weakest.nodes),
            pytest.approx(verdict.weakest.strength),
        )
        assert printed["weakest"]["strength"] == pytest.approx(row.strength)


def test_epsilon_has_one_meaning_for_several_nodes(capsys):
    river, both = mi.example("river"), ["water", "oxygen"]
    ex, table = mi.explain(river, {"air": 25}, both), pd.DataFrame({"air": [25]})
    strengths = []
    for standardise in (False, True):
        strengths.append(ex.shift("probe", epsilon=1, standardise=standardise).strength)
        cases = mi.run_cases(river, table, both, "probe", epsilon=1, standardise=standardise)
        flag = ["--standardise"] if standardise else []
        main(["explain", "river", "-e", "air=25", "-H", *both, "-c", "probe", "--epsilon", "1", "--json", *flag])
        printed = json.loads(capsys.readouterr().out)["scan"][0]["strength"]
        drawn = mi.heatmap(ex, "probe", epsilon=1, standardise=standardise).data[0].z[0][0]
        assert [cases.results[0].answer.strength, printed, drawn] == pytest.approx([strengths[-1]] * 3)
        assert f"{strengths[-1]:.1%} of cases" in mi.report(ex, candidates="probe", epsilon=1, standardise=standardise)
    assert abs(strengths[0] - strengths[1]) > 0.05
