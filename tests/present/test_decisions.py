"""A decision and an intervention in words. Each figure is worked out by hand from the small models below."""

import json

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.marks import plain
from mapind_core.inference.policies import Policy, Rule
from mapind_core.present import bars, theme
from mapind_core.present.answer import policies
from mapind_core.present.answer.voices import voice
from mapind_core.present.sensitivity import findings, tipping
from mapind_core.present.stability import heatmaps, set_sentences, verdicts
from mapind_core.present.stability.surveys import heatmap_extent
from mapind_core.screens import pictures
from tests.present.heatmap_cells import cells
from tests.reading import texts


def chance(name, states, parents, table, **more):
    return mi.DiscreteNode(name, states, parents, np.array(table), **more)


def choice(name, states, shown=()):
    return chance(name, states, (), np.full(len(states), 1 / len(states)), choice=True, shown=shown)


WEATHER = chance("weather", ("wet", "dry"), (), [0.3, 0.7])
FORECAST = chance("forecast", ("rain", "sun"), ("weather",), [[0.9, 0.1], [0.2, 0.8]])
GUESTS = chance("guests", ("soaked", "dry"), ("party", "weather"), [[[1, 0], [0, 1]], [[0, 1], [0, 1]]])


def party(worths=((0, 100), (50, 60)), shown=(), units="€"):
    """Outside is worth 70 and inside 57. Knowing the weather gives 85, and the forecast 0.41 × 53.4 + 0.59 × 94.9."""
    fun = mi.Utility("fun", ("party", "weather"), np.array(worths, float), units=units)
    return mi.Network([WEATHER, FORECAST, choice("party", ("outside", "inside"), shown), GUESTS], utilities=[fun])


def hiring():
    """The first choice has one good option, whatever is seen. Only the later one can use what is seen."""
    fee = mi.Utility("fee", ("band",), np.array([20.0, 0.0]))
    fun = party().utilities["fun"]
    later = choice("party", ("outside", "inside"), ("band", "forecast"))
    return mi.Network([WEATHER, FORECAST, choice("band", ("hire", "none")), later], utilities=[fun, fee])


# Those who are ill take the pill far more often, and it helps everyone by 10 points.
PILL = mi.Network(
    [
        chance("ill", ("yes", "no"), (), [0.5, 0.5]),
        chance("pill", ("yes", "no"), ("ill",), [[0.9, 0.1], [0.1, 0.9]]),
        chance("well", ("yes", "no"), ("ill", "pill"), [[[0.3, 0.7], [0.2, 0.8]], [[0.9, 0.1], [0.8, 0.2]]]),
    ]
)


def said(lines):
    return plain(" ".join(lines))


def test_the_answer_ranks_the_options_in_the_utilitys_units_with_the_lead():
    words = voice(mi.decide(party(), {}))
    assert plain(words.answer()) == "party: outside (70.0 €)."
    assert [(name, plain(figure)) for name, _, figure in words.bars()] == [("outside", "70.0 €"), ("inside", "57.0 €")]
    assert plain(words.spread()) == "It leads the runner-up by 13.0 €."


def test_a_barred_option_does_not_round_the_best_value_away():
    words = voice(mi.decide(party(((4, 5), (-1e9, -1e9)), units=""), {}))
    assert plain(words.answer()) == "party: outside (4.70)."


def test_a_slight_lead_gets_the_digits_that_show_it():
    words = voice(mi.decide(party(((1000, 1000), (999.999, 999.999))), {}))
    assert len({figure for _, _, figure in words.bars()}) == 2


def test_a_tie_has_no_lead():
    words = voice(mi.decide(party(((5, 5), (5, 5))), {}))
    assert (words.spread(), words.ties()) == ("", "It ties with 1 other option, and is only the first in order.")


@pytest.mark.parametrize("values", [[3, 2, 0], [-1, -5, -9], [4, -2], [0, 0], [-3, -3]])
def test_a_better_option_never_has_a_shorter_bar(values):
    lengths = bars.shares(values)
    assert lengths == sorted(lengths, reverse=True) and lengths[0] == 1 and lengths[-1] >= 0
    assert len(set(lengths)) == len(set(values))


