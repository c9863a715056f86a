"""The saved file.

`version1.mapind.json` has every field of version 1, and the files in `version1/` and `version2/` were written by
the releases that had those versions. They must open for good: never change them.
"""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mapind_core as mi
from mapind_core import ContinuousNode, DiscreteNode, MapindError, Network, Workspace, formats
from mapind_core.formats import links, saved
from mapind_core.formats.examples import catalogue
from mapind_core.formats.saved import schema, version_2
from mapind_core.session import named_cases
from mapind_core.session.workspace import ReportText, Settings
from pages.parts.shell import keeper

VERSION_1 = Path(__file__).with_name("version1.mapind.json")
TEXT = VERSION_1.read_text("utf-8")
RELEASED = Path(__file__).with_name("version1")
VERSION_2 = Path(__file__).with_name("version2")

NODES = [
    DiscreteNode("Sky", ("blue", "grey", "black"), (), [0.5, 0.3, 0.2], label="Colour of the sky", position=(0, -10.5)),
    DiscreteNode("Rain", ("yes", "no"), ("Sky",), [[0.1, 0.9], [0.5, 0.5], [0.8, 0.2]], position=(0, 150)),
    ContinuousNode("Level", (), (), 0, [], 1, units="m", entered=False),
    ContinuousNode("Gauge", ["Rain"], ["Level"], [3, 1], [[0.5], [0.25]], [4, 0.25], units="m³/s", position=(200, 300)),
]
WEIR = Workspace(
    Network(NODES, "Weir", "Made up for this test."),
    {"Sky": ("grey", "black"), "Gauge": 2.5},
    ("Rain",),
    frozenset({"Level"}),
    cases={"Föhn": {"Sky": "blue"}, "At dusk": {"Sky": {"blue": 0.2, "grey": 1}}, "Nothing seen": {}},
    settings=Settings("manhattan", 0.25, 3, 0.9, "Flood", "First line\nSecond line"),
    typed={"Rain": {1: ("0,4", "")}},
)
# This has every field of today's version.
TODAY = replace(
    WEIR,
    settings=replace(WEIR.settings, standardise=True, bits=0.125),
    reports={"Föhn": ReportText("A warm wind", ""), "At dusk": ReportText("", "Hard to see")},
    open_case="At dusk",
    tests_done=("Gauge",),
    case_tests={"Föhn": ("Sky",)},
    measured=("Level",),
)


def opened(text):
    return formats.opened(text.encode(), "work.json").workspace


def test_version_1_opens():
    assert mi.load_workspace(VERSION_1) == WEIR
    assert mi.load(VERSION_1) == WEIR.network


def test_an_epsilon_of_version_1_for_several_nodes_was_in_standard_deviations():
    settings = Settings("manhattan", 0.75, 3, 0.9, standardise=True)
    expected = Workspace(WEIR.network, hypothesis=("Level", "Gauge"), settings=settings)
    assert mi.load_workspace(RELEASED / "two-nodes.mapind.json") == expected


def test_an_epsilon_of_version_1_for_jensen_shannon_was_in_bits():
    expected = Workspace(WEIR.network, hypothesis=("Level", "Gauge"), settings=Settings("jensen-shannon", bits=0.125))
    assert mi.load_workspace(RELEASED / "bits.mapind.json") == expected


def test_the_title_of_version_1_goes_to_the_case_that_was_open():
    reports = {"At dusk": ReportText("Flood", "First line\nSecond line")}
    expected = replace(WEIR, evidence=WEIR.cases["At dusk"], reports=reports, open_case="At dusk")
    assert mi.load_workspace(RELEASED / "open-case.mapind.json") == expected


def test_a_title_of_version_1_that_is_no_case_s_outlives_a_switch():
    away = named_cases.switch_case(mi.load_workspace(VERSION_1), "Föhn")
    back = named_cases.switch_case(away, "Flood")
    assert (away.settings.report_text, back.settings, back.evidence) == (("", ""), WEIR.settings, WEIR.evidence)


def test_a_tab_s_storage_of_version_1_opens():
    storage = json.loads((RELEASED / "tab.json").read_text("utf-8"))
    assert keeper.stored_workspace(json.loads(storage["mapind-rest"]) | {"network": storage["mapind-network"]}) == WEIR


