"""Tables of cases for a decision, and with interventions."""

from itertools import product

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.nodes import DiscreteNode

ASIA, FROST, BRIDGE = map(mi.example, ("asia", "frost", "bridge"))
GOAL = {"dysp": {"no": 100}, "bronc": {"no": -60}}


def every_row(network, *nodes):
    return pd.DataFrame(product(*(("", *network[name].states) for name in nodes)), columns=nodes)


def filled(row):
    return {name: state for name, state in row.items() if state}


@pytest.mark.parametrize(
    ("network", "nodes", "asked"),
    [
        (FROST, ("forecast", "sky", "dew"), {}),
        (FROST, ("forecast", "dew"), {"do": {"frost": "yes"}}),
        (BRIDGE, ("stains", "traffic"), {}),
        (BRIDGE, ("stains", "report"), {"do": {"inspect": "scan the deck"}}),
        (ASIA, ("smoke", "xray"), {"choices": ["bronc"], "goal": GOAL}),
    ],
)
def test_each_row_is_the_decision_on_its_findings(network, nodes, asked):
    rows = every_row(network, *nodes)
    rows = rows[rows.report != "no scan"] if "report" in nodes else rows
    cases = mi.run_cases(network, rows, **asked)
    frame = cases.to_frame()
    for row, ours in zip(rows.to_dict("records"), frame.to_dict("records"), strict=True):
        decision = mi.decide(network, filled(row), **asked)
        verdict, (choice,) = mi.survey(decision).verdict, decision.hypothesis
        assert ours[choice] == decision.assignment[choice] and not ours["error"]
        assert (ours["value"], ours["lead"]) == pytest.approx((decision.value, decision.lead))
        assert [ours[f"V({choice}={option[choice]})"] for option, _ in decision.options] == pytest.approx(
            [value for _, value in decision.options]
        )
        assert (ours["verdict"] == "fragile") == (verdict.tone == "fragile")
        assert (ours["verdict"] == "stable") == (verdict.tone == "stable")
        assert ours["smallest_set"] == " + ".join(verdict.smallest.nodes if verdict.smallest else ())
        if verdict.most_useful:
            assert ours["gain"] == pytest.approx(decision.stability(ours["observe_next"].split(" + ")).gain)
            assert ours["gain"] == pytest.approx(verdict.most_useful.worth)
    assert cases.judgement is None and not {"correct", "probability", "basis"} & set(frame)
    best = frame[choice].value_counts()
    assert cases.tally.lines()[0].startswith(f"In {best.max()} of {len(rows)} cases, the best option is")


def test_what_was_done_and_what_came_of_it_are_left_out():
    rows = mi.sample(BRIDGE, 12, ["stains", "inspect", "report", "repair", "closure"])
    with pytest.warns(UserWarning) as warned:
        cases = mi.run_cases(BRIDGE, rows)
    done, effects = (str(warning.message) for warning in warned)
    assert "'inspect'" in done and "'repair'" in done and "'report'" in effects and "'closure'" in effects
    frame = cases.to_frame()
    assert list(frame.value) == list(mi.run_cases(BRIDGE, rows[["stains"]]).to_frame().value)
    assert list(frame.inspect_input) == list(rows.inspect) and cases.judgement is None
    with pytest.raises(mi.MapindError, match="no test to hide"):
        mi.run_cases(BRIDGE, rows, hidden="report")


def test_a_choice_before_those_that_are_named_is_made_in_its_row():
    rows = mi.sample(BRIDGE, 12, ["stains", "inspect", "report"])
    frame = mi.run_cases(BRIDGE, rows, choices="repair").to_frame()
    assert list(frame.value) == pytest.approx([mi.decide(BRIDGE, row).value for row in rows.to_dict("records")])


def test_a_later_choice_is_made_now_in_a_row_that_has_what_it_waits_for():
    repair = BRIDGE["repair"]
    network = with_nodes(
        BRIDGE, [DiscreteNode("repair", repair.states, (), repair.table, choice=True, shown=("salt",))]
    )
    frame = mi.run_cases(network, pd.DataFrame({"salt": ["heavy", ""], "stains": "yes"})).to_frame()
    now, later = mi.decide(network, {"salt": "heavy", "stains": "yes"}), mi.decide(network, {"stains": "yes"})
    assert frame.repair[0] == now.assignment["repair"] and pd.isna(frame.repair[1])
    assert list(frame.value) == pytest.approx([now.value, later.value])


def test_a_hidden_test_changes_the_option_where_its_result_does():
    rows = every_row(FROST, "forecast", "sky", "dew").query("dew != ''")
    frame = mi.run_cases(FROST, rows, hidden="dew").to_frame()
    after = [mi.decide(FROST, filled(row)).assignment["protect"] for row in rows.to_dict("records")]
    assert list(frame.protect_after) == after and set(frame.did_change) == {"yes", "no"}
    assert list(frame.did_change == "yes") == list(frame.protect != frame.protect_after)


@pytest.mark.filterwarnings("ignore:These columns are not used")
def test_results_are_read_as_the_table_that_they_came_from():
    first = mi.run_cases(FROST, mi.sample(FROST, 8, ["forecast", "protect", "sky"])).to_frame()
    with pytest.warns(UserWarning, match="earlier results"):
        pd.testing.assert_frame_equal(mi.run_cases(FROST, first).to_frame(), first)
    plain = mi.run_cases(FROST, first[["forecast", "sky"]]).to_frame()
    with pytest.warns(UserWarning, match="earlier results"):
        assert mi.run_cases(FROST, plain, "frost", []).evidence(0).keys() == {"forecast", "sky"}
    with pytest.raises(mi.MapindError, match="part of some earlier results"):
        mi.run_cases(FROST, plain.drop(columns=[name for name in plain if name.startswith("V(")]))