@pytest.mark.parametrize("values", [[101, 100], [-100, -101]])
def test_a_close_second_has_nearly_as_long_a_bar(values):
    assert bars.shares(values) == pytest.approx([1, 100 / 101])


def test_gain_reads_as_a_price():
    decision = mi.decide(party(), {})
    words = voice(decision)
    assert plain(words.merit(decision.stability("weather"))) == "knowing weather is worth up to 15.0 €"
    assert plain(words.worth(decision.stability("forecast"))) == "7.90 €"
    drawn = heatmaps.of_survey(words, mi.survey(decision), "gain")
    assert "<span>0</span><span>7.5</span><span>15</span>" in drawn and cells(drawn)["weather",].text == "15"


def test_a_harmless_set_is_not_called_worthless_if_it_helps_a_later_choice():
    decision = mi.decide(hiring(), {})
    words, survey = voice(decision), mi.survey(decision)
    told = verdicts.told(words, survey.verdict)
    assert told.tone == "stable"
    assert "Looking would still help a later choice: knowing weather is worth up to 7.10 €." in said(told.details)
    assert "Price 7.10 €" in map(plain, words.facts(decision.stability("weather")))
    assert cells(heatmaps.of_survey(words, survey, "gain"))["weather",].text == "7.1"


def test_a_later_choice_is_a_rule_in_plain_words():
    assert said(voice(mi.decide(hiring(), {})).each_alone()) == "Later, choose party: outside unless forecast: rain."
    known = mi.decide(hiring(), {"weather": "wet"})
    assert said(voice(known).each_alone()) == "Later, choose party: inside, whatever is seen by then."


def test_a_rule_of_several_options_names_every_case():
    network = mi.Network([WEATHER, FORECAST, choice("hat", ("none", "cap", "hood"))])
    cases = [("dry", "sun", "none"), ("dry", "rain", "none"), ("wet", "sun", "cap"), ("wet", "rain", "hood")]
    rules = tuple(Rule({"weather": weather, "forecast": seen}, option, 0.25) for weather, seen, option in cases)
    assert plain(policies.rule(network, "hat", Policy(("weather", "forecast"), rules))) == (
        "Later, choose hat: none, but for these cases. If weather: wet and forecast: sun, choose hat: cap. "
        "If weather: wet and forecast: rain, choose hat: hood."
    )


def test_what_the_diagram_shows_first_is_named_and_is_a_free_test():
    decision = mi.decide(party(shown=("forecast",)), {})
    words = voice(decision)
    assert "The model has you see forecast before you choose." in said(words.each_alone())
    lead = said(words.plan(decision.plan(["forecast"], costs={"forecast": 500})).lead())
    assert "rises from 70.0 € to 77.9 €" in lead and "so that is free" in lead


def test_the_plan_orders_a_test_only_if_it_pays_for_itself():
    decision = mi.decide(party(), {})
    cheap, dear = (voice(decision).plan(decision.plan(["forecast"], 1, {"forecast": cost})) for cost in (5, 8))
    assert "After paying for them, the expected value rises from 70.0 € to 72.9 €." in said(cheap.lead())
    assert "If forecast: rain (41.0%): stop. Choose party: inside (value 53.4 €)." in said(cheap.outline())
    assert said(dear.lead()) == "Stop here: no single test is worth what it costs."
    assert json.loads(json.dumps(cheap.as_json()))["value"] == pytest.approx(72.9)


def test_outcomes_that_lead_to_other_later_choices_keep_their_own_branches():
    decision = mi.decide(hiring(), {})
    lines = [plain(line).strip() for line in voice(decision).plan(decision.plan(["weather"], 1)).outline()]
    assert lines == [
        "If weather: wet (30.0%): stop. Choose band: hire (value 70.0 €).",
        "If weather: dry (70.0%): stop. Choose band: hire (value 120.0 €).",
    ]


def test_a_utility_that_is_near_to_tipping_is_never_hidden_behind_stable_probabilities():
    decision = mi.decide(party(((0, 100), (99, 99))), {"weather": "dry"})
    presenter = voice(decision).one_number(decision.tipping_points())
    told = presenter.told()
    assert told.tone == "fragile" and "The best option tips if the utility fun given" in plain(told.headline)
    assert "tips below 99" in presenter.other_lines() and len(json.dumps(presenter.as_json()["utilities"])) > 2


