"""A network reads later tables and findings as it read its own table, and points out what it does not expect."""

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.cli import reading
from mapind_core.explanation.beliefs import beliefs_for
from mapind_core.formats import saved
from mapind_core.network.edits.structure import rename_node
from tests.pages.app import Page
from tests.pages.controls import control

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
BOTH = pytest.mark.parametrize("numeric", ["gaussian", "bins"])


def clinic(code=-9, rows=400):
    rng = np.random.default_rng(3)
    ill = rng.random(rows) < 0.5
    chol = rng.normal(200 + 70 * ill, 25).round()
    smoker = np.where(rng.random(rows) < 0.1 + 0.8 * ill, "yes", "no").astype(object)
    chol[:40], smoker[30:50] = code, str(code)
    return pd.DataFrame({"ill": np.where(ill, "yes", "no"), "chol": chol, "smoker": smoker})


def answers(network, chol, heading="chol", **options):
    cases = mi.run_cases(network, pd.DataFrame({heading: chol, "smoker": "yes"}), "ill", **options)
    return [case.answer for case in cases.results], cases.sheet


@BOTH
@pytest.mark.parametrize("missing", [["-9"], {"chol": [-9], "smoker": [-9]}])
def test_a_code_stays_a_gap_in_later_tables(numeric, missing, tmp_path):
    learned = mi.Workspace(mi.learn(clinic(), numeric=numeric, missing=missing))
    (tmp_path / "clinic.json").write_text(saved.write(learned))
    network = mi.load(tmp_path / "clinic.json")
    (coded, empty), sheet = answers(network, ["-9.0", ""])
    assert coded == empty and coded.assignment == ("yes",)
    assert "-9 is a missing value in 'chol'" in sheet.cautions[0] and not sheet.doubt
    assert answers(network, [-9], "TC", columns={"TC": "chol"})[0] == [empty]
    assert np.isnan(mi.understand(clinic(), network).values["chol"]).sum() == 40
    assert answers(mi.fit(network, clinic().drop(columns="chol")), [-9])[1].evidence(["-9", ""]) == {}
    assert answers(rename_node(network, "chol", "lipid"), [-9], "lipid")[1].evidence(["-9", ""]) == {}


@BOTH
def test_a_typed_code_is_refused(numeric):
    network = mi.learn(clinic(), numeric=numeric, missing=["-9"])
    with pytest.raises(mi.MapindError, match="-9 meant a missing value"):
        mi.explain(network, {"chol": -9}, "ill")
    with pytest.raises(mi.MapindError, match="-9 meant a missing value"):
        reading.evidence(network, ["chol=-9"])


def test_a_node_that_is_set_to_a_code_still_has_its_graph():
    network = mi.learn(clinic(), numeric="gaussian", missing=["-9"])
    explanation = mi.explain(network, {}, "ill", do={"chol": -9})
    shown = beliefs_for(explanation.question, explanation).marginals
    assert max(shown["ill"].values()) == pytest.approx(explanation.probability)


def test_headings_and_counts_are_read_as_in_learning():
    table = clinic().rename(columns={"chol": "TC"}).assign(n=2)
    network = mi.fit(mi.learn(clinic(), missing=[-9]), table, columns={"TC": "chol"}, weights="n")
    cases = mi.run_cases(network, table.tail(1), "ill")
    assert "chol" in cases.evidence(0) and cases.results[0].weight == 2
    assert "'TC' is the node 'chol'" in cases.sheet.cautions[0]


@BOTH
@pytest.mark.parametrize("code", [-9, -200, 999, 5000])
def test_a_far_value_is_pointed_out_and_a_usual_one_is_not(numeric, code):
    assert mi.understand(clinic(code), numeric=numeric).used["chol"].likely_codes == (str(code),)
    network = mi.learn(clinic(0), numeric=numeric, missing=[0])
    assert answers(network, [130, 235, 340, code])[1].suspects == {"chol": (str(code),)}


def test_a_code_among_words_is_pointed_out_too():
    assert mi.understand(clinic()).used["smoker"].likely_codes == ("-9",)
    assert mi.understand(clinic(), mi.learn(clinic().tail(300))).used["smoker"].likely_codes == ("-9",)


def opened(rows):
    page = Page("cases", mi.Workspace(mi.learn(clinic().tail(300)), hypothesis=("ill",)))
    page.app.main.file_uploader[0].set_value(("ward.csv", rows.encode(), "text/csv"))
    return page.run()


def test_the_page_counts_suspects_as_missing_in_numbers_and_in_words():
    page = opened("chol,smoker\n-200,yes\n,yes\n280,-9\n280,\n")
    assert "-200 in 'chol'; -9 in 'smoker'" in page.text
    chances = page.press("Count them as missing").app.dataframe[0].value.Probability.tolist()
    assert chances[0] == chances[1] and chances[2] == chances[3] and "far outside" not in page.text


def test_the_page_gives_any_column_to_any_node():
    page = opened("visit 1,chol\n300,150\n")
    assert page.app.dataframe[0].value.ill.tolist() == ["no"]
    control(page, "cases-column-node").set_value("chol")
    assert page.run().app.dataframe[0].value.ill.tolist() == ["yes"]
    assert page.press("Match by name again").app.dataframe[0].value.ill.tolist() == ["no"]
