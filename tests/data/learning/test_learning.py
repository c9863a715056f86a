import os
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi

ASIA = mi.example("asia")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def chain(rows=5000, unit=1.0):
    rng = np.random.default_rng(0)
    a = rng.normal(1, 2, rows)
    b = 3 + 0.5 * a + rng.normal(0, 1, rows)
    return pd.DataFrame({"a (mg/l)": a * unit, "b ~ 1": b, "class": -1 - 2 * b + rng.normal(0, 0.5, rows)})


def skeleton(network):
    return set(map(frozenset, network.arcs))


def test_asias_tables_are_recovered():
    fitted = mi.fit(ASIA, mi.sample(ASIA, 100_000))
    for node in ASIA:
        assert fitted[node.name].table == pytest.approx(node.table, abs=0.03)
        assert fitted[node.name].table.min() > 0 and fitted[node.name].label == node.label


def test_the_name_and_the_credit_say_what_came_from_which_table(tmp_path):
    first, second = tmp_path / "ward.csv", tmp_path / "clinic.csv"
    for path in (first, second):
        mi.sample(ASIA, 20).to_csv(path, index=False)
    fitted = mi.fit(mi.fit(ASIA, first), second)
    assert fitted.name == f"{ASIA.name}, fitted to clinic"
    assert fitted.credit == f"Numbers fitted to clinic.csv (20 rows). Based on: {ASIA.credit}"
    learned = mi.learn(first, fitted)
    assert learned.name == f"{ASIA.name}, learned from ward"
    assert learned.credit == f"Learned from ward.csv (20 rows). Based on: {ASIA.credit}"
    assert mi.fit(learned, second).credit == f"Numbers fitted to clinic.csv (20 rows). Based on: {learned.credit}"
    with pytest.warns(UserWarning, match="were kept"):
        partly = mi.fit(fitted, pd.DataFrame({"smoke": ["yes"]}))
    assert partly.credit == f"Some numbers fitted to the table (1 row). Based on: {fitted.credit}"


def test_a_heading_that_nearly_names_a_node_waits_for_a_decision():
    rows = mi.sample(ASIA, 200)
    misspelt = rows.rename(columns={"xray": "x_ray"})
    for learner in (partial(mi.fit, ASIA), partial(mi.learn, network=ASIA)):
        with pytest.raises(mi.MapindError, match=r"'x_ray' nearly names the node 'xray'.*\{'x_ray': None\}"):
            learner(misspelt)
        assert learner(misspelt, columns={"x_ray": "xray"}).checksum == learner(rows).checksum
    with pytest.warns(UserWarning, match="The numbers of 'xray'"):
        assert (mi.fit(ASIA, misspelt, columns={"x_ray": None})["xray"].table == ASIA["xray"].table).all()


def test_learning_keeps_what_describes_a_network_and_leaves_its_choices_alone():
    treat = mi.DiscreteNode("treat", ["no", "yes"], [], [0.5, 0.5], choice=True)
    about = {"description": "At noon", "state_labels": ("Low", "High"), "edges": (0, 5, 9)}
    network = mi.Network([mi.DiscreteNode("dose", "ab", [], [0.5, 0.5], **about), treat], description="A trial")
    rows = pd.DataFrame({"dose": [1, 7, 7] * 20, "treat": ["no", "yes", "yes"] * 20})
    for seed in range(4):
        learned = mi.learn(rows, network, seed=seed)
        assert learned.arcs == (("treat", "dose"),) and learned["treat"].table.tolist() == [0.5, 0.5]
    assert {field: getattr(learned["dose"], field) for field in about} == about
    assert learned.choices == ("treat",) and learned.description == "A trial"


def test_counts_are_smoothed_and_a_node_without_values_is_kept():
    rows = pd.DataFrame({"smoke": ["yes", "yes", "yes"], "lung": ["no", "no", None]})
    with pytest.warns(UserWarning) as said:
        fitted = mi.fit(ASIA, rows)
    assert "3 rows, 1 with a gap" in str(said[0].message) and "'asia'" in str(said[1].message)
    assert fitted["smoke"].table == pytest.approx([4 / 5, 1 / 5])
    assert fitted["lung"].table == pytest.approx(np.array([[1 / 4, 3 / 4], [1 / 2, 1 / 2]]))
    assert (fitted["bronc"].table == ASIA["bronc"].table).all()


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_a_gaussian_chain_is_recovered(unit):
    a, b, c = rows = chain(unit=unit)
    learned = mi.learn(rows, required=[(a, b)], forbidden=[(c, b)])
    assert learned.arcs == ((a, b), (b, c))
    found = [(float(node.intercept), *node.coefficients, float(node.variance)) for node in learned]
    for ours, truth in zip(found, [(unit, 4 * unit**2), (3, 0.5 / unit, 1), (-1, -2, 0.25)], strict=True):
        assert ours == pytest.approx(truth, rel=0.06, abs=0)