def test_a_decision_is_called_by_one_name_in_every_sentence():
    staked = mi.explain(party(), {"forecast": "rain", "party": "outside"}, "weather", stakes={"weather": {"dry": 2}})
    for noun, found in {"best option": mi.decide(party(), {"forecast": "sun"}), "decision": staked}.items():
        words, survey, doubts = voice(found), mi.survey(found), mi.sensitivity(found)
        for told in (
            verdicts.told(words, survey.verdict, advising=False),
            words.one_number(doubts.one_number).told(),
            words.all_numbers(doubts.all_numbers).told(survey),
            findings.told(words, doubts.findings),
        ):
            said = " ".join([told.headline, *told.details])
            assert noun in said and "answer" not in said, said
        heatmap = heatmaps.of_survey(words, survey) + heatmap_extent(words, survey)
        for shown in heatmap, str(set_sentences.class_names(words, survey).values()):
            assert noun in shown and "answer" not in shown, shown


def test_a_picture_calls_a_decision_by_the_name_that_its_page_does():
    buttons = pictures.buttons(mi.example_workspace("frost"), "heatmap")
    assert "could do to the best option" in buttons and "answer" not in buttons


def test_the_sliders_curves_are_values_and_cross_at_the_tipping_point():
    decision = mi.decide(party(), {})
    point = decision.tipping_points()[0]
    trial = tipping.trial(voice(decision), decision.curve(point))
    own, rival = (np.array(answer["heights"]) for answer in trial["answers"])
    assert ((own >= rival) == np.array(trial["holds"])).all() and 0 <= own.min() <= own.max() <= 1
    assert plain(trial["answers"][0]["shown"][trial["own"]]) == "70.0 €" and "%" not in trial["ends"][0]


def test_each_option_shows_what_it_leads_to_and_names_stay_text():
    decision = mi.decide(party(), {}, goal={"guests": {"dry": 1}})
    table = str(voice(decision).outcomes())
    assert 'aria-label="soaked: 0%, dry: 100%"' in table and 'aria-label="soaked: 30.0%, dry: 70.0%"' in table
    nodes = [WEATHER, choice("party", ("<b>out", "in")), chance("guests", ("<i>", '"x'), GUESTS.parents, GUESTS.table)]
    hostile = str(voice(mi.decide(mi.Network(nodes), {}, goal={"guests": {"<i>": 1}})).outcomes())
    assert "<b>out" not in hostile and "<i>" not in hostile and '"x' not in hostile


def test_a_goal_of_one_state_is_a_chance_and_seeing_is_told_apart_from_choosing():
    words = voice(mi.decide(PILL, {}, choices="pill", goal={"well": {"yes": 1}}))
    assert plain(words.answer()) == "pill: yes (60.0% chance of well: yes)."
    assert said(words.causality()) == (
        "Choosing pill is an intervention. That takes the arcs as causal. "
        "Cases that are only seen to have pill: yes have a chance of success of 36.0%, and not 60.0%. "
        "By what is seen, pill: no would look best (74.0%)."
    )


def test_an_intervention_gives_both_figures_only_where_they_differ():
    differing = said(voice(mi.explain(PILL, {}, "well", do={"pill": "yes"})).causality())
    assert differing.endswith("Had that only been seen, the model would say: well: no (64.0%).")
    same = said(voice(mi.explain(PILL, {"ill": "yes"}, "well", do={"pill": "yes"})).causality())
    assert same == "Set by intervention, and not seen: pill: yes. That takes the arcs as causal."
    assert voice(mi.explain(PILL, {"pill": "yes"}, "well")).causality() == []


def test_learned_arcs_get_the_stronger_warning():
    learned = mi.learn(mi.sample(PILL, 500, seed=1))
    assert "learned from data" in said(voice(mi.explain(learned, {}, "well", do={"pill": "yes"})).causality())


