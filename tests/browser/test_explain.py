import csv
import gzip
import io
import re
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.base.assets import ASSETS
from mapind_core.present.sentences import percent

ONE_NODE = "variable lone { type discrete [ 2 ] { up, down }; } probability ( lone ) { table 0.7, 0.3; }"
ALL_IN_SIGHT = """({ canvas }) => [...canvas.boxes().values()].every(({ x, y, w, h }) => [-1, 1].every((side) => {
  const corner = canvas.network.canvasToDOM({ x: x + side * w, y: y + side * h });
  const { clientWidth, clientHeight } = canvas.surface;
  return corner.x >= 0 && corner.y >= 0 && corner.x <= clientWidth && corner.y <= clientHeight;
}))"""


def shown(dashboard, node):
    return {state["name"]: state.get("p") for state in dashboard.card(node)["states"]}


def test_it_opens_on_a_worked_example_that_fits_the_window(dashboard):
    dashboard.open()
    expect(dashboard.main).to_contain_text("Bronchitis: yes (81.1%).")
    expect(dashboard.main).to_contain_text(
        "Neither of these 2 tests can change the answer alone, but together they can."
    )
    expect(dashboard.plot()).to_be_in_viewport(ratio=1)
    expect(dashboard.canvas()).to_be_in_viewport(ratio=1)


def test_a_click_observes_a_state_and_another_retracts_it(dashboard):
    dashboard.open().click_state("smoke", "no")
    expected = mi.marginals(mi.example("asia"), {"dysp": "yes", "asia": "yes", "smoke": "no"})
    assert shown(dashboard, "lung") == pytest.approx(expected["lung"])
    expect(dashboard.main).to_contain_text(f"Bronchitis: yes ({percent(expected['bronc']['yes'])})")
    expect(dashboard.plot()).not_to_contain_text("Smoker")
    dashboard.click_state("smoke", "no")
    expect(dashboard.main).to_contain_text("81.1%")
    assert dashboard.press("Undo").card("smoke")["role"] == "evidence"
    assert dashboard.press("Redo").card("smoke")["role"] == "free"
    assert dashboard.press("Clear evidence").card("dysp")["role"] == "free"


def test_no_click_of_a_quick_run_is_lost_or_counted_twice(dashboard):
    dashboard.open()
    points = [dashboard.card_point(node, "state", "yes") for node in ("xray", "smoke", "lung")]
    for point in points * 3:
        dashboard.page.mouse.click(*point)
    dashboard.settle()
    assert [dashboard.card(node)["role"] for node in ("xray", "smoke", "lung")] == ["evidence"] * 3


def test_the_liver_case_entered_by_clicking(dashboard):
    dashboard.open().upload("hepar2.bif.gz", gzip.compress((ASSETS / "examples" / "hepar2.bif").read_bytes()))
    expect(dashboard.main).to_contain_text("What do you want explained?")
    dashboard.click_card("PBC", "ask")
    findings = {"sex": "female", "age": "age51_65", "fatigue": "present", "itching": "present", "jaundice": "present"}
    for node, state in findings.items():
        dashboard.click_state(node, state)
    expect(dashboard.main).to_contain_text("PBC: present (82.7%).")
    expect(dashboard.main).to_contain_text("No observation alone can change the answer, but 12 pairs can.")
    expect(dashboard.main).to_contain_text("Of 53 other nodes, none can change the answer alone")
    sheet = dashboard.click_cell(["ama", "ESR"]).page.locator(".mi-picked")
    expect(sheet).to_contain_text("(strength): 71.4%")
    expect(sheet).to_contain_text(
        "If ama: absent and ESR: a14_0 (a chance of 28.6%), the answer becomes PBC: absent (51.7%)."
    )
    dashboard.press("Try this outcome")
    expect(dashboard.main).to_contain_text("PBC: absent (51.7%).")
    expect(sheet).to_have_count(0)


def test_a_cell_can_be_clicked_again_and_the_colour_can_show_gain(dashboard):
    dashboard.open().click_cell(["smoke"]).press("Close").click_cell(["smoke"])
    expect(dashboard.main).to_contain_text("Observing only Smoker cannot change the answer.")
    dashboard.main.get_by_text("gain", exact=True).click()
    expect(dashboard.plot()).to_contain_text("Gain: rise in the chance of being right")


