"""A sentence is a result too: it claims no more than was computed."""

from dataclasses import replace

import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.explanation.taxonomy import decision, reasoning
from mapind_core.present.answer.voices import voice
from mapind_core.present.shift import shift_sentences
from mapind_core.present.stability import set_sentences, verdicts
from mapind_core.present.taxonomy import case_sentences
from mapind_core.stability.result import Stability
from mapind_core.stability.survey import Depth, surveying
from tests.oracle import network_of, parity
from tests.reading import starred
from tests.stability.test_survey import jump


def example(name):
    workspace = mi.example_workspace(name)
    return mi.explain(workspace.network, workspace.evidence, workspace.hypothesis)


def told(ex, candidates=None, **options):
    survey = mi.survey(ex, candidates, **options)
    return verdicts.told(voice(ex.reframed(criterion=survey.criterion)), survey.verdict)


def test_a_verdict_claims_only_the_sizes_that_were_searched():
    ex = parity(4)

    def said(rows):
        found = verdicts.told(voice(ex), replace(ex.empty_survey(), rows={row.nodes: row for row in rows}).verdict)
        return found.tone, found.headline

    singles, pairs, everything = ex.scan(1), ex.scan(2), ex.stability(ex.candidates())
    assert said(singles[:-1]) == ("open", "It is not known yet what could change the answer.")
    assert said(singles) == said(pairs[:-1]) == ("open", "No observation alone can change the answer.")
    assert said(pairs) == ("open", "No set of up to 2 observations can change the answer.")
    assert said([*pairs, everything]) == ("fragile", "4 observations together could change the answer.")
    assert said(ex.scan(4)) == ("fragile", "It takes 4 observations to change the answer.")


def test_an_estimate_settles_nothing():
    ex, sampled = parity(4), Stability(("c1",), None, 1.0, 0.0, (0.99, 1.0), tuple)
    assert replace(ex.reframed("c1").empty_survey(), rows={("c1",): sampled}, together=sampled).verdict.tone == "open"
    assert "not known" in voice(ex).effect(sampled)
    assert voice(ex).holding(sampled) == "holds in >99.9% of cases (an estimate: 99.0% to >99.9%)"


def test_a_stable_verdict_names_its_scope_its_range_and_its_rival():
    ex = example("hepar2")
    survey = mi.survey(ex, ["alt", "ast", "albumin"])
    said = verdicts.told(voice(ex), survey.verdict)
    assert said.headline == "None of these 3 tests can change the answer, alone or together."
    assert said.details[0].endswith("stays between 81.3% and 83.4%.") and "17.3%" in said.details[1]
    advice = voice(ex).plan(ex.plan(survey.candidates)).lead(scoped=True)
    assert advice == ["Stop here: no plan of up to 3 observable tests would improve on the answer."]


@pytest.mark.parametrize("tests", [["c1"], ["c1", "c2"], ["c2", "odd"], ["c1", "c2", "odd"]])
def test_every_headline_of_a_narrowed_question_says_so(tests):
    ex = parity(3, spare=1)
    for found in surveying(ex.reframed(tests).empty_survey(), Depth()):
        assert any(words in verdicts.headline(voice(ex), found.verdict) for words in ("these", "one test"))


def test_only_the_weakest_of_all_sets_is_called_the_weakest():
    said = told(example("hepar2"), ["bilirubin", "le_cells", "platelet"])
    assert [line for line in said.details if "weakest" in line] == [
        "The weakest set is all 3 together: the answer holds in 84.6% of cases."
    ]
    assert "98.3%" in said.details[0]
    assert "The weakest set tried is" in told(example("hepar2")).details[0]


def test_the_largest_harmless_set_is_said():
    ex = parity(4)
    survey = finish(surveying(ex.reframed(["c1", "c2", "odd"]).empty_survey(), Depth(listing=True)))
    assert set_sentences.largest(voice(ex), survey) == [
        "With all the candidates observed, no outcome can change the answer."
    ]


