import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.network.edits.structure import remove_arc
from mapind_core.session import editing
from mapind_core.session.history import History
from tests.pages.app import Page
from tests.pages.controls import control

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ASIA = mi.example_workspace("asia")


def learning_from(rows):
    page = Page("network", ASIA)
    (box,) = (box for box in page.app.file_uploader if box.key.startswith("learn-"))
    box.set_value(("clinic.csv", rows.to_csv(index=False).encode(), "text/csv"))
    return page.run()


def test_a_new_network_is_named_for_its_table():
    network = learning_from(mi.sample(ASIA.network, 50)).press("Learn").workspace.network
    assert (network.name, network.credit) == ("clinic", "Learned from clinic.csv (50 rows).")


def test_the_page_learns_with_a_target_tiers_and_a_bootstrap_that_sensitivity_then_asks():
    rows = mi.sample(ASIA.network, 200, ["smoke", "lung", "xray"])
    page = learning_from(rows)
    for key, value in {"target": "lung", "tier-1": ["xray"], "tier-2": ["smoke"], "bootstrap": 20}.items():
        control(page, f"learn-{key}").set_value(value)
        page.run()
    learned = page.press("Learn").workspace
    expected = mi.learn(rows, target="lung", tiers=[["xray"], ["smoke"]], bootstrap=20).origin
    assert (learned.network.origin.search, learned.network.origin.confidence) == (expected.search, expected.confidence)
    asked = learned.clear_evidence().with_hypothesis(["lung"])
    page.app.session_state["history"] = History(asked)
    assert "the answer held in 20 of 20 resamples" in page.go("sensitivity").text
    page.app.session_state["history"] = History(editing.apply(asked, remove_arc, *learned.network.arcs[0]))
    assert "resamples." not in page.run().text


def test_fitting_waits_for_a_word_on_a_near_heading():
    rows = mi.sample(ASIA.network, 50)
    page = learning_from(rows.rename(columns={"xray": "x_ray"}))
    control(page, "learn-aim").set_value("Only its numbers")
    assert "Is the column x_ray the node Abnormal X-ray?" in page.run().text
    assert "Learn" not in [button.label for button in page.app.button]
    (question,) = (radio for radio in page.app.radio if radio.key.startswith("learn-column-"))
    question.set_value(True)
    network = page.run().press("Learn").workspace.network
    assert network.checksum == mi.fit(ASIA.network, rows).checksum and network.name.endswith("fitted to clinic")


def typed(page, label, value):
    (box,) = (box for box in page.app.text_input if box.label == label)
    box.set_value(value)
    return page.run()


def heart():
    return pd.DataFrame({"smoker": [-9, 0, 1] * 10, "chol": [-9] * 4 + list(range(200, 278, 3))})


def test_a_likely_code_is_pointed_out_and_one_click_takes_it():
    page = learning_from(heart())
    assert "may be codes for a missing value: -9 in 'smoker'; -9 in 'chol'." in page.text
    assert "30 rows, 12 with a gap" in page.press("Count them as missing").text and "may be codes" not in page.text
    assert page.press("Learn").workspace.network.checksum == mi.learn(heart(), missing=[-9]).checksum


def test_typed_codes_and_the_header_row_are_followed_or_refused():
    page = typed(learning_from(heart()), "Codes for a missing value", "-9, 77,88")
    assert "30 rows, 12 with a gap" in page.text and "No cell holds '77,88'" in page.text
    assert "The header cannot be 'top'" in typed(page, "Header row", "top").text
    assert "Learn" not in [button.label for button in page.app.button]
    assert "31 rows" in typed(page, "Header row", "none").text


def test_cut_points_outlast_a_change_of_codes_and_wrong_ones_stop_the_work():
    page = learning_from(heart())
    page.app.session_state["learn-option-1-cuts"] = {"chol": "220,240"}
    assert "'220,240' could be one number or two" in page.run().text
    assert "Learn" not in [button.label for button in page.app.button]
    page.app.session_state["learn-option-1-cuts"] = {"chol": "220, 240"}
    network = typed(page, "Codes for a missing value", "-9").press("Learn").workspace.network
    assert network["chol"].states == ("<220", "220 to 240", ">=240")


def test_a_columns_own_codes_go_with_the_table_to_cases_and_with_the_network():
    page = learning_from(heart()).press("Count them as missing").press("Learn")
    page.app.session_state["history"] = History(page.workspace.with_hypothesis(["smoker"]))
    (judge,) = (button.label for button in page.go("cases").app.button if button.label.startswith("Judge it"))
    assert "And in single columns: -9 in smoker; -9 in chol" in page.press(judge).text
    assert "no state '-9'" not in page.text and "As when the network was learned" not in page.text
    said = page.press("Forget those codes").text
    assert "no state '-9'" not in said and "As when the network was learned, -9 is a missing value" in said