def test_refused_clicks_say_why_and_change_nothing(dashboard):
    dashboard.open().click_state("tub", "yes").click_state("either", "no")
    expect(dashboard.refusal).to_contain_text("These findings cannot all be true")
    assert dashboard.card("either")["role"] == "free"
    dashboard.click_state("bronc", "yes")
    expect(dashboard.refusal).to_contain_text("is a hypothesis node")
    assert dashboard.press("Undo").card("tub")["role"] == "free"
    expect(dashboard.refusal).to_have_count(0)


def test_the_picker_takes_every_kind_of_discrete_finding(dashboard):
    dashboard.open().example("CHILD").press("Clear evidence")
    dashboard.choose("evidence-node", "Sick").choose("evidence-of-Sick", "yes")
    dashboard.choose("evidence-node", "Chest X-ray").sidebar.get_by_text("One of several").click()
    dashboard.settle().choose("states-evidence-of-ChestXray", "normal", "plethoric").press("Observe")
    dashboard.choose("evidence-node", "Grunting report").sidebar.get_by_text("Likelihoods").click()
    dashboard.settle().sidebar.get_by_label("Likelihood 2").fill("0.25")
    dashboard.press("Observe")
    findings = {"Sick": "yes", "ChestXray": ["Normal", "Plethoric"], "GruntingReport": {"yes": 1, "no": 0.25}}
    assert shown(dashboard, "Disease") == pytest.approx(mi.marginals(mi.example("child"), findings)["Disease"])
    assert dashboard.press("Retract").card("Sick")["role"] == "free"
    dashboard.choose("hypothesis", "Sick")
    assert dashboard.card("Sick")["role"] == dashboard.card("Disease")["role"] == "hypothesis"


def test_a_broken_file_is_named_and_nothing_is_lost(dashboard):
    dashboard.open().click_state("smoke", "yes").upload("broken.bif", ONE_NODE.replace("0.3", "0.9"))
    expect(dashboard.refusal).to_contain_text("In the table of 'lone'")
    assert dashboard.card("smoke")["role"] == "evidence"
    dashboard.upload("broken.bif", ONE_NODE)
    assert dashboard.card("lone")
    assert dashboard.press("Undo").card("smoke")["role"] == "evidence"


def test_names_stay_text_on_every_page_and_in_the_csv(dashboard, tmp_path):
    image, markup, formula = "![a](http://127.0.0.1:9/a.png)", "<img src=//127.0.0.1:9/b><b>b</b>", "=1+1 **c**"
    states = (":smile: <i>x</i>", "$y$ [z](//127.0.0.1:9)")
    nodes = [mi.DiscreteNode("cause", states, (), [0.6, 0.4], label=image)]
    for name, label in (("b", markup), ("c", formula)):
        nodes.append(mi.DiscreteNode(name, states, ("cause",), [[0.9, 0.1], [0.2, 0.8]], label=label))
    mi.save_workspace(mi.Workspace(mi.Network(nodes, image)), tmp_path / "odd.json")
    dashboard.open().upload(f"{formula}.json", (tmp_path / "odd.json").read_bytes()).click_card("cause", "ask")
    expect(dashboard.main).to_contain_text(f"{image}: {states[0]} (60.0%).")
    expect(dashboard.plot()).to_contain_text("<b>b</b>")
    dashboard.click_cell(["b"])
    expect(dashboard.main).to_contain_text(f"If {markup}: {states[1]}")

    dashboard.press("Close").main.get_by_text("as a table").click()
    with dashboard.page.expect_download() as download:
        dashboard.press("Download CSV")
    cells = [row[0] for row in csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))]
    assert {markup, f"'{formula}"} < set(cells)

    dashboard.go("Subsets").click_state("b", states[1])
    expect(dashboard.sidebar).to_contain_text(f"{markup}: {states[1]}")
    assert dashboard.page.locator("[src*='127.0.0.1:9/'], [href*='127.0.0.1:9'], .katex").count() == 0


def test_a_dragged_card_stays_where_it_was_put(dashboard):
    before = dashboard.open().card("smoke")
    x, y = dashboard.card_point("smoke")
    after = dashboard.drag((x, y), (x + 40, y - 20)).go("Subsets").card("smoke")
    assert after["x"] > before["x"] + 20 and after["y"] < before["y"] - 10 and after["role"] == "free"
    assert dashboard.press("Undo").card("smoke")["x"] == before["x"]


