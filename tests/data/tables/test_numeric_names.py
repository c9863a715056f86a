"""States that are named by numbers and stand for intervals."""

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.errors import MapindError
from mapind_core.cli import reading
from mapind_core.formats import links
from mapind_core.formats.saved.schema import Place
from mapind_core.network.model import Network
from mapind_core.network.nodes import DiscreteNode
from mapind_core.session.workspace import Workspace
from tests.pages.app import Page
from tests.pages.controls import control

ASKS = "For the state, write '20 to 30'. For the value, write '0 to 10'."


def graded(states=("1", "2", "3"), labels=(), edges=(0, 10, 20, 30)):
    table = [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]]
    grade = DiscreteNode("t", states, ("h",), table, state_labels=labels, edges=edges)
    return Network([DiscreteNode("h", ("a", "b"), (), [0.5, 0.5]), grade])


def read(network, cells, heading="t"):
    """The place of each cell's state, or its error."""
    cases = mi.run_cases(network, pd.DataFrame({heading: cells}), "h")
    states = network["t"].states
    return [case.answer.error or states.index(cases.evidence(i)["t"]) for i, case in enumerate(cases.results)]


@pytest.fixture(
    params=[graded(), graded(("x", "y", "z"), ("1", "2", "3")), graded(("01", "02", "03"), ("1", "2", "3"))]
)
def network(request):
    return request.param


@pytest.mark.parametrize("finding", [3, 3.0, np.int64(3), [3, 15], {3: 0.5, 15: 1}])
def test_python_asks(network, finding):
    with pytest.raises(MapindError, match=ASKS):
        mi.explain(network, {"t": finding}, "h")


def test_python_takes_what_has_one_reading(network):
    for finding, place in [(2.9, 0), (3.1, 0), (1, 0), (25, 2), ("3", 2), ("20 to 30", 2), ("0 to 10", 0)]:
        assert mi.explain(network, {"t": finding}, "h").evidence == {"t": network["t"].states[place]}


@pytest.mark.parametrize("text", ["3", "3.0", " 03", "3e0", "3|15", "3:0.5|15:1"])
def test_the_command_and_a_table_ask(network, text):
    with pytest.raises(MapindError, match=ASKS):
        reading.evidence(network, [f"t={text}"])
    assert f"{ASKS} For the whole column, head it 't (state)' or 't (value)'." in read(network, [text])[0]


def test_a_cell_or_a_heading_says_which(network):
    assert read(network, ["2.9", "3.1", "1", "20 to 30", "0 to 10"]) == [0, 0, 0, 2, 0]
    assert read(network, ["1", "2", "3"], "t (state)") == [0, 1, 2]
    assert read(network, ["1", "2", "3", "25"], "T (Value)") == [0, 0, 0, 2]
    assert "has no state '2.9'" in read(network, ["2.9"], "t (state)")[0]


def test_a_state_of_one_value_can_be_said():
    network = graded(edges=(2, 2, 5, 9))
    assert "For the state, write '2 to 5'. For the value, write 'exactly 2'." in read(network, ["2"])[0]
    assert read(network, ["exactly 2", "2 to 5", "1"]) == [0, 1, 0]


def test_learning_asks_and_reads_our_own_sample(network):
    with pytest.raises(MapindError, match=ASKS):
        mi.fit(graded(), pd.DataFrame({"h": ["a", "b"], "t": [3, 3]}))
    fitted = mi.fit(graded(), pd.DataFrame({"h": ["a"] * 7, "t (state)": [3] * 7}))
    assert fitted["t"].table[0] == pytest.approx([0.1, 0.1, 0.8])
    assert mi.fit(network, mi.sample(network, 4000))["t"].table == pytest.approx(network["t"].table, abs=0.04)


def test_names_still_serve_the_engine_and_saved_work(tmp_path):
    outcomes = mi.explain(graded(), {}, "h").stability("t").overturning
    assert [turn.outcome for turn in outcomes] == [{"t": "3"}, {"t": "2"}]
    work = Workspace(graded()).observe(outcomes[0].outcome)
    mi.save_workspace(work, tmp_path / "work.mapind.json")
    assert reading.opened_file(tmp_path / "work.mapind.json").workspace.evidence == {"t": "3"}
    linked, _ = links.read(links.write(work, Place(), lambda: work), lambda: work)
    assert linked.evidence == {"t": "3"}


def test_the_page_has_one_box_for_a_value_and_one_for_a_state():
    page = Page("explain", Workspace(graded()).with_hypothesis(["h"]))
    control(page, "evidence-node").select("t")
    control(page.run(), "evidence-value-of-t").set_value("3")
    assert page.run().workspace.evidence == {"t": "1"}
    control(page, "evidence-node").select("t")
    control(page.run(), "evidence-of-t").select("3")
    assert page.run().workspace.evidence == {"t": "3"}
