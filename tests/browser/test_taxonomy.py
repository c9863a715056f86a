from playwright.sync_api import expect

from mapind_core import example, example_workspace
from mapind_core.explanation.taxonomy.model import arc_strengths, markov_blanket
from mapind_core.present.taxonomy.kinds import METHODS


def choose(dashboard, name):
    dashboard.page.locator(".st-key-tree").get_by_role("button", name=METHODS[name][1].title).click()
    return dashboard.settle().page.locator(".st-key-answer .mi-card").first


def test_a_click_on_a_branch_draws_its_figure(dashboard):
    page = dashboard.open("taxonomy").page
    for name, figure in [("update", ".js-plotly-plot"), ("blanket", ".mi-canvas"), ("sentences", ".mi-bars")]:
        expect(choose(dashboard, name)).to_contain_text(METHODS[name][1].question)
        expect(page.locator(".st-key-answer").locator(figure).first).to_be_visible()


def test_a_link_opens_a_method_and_the_threshold_moves_the_figure(dashboard):
    card = dashboard.open("taxonomy?method=same-decision").page.locator(".st-key-answer .mi-card")
    expect(card).to_contain_text("still act in 47.2% of cases")
    expect(dashboard.page.locator(".mi-contrast")).to_contain_text("93.5%")
    dashboard.page.get_by_role("slider").press("Home")
    expect(card).to_contain_text("still act in 100% of cases")
    dashboard.press("Undo")
    expect(card).to_contain_text("at least 80% sure")


def test_the_separation_tester_follows_what_is_given(dashboard):
    card = choose(dashboard.open("taxonomy"), "separation")
    expect(card).to_contain_text("is not d-separated")
    given = dashboard.main.locator('[class*="st-key-given-"]').get_attribute("class").partition("st-key-")[2].split()[0]
    dashboard.choose(given, "TB or cancer")
    expect(card).to_contain_text("Bronchitis is d-separated from Abnormal X-ray")
    dashboard.page.get_by_text("4 Remove observed").click()
    expect(dashboard.settle().main).to_contain_text("No route joins the two sides")
    assert dashboard.card("either", "graph-separation")["mark"]["text"] == "removed"


def test_on_a_large_network_the_graph_shows_all_that_the_answer_is_about(dashboard):
    in_view = """(root) => [...root.canvas.cards.keys()].filter((node) => {
      const { x, y } = root.canvas.network.canvasToDOM(root.canvas.network.getPosition(node));
      return x > 0 && y > 0 && x < root.canvas.surface.clientWidth && y < root.canvas.surface.clientHeight;
    })"""
    network = example("hepar2")
    dashboard.open("taxonomy").example("HEPAR")
    choose(dashboard, "blanket")
    (name,) = example_workspace("hepar2").hypothesis
    blanket = markov_blanket(network, name).nodes
    assert len(blanket) > 20
    assert set(dashboard.canvas("graph-blanket").evaluate(in_view)) == {name, *blanket}
    choose(dashboard, "arcs")
    strengths = arc_strengths(network)
    assert set(max(strengths, key=strengths.get)) <= set(dashboard.canvas("graph-arcs").evaluate(in_view))


def test_the_best_option_offers_an_example_and_then_answers_for_it(dashboard):
    answer = dashboard.open("taxonomy?method=best-option").press("Frost in the orchard").page.locator(".st-key-answer")
    expect(answer).to_contain_text("do nothing")
    expect(answer).to_contain_text("Dew point")
    expect(answer.locator(".js-plotly-plot")).to_be_visible()
