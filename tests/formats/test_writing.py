"""What is written is read back the same, by mapind and by pgmpy."""

import gzip
import os
import re
import xml.etree.ElementTree as ET
from dataclasses import fields, replace

import numpy as np
import pyagrum
import pytest
from pgmpy.models import LinearGaussianBayesianNetwork
from pgmpy.readwrite import BIFReader, NETReader, XDSLReader

import mapind_core as mi
from mapind_core import formats
from mapind_core.base.errors import listed
from mapind_core.formats.examples import catalogue
from mapind_core.formats.file_notes import PYAGRUM_XDSL
from mapind_core.session.workspace import ReportText, Settings
from tests.formats.sampling import noted, read

PGMPY = {".bif": BIFReader, ".net": NETReader, ".xdsl": XDSLReader}
AWKWARD = [
    *["(0,5]", "<5", "a b", " a", "a;b", "a|b", "{a}", 'say "a"', "a\\n", "a\nb", "a//b", "/*", "50%", "é", "<&>"],
    *["table1", "default", "lymph node status", "states = (a)", "data = 1", "variable", "a probability", "None", "01"],
]


def random_network(rng):
    nodes = []
    for i in range(6):
        parents = [nodes[j] for j in rng.permutation(i)[: rng.integers(4)]]
        states = [f"s{k}" for k in range(rng.integers(2, 5))]
        table = rng.dirichlet([0.1] * len(states), [len(parent.states) for parent in parents])
        nodes.append(mi.DiscreteNode(f"n{i}", states, [parent.name for parent in parents], table, position=(i, 0)))
    return mi.Network(nodes[::-1], "random")


def changed(network, name, /, **fields):
    return mi.Network([replace(node, **fields) if node.name == name else node for node in network], network.name)


def placed(network):
    return network.replaced(replace(node, position=(200 * i, 0)) for i, node in enumerate(network))


def assert_pgmpy_reads(network, suffix):
    model = PGMPY[suffix](string=formats.write(network, suffix).decode()).get_model()
    assert set(model) == set(network.nodes)
    for node in network:
        cpd = model.get_cpds(node.name)
        assert (cpd.variables[1:], cpd.state_names[node.name]) == (list(node.parents), list(node.states))
        assert np.array_equal(np.moveaxis(cpd.values, 0, -1), node.table)


def read_back(network, suffix):
    """In the original's order of nodes, since XDSL puts parents first."""
    back = formats.opened(formats.write(network, suffix), f"back{suffix}").workspace.network
    assert len(back.nodes) == len(network.nodes)
    return back.replaced(back[name] for name in network.nodes)


@pytest.mark.parametrize("suffix", PGMPY)
@pytest.mark.parametrize("seed", range(3))
def test_random_networks_come_back_exactly(suffix, seed):
    network = random_network(np.random.default_rng(seed))
    assert read_back(network, suffix) == network
    assert_pgmpy_reads(network, suffix)


@pytest.mark.parametrize("suffix", PGMPY)
@pytest.mark.parametrize("seed", range(3))
def test_the_only_note_is_of_the_nodes_that_pyagrum_misreads(suffix, seed, tmp_path):
    network = random_network(np.random.default_rng(seed))
    (path := tmp_path / f"random{suffix}").write_bytes(formats.write(network, suffix))
    theirs, misread = pyagrum.loadBN(str(path)), []
    for node in network:
        table = theirs.cpt(node.name)
        axes = [table.names[::-1].index(name) for name in (*node.parents, node.name)]
        if not np.allclose(table.toarray().transpose(axes), node.table, atol=1e-5):
            misread.append(node.name)
    assert bool(misread) == (suffix == ".xdsl")
    assert formats.caveats(network, suffix) == ([PYAGRUM_XDSL.format(listed(misread))] if misread else [])


@pytest.mark.parametrize("suffix", formats.WRITABLE)
def test_details_come_back(suffix):
    network, name = (read("line.json"), "x") if suffix == ".json" else (read("rows.bif"), "wet")
    network = placed(changed(network, name, description="Read at noon.\nSee C:\\notes; units vary."))
    network = changed(network, name, label='A "b"; {c} = d', units="µg/L", position=(-4.0, 7.0), entered=False)
    network = mi.Network(network, "Hidden variables", "Its probability tables: https://example.org/a; b")
    network = network.replaced(description="Two\nlines")
    assert read_back(network, suffix) == network
    if suffix in PGMPY:
        assert_pgmpy_reads(network, suffix)


