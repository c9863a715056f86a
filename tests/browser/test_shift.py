import re

import pytest
from playwright.sync_api import expect

from mapind_core import Network, formats
from tests.continuous_oracle import normal

_PEAK = """(plot) => {
  const { x, y } = plot._fullData.find((trace) => trace.name === "After this outcome");
  return x[y.indexOf(Math.max(...y))];
}"""


@pytest.fixture
def river(dashboard):
    """The page opens on a discrete question, and is one click from a Gaussian one."""
    return dashboard.open("shift").press("River temperature")


def lead(dashboard):
    return dashboard.page.locator(".st-key-shift-lead")


def what_if(dashboard):
    return dashboard.page.locator(".st-key-what-if")


def test_the_slider_moves_the_curve_and_the_sentence_before_it_is_let_go(river):
    expect(lead(river)).to_contain_text("Water temperature by less than 1 °C in 42.4% of cases")
    expect(what_if(river)).to_contain_text("If Dissolved oxygen: 9.58 mg/L, Water temperature goes from 20.0 to 17.7")
    assert river.plot("posterior").evaluate(_PEAK) == pytest.approx(17.68)

    river.hold_slider(0.45)
    expect(what_if(river)).to_contain_text("within ε")
    reading = float(re.search(r": ([\d.]+)\smg/L", what_if(river).inner_text())[1])
    assert 8.75 < reading < 9
    assert river.plot("posterior").evaluate(_PEAK) == pytest.approx(20 - 4 * (reading - 9))


def test_a_heatmap_cell_loads_its_set(river):
    for nodes, said in [
        (["probe"], "Measuring Cheap oxygen probe moves"),
        (["probe", "oxygen"], "along the worst direction"),
        (["sunshine"], "Measuring only Sunshine cannot move"),
    ]:
        river.page.mouse.move(0, 0)  # so that the way to the cell crosses no other
        river.settle().click_cell(nodes)
        expect(river.main).to_contain_text(said)


def test_the_picker_can_swap_one_node_for_another(river):
    river.press("Remove Dissolved oxygen").choose("measured-nodes", "Cheap")
    expect(lead(river)).to_contain_text("Measuring Cheap oxygen probe moves")


def test_epsilon_is_chosen_on_its_curve_and_outlives_the_page(river):
    picks = river.plot("strength-curve").evaluate("(plot) => Array.from(plot._fullData[1].customdata)")
    epsilon = min(picks, key=lambda pick: abs(pick - 3))
    river.click_point(epsilon, "strength-curve")
    expect(lead(river)).to_contain_text(f"by less than {epsilon:g} °C")
    expect(lead(river)).to_contain_text("On average yes, but not in ")
    river.settle().go("Explain").go("Posterior shift")
    expect(lead(river)).to_contain_text(f"by less than {epsilon:g} °C")

    river.page.locator(".st-key-distance").get_by_text("Jensen-Shannon").click()
    expect(lead(river)).to_contain_text("by less than 0.05 bits")
    expect(lead(river)).to_contain_text("never below 0.17 bits")


def test_a_reach_of_zero_is_refused(river):
    field = river.page.locator(".st-key-d input")
    field.fill("0")
    field.press("Enter")
    expect(river.page.locator(".mi-reason")).to_contain_text("d must be a finite number above zero")
    expect(field).to_have_value("0")
    expect(lead(river)).to_contain_text("95.4%")


def test_the_controls_come_back_with_their_values(river):
    river.example("Chest clinic").press("River temperature")
    expect(river.page.locator(".st-key-d input")).to_have_value("2")
    expect(river.page.get_by_role("radio", name="Euclidean")).to_be_checked()
    expect(river.page.locator(".st-key-measured-nodes")).to_contain_text("Dissolved oxygen")


def test_a_hybrid_network_offers_its_own_continuous_nodes(dashboard):
    dashboard.open("shift").example("Pump").choose("continuous", "Flow")
    expect(lead(dashboard)).to_contain_text("the best estimate of Flow")
    expect(lead(dashboard)).to_contain_text("At worst is not defined here")


def test_tiny_units_and_odd_names(dashboard):
    name = "![x](x.png) <b>"
    net = Network([normal("y", 1e-12), normal(name, 1e-12, y=1)])
    dashboard.open("shift").upload("tiny.json", formats.write(net, ".json")).choose("continuous", "y")
    expect(lead(dashboard)).to_contain_text(f"Measuring {name} moves the best estimate of y by less than 5e-07")
    dashboard.hold_slider(0.1)
    assert -2.2e-6 < dashboard.plot("posterior").evaluate(_PEAK) < -1.8e-6