def test_the_report_gives_values_and_never_a_chance_of_being_right():
    page = mi.report(mi.decide(party(), {}))
    (summary,) = texts(page, "#summary")
    assert "party: outside (70.0 €)." in summary
    assert "being right" not in summary and "Of 100" not in summary and 'class="hundred"' not in page


def test_the_report_lists_what_was_set_apart_from_what_was_seen():
    page = mi.report(mi.explain(PILL, {}, "well", do={"pill": "yes"}))
    seen, chosen = texts(page, "#summary .findings")
    assert (seen, chosen.replace(" ", "")) == ("", "pill(set)yes")
    assert "That takes the arcs as causal." in texts(page, "#summary")[0]


def test_a_table_of_cases_says_what_choosing_a_chance_node_assumes():
    cases = mi.run_cases(PILL, pd.DataFrame({"ill": ["yes", "no"]}), choices="pill", goal={"well": {"yes": 1}}, jobs=1)
    assert "takes the arcs as causal" in cases.tally.lines()[-1]


def test_rare_harms_are_written_with_the_digits_that_tell_the_options_apart():
    harm = chance("harm", ("yes", "no"), ("drug",), [[0.00001, 0.99999], [0.0004, 0.9996]])
    words = voice(mi.decide(mi.Network([choice("drug", ("a", "b")), harm]), {}, goal={"harm": {"no": 1}}))
    assert [figure for _, _, figure in words.bars()] == ["99.999%", "99.960%"]
    assert words.spread() == "It leads the runner-up by 0.039 points."


def test_the_most_useful_observation_does_not_depend_on_the_units():
    tiny = mi.decide(party(np.array([[0, 100], [50, 60]]) * 1e-10), {})
    assert mi.survey(tiny).verdict.most_useful.nodes == ("weather",)


def test_barring_an_option_does_not_make_a_robust_answer_fragile():
    fun = mi.Utility("fun", ("party", "weather"), np.array([[90, 100], [5, 0], [-1e9, -1e9]]))
    decision = mi.decide(mi.Network([WEATHER, choice("party", ("in", "out", "never"))], utilities=[fun]), {})
    assert voice(decision).one_number(decision.tipping_points()).told().tone == "open"


def test_a_plan_that_pays_says_when_it_leaves_out_what_is_shown_anyway():
    decision = mi.decide(party(shown=("forecast",)), {})
    plan = voice(decision).plan(decision.plan(["weather"], costs={"weather": 10}))
    assert "The plan does not use forecast" in said(plan.lead())
    assert "Pays for itself" not in plan.single_tests(decision.scan(1), {"weather": 10})[0]


def test_taking_a_later_choice_first_is_said_to_change_the_order():
    assert "The model makes band first." in said(voice(mi.decide(hiring(), {}, choices="party")).each_alone())
    assert "makes" not in said(voice(mi.decide(hiring(), {})).each_alone())


def test_a_goal_without_any_worth_is_refused():
    with pytest.raises(mi.MapindError, match="Every worth"):
        mi.decide(party(), {}, goal={"guests": {"dry": 0}})


def test_a_price_says_that_it_leaves_out_what_the_choice_will_be_shown():
    """The forecast is shown anyway, and beside it the weather is worth 85 − 77.9, not 85 − 70."""
    decision = mi.decide(party(shown=("forecast",)))
    of_weather, of_forecast = (plain(voice(decision).benefit(decision.stability(n))) for n in ("weather", "forecast"))
    assert of_weather.endswith("15.0 € on today's findings alone, though you will see forecast before you choose")
    assert of_forecast.endswith("€")
    assert "15.0\u00a0€" in voice(decision).benefit(decision.stability("weather"))  # No line breaks before a unit.


@pytest.mark.parametrize(("name", "has_later_choice"), [("frost", False), ("bridge", True)])
def test_a_line_is_orange_to_its_end_only_if_the_answer_cannot_lead_again(name, has_later_choice):
    decision = mi.decide(mi.example(name), mi.example_workspace(name).evidence)
    assert bool(decision.policies) == has_later_choice
    words, points = voice(decision), decision.tipping_points()
    for drawn in (tipping.lines(words, points), words.one_number(points).other_lines()):
        assert (theme.ORANGE not in drawn, "tips just" in drawn) == (has_later_choice, has_later_choice)