@pytest.mark.parametrize("name", ["every-field", "learned"])
def test_version_2_opens_whole(name):
    """Whatever the old file says, the file that is saved from it says too."""

    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        if isinstance(old, list):
            return len(old) == len(new) and all(map(within, old, new))
        return old == new

    text = (VERSION_2 / f"{name}.mapind.json").read_text("utf-8")
    old = json.loads(text) | {"version": saved.VERSION}
    if name == "learned":  # Its fingerprints give way to the names that they held.
        del old["network"]["origin"]["fingerprint"]
        names = {"table": "the table", "rows": 30, "nodes": ["first", "same", "second"], "earlier": ["the table"]}
        old["network"]["origin"] |= names
    assert within(old, json.loads(saved.write(opened(text))))


def test_a_learned_network_of_version_2_can_still_be_cross_validated():
    network = mi.load(VERSION_2 / "learned.mapind.json")
    basis = mi.run_cases(network, mi.sample(network, 30), "same", jobs=1).judgement.basis
    assert (basis.folds, basis.source, basis.earlier) == (10, "the table", ("the table",))


def test_version_2_does_not_gain_later_fields():
    text = (VERSION_2 / "every-field.mapind.json").read_text("utf-8")
    with pytest.raises(MapindError, match="In measured: There is no such field"):
        opened(text.replace('"version": 2,', '"version": 2, "measured": [],'))


def test_a_link_of_version_2_opens_with_its_steps_and_its_measured_set():
    workspace, place = links.read((VERSION_2 / "link.txt").read_text("utf-8"), lambda: None)
    asked = mi.example_workspace("asia").observe({"xray": "yes"})
    assert workspace == replace(asked, tests_done=("xray",), measured=("smoke",))
    assert (place.picked, place.search) == (["tub"], 4)


def test_a_link_of_version_2_to_a_served_diagram_opens_although_its_utilities_were_left_out_then(monkeypatch):
    diagram = mi.example("bridge")
    then = Workspace(Network(replace(node, shown=()) for node in diagram), hypothesis=("cables",))
    kept = {key: value for key, value in saved.question_fields(then).items() if key in version_2.Question.model_fields}
    monkeypatch.setattr(saved, "question_fields", lambda _: kept)
    monkeypatch.setattr(saved, "VERSION", 2)
    link = links.write(then, schema.Place(), lambda: then)
    monkeypatch.undo()
    workspace, _ = links.read(link, lambda: Workspace(diagram, deciding=True))
    assert workspace == Workspace(diagram, hypothesis=("cables",))


def test_version_1_does_not_gain_later_fields():
    with pytest.raises(MapindError, match=r"In settings\.bits: There is no such field"):
        opened(TEXT.replace('"d": 3.0', '"bits": 0.1'))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"open_case": "At dusk"', '"open_case": "At dust"', "Line 17: .*Did you mean 'At dusk'"),
        ('"bits": 0.125', '"bits": 0', "Line 7: .*ε"),
        ('"measured": ["Level"]', '"measured": ["Levl"]', "Line 11: .*Did you mean 'Level'"),
    ],
)
def test_a_fault_in_a_later_field(old, new, message):
    with pytest.raises(MapindError, match=message):
        opened(saved.write(TODAY).replace(old, new))