def test_a_hybrid_network_is_recovered():
    pump = mi.example("pump")
    rows = mi.sample(pump, 40_000)
    learned = skeleton(mi.learn(rows, numeric="gaussian"))
    assert learned >= skeleton(pump) and len(learned) <= len(pump.arcs) + 1  # a greedy search may need one more
    for ours, truth in zip(mi.fit(pump, rows), pump, strict=True):
        if isinstance(truth, mi.ContinuousNode):
            assert ours.intercept == pytest.approx(truth.intercept, rel=0.1)
            assert ours.variance == pytest.approx(truth.variance, rel=0.2)


def test_arcs_can_be_required_and_forbidden():
    rows = mi.sample(ASIA, 5000)
    assert frozenset(["smoke", "bronc"]) in skeleton(mi.learn(rows))
    both_ways = [("smoke", "bronc"), ("bronc", "smoke")]
    learned = mi.learn(rows, ASIA, required=[("xray", "asia")], forbidden=both_ways, max_parents=1)
    assert ("xray", "asia") in learned.arcs and not set(both_ways) & set(learned.arcs)
    assert max(len(node.parents) for node in learned) == 1 and learned["lung"].states == ASIA["lung"].states


def test_a_seed_repeats_in_another_process():
    code = "import mapind_core as mi; print(mi.learn(mi.sample(mi.example('child'), 300), seed=3).checksum)"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True)
    assert printed.strip() == mi.learn(mi.sample(mi.example("child"), 300), seed=3).checksum


def test_a_binned_network_takes_numbers_as_cases(tmp_path):
    a, _, c = rows = chain(900)
    mi.save_workspace(mi.Workspace(mi.learn(rows, numeric="bins", bins=3)), tmp_path / "binned.json")
    learned = mi.load(tmp_path / "binned.json")
    assert list(mi.marginals(learned)[a].values()) == pytest.approx([1 / 3] * 3, abs=0.03)
    low, middle, high = learned[a].states
    with pytest.warns(UserWarning, match="far outside .* -99"):
        cases = mi.run_cases(learned, pd.DataFrame({a: [-99, float(low[1:]), float(high[2:]), middle]}), c)
    assert [cases.evidence(i)[a] for i in range(4)] == [low, middle, high, middle]


def test_how_columns_are_understood():
    rows = pd.DataFrame(
        {
            "n": range(1, 13),
            "name": list("abcdefghijkl"),
            "same": "x",
            "grade": ["1", "2.0", "10"] * 4,
            "pain": ["None", "Mild", "Mild", " mild.", "NA", "?"] * 2,
            "allele": ["AA", "Aa", "aa"] * 4,
            "dose": [f"{i * i},5" for i in range(11)] + ["NA"],
        }
    )
    data = mi.understand(rows, numeric="gaussian")
    states = {"grade": ("1", "2", "10"), "pain": ("Mild", "None"), "allele": ("AA", "Aa", "aa"), "dose": ()}
    assert {name: column.states for name, column in data.used.items()} == states
    assert data.values["dose"][2] == 4.5 and data.gaps().startswith("12 rows, 4 with a gap")
    assert len(data.cautions) == 4 and "'mild.' as 'Mild' and 'NA' as a gap" in data.cautions[-1]
    assert mi.understand(rows, kinds={"pain": "states with NA"}).used["pain"].states == ("Mild", "NA", "None")
    assert mi.understand(rows, kinds={"grade": "numbers"}).values["grade"][2] == 10


def test_a_mistyped_cell_is_refused_unless_lenient():
    rows = chain(50).astype(object)
    rows.iloc[7, 1] = "3.o"
    with pytest.raises(mi.MapindError, match=r"Row 9, column 'b ~ 1': '3\.o' is not a number"):
        mi.learn(rows)
    with pytest.warns(UserWarning, match="1 with a gap"):
        assert not mi.learn(rows, lenient=True).sizes


def test_a_rare_state_and_a_copied_column_leave_a_usable_network():
    rows = chain(60).assign(group=["rare"] + ["usual"] * 59, copy=lambda rows: rows["class"])
    with pytest.warns(UserWarning, match="too little data"):
        learned = mi.learn(rows, numeric="gaussian", required=[("group", "b ~ 1")])
    assert learned["b ~ 1"].variance.min() > 0 and frozenset(["class", "copy"]) in skeleton(learned)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"required": [("fault", "load"), ("load", "fault")]}, "cycle"),
        ({"required": [("fault", "load")], "forbidden": [("fault", "load")]}, "both required and forbidden"),
        ({"required": [("flow", "load")], "numeric": "gaussian"}, "child of a continuous"),
        ({"forbidden": [("falt", "load")]}, "'fault'"),
        ({"required": ("fault", "load")}, "pairs"),
        ({"smoothing": 0}, "above zero"),
        ({"numeric": "binned"}, "'bins'"),
        ({"kinds": {"flwo": "bins"}}, "'flow'"),
        ({"network": ASIA}, "No column"),
    ],
)
def test_a_wrong_option_is_named(options, words):
    with pytest.raises(mi.MapindError, match=words):
        mi.learn(mi.sample(mi.example("pump"), 100), **options)
