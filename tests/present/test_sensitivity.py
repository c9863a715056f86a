"""The sentences about wrong numbers and findings claim no more than was computed."""

import pytest

import mapind_core as mi
from mapind_core.base.work import Pause
from mapind_core.present.answer.voices import voice
from mapind_core.present.sensitivity import findings, numbers
from mapind_core.present.sensitivity.tipping import tried_value
from mapind_core.sensitivity_analysis import rough, tipping
from tests.continuous_oracle import choice, normal, switched
from tests.oracle import network_of
from tests.reading import starred


def said(ex, **options):
    found, words = mi.sensitivity(ex, **options), voice(ex)
    survey = mi.survey(ex, options.get("candidates"))
    every = words.all_numbers(found.all_numbers).told(survey)
    return words.one_number(found.one_number).told(), every, findings.told(words, found.findings)


def test_the_liver_example():
    liver = mi.example_workspace("hepar2")
    one, every, recorded = said(mi.explain(liver.network, liver.evidence, liver.hypothesis))
    assert one.headline.endswith("is below 33%; the model says 70%.") and "factor of 4.8" in one.details[0]
    assert "held in all of 2,500 trials" in every.headline and "estimate" in every.details[0]
    assert every.tone == "fragile" and "with the model's own numbers none can" in every.details[1]
    assert recorded.tone == "fragile" and "Sex" in recorded.headline


def test_no_observation_is_cleared_while_a_continuous_one_can_change_the_answer():
    pump = mi.example_workspace("pump")
    _, every, _ = said(mi.explain(pump.network, pump.evidence, pump.hypothesis))
    assert every.details[1].endswith("at least one observation that was tried could change the answer alone.")


def test_the_candidates_that_were_not_tried_under_doubt_are_named(monkeypatch):
    nodes = [choice("h", [0.8, 0.2]), switched("x", "h", [0, 2], [1, 1]), choice("sign", [[0.5, 0.5], [0.6, 0.4]], "h")]
    ex, continuous = (
        mi.explain(mi.Network(nodes), {}, "h"),
        "Not tried as a further observation, being continuous: *x*.",
    )
    for candidates in (None, ["x"]):
        assert starred(said(ex, candidates=candidates)[1].details[-1]) == continuous
    monkeypatch.setattr(rough, "VERDICT_WORK", 1)
    slow = "Not tried as a further observation, being too slow: *sign*."
    assert starred(said(ex)[1].details[-1]) == f"{continuous} {slow}"


def test_only_a_whole_search_is_called_stable():
    sure = [choice("h", [0.99999, 0.00001]), choice("sign", [[0.5, 0.5], [0.6, 0.4]], "h")]
    one, every, recorded = said(mi.explain(mi.Network(sure), {"sign": "a"}, "h"))
    assert (one.tone, every.tone, recorded.tone) == ("stable", "open", "stable")

    hybrid = mi.Network([*sure, switched("x", "h", [0, 0.1], [1, 1])])
    one, every, recorded = said(mi.explain(hybrid, {"x": 0.0}, "h"))
    assert {one.tone, every.tone, recorded.tone} == {"open"}
    assert "that was tried" in one.headline and "that was tried" in recorded.headline
    assert one.details[-1] == every.details[-1]
    assert starred(one.details[-1]) == "Not tried: the intercepts, coefficients and spreads of *x*."

    many = network_of(**{f"n{i}": ("", [1 - 1e-5, 1e-5]) for i in range(20)})
    one, *_ = said(mi.explain(many, {}, many.nodes), seconds=0)
    assert one.tone == "open" and one.details == ("Only the 5 next best answers could be tried as rivals.",)


def test_the_caption_of_the_points_says_what_was_left_out():
    hybrid = mi.Network([choice("h", [0.8, 0.2]), switched("x", "h", [0, 2], [1, 1])])
    many = network_of(**{f"n{i}": ("", [0.7, 0.3]) for i in range(20)})
    for ex, ending in [
        (mi.explain(hybrid, {"x": 1.0}, "h"), "Not tried: the intercepts, coefficients and spreads of *x*."),
        (mi.explain(many, {}, many.nodes), "Only the 5 next best answers could be tried as rivals."),
        (mi.explain(hybrid, {}, "h"), "Entries of 0% and 100% stay put."),
    ]:
        assert starred(voice(ex).one_number(ex.tipping_points()).reach()).endswith(ending)