@pytest.mark.parametrize("epsilon", [1.5, 5])
def test_no_sentence_of_a_continuous_verdict_leans_on_the_one_before(epsilon):
    said = told(example("river"), epsilon=epsilon)
    assert said.tone == ("fragile" if epsilon < 2 else "stable") and f"more than {epsilon}\u00a0°C" in said.headline
    assert not [line for line in said.details if line.startswith("That ") or "ε" in line]


def test_a_rare_jump_is_never_green():
    tone, sentence = shift_sentences.verdict(jump().shift("breach"))
    assert (tone, sentence) == ("fragile", "On average yes, but not in 19.0% of cases.")


def test_each_peak_is_given_with_its_share_and_its_own_spread():
    ex = mi.explain(mi.example("pump"), {"vibration": 5.5}, "flow")
    expected = "51.2% lies near 116 L/min, give or take 12.6 L/min; 48.8% lies near 195 L/min, give or take 18.8 L/min."
    assert voice(ex).spread().replace("\u00a0", " ").endswith(expected) and voice(ex).spread() in voice(ex).sureness()
    assert (ex.peaks[0].std["flow"], ex.peaks[0].share) == pytest.approx((12.6, 0.512), abs=0.05) and ex.std[
        "flow"
    ] > 39
    assert voice(example("river")).spread() == "Give or take 2.00\u00a0°C (one standard deviation)."


def test_the_same_decision_is_the_one_that_we_would_take_today():
    ex = mi.explain(network_of(h=("", [0.6, 0.4]), test=("h", [[0.5, 0.5], [0.05, 0.95]])), {}, "h")
    curve = decision.decision_curve(ex, "test", ex.assignment)
    waiting, acting = (case_sentences.same_decision(voice(ex), ["test"], ex.assignment, curve, at) for at in (80, 50))
    assert starred(waiting[0]) == "After seeing *test*, we would still not act in 68.0% of cases."
    assert starred(acting[0]) == "After seeing *test*, we would still act in 32.0% of cases."
    assert case_sentences.differences(voice(ex), ex.stability("test"), ex.assignment, curve, 80)[-1][1] == "68.0%"


@pytest.mark.parametrize(("slip", "sure"), [(0, "100%"), (1e-30, ">99.9%")])
def test_only_a_certainty_is_shown_as_one_and_every_certainty_is(slip, sure):
    net = network_of(h=("", [0.6, 0.4]), copy=("h", [[1, slip], [slip, 1]]), other=("", [0.5, 0.5]))
    ex, known = mi.explain(net, {}, "h"), mi.explain(net, {"copy": "s0", "other": "s0"}, "h")
    row = ex.stability("copy")
    assert starred(voice(ex).example(row)).endswith(f"the answer becomes *h: s1* ({sure}).")
    assert voice(ex).benefit(row).endswith(f"from 60.0% to {sure}")
    assert starred(voice(known).answer()) == f"*h: s0* ({sure})."
    assert case_sentences.update(voice(known), reasoning.before_and_after(known))[0].endswith(f"to {sure}.")
    assert (finish(reasoning.withdrawing(known))[1].measure == 1) == (not slip)
    tied = mi.explain(network_of(h=("", [0.75, 0.25]), sign=("h", [[0.5, 0.5], [slip, 1]])), {}, "h")
    assert told(tied).details[0].endswith(f" and {sure}.")


def test_refusals_use_labels_on_a_page_and_identifiers_too_in_a_script():
    asia = mi.example("asia")
    wrong = [
        lambda: mi.explain(asia, {"lung": "yes", "either": "no"}, "bronc"),
        lambda: mi.explain(asia, {"either": "maybe"}, "bronc"),
        lambda: mi.explain(asia, {"either": {"yes": -1}}, "bronc"),
        lambda: mi.explain(asia, {"either": "no"}, "either"),
        lambda: mi.explain(asia, {"either": "no"}, "bronc").stability("either"),
    ]
    for call in wrong:
        with pytest.raises(mi.MapindError, match="either") as refusal:
            call()
        assert "TB or cancer" in refusal.value.labelled and "either" not in refusal.value.labelled
