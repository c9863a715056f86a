"""Which column is which node's."""

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.data.tables.matching import matched, undecided

LABELS = {"xray": "Chest film", "age": "", "nodes": "", "rate": "", "week2": "", "débit": "", "A": ""}
NETWORK = mi.Network([mi.DiscreteNode(name, "ab", [], [0.5, 0.5], label=label) for name, label in LABELS.items()])


def table(*headings, **options):
    return mi.read_table(pd.DataFrame([["a"] * len(headings)], columns=headings), NETWORK, **options)


@pytest.mark.parametrize(
    ("heading", "node"),
    [("x_ray", "xray"), ("X-Ray", "xray"), ("xrey", "xray"), ("xary", "xray"), ("chest_films", "xray"),
     ("Age (years)", "age"), ("age2", "age"), ("debit", "débit"), ("week 2", "week2")],
)  # fmt: skip
def test_a_slip_in_a_heading_is_noticed(heading, node):
    assert undecided(NETWORK, table(heading)) == {heading: node}


def test_ordinary_columns_need_no_decision():
    ordinary = "id", "notes", "date", "name", "age2", "week3", "B", "ward", "patient_id", "stage", "", "(a)1"
    assert undecided(NETWORK, table("age", *ordinary)) == {}


def test_the_user_can_name_any_columns_node_or_none():
    chosen = table("x_ray", "years", "age", columns={"X_RAY": "chest film", "years": "age", "age": None})
    assert matched(NETWORK, chosen) == {"xray": 0, "age": 1}


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"yaers": "rate"}, "no column 'yaers'. Did you mean 'years'"),
        ({"years": "rat"}, "No node 'rat'. Did you mean 'rate'"),
        ({"years": "age"}, "both for the node 'age'"),
        (["years"], "must map each heading"),
    ],
)
def test_a_wrong_choice_is_named(columns, words):
    with pytest.raises(mi.MapindError, match=words):
        matched(NETWORK, table("years", "age", columns=columns))