@pytest.mark.parametrize("heading", ["do(bronc)", "Bronchitis (set)", "DO( bronc )"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_column_sets_its_node_in_its_own_row(heading, jobs):
    rows = pd.DataFrame({"bronc": ["yes", "", "", "yes", "no"], heading: ["", "yes", "", "yes", "yes"]})
    cases = mi.run_cases(ASIA, rows, "smoke", [], jobs=jobs)
    frame = cases.to_frame()
    # Half of all people smoke, and bronchitis is twice as common among them. To cause it says nothing of smoking.
    assert list(frame["P(smoke=yes)"][:4]) == pytest.approx([2 / 3, 0.5, 0.5, 0.5])
    assert "set to one thing, and seen as another" in frame.error[4]
    assert cases.explanation(1).question.interventions == {"bronc": "yes"} and "causal" in cases._repr_html_()


def test_a_set_column_cuts_what_follows_it_from_the_choice():
    rows = pd.DataFrame({"do(either)": ["yes", "no"], "xray": ["no", "yes"]})
    asked = {"choices": "lung", "goal": {"dysp": {"no": 1}}}
    cases = mi.run_cases(ASIA, rows, **asked)
    assert cases.evidence(0) == {"xray": "no"}
    assert cases.to_frame().value[0] == pytest.approx(mi.decide(ASIA, do={"either": "yes"}, **asked).value)


def test_a_continuous_node_is_set_in_a_row_or_in_all():
    river = mi.example("river")
    wanted = mi.explain(river, {}, "air", do={"water": 19.5}).assignment["air"]
    assert wanted != pytest.approx(mi.explain(river, {"water": 19.5}, "air").assignment["air"])
    assert mi.run_cases(river, pd.DataFrame({"do(water)": [19.5]}), "air", []).to_frame().air[0] == wanted
    with pytest.warns(UserWarning, match="in every row: 'water'"):
        cases = mi.run_cases(river, pd.DataFrame({"water": [3.0]}), "air", [], do={"water": 19.5})
    assert cases.to_frame().air[0] == wanted


def test_a_misspelt_intervention_is_asked_about_and_stays_one():
    rows = pd.DataFrame({"do(bronk)": ["yes"], "bronc": [""]})
    with pytest.raises(mi.MapindError, match="nearly names the node 'bronc'"):
        mi.run_cases(ASIA, rows, "smoke")
    assert mi.run_cases(ASIA, rows, "smoke", [], columns={"do(bronk)": "bronc"}).question(0).interventions


@pytest.mark.parametrize(
    ("network", "asked", "words"),
    [
        (ASIA, {}, "nothing to explain"),
        (ASIA, {"choices": "bronc"}, "no utilities"),
        (ASIA, {"hypothesis": "lung", "choices": "bronc", "goal": GOAL}, "not both"),
        (ASIA, {"hypothesis": "lung", "do": {"lung": "yes"}}, "is set"),
        (FROST, {"do": {"protect": "do nothing"}}, "nothing is left to decide"),
    ],
)
def test_a_fault_of_every_row_is_refused_once(network, asked, words):
    with pytest.raises(mi.MapindError, match=words):
        mi.run_cases(network, mi.sample(network, 2, network.nodes[0]), **asked)


def test_rows_are_sampled_under_an_intervention():
    rows = mi.sample(ASIA, 4000, do={"bronc": "yes"})
    assert set(rows.bronc) == {"yes"} and (rows.smoke == "yes").mean() == pytest.approx(0.5, abs=0.03)
    assert (rows.dysp == "yes").mean() == pytest.approx(0.806, abs=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_fitting_and_learning_keep_the_diagram(seed):
    """In these rows the repair follows the report, which tempts the search to an arc from the repair back to it."""
    rows = mi.sample(BRIDGE, 400, seed=seed)
    rows["repair"] = rows.report.map(lambda report: "replace cables" if report == "flaws" else "leave it")
    for network in (mi.fit(BRIDGE, rows), mi.learn(rows, BRIDGE, seed=seed)):
        assert network["repair"].shown == BRIDGE["repair"].shown and network.choices == BRIDGE.choices
        assert [each.table.tolist() for each in network.utilities.values()] == [[0, -15e3], [0, -15e4], [0, -1e6]]


def test_learning_refuses_rows_that_were_intervened_on():
    with pytest.raises(mi.MapindError, match=r"interventions, in 'do\(bronc\)'"):
        mi.fit(ASIA, mi.sample(ASIA, 20).assign(**{"do(bronc)": "yes"}))


def test_a_decision_that_no_row_can_solve_is_refused_once_but_not_if_a_column_could_mend_it():
    gauge, other = (mi.ContinuousNode(name, (), (), 0.0, [], 1.0) for name in ("gauge", "other"))
    first = DiscreteNode("first", ("a", "b"), (), [0.5, 0.5], choice=True)
    shows = DiscreteNode("shows", ("a", "b"), ("first",), [[0.9, 0.1], [0.2, 0.8]])
    later = DiscreteNode("later", ("a", "b"), (), [0.5, 0.5], choice=True, shown=("shows", "gauge"))
    worth = mi.Utility("worth", ("shows", "later"), [[1.0, 0.0], [0.0, 2.0]])
    network = mi.Network([gauge, other, first, shows, later], utilities=[worth])
    with pytest.raises(mi.MapindError, match="needs states"):
        mi.run_cases(network, pd.DataFrame({"other": [1.0, 2.0]}))
    errors = mi.run_cases(network, pd.DataFrame({"gauge": [1.0, None], "other": 1.0})).to_frame().error
    assert not errors[0] and "needs states" in errors[1]
