"""Summing out, the likeliest sequence and the independence that no graph shows, against other ways to get them."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from bs4 import BeautifulSoup

from mapind_core import MapindError, example
from mapind_core.lessons.lesson import told
from mapind_core.lessons.scene import Scene
from mapind_core.lessons.worked_sum import worked_sum
from mapind_core.session.workspace import Workspace
from tests.lessons.test_shipped import step
from tests.oracle import Brute


def shown(scene):
    """The figures in each line of a worked sum's table, and the sentences under it."""
    page = BeautifulSoup(worked_sum(scene), "html.parser")
    rows = [[float(cell.text) for cell in row("td")[1:]] for row in page("tr")[1:]]
    return rows, [block.text for block in page.select(".mi-text")[1:]]


def test_the_worked_sum_is_the_one_done_by_hand():
    rows, lines = shown(step("summing-out", 3).after)
    assert rows == [[0.2, 0.4, 0.9, 0.072], [0.2, 0.6, 0.8, 0.096]]
    assert lines == [
        "P(Rain: yes, Lawn: wet) = 0.072 + 0.096 = 0.168",
        "P(Rain: yes | Lawn: wet) = 0.168 / 0.44 = 0.3818",
    ]


@pytest.mark.parametrize("seen", [{}, {"radio": "no"}, {"alarm": "yes", "radio": "yes"}])
@pytest.mark.parametrize("done", [{}, {"earthquake": "yes"}])
def test_a_worked_sum_ends_in_the_posterior(seen, done):
    scene = replace(step("explaining-away", 0).before, watch={"burglary": "yes"}).observing(seen).intervening(done)
    rows, lines = shown(scene)
    assert [np.prod(row[:-1]) for row in rows] == pytest.approx([row[-1] for row in rows], rel=1e-3)
    expected = Brute(scene.workspace.causal_network, scene.workspace.given).table(["burglary"])[0]
    assert float(lines[-1].rpartition("= ")[2]) == pytest.approx(expected, rel=1e-3)
    assert ("do(Earthquake: yes)" in lines[-1]) == bool(done)


@pytest.mark.parametrize(("name", "reason"), [("alarm", "at most 16 terms"), ("river", "a discrete network")])
def test_a_sum_that_cannot_be_written_out_is_refused(name, reason):
    with pytest.raises(MapindError, match=reason):
        worked_sum(Scene(Workspace(example(name))))


def test_the_cats_way_agrees_with_forward_backward_and_viterbi():
    move = np.array([[0.8, 0.2, 0], [0.4, 0.2, 0.4], [0, 0.2, 0.8]])  # kitchen, hall and garden
    warm, cold = np.array([0.8, 0.5, 0.2]), np.array([0.2, 0.5, 0.8])
    forward, backward, best = [[0.6, 0.2, 0.2] * warm], [np.ones(3)], [0.6, 0.2, 0.2] * warm
    for _ in range(2):
        forward.append(forward[-1] @ move * cold)
        backward.insert(0, move @ (cold * backward[0]))
        best = (best[:, None] * move).max(axis=0) * cold
    smoothed = np.multiply(forward, backward) / forward[-1].sum()
    assert smoothed.argmax(axis=1).tolist() == [0, 2, 2]

    last = told(step("likeliest-sequence", 3))
    assert last.number.value == pytest.approx(smoothed.max(axis=1).sum())
    assert f"{best.max() / forward[-1].sum():.1%}" in last.reveal
    assert list(step("likeliest-sequence", 2).after.explanation.assignment.values()) == ["hall", "garden", "garden"]
    points = float(re.search(r"([\d.]+) points", last.text)[1])
    assert points == pytest.approx(smoothed[[0, 1, 2], [1, 2, 2]].sum(), abs=0.005) and points < last.number.value


def test_no_graph_shows_all_the_independences_of_the_coins():
    network = step("d-separation", 8).after.network
    brute, pairs = Brute(network, {}), list(combinations(network.nodes, 2))
    assert all(np.allclose(brute.table(pair), 0.25) for pair in pairs)
    assert not np.allclose(brute.table(network.nodes), 0.125)
    assert "12.5%" in told(step("d-separation", 8)).reveal