@pytest.mark.parametrize("suffix", PGMPY)
def test_awkward_text_is_kept_or_reported(suffix):
    unreported = []
    for i, text in enumerate(AWKWARD):
        for name, state, label in [(f"s{i}", text, ""), (f"l{i}", "a", " ".join(text.split())), (text, "a", "")]:
            parent = mi.DiscreteNode(name, (state, "b"), (), [0.2, 0.8], label=label if label != name else "")
            child = mi.DiscreteNode(f"c{len(unreported)}", ("a", "b"), (name,), [[0.1, 0.9], [0.6, 0.4]])
            network = placed(mi.Network([parent, child], "awkward"))
            file = formats.exported(network, suffix)
            if noted(file, "forbids"):
                back = formats.read(file.data, f"back{suffix}")
                first = back[back.nodes[0]]
                assert suffix != ".bif" and " ".join(text.split()) in (back.title(first.name), *first.state_labels)
                continue
            assert read_back(network, suffix) == network, text
            if not any("pgmpy" in caveat for caveat in formats.caveats(network, suffix)):
                unreported += network
    assert len(unreported) > len(AWKWARD)
    assert_pgmpy_reads(mi.Network(unreported, "awkward"), suffix)


@pytest.mark.parametrize(("name", "suffix"), [("pump", ".net"), ("ecoli70", ".net"), ("ecoli70", ".json")])
def test_continuous_nodes_come_back_exactly(name, suffix):
    assert read_back(mi.example(name), suffix) == mi.example(name)


def test_genie_gets_standard_deviations():
    assert b"Normal(0,0.5)" in formats.write(read("line.json"), ".xdsl")
    assert read_back(placed(read("line.json")), ".xdsl") == placed(read("line.json"))


def test_pgmpy_reads_gaussian_json(tmp_path):
    mi.save(read("line.net"), tmp_path / "line.json")
    cpd = LinearGaussianBayesianNetwork.load(tmp_path / "line.json").get_cpds("y")
    assert (cpd.evidence, cpd.beta.tolist(), cpd.std) == (["x", "w"], [-3, 2.5, -1], 0.5)


@pytest.mark.parametrize(("suffix", "words"), [(".bif", "'room'"), (".json", "'fault'"), (".uai", r"\.bif, \.net")])
def test_what_a_format_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, suffix, words):
    path = tmp_path / f"pump{suffix}"
    path.write_text("old")
    with pytest.raises(mi.MapindError, match=words):
        mi.save(mi.example("pump"), path)
    assert path.read_text() == "old"


def test_saving_warns_of_caveats(tmp_path):
    with pytest.warns(UserWarning, match="pyAgrum"), pytest.warns(UserWarning, match="states' names.*'<5 → State_5'"):
        mi.save(mi.example("child"), tmp_path / "child.xdsl")


