import re

from playwright.sync_api import expect

from mapind_core.base.assets import ASSETS
from tests.browser.driver import serving


def test_it_finds_the_pair_of_the_two_coins(dashboard):
    coins = dashboard.open("subsets").example("Two coins")
    expect(coins.main).to_contain_text("can change the answer alone, but together they can.")
    expect(coins.main).to_contain_text("together can: the answer holds in 60.0% of cases.")
    expect(coins.main).to_contain_text("Every set of the 2 candidates is settled.")
    expect(coins.main.get_by_text(re.compile("With only .* observed, no outcome can change"))).to_have_count(2)
    assert coins.card("second")["mark"]["text"] == coins.card("same")["mark"]["text"] == "can change it"
    coins.click_cell(["second", "same"]).press("Try this outcome")
    expect(coins.main).to_contain_text("First coin: tails (100%)")


def test_any_set_can_be_tried(dashboard):
    dashboard.open("subsets").choose("any-set", "Smoker")
    expect(dashboard.main).to_contain_text("The answer is MAP-independent of this set.")
    dashboard.choose("any-set", "Abnormal X-ray")
    expect(dashboard.main).to_contain_text("Observing Smoker and Abnormal X-ray can change the answer.")


def test_every_page_respects_what_can_be_observed(dashboard):
    dashboard.open("subsets").all_observable("asia").sidebar.get_by_text("What can be observed").click()
    dashboard.sidebar.get_by_text("Only these").click()
    dashboard.settle().choose("observable", "Smoker")
    expect(dashboard.main).to_contain_text("With only this one test, nothing can change the answer.")
    expect(dashboard.go("Explain").main).to_contain_text("A stable answer need not be a correct one.")
    expect(dashboard.plot()).not_to_contain_text("Tuberculosis")


def test_a_deeper_search_can_be_stopped_and_keeps_what_it_found(dashboard):
    dashboard.open("subsets").example("HEPAR2")
    deeper, go_on = (dashboard.main.get_by_role("button", name=name) for name in ("Search deeper", "Go on"))
    expect(deeper.or_(go_on)).to_be_visible(timeout=60_000)
    if go_on.count():  # on a slow machine the quick search runs out of time
        go_on.click()
    deeper.click(timeout=120_000)
    dashboard.main.get_by_role("button", name="Stop").click()
    expect(dashboard.main).to_contain_text("Stopped after", timeout=60_000)
    expect(dashboard.main).to_contain_text("Every set of up to 3 nodes is settled.")
    expect(dashboard.main).to_contain_text("12 of 2 nodes")


def test_a_continuous_hypothesis_is_judged_against_epsilon(dashboard):
    dashboard.open("subsets").example("River")
    expect(dashboard.main).to_contain_text("would move the answer by more than 1 °C in 57.6% of cases")
    epsilon = dashboard.page.locator(".st-key-epsilon input")
    epsilon.fill("-1")
    epsilon.press("Enter")
    expect(dashboard.page.locator(".mi-reason")).to_contain_text("above zero")
    epsilon.fill("1000")
    epsilon.press("Enter")
    expect(dashboard.main).to_contain_text("to observe is likely to move the answer by more than 1,000 °C.")


def test_a_deep_link_can_be_the_first_request_and_the_command_opens_a_file(new_dashboard, tmp_path):
    (tmp_path / "my coins.bif").write_bytes((ASSETS / "examples" / "coins.bif").read_bytes())
    with serving(tmp_path, "my coins.bif") as url:
        dashboard = new_dashboard(url).open("subsets").click_card("first", "ask")
        expect(dashboard.main).to_contain_text("second and same together can")
        dashboard.page.close()


def test_epsilon_stays_on_show_across_pages_and_after_a_page_that_stopped_short(dashboard):
    epsilon = dashboard.open().example("River").page.locator(".st-key-epsilon input")
    epsilon.fill("1000")
    epsilon.press("Enter")
    dashboard.settle().go("Subsets")
    expect(epsilon).to_have_value("1000")
    dashboard.go("Explain")
    expect(epsilon).to_have_value("1000")
    dashboard.click_card("water", "ask")
    expect(epsilon).to_have_count(0)
    dashboard.press("Undo")
    expect(epsilon).to_have_value("1000")


def test_a_set_that_has_to_be_estimated_can_be_tried(dashboard):
    dashboard.open("subsets").example("Pump").choose("any-set", "Flow", "Bearing temperature", "Motor current")
    sheet = dashboard.page.locator(".mi-picked")
    expect(sheet).to_contain_text("Observing Bearing temperature, Flow and Motor current can change the answer.")
    expect(sheet).to_contain_text("an estimate")
