"""Costs as people type and paste them."""

import json
import re
from dataclasses import replace

import pytest

import mapind_core as mi
from mapind_core.session import costs

ASIA = mi.example_workspace("asia")
PRICED = {"xray": 1040.5, "smoke": 2.0}


@pytest.mark.parametrize(
    "pasted",
    [
        "xray\t1040.5\nsmoke\t2",
        "Test\tCost\r\nAbnormal X-ray\t1040.50\r\nSmoker\t2\r\n\r\n",
        "\ufeffabnormal x-ray\t$1,040.50\nSMOKER \t $2.00",
        "Abnormal X-ray;1.040,50 €\nSmoker;2,00 €",
        "Abnormal X-ray: 1040.5\nSmoker, 2\n",
        "xray,1040.5\nsmoke,2",
        "xray\t1040.5\t\nsmoke\t2\t\nlung\t\t",
    ],
)
def test_lines_as_people_paste_them_give_the_same_costs(pasted):
    assert costs.with_lines(ASIA, pasted) == (replace(ASIA, costs=PRICED), [])


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("xray\t-1", "Line 1.*'xray'.*from 0"),
        ("smoke\t1\nxray\tdear", "Line 2.*dear"),
        ("xray\tnan", "Line 1"),
        ("x_rays\t4o\nsmoke\t2", "Line 1.*No node 'x_rays'"),
        ("x_rays\tforty\nsmoke\t2", "Line 1.*No node 'x_rays'"),
        ("Scan\t40 EUR\nsmoke\t2", "Line 1.*No node 'Scan'"),
        ("x_rays\t4", "Line 1.*No node 'x_rays'"),
        ("Test\tCost\nxray\t4\nAbnormal X-ray\t5", "Line 3.*two costs"),
        ("xray\t4\t5", "more than two cells"),
        ("Wrong answer\t0", "wrong answer.*above zero"),
    ],
)
def test_a_bad_line_is_named(pasted, message):
    (fault,) = costs.with_lines(ASIA, pasted).faults
    assert re.search(message, str(fault))


def test_a_bad_line_costs_neither_the_other_lines_nor_what_was_there():
    before = replace(ASIA, costs={"xray": 7.0})
    pasted = costs.with_lines(before, "smoke\t2\nxary\t40\ntub\t3")
    assert (pasted.workspace.costs, len(pasted.faults)) == ({"xray": 7, "smoke": 2, "tub": 3}, 1)
    assert costs.with_lines(before, "smoke\t2").workspace.costs == {"smoke": 2}


@pytest.mark.parametrize("typed", ["€40", "40 €", "$1,040.50", "1.040,50", "1.500", "1,500", "1.5000", "1/2", "dear"])
def test_the_box_and_the_paste_read_a_cost_alike(typed):
    try:
        expected = {"xray": costs.amount(typed)}
    except mi.MapindError:
        expected = {}
    for line in (f"xray\t{typed}", f"xray {typed}"):
        pasted = costs.with_lines(ASIA, line)
        assert (pasted.workspace.costs, bool(pasted.faults)) == (expected, not expected)
    assert bool(expected) == (typed not in ("1.500", "1,500", "1/2", "dear"))


def test_the_lines_shown_read_back_and_are_saved(tmp_path):
    priced = costs.with_max_tests(costs.with_lines(ASIA, "xray\t1.125\nsmoke\t0.5\nWrong answer\t500").workspace, 2)
    assert priced.plan_terms == {"max_tests": 2, "costs": {"xray": 1.125, "smoke": 0.5}, "wrong": 500}
    assert costs.with_lines(priced, costs.as_lines(priced)) == (priced, [])
    assert costs.with_cost(priced, "xray", None).costs == {"smoke": 0.5}
    mi.save_workspace(priced, path := tmp_path / "priced.json")
    assert mi.load_workspace(path) == priced

    saved = json.loads(path.read_text("utf-8"))
    saved["settings"]["max_tests"] = 1000
    path.write_text(json.dumps(saved))
    with pytest.raises(mi.MapindError, match="from 0 to 8"):
        mi.load_workspace(path)