def test_saving_gzipped(tmp_path):
    mi.save(mi.example("asia"), path := tmp_path / "Asia.BIF.gz")
    assert gzip.decompress(path.read_bytes()).startswith(b"network")
    assert mi.load(path) == mi.example("asia")


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "asia.bif").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(mi.MapindError, match="No space left"):
        mi.save(mi.example("asia"), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
def test_saving_keeps_links_and_permissions(tmp_path):
    (path := tmp_path / "private.bif").touch(0o600)
    (link := tmp_path / "link.bif").symlink_to(path)
    mi.save(mi.example("asia"), link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o600
    assert mi.load(path) == mi.example("asia")


def farm():
    """A choice, an interval node with labels, and a continuous node under both."""
    spray = mi.DiscreteNode("spray", ("no", "yes"), (), [0.5, 0.5], choice=True, state_labels=("Leave it", "F1"))
    table = [[0.1, 0.3, 0.6], [0.7, 0.2, 0.1]]
    edges, labels = (-np.inf, 0, 2.5, np.inf), ("", "Some", "")
    pests = mi.DiscreteNode("pests", ("a", "b", "c"), ("spray",), table, edges=edges, state_labels=labels)
    sun = mi.ContinuousNode("sun", (), (), 5, [], 4)
    cells = np.arange(6.0).reshape(2, 3)
    crop = mi.ContinuousNode("crop", ("spray", "pests"), ("sun",), cells, -cells[..., None] - 1, (cells + 1) ** 2)
    return placed(mi.Network([spray, pests, sun, crop], "farm"))


@pytest.mark.parametrize("suffix", PGMPY)
def test_choices_intervals_and_state_labels_come_back(suffix):
    network = farm().replaced(list(farm())[:2]) if suffix == ".bif" else farm()
    assert read_back(network, suffix) == network
    assert noted(formats.exported(network, suffix), "decisions", "'spray'")


@pytest.mark.parametrize("suffix", PGMPY)
@pytest.mark.parametrize("edges", [(9, 5, 0), (np.inf, 5, -np.inf), (-np.inf, 5, np.inf)])
def test_intervals_come_back_in_their_own_order(edges, suffix):
    network = placed(changed(read("rows.bif"), "wet", edges=edges))
    assert read_back(network, suffix) == network


@pytest.mark.parametrize(("suffix", "own_place"), [(".net", b"state_values"), (".xdsl", b"<intervals>")])
def test_hugin_and_genie_are_given_only_rising_intervals_as_their_own(suffix, own_place):
    assert own_place in formats.write(changed(read("rows.bif"), "wet", edges=(0, 5, 9)), suffix)
    falling = changed(read("rows.bif"), "wet", edges=(9, 5, 0))
    assert own_place not in formats.write(falling, suffix)
    assert_pgmpy_reads(falling, suffix)


@pytest.mark.parametrize("suffix", PGMPY)
def test_pgmpy_reads_past_intervals_and_state_labels(suffix):
    assert_pgmpy_reads(changed(read("rows.bif"), "wet", edges=(0, 1, np.inf), state_labels=("Dry", "Damp")), suffix)


def test_decisions_intervals_and_choose_are_written_in_the_formats_own_words():
    net, xdsl = (formats.write(farm(), suffix).decode() for suffix in (".net", ".xdsl"))
    assert "decision spray" in net and "state_values = (-infinity 0.0 2.5 infinity);" in net
    assert '<decision id="spray">' in xdsl and "<intervals>-INF 0.0 2.5 INF</intervals>" in xdsl
    assert "crop=Choose(spray,Choose(pests,0.0 - 1.0 * sun + Normal(0,1.0),1.0 - 2.0 * sun + Normal(0,2.0)," in xdsl


def calls():
    nodes = [
        mi.DiscreteNode("John calls", ("<5", ">5"), (), [0.2, 0.8]),
        mi.DiscreteNode("john_calls", ("only",), (), [1]),
        mi.DiscreteNode("2 é", ("a", "b"), ("John calls", "john_calls"), [[[0.1, 0.9]], [[0.6, 0.4]]], label="Two"),
        mi.ContinuousNode("in %", ("john_calls",), (), [3], [[]], [4], position=(50, 50)),
        mi.ContinuousNode("out %", (), ("in %",), 1, [2], 1),
    ]
    return mi.Network(nodes, "John's calls")


@pytest.mark.parametrize("suffix", [".net", ".xdsl"])
def test_a_forbidden_name_becomes_the_label_of_an_identifier(suffix):
    file = formats.exported(calls(), suffix)
    back = formats.read(file.data, f"back{suffix}")
    labels = {"John_calls_2": "John calls", "john_calls": "", "Node_2_e": "Two", "in": "in %", "out": "out %"}
    assert {node.name: node.label for node in back} == labels
    assert [back.state_title("John_calls_2", state) for state in back["John_calls_2"].states] == ["<5", ">5"]
    beliefs = mi.marginals(back)
    assert (beliefs["Node_2_e"]["a"], beliefs["out"].mean) == pytest.approx((0.5, 7))
    assert noted(file, "'John calls → John_calls_2'")


def test_xdsl_keeps_the_rules_of_genies_schema():
    file = formats.exported(calls(), ".xdsl")
    root = ET.fromstring(file.data)
    assert all(re.fullmatch(r"[A-Za-z]\w*", part.get("id")) for part in root.iter() if "id" in part.attrib)
    assert [len(table.findall("state")) for table in root.iter("cpt")] == [2, 2, 2]
    assert noted(file, "probability 0", "'john_calls'")
    looks = list(root.iter("node"))
    assert [[part.tag for part in look] for look in looks] == [["name", "interior", "outline", "font", "position"]] * 5
    boxes = [[int(side) for side in look.findtext("position").split()] for look in looks]
    for i, (left, top, right, bottom) in enumerate(boxes):
        assert all(right < box[0] or box[2] < left or bottom < box[1] or box[3] < top for box in boxes[:i])


def test_xdsl_keeps_a_workspaces_question():
    cases = {"Monday": {"John calls": ">5", "2 é": "a"}, "Vague": {"2 é": {"a": 3, "b": 1}}, "Exact": {"in %": 2.0}}
    workspace = mi.Workspace(
        calls(), {"2 é": "b"}, ("John calls",), frozenset({"in %"}), cases=cases, costs={"2 é": 12.5}
    )
    file = formats.exported(workspace, ".xdsl")
    back = formats.opened(file.data, "back.xdsl").workspace
    assert (back.hypothesis, back.unobservable) == (("John_calls_2",), {"John_calls_2", "in"})
    assert back.costs == {"Node_2_e": 12.5}
    assert [part.tag for part in ET.fromstring(file.data)] == ["nodes", "observationcost", "cases", "extensions"]
    monday = {"John_calls_2": "State_5_2", "Node_2_e": "a"}
    assert back.cases == {
        "Monday": monday,
        "Vague": {"Node_2_e": {"a": 0.75, "b": 0.25}},
        "Evidence": {"Node_2_e": "b"},
    }
    assert noted(file, "continuous findings", "'Exact'") and noted(file, "as the case 'Evidence'")


def test_a_format_without_a_question_says_what_it_leaves_out(tmp_path):
    with pytest.warns(UserWarning, match="no place for.*: 'evidence', 'hypothesis'.$"):
        mi.save(mi.Workspace(read("rows.bif"), {"wet": "dry"}, ("rain",)), tmp_path / "garden.net")


EXTRAS = {
    "stakes": ("stakes", {"rain": {"yes": 5.0}}),
    "settings": ("settings", Settings(wrong=9.0)),
    "reports": ("titles and notes of reports", {"Monday": ReportText("A title")}),
    "case_tests": ("the tests done in a plan", {"Monday": ("wet",)}),
    "measured": ("what to measure", ("wet",)),
    "interventions": ("interventions", {"rain": "yes"}),
    "goal": ("the goal", {"wet": {"dry": 1.0}}),
    "choices": ("the nodes to choose among", ("rain",)),
    "typed": ("unfinished rows of tables", {"rain": {0: ("0.1", "")}}),
}


@pytest.mark.parametrize("suffix", formats.WRITABLE)
@pytest.mark.parametrize("field", EXTRAS)
def test_every_format_lists_what_only_a_saved_file_keeps(field, suffix):
    words, value = EXTRAS[field]
    workspace = mi.Workspace(read("line.json" if suffix == ".json" else "rows.bif"), **{field: value})
    assert noted(formats.exported(workspace, suffix), f"only a saved file keeps: '{words}'.")


def test_no_part_of_a_workspace_is_forgotten_by_that_list():
    question = {"network", "evidence", "hypothesis", "unobservable", "cases", "open_case", "costs"}
    # These need settings, evidence, named cases, or else utilities or a goal, which are kept or listed.
    following = {"criterion", "tests_done", "case_interventions", "deciding"}
    assert {field.name for field in fields(mi.Workspace)} == question | following | set(EXTRAS) | {"opening"}


@pytest.mark.parametrize("suffix", PGMPY)
def test_the_counts_of_learned_rows_are_listed_as_left_out(suffix):
    assert noted(formats.exported(changed(read("rows.bif"), "rain", counts=40), suffix), "learned row", "'rain'")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"evidence": {"2 é": "a"}, "cases": {"Monday": {"2 é": "a"}}}, ("no evidence", "case 'Monday'")),
        ({"evidence": {"2 é": "a"}, "cases": {"Evidence": {"2 é": "b"}}}, ("no evidence", "case 'Evidence*'")),
        ({"evidence": {"in %": 2.0}}, ("no place", "'evidence'")),
        ({"unobservable": frozenset(calls().nodes)}, ("no place", "'what can be observed'")),
    ],
)
def test_xdsl_says_what_becomes_of_the_present_question(question, words):
    assert noted(formats.exported(mi.Workspace(calls(), **question), ".xdsl"), *words)


