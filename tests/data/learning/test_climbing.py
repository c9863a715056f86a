"""The score against pgmpy's, and the climb against a look at every move."""

from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pgmpy.structure_score import BIC, BICGauss

import mapind_core as mi
from mapind_core.data.learning.scoring import Bic, Family

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ALARM = mi.example("alarm")


def skeleton(network):
    return set(map(frozenset, network.arcs))


def gain(rows, child, parents, added):
    """Ours, with each parameter at the price that pgmpy asks on the family's own rows."""
    data = mi.understand(rows, numeric="gaussian")
    names = list(data.used)
    bic = Bic(list(data.values.values()), [len(column.states) for column in data.used.values()])
    bic.price = np.log(len(rows[[child, *parents, added]].dropna())) / 2
    return Family(bic, names.index(child), list(map(names.index, parents))).gain(names.index(added))


@pytest.mark.parametrize(
    ("example", "score", "child", "parents", "added"),
    [
        ("alarm", BIC, "CO", [], "HR"),
        ("alarm", BIC, "BP", ["CO", "HISTORY"], "TPR"),
        ("river", BICGauss, "probe", [], "water"),
        ("river", BICGauss, "oxygen", ["probe"], "water"),
    ],
)
def test_a_gain_is_pgmpys_on_the_rows_known_for_the_family(example, score, child, parents, added):
    rows = mi.sample(mi.example(example), 1000, [child, *parents, added], gaps=0.2)
    theirs = score(rows.dropna())
    rise = theirs.local_score(child, (*parents, added)) - theirs.local_score(child, tuple(parents))
    assert gain(rows, child, parents, added) == pytest.approx(rise)


def test_a_discrete_parent_gives_a_number_a_line_for_each_state():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"g": rng.choice(list("abc"), 300), "x": rng.normal(size=300)})
    rows["y"] = rows["x"] * rows["g"].map({"a": 1, "b": 2, "c": 0}) + rng.normal(size=300)
    rows = rows.mask(rng.random(rows.shape) < 0.1)

    def likelihood(part):
        return -len(part) / 2 * np.log(np.polyfit(part["x"], part["y"], 1, full=True)[1][0] / len(part))

    known = rows.dropna()
    rise = sum(likelihood(part) for _, part in known.groupby("g")) - likelihood(known)
    assert gain(rows, "y", ["x"], "g") == pytest.approx(rise - 6 * np.log(len(known)) / 2)
    assert gain(rows, "g", [], "x") == -np.inf


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_improves_the_result(seed):
    rows = mi.sample(mi.example("asia"), 1500, seed=seed)
    graph, score = nx.DiGraph(mi.learn(rows, seed=seed).graph), BIC(rows)

    def total(graph):
        return sum(score.local_score(node, tuple(graph.predecessors(node))) for node in graph)

    best = total(graph)
    for parent, child in permutations(graph, 2):
        moved = graph.copy()
        moved.remove_edges_from([(parent, child), (child, parent)])
        if not graph.has_edge(parent, child):
            moved.add_edge(parent, child)
        assert not nx.is_directed_acyclic_graph(moved) or total(moved) <= best + 1e-5


@pytest.mark.parametrize("seed", range(2))
def test_alarm_is_found_from_rows_that_nearly_all_have_gaps(seed):
    rows = mi.sample(ALARM, 2000, gaps=0.2, seed=seed)
    found = skeleton(mi.learn(rows, seed=seed))
    assert len(rows.dropna()) < 5
    assert len(found & skeleton(ALARM)) >= 33 and len(found - skeleton(ALARM)) <= 16


def test_gaps_do_not_link_unrelated_columns():
    rng = np.random.default_rng(0)
    grades = {f"grade {i}": rng.choice(list("abc"), 300) for i in range(16)}
    rows = pd.DataFrame(grades | {f"level {i}": rng.normal(size=300) for i in range(8)})
    assert len(mi.learn(rows.mask(rng.random(rows.shape) < 0.3), numeric="gaussian").arcs) <= 2


def test_a_question_that_some_are_not_asked_hides_no_arc():
    rows = pd.DataFrame(
        [("no", "no", None)] * 40 + [("no", "yes", None)] * 5 + [("yes", "yes", "petrol"), ("yes", "yes", "gas")] * 25,
        columns=["owns", "drives", "fuel"],
    )
    assert skeleton(mi.learn(rows)) == {frozenset(["owns", "drives"])}


def test_the_order_of_the_rows_does_not_matter():
    rows = mi.sample(mi.example("pump"), 400, gaps=0.2)
    for numeric in ("gaussian", "bins"):
        assert mi.learn(rows, numeric=numeric).checksum == mi.learn(rows.iloc[::-1], numeric=numeric).checksum