@pytest.mark.parametrize(
    ("title", "node", "state"),
    [("ALARM", "LVFAILURE", "TRUE"), ("CHILD", "CardiacMixing", "Mild"), ("HEPAR2", "ama", "absent")],
)
def test_cards_can_be_read_on_opening_and_do_not_move_on_a_click(dashboard, title, node, state):
    dashboard.open().example(title)
    assert dashboard.canvas().evaluate("(root) => root.canvas.network.getScale()") > 0.6
    assert dashboard.canvas().evaluate(ALL_IN_SIGHT)
    point = dashboard.card_point(node, "state", state)
    assert dashboard.click_state(node, state).card(node)["role"] == "evidence"
    assert dashboard.card_point(node, "state", state) == pytest.approx(point, abs=2)


def test_one_node_and_so_no_candidates(dashboard):
    dashboard.open().upload("one.bif", ONE_NODE).click_card("lone", "ask")
    expect(dashboard.main).to_contain_text("lone: up (70.0%).")
    expect(dashboard.main).to_contain_text("Nothing is left to observe.")
    expect(dashboard.go("Subsets").main).to_contain_text("Nothing is left to observe.")


def test_a_continuous_node_asks_for_its_value(dashboard):
    example = mi.example_workspace("river")
    (target,), node = example.hypothesis, example.candidates[0]
    dashboard.open().example("River")
    expect(dashboard.plot()).to_contain_text("ε-strength")
    dashboard.click_cell([node])
    expect(dashboard.main).to_contain_text("on average")
    dashboard.press("Close").click_card(node, "value").page.keyboard.type("12.5\n")
    assert dashboard.settle().card(node)["value"]["text"] == "= 12.5"
    belief = mi.marginals(example.network, {**example.evidence, node: 12.5})[target]
    mean, spread = map(float, dashboard.card(target)["value"]["text"].split(" ± "))
    assert (mean, spread) == pytest.approx((belief.mean, belief.std), rel=0.01)
    said = dashboard.canvas().locator(".mi-spoken")
    expect(said).to_be_empty()
    dashboard.keys("Enter")  # once too often, which only shows the cursor
    assert [dashboard.card(name)["role"] for name in (target, node)] == ["hypothesis", "evidence"]
    expect(said).to_contain_text(f"Retract the finding for {example.network.title(node)}")
    dashboard.keys("Enter").keys("Enter").page.keyboard.type("13\n")
    assert dashboard.settle().card(node)["value"]["text"] == "= 13"
    expect(said).to_contain_text("Retract the finding")
    assert dashboard.click_card(node, "value").card(node)["role"] == "free"


def test_continuous_candidates_are_marked_as_estimates(dashboard):
    dashboard.open().example("Pump")
    expect(dashboard.main).to_contain_text("an estimate")
    expect(dashboard.plot()).to_contain_text("≈")


def test_two_users_do_not_see_each_other(new_dashboard):
    new_dashboard().open().click_state("smoke", "no")
    assert new_dashboard().open().card("smoke")["role"] == "free"


def test_an_empty_network(dashboard, tmp_path):
    mi.save_workspace(mi.Workspace(), tmp_path / "empty.json")
    dashboard.open().upload("empty.json", (tmp_path / "empty.json").read_bytes())
    expect(dashboard.main).to_contain_text("This network has no nodes.")
    expect(dashboard.go("Subsets").main).to_contain_text("This network has no nodes.")


def test_a_network_too_tangled_for_bars_is_still_drawn(dashboard, tmp_path):
    roots = [mi.DiscreteNode(f"r{i}", "abcdefgh", (), np.full(8, 1 / 8)) for i in range(14)]
    pairs = combinations([root.name for root in roots], 2)
    links = [mi.DiscreteNode("_".join(pair), "ny", pair, np.full((8, 8, 2), 0.5)) for pair in pairs]
    tangled = mi.Workspace(mi.Network([*roots, *links]), evidence={link.name: "y" for link in links})
    mi.save_workspace(tangled, tmp_path / "tangled.json")
    dashboard.open().upload("tangled.json", (tmp_path / "tangled.json").read_bytes())
    expect(dashboard.canvas()).to_contain_text(re.compile("The cards have no bars. .* of memory"))
    dashboard.click_card("r0", "ask")
    expect(dashboard.main).to_contain_text("This question cannot be answered.")
    assert "p" not in dashboard.card("r0")["states"][0]


def test_the_nodes_of_a_clicked_cell_are_brought_into_the_graph(dashboard):
    assert dashboard.open().example("HEPAR2").card("platelet") is None
    dashboard.plot().get_by_text("No room for").click()
    assert dashboard.click_cell(["bilirubin", "platelet"]).card("platelet")["mark"]["text"] == "in the set"