def assert_opens_in_pyagrum_or_says_why(workspace, path):
    file = formats.exported(workspace, path.suffix)
    path.write_bytes(file.data)
    try:
        opens = pyagrum.loadBN(str(path)).size() == len(workspace.network.nodes)
    except pyagrum.GumException:
        opens = False
    assert opens != any("pyAgrum" in note and "in reverse" not in note for note in file.notes), file.notes


@pytest.mark.parametrize("suffix", PGMPY)
@pytest.mark.parametrize("name", [entry.name for entry in catalogue()])
def test_each_example_opens_in_pyagrum_or_says_why_not(name, suffix, tmp_path):
    workspace = mi.example_workspace(name)
    if suffix == ".bif" and len(workspace.network.sizes) < len(workspace.network.nodes):
        with pytest.raises(mi.MapindError, match="BIF cannot hold continuous nodes"):
            formats.exported(workspace, suffix)
    else:
        assert_opens_in_pyagrum_or_says_why(workspace, tmp_path / f"{name}{suffix}")


@pytest.mark.parametrize("suffix", [".bif", ".xdsl"])
@pytest.mark.parametrize("text", [*AWKWARD, "12", "-1", "1.5", "1e5", "1e5a", "1a", "0-3_days", "a-b.c?", "type", "_a"])
def test_awkward_names_open_in_pyagrum_or_say_why_not(text, suffix, tmp_path):
    for name, states in [(text, ("a", "b")), ("a", (text, "b")), ("a", ("only",))]:
        network = mi.Network([mi.DiscreteNode(name, states, (), np.full(len(states), 1 / len(states)))], "awkward")
        assert_opens_in_pyagrum_or_says_why(mi.Workspace(network), tmp_path / f"awkward{suffix}")
