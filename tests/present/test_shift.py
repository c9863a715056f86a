from dataclasses import replace

import numpy as np
import pytest

from mapind_core import ContinuousNode, MapindError, Network, example, explain
from mapind_core.base.criterion import DISTANCES
from mapind_core.present.answer.voices import voice
from mapind_core.present.shift import shift_curves, shift_posterior
from mapind_core.present.shift import shift_sentences as words
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.colourings import ByStrength
from tests.continuous_oracle import normal, random_network, rescaled
from tests.present.heatmap_cells import cells
from tests.reading import seen, starred

RIVER = example("river")


def profile(hypothesis="water", nodes="oxygen", network=RIVER, **options):
    ex = explain(network, {"air": 25}, hypothesis)
    return ex.profile(ex.shift(nodes, **options))


def trace(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def test_the_sentences_are_in_the_nodes_units():
    # Given the air, the water is N(20, 2²) and the oxygen N(9, 0.2), and each mg/L moves the water by -4 °C.
    found = profile(epsilon=3)
    assert seen(words.conclusion(RIVER, found)) == (
        "Measuring Dissolved oxygen moves the best estimate of Water temperature by less than 3 °C in 90.6% of cases."
    )
    assert words.readings_within(RIVER, found) == "The move is within ε for readings from 8.25 to 9.75\u00a0mg/L."
    assert words.verdict(found.shift) == ("fragile", "On average yes, but not in 9.4% of cases.")
    assert words.verdict(profile(epsilon=3.55).shift) == ("open", "On average yes, but not at worst.")
    assert starred(words.what_if(RIVER, found, found.at(1 / 0.2**0.5))) == (
        "If *Dissolved oxygen: 10.00 mg/L*, *Water temperature* goes from 20.0 to 16.0 °C: more than ε."
    )
    assert "cannot move" in words.conclusion(RIVER, profile(nodes="sunshine"))
    assert "never below 0.17\u00a0bits" in words.floor(RIVER, profile(distance="jensen-shannon"))


def test_figure_1a_shows_the_band_and_each_density_where_it_belongs():
    found = profile(epsilon=1.5)
    figure = shift_posterior.posterior(RIVER, found, found.at(1))
    peaks = [t.x[np.argmax(t.y)] for t in figure.data if len(t.x) > 10]
    assert peaks == pytest.approx(20 + 3.2**0.5 * np.array([0, 0, 2, -2, -1]))
    assert set(trace(figure, "Within ε").x) == {18.5, 21.5}
    assert figure.layout.xaxis.range == shift_posterior.posterior(RIVER, found, found.at(-3)).layout.xaxis.range


@pytest.mark.parametrize("options", [{"epsilon": 1.5}, {"distance": "jensen-shannon", "epsilon": 0.4}])
def test_the_shaded_stretch_is_the_safe_interval(options):
    found = profile(**options)
    shaded, line = shift_curves.distance(RIVER, found).layout.shapes
    assert (shaded.x0, shaded.x1) == pytest.approx(found.shift.safe_interval, abs=1e-3)
    assert line.y0 == options["epsilon"]
    assert found.tolerance == pytest.approx(2 * np.ptp(found.shift.safe_interval))


def test_two_nodes_get_ellipses_and_more_get_panels():
    two, three = profile(["water", "oxygen"], "probe"), profile(["water", "oxygen", "sunshine"], "probe")
    worst = trace(shift_posterior.posterior(RIVER, two, two.at(1)), "Worst direction")
    assert np.ptp(worst.x) / np.ptp(worst.y) == pytest.approx(4)
    assert shift_posterior.posterior(RIVER, three, three.at(1)).layout.xaxis3.title.text == "Sunshine (h)"


def test_only_a_set_with_no_effect_is_neutral_in_the_heatmap():
    ex = explain(RIVER, {"air": 25}, "water")
    drawn = heatmaps.pairs(ByStrength(voice(ex)), ex.shift_scan(), ex.question.candidates)
    assert sorted(cell.get("style") is None for cell in cells(drawn).values()) == [False] * 5 + [True]
    assert "No effect" in drawn and "Cannot change it" not in drawn


def test_names_stay_text():
    net = Network([normal("air"), replace(normal("<b>y</b>"), units="<i>"), normal("<a>", **{"<b>y</b>": 1})])
    found = profile("<b>y</b>", "<a>", net)
    assert (
        shift_posterior.posterior(net, found, found.at(0)).layout.xaxis.title.text == "&lt;b&gt;y&lt;/b&gt; (&lt;i&gt;)"
    )
    assert shift_curves.distance(net, found).layout.xaxis.title.text == "&lt;a&gt;"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(24))
def test_odd_units_and_zero_variances_are_drawn_or_refused_by_name(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, 6, seed % 2 * 2, 0.4)
    net = Network(
        replace(node, variance=0 * node.variance) if isinstance(node, ContinuousNode) and rng.random() < 0.3 else node
        for node in rescaled(net, {name: 10.0 ** rng.choice([-6, 0, 6]) for name in net.nodes})
    )
    hypothesis = rng.choice([f"x{i}" for i in range(6)], rng.integers(1, 4), replace=False).tolist()
    try:
        ex = explain(net, {}, hypothesis)
        nodes = rng.choice(ex.candidates(), rng.integers(1, 4), replace=False).tolist()
        found = ex.profile(ex.shift(nodes, DISTANCES[seed % 3], standard_error=0.05))
    except MapindError as error:
        assert net.sizes
        assert "variance of zero" in str(error)
        return
    now, (epsilons, strengths) = found.at(1), found.strength_curve
    assert 0 <= found.shift.strength <= 1
    assert strengths[epsilons < found.shift.epsilon].max() <= found.shift.strength + 0.05
    assert strengths[epsilons > found.shift.epsilon].min() >= found.shift.strength - 0.05
    figures = shift_posterior.posterior(net, found, now), shift_curves.distance(net, found, now, 1)
    for figure in (*figures, shift_curves.strength(net, found)):
        assert all(np.isfinite(np.array([t.x, t.y], float)).all() for t in figure.data)
    said = [say(net, found) for say in (words.conclusion, words.readings_within, words.on_average, words.at_worst)]
    assert "nan" not in " ".join([*said, words.what_if(net, found, now)])