def test_a_partly_learned_network_is_not_said_to_be_learned_throughout():
    learned = mi.DiscreteNode("h", ("a", "b"), (), [0.99, 0.01], counts=500.0)
    net = mi.Network([learned, choice("sign", [[0.5, 0.5], [0.6, 0.4]], "h")])
    assert "learned from, or else as if it came from 50 cases" in said(mi.explain(net, {"sign": "a"}, "h"))[1].headline
    _, every, _ = said(mi.explain(net, {}, "h"))
    assert "learned from, the answer held" in every.headline
    assert every.details[1] == "In none of 1,000 trials could one observation change the answer alone."
    assert "The lowest count in use is 500, with the smoothing, in *h*." in starred(every.details[2])


def test_findings_that_were_not_reached_are_not_cleared():
    sign = ("h", [[0.5, 0.5], [0.6, 0.4]])
    ex = mi.explain(network_of(h=("", [0.99, 0.01]), a=sign, b=sign), {"a": "s0", "b": "s1"}, "h")
    first, last = (findings.told(voice(ex), step) for step in ex.doubting_findings() if not isinstance(step, Pause))
    assert (first.tone, first.details, last.tone) == ("open", ("Only 1 of the 2 findings were tried.",), "stable")


def test_a_continuous_answer_says_its_share_and_what_it_left():
    ex = mi.explain(mi.Network([normal("x", mean=10)]), {}, "x")
    assert said(ex, share=0.01)[0].headline == "No one number, if wrong by 1%, would move the answer by more than 0.5."
    assert said(ex, share=0.2)[0].headline == "If wrong by 20%, one number could move the answer by more than 0.5."
    hybrid = mi.Network([choice("d", [0.7, 0.3]), switched("x", "d", [1, 1.5], [1, 1])])
    one, *_ = said(mi.explain(hybrid, {}, "x"), share=0.01)
    assert (one.tone, starred(one.details[-1])) == ("open", "Not tried: the probabilities of *d*.")


def test_a_tie_and_stakes():
    net = network_of(h=("", [0.5, 0.5]))
    assert "is a tie" in said(mi.explain(net, {}, "h"))[0].details[0]
    assert "below 25%; the model says 50%" in said(mi.explain(net, {}, "h", {"h": {"s0": 3}}))[0].headline


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ((0.7, 0.32925), ["70%", "33%"]),
        ((0.7, 0.6996), ["70%", "69.96%"]),
        ((0.001, 0.01042), ["0.1%", "1%"]),
        ((0.325, 0.32925), ["32.5%", "33%"]),
        ((0.5, 0.99987), ["50%", "99.987%"]),
        ((0.5, 0.5), ["50%", "50%"]),
        ((1e-20, 4e-20), ["1e-18%", "4e-18%"]),
        ((0.0, 1.0), ["0%", "100%"]),
    ],
)
def test_a_value_and_its_point_never_read_alike_or_as_certain(values, written):
    assert numbers.shares(*values) == written


def test_the_slider_names_the_best_answer_although_it_has_no_curve():
    net = network_of(p=("", [0.95, 0.05]), h=("p", [[0.3, *[0.14] * 5, 0], [*[0] * 5, 0.45, 0.55]]))
    ex = mi.explain(net, {}, "h")
    found = ex.curve(ex.tipping_points().by_node()["p"])
    assert starred(tried_value(voice(ex), found, 0)).startswith("It tips: the answer becomes *h: s6*.")


def test_the_slider_does_not_say_holds_where_an_untried_rival_wins(monkeypatch):
    monkeypatch.setattr(tipping, "TIPPING_WORK", 1)
    net = network_of(p=("", [0.45, 0.55]), h=("p", [[0.6, 0.4, 0], [0, 0.4, 0.6]]))
    ex = mi.explain(net, {}, "h")
    found = ex.curve(ex.tipping_points().by_node()["p"])
    assert all(tried_value(voice(ex), found, stop).startswith("It tips") for stop in (0, -1))
