"""Tables in the shapes that public data have, and the controls that say what they mean."""

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi

RNG = np.random.default_rng(0)
CHOL = RNG.normal(240, 40, 60).round()
GROUP = list("ab") * 30
LONG = RNG.integers(10**5, 10**6, 60)


def kind(heading, cells):
    return mi.understand(pd.DataFrame({heading: cells, "group": GROUP}), numeric="gaussian").columns[0].kind


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("ticket", [f"K/{n}" if i % 5 == 0 else str(n) for i, n in enumerate(LONG)], "left out"),
        ("ticket", [f"PC {n}" if i % 4 == 0 else str(n) for i, n in enumerate([*LONG[:45], *LONG[:15]])], "left out"),
        ("RespondentID", LONG, "left out"),
        ("HorseId", LONG, "left out"),
        ("PATIENTID", LONG, "left out"),
        ("id_patient", [*LONG[:50], *LONG[:10]], "left out"),
        ("Hospital Number", [*LONG[:57], *LONG[:3]], "left out"),
        ("row", RNG.permutation(60) + 1, "left out"),
        ("site_id", list(range(101, 113)) * 5, "states"),
        ("boat", [*range(1, 17), *"ABCD"] * 3, "states"),
        ("uric acid", LONG, "numbers"),
        ("number of visits", RNG.permutation(900)[:60], "numbers"),
        ("chol", ["n.d.", "2o0", *CHOL[2:]], "numbers"),
        ("chol", ["<100", "n.d.", "2o0", *CHOL[3:]], "bins"),
    ],
)
def test_an_identifier_is_left_out_and_a_measurement_is_not(heading, cells, expected):
    assert kind(heading, cells) == expected


def test_an_identifier_can_be_taken_in():
    data = mi.understand(pd.DataFrame({"id": LONG, "group": GROUP}), kinds={"id": "numbers"})
    assert data.values["id"].tolist() == LONG.tolist()


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([-9, -9, *CHOL], ("-9",)),
        ([0, 0, 999, *CHOL], ("0", "999")),
        ([-9, 3, 7] * 4, ("-9",)),
        ([0, 1, 9] * 4, ("9",)),
        ([1, 2, 3, 98, 99] * 4, ("99", "98")),
        ([-1, *range(18, 90)], ("-1",)),
        ([-1, 0, 1] * 4, ()),
        (list(range(-9, 100)), ()),
        ([0] * 30 + list(range(100, 9000, 170)), ()),
        ([*CHOL, 564], ()),
    ],
)
def test_a_code_far_from_the_other_values_is_pointed_out(cells, codes):
    assert mi.understand(pd.DataFrame({"x": cells})).columns[0].likely_codes == codes


@pytest.mark.filterwarnings("error::UserWarning", "ignore:60 rows")
def test_named_codes_are_gaps_in_every_call():
    rows = pd.DataFrame({"smoker": [-9, 0, 1] * 20, "chol": [-9.0] * 10 + list(CHOL[10:])})
    with pytest.warns(UserWarning, match="codes for a missing value: -9 in 'smoker'; -9 in 'chol'.*'missing'"):
        mi.learn(rows)
    learned = mi.learn(rows, numeric="gaussian", missing=["-9"])
    assert learned["smoker"].states == ("0", "1") and learned["chol"].intercept == pytest.approx(CHOL[10:].mean())
    assert mi.fit(learned, rows, missing=["-9"]).checksum == learned.checksum
    with pytest.warns(UserWarning, match="-9 in 'chol'"):
        mi.fit(learned.with_origin(None), rows, missing={"smoker": -9})
    data = mi.understand(rows, missing=["-9", "99,999"])
    assert data.to_frame()["gaps"].tolist() == [20, 10] and data.unused_codes == ("99,999",)


@pytest.mark.parametrize("second", [",Response,Response", ",yes or no,mg/dl"])
def test_a_second_header_row_is_left_out_and_named(tmp_path, second):
    body = "".join(f"{n},{group},{chol}\n" for n, group, chol in zip(LONG, GROUP, CHOL, strict=True))
    (path := tmp_path / "survey.csv").write_text(f"RespondentID,group,chol\n{second}\n{body}")
    data = mi.understand(path, numeric="gaussian")
    assert {name: column.states for name, column in data.used.items()} == {"group": ("a", "b"), "chol": ()}
    assert data.rows == 60 and not data.fault and "Row 2 seems to be a second header row" in data.cautions[0]
    assert mi.understand(mi.read_table(path, header=1)).rows == 61
    named = mi.understand(mi.read_table(path, header=(1, 2)))
    assert named.rows == 60 and not named.notes


def test_a_rare_first_row_is_no_header():
    assert mi.understand(pd.DataFrame({"a": ["yes"] + ["no"] * 30, "b": ["yes"] + ["no"] * 30})).rows == 31


@pytest.mark.parametrize(
    "cuts", [[200, 240], (240.0, 200), np.array([200, 240]), "200, 240", "200 and 240", "200,0; 240"]
)
def test_cut_points_make_the_states(cuts):
    rows = pd.DataFrame({"chol": [150, 199.9, 200, 239, 240, 241, 300], "age": np.arange(7) + 0.5})
    learned = mi.learn(rows, numeric="gaussian", cuts={"Chol": cuts}, forbidden=[("chol", "age")])
    assert learned["chol"].states == ("<200", "200 to 240", ">=240") and not learned.is_discrete("age")
    assert learned["chol"].table == pytest.approx([0.3, 0.3, 0.4])
    assert mi.marginals(learned, {"chol": 200})["chol"]["200 to 240"] == 1


def test_a_bin_that_no_row_falls_in_is_kept_and_named():
    with pytest.warns(UserWarning, match="no row falls in '<5.2'"):
        assert mi.learn(pd.DataFrame({"chol": CHOL}), cuts={"chol": 5.2})["chol"].states == ("<5.2", ">=5.2")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cuts": {"chol": "200,240"}}, "'200,240' could be one number or two"),
        ({"cuts": {"chol": "200 mg"}}, "cut points of 'chol'.*'mg' is not a number"),
        ({"cuts": {"chol": [float("nan")]}}, "finite"),
        ({"cuts": {"chol": []}}, "from 1 to 49"),
        ({"cuts": [200]}, "must map"),
        ({"cuts": {"col": [200]}}, "Did you mean 'chol'"),
        ({"cuts": {"chol": [200]}, "kinds": {"chol": "numbers"}}, "has cut points"),
        ({"cuts": {"chol": [200]}, "network": mi.example("asia")}, "new network"),
    ],
)
def test_wrong_cut_points_are_refused(options, words):
    with pytest.raises(mi.MapindError, match=words):
        mi.learn(pd.DataFrame({"chol": CHOL}), **options)