@pytest.mark.parametrize("name", ["work.mapind.json", "work.mapind", "WORK.JSON.GZ"])
def test_saving_and_opening_changes_nothing(tmp_path, name):
    for workspace in [WEIR, TODAY, Workspace(), *(mi.example_workspace(example.name) for example in catalogue())]:
        mi.save_workspace(workspace, tmp_path / name)
        assert mi.load_workspace(tmp_path / name) == workspace


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_an_editor_saved_again(encoding):
    text = json.dumps(json.loads(TEXT), indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    assert formats.opened(text.encode(encoding), "work.mapind (1).json").workspace == WEIR


def test_a_network_file_opens_as_a_workspace(tmp_path):
    mi.save(mi.example("asia"), tmp_path / "asia.bif")
    assert mi.load_workspace(tmp_path / "asia.bif") == Workspace(mi.load(tmp_path / "asia.bif"))


def test_a_newer_version_is_refused_whatever_it_holds():
    with pytest.raises(MapindError, match=r"newer version of mapind \(format 4; this one reads up to 3\)"):
        opened('{"format": "mapind", "version": 4, "networks": []}')


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": true', "Line 3: .*'version'"),
        ('"format": "mapind",', "", "In format: Field required"),
        ('"hypothesis"', '"hypotheses"', "Line 5: In hypotheses: There is no such field"),
        ('"hypothesis": ["Rain"]', '"hypothesis": ["Ran"]', "Line 5: .*Did you mean 'Rain'"),
        ('"hypothesis": ["Rain"]', '"hypothesis": ["Sky"]', "Line 4: .*'Sky' .* is a hypothesis node"),
        ('{"Sky": "blue"}', '{"Sky": "bleu"}', "Line 7: In the case 'Föhn'.*no state 'bleu'"),
        ('"epsilon": 0.25', '"epsilon": -1', "Line 8: .*ε"),
        ('"threshold": 0.9', '"threshold": 9', "Line 8: .*threshold"),
        ('"row": 1', '"row": 3', "Line 9: .*no row 3"),
        ("[0.5, 0.3, 0.2]", "[0.5, 0.5]", "Line 11: The table of 'Sky' needs 3 numbers, not 2"),
        ("[0.5, 0.3, 0.2]", "[0.5, 0.3, NaN]", "Line 11: In table.2 of node 'Sky'.*finite"),
        ("0.8, 0.2]", "0.8, 0.8]", "Line 12: .*Sky = black sums to 1.6"),
        ('"parents": ["Sky"]', '"parents": ["Level"]', "Line 12: .*not a discrete node"),
        ('"parents": ["Sky"]', f'"parents": {json.dumps(["Sky"] * 100)}', "100 discrete parents"),
        ('"nodes": [', '"nodes": [' + "{}," * 5000, "more than 5,000 nodes"),
        ("2.5", "[" * 100, "deeper than 64"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(MapindError, match=message):
        opened(TEXT.replace(old, new))


def places(value):
    """Each (container, key) in a document."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("text", [TEXT, saved.write(TODAY)], ids=["version 1", "today"])
def test_any_value_anywhere_gives_a_workspace_or_a_message_with_a_line(text):
    junk = [None, True, -1, 0, 10**400, 1e308, np.nan, "", "Rain", [], [[]], ["Gauge"], [{}], {}, {"Sky": [1]}]
    document, refused = json.loads(text), 0
    for container, key in list(places(document)):
        kept = container[key]
        for container[key] in junk:
            try:
                assert isinstance(opened(json.dumps(document)), Workspace)
            except MapindError as error:
                assert "Line 1: " in str(error)
                refused += 1
        container[key] = kept
    assert refused > 1000


def test_a_save_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "work.json"
    mi.save_workspace(WEIR, path)
    with pytest.raises(MapindError, match="Nothing was saved"):
        mi.save_workspace(replace(WEIR, hypothesis=("Sky",)), path)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(MapindError, match="No space left"):
        mi.save_workspace(Workspace(), path)
    assert (mi.load_workspace(path), list(tmp_path.iterdir())) == (WEIR, [path])


def test_a_name_that_could_not_be_opened_again_is_refused(tmp_path):
    with pytest.raises(MapindError, match=r"must end in \.json"):
        mi.save_workspace(WEIR, tmp_path / "work.bif")


@pytest.mark.parametrize("first_edge", [-float("inf"), float("inf")])
def test_what_an_author_wrote_is_saved(first_edge):
    fields = {"state_labels": ("Dry", ""), "edges": (first_edge, 0.5, -first_edge), "description": "At\nnoon"}
    node = mi.DiscreteNode("depth", ("a", "b"), (), [0.5, 0.5], choice=True, **fields)
    workspace = mi.Workspace(mi.Network([node], "Well", description="How deep it is"), costs={"depth": 12.5})
    text = saved.write(workspace)
    assert "Infinity" not in text
    assert formats.opened(text.encode(), "well.json").workspace == workspace
    for costs, message in [('{"depth": -1}', "greater than or equal to 0"), ('{"deep": 1}', "No node 'deep'")]:
        with pytest.raises(MapindError, match=f"costs.*{message}"):
            formats.opened(text.replace('{"depth": 12.5}', costs).encode(), "well.json")
