"""Every format and dialect gives the network that was meant."""

import codecs
import gzip
import re

import numpy as np
import pytest

import mapind_core as mi
from mapind_core import formats
from tests.formats.sampling import DISCRETE, FOLDER, GAUSSIAN, SAMPLES, read, text_of

pytestmark = pytest.mark.filterwarnings("ignore:Netica's captions", "ignore:The file's comments show")
WET = [[[0.9, 0.1], [0.8, 0.2], [0.7, 0.3]], [[0.4, 0.6], [0.25, 0.75], [0.05, 0.95]]]


@pytest.mark.parametrize("name", DISCRETE)
def test_tables_are_read_in_the_right_order(name):
    net = mi.load(FOLDER / name)
    rain, soil, wet = "012" if name.endswith(".uai") else ("rain", "soil", "wet")
    assert net.arcs == ((rain, wet), (soil, wet))
    assert net[wet].table.tolist() == WET
    assert net[rain].table.tolist() == [0.7, 0.3]
    assert net[soil].table.tolist() == [0.2, 0.5, 0.3]
    assert net[soil].states == (("0", "1", "2") if name.endswith(".uai") else ("sand", "loam", "clay"))


@pytest.mark.parametrize("name", [name for name in DISCRETE if not name.endswith(".uai")])
def test_labels_and_positions(name):
    net = read(name)
    assert (net.name, net["rain"].label, net["rain"].position) == ("garden", "Pluie d'été", (10, 20))
    assert (net["soil"].label, net["soil"].position) == ("", None)


@pytest.mark.parametrize("name", GAUSSIAN)
def test_linear_gaussian_nodes(name):
    net = read(name)
    y = net["y"]
    assert (net["x"].intercept, net["x"].variance) == (1.5, 4)
    assert (y.parents, y.intercept, y.coefficients.tolist(), y.variance) == (("x", "w"), -3, [2.5, -1], 0.25)


def test_continuous_node_with_parents_of_both_kinds():
    text = """node a { states = ("0" "1"); } node b { states = ("0" "1"); } continuous node x {} continuous node y {}
    potential (a) { data = (0.5 0.5); } potential (b) { data = (0.5 0.5); } potential (x) { data = normal(0, 1); }
    potential (y | a x b) { data = ((normal(1, 5) normal(2 + x, 6)) (normal(3, 7) normal(4 + -2 * x, 8))); }"""
    y = formats.read(text.encode(), "mixed.net")["y"]
    assert y.intercept.tolist() == [[1, 2], [3, 4]]
    assert y.variance.tolist() == [[5, 6], [7, 8]]
    assert y.coefficients.tolist() == [[[0], [1]], [[0], [-2]]]


WAYS_OF_SAVING = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("way", WAYS_OF_SAVING)
def test_ways_of_saving_change_nothing(name, way):
    assert formats.read(WAYS_OF_SAVING[way](text_of(name)), name) == read(name)


@pytest.mark.parametrize("name", DISCRETE)
def test_keywords_come_in_any_letter_case(name):
    text = text_of(name).lower() if name.endswith((".xml", ".uai")) else text_of(name).upper()
    text = re.sub("<!doctype.*?]>", "", text, flags=re.DOTALL)  # XML itself wants this in capitals
    assert WET in [node.table.tolist() for node in formats.read(text.encode(), name.upper())]


@pytest.mark.parametrize("filename", ["garden.BIF.GZ", "garden.bif (1).gz", "garden.bif.txt", "garden.net.bif"])
def test_the_last_known_suffix_decides(filename):
    assert formats.read(text_of("rows.bif").encode(), filename) == read("rows.bif")


@pytest.mark.parametrize(("name", "filename"), [("version3.xml", "a.bif"), ("garden.xdsl", "a.xml")])
def test_content_decides_where_a_suffix_is_shared(name, filename):
    assert formats.read(text_of(name).encode(), filename) == read(name)


@pytest.mark.parametrize(
    "state", ["(0,5]", "[0,5)", "(0,5)", "_35_45]", "<5", "Asy/Patch", "[1;2[", "f(x)", "very sandy"]
)
def test_bare_bif_states(state):
    soil, wet = (read("rows.bif", "sand", state)[name] for name in ("soil", "wet"))
    assert (soil.states[0], wet.table.tolist()) == (state, WET)


def test_bif_names_with_spaces_and_in_another_letter_case():
    assert read("rows.bif", "soil", "top soil")["wet"].parents == ("rain", "top soil")
    assert read("rows.bif", "| rain", "| RAIN")["wet"].parents == ("rain", "soil")


def test_rounded_rows_are_normalised():
    assert read("rows.bif", "0.2, 0.5, 0.3", "0.33, 0.33, 0.33")["soil"].table == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("written", "states"),
    [
        (r'("a \"b\"" "50% c")', ('a "b"', "50% c")),
        ("([1;2[ [2;3] )", ("[1;2[", "[2;3]")),
        ('("" ""); subtype = boolean', ("false", "true")),
        ('("" ""); subtype = number; state_values = (5 7)', ("5", "7")),
        ('("" ""); subtype = interval; state_values = (0 5 infinity)', ("0 - 5", "5 - infinity")),
    ],
)
def test_hugin_states(written, states):
    assert read("garden.net", '("dry" "damp")', written)["wet"].states == states


def test_deterministic_genie_node():
    node = """<deterministic id="mud"><state id="no"/><state id="yes"/><parents>rain soil</parents>
    <resultingstates>no no no no yes yes</resultingstates></deterministic></nodes>"""
    assert read("garden.xdsl", "</nodes>", node)["mud"].table[..., 1].tolist() == [[0, 0, 0], [0, 1, 1]]


@pytest.mark.parametrize(
    ("attributes", "states"),
    [
        ("states = (a, b); functable = (b, a, b);", ("a", "b")),
        ("numstates = 2; functable = (#1, #0, #1);", ("0", "1")),
        ("discrete = TRUE; levels = (7, 3); functable = (3, 7, 3);", ("7", "3")),
        ("discrete = FALSE; levels = (0, 5, 9); functable = (5, 4.5, 9);", ("0 to 5", "5 to 9")),
        ("discrete = FALSE; levels = (0, 0, 9); functable = (1, 0, 2);", ("0", "0 to 9")),
    ],
)
def test_deterministic_netica_node(attributes, states):
    mud = read("garden.dne", "ElimOrder", f"node mud {{ parents = (soil); {attributes} }}; ElimOrder")["mud"]
    assert mud.states == states
    assert np.array_equal(mud.table, [[0, 1], [1, 0], [0, 1]])


def test_a_heap_of_nodes_has_no_positions():
    net = read("version3.xml", "</VARIABLE>", "<PROPERTY>position = (0, 0)</PROPERTY></VARIABLE>")
    assert [node.position for node in net] == [None] * 3


@pytest.mark.parametrize(
    ("declared", "encoding", "label"),
    [
        ("windows-1250", "cp1250", "Gorączka"),
        ("windows-1250", "cp1250", "PÓŁ"),  # whose bytes are also valid UTF-8
        ("ISO-8859-5", "iso8859-5", "Дождь"),
        ("Shift_JIS", "shift_jis", "雨"),
        ("windows-1250", "utf-8-sig", "Gorączka"),
        ("ISO-8859-1", "utf-8", "Pluie d'été"),
        ("ISO-8859-1", "cp1252", "5 €"),
        ("UTF-16", "utf-8", "Pluie d'été"),
        ("windows-9", "utf-8", "Pluie d'été"),
    ],
)
def test_xml_is_read_in_the_encoding_that_it_declares(declared, encoding, label):
    text = text_of("garden.xdsl").replace("UTF-8", declared).replace("Pluie d'été", label)
    assert formats.read(text.encode(encoding), "garden.xdsl")["rain"].label == label


def test_an_outside_dtd_is_not_read(tmp_path):
    (dtd := tmp_path / "broken.dtd").write_text("<!ENTITY broken")
    assert read("version3.xml", "BIF [", f'BIF SYSTEM "{dtd.as_uri()}" [') == read("version3.xml")


UAI = "BAYES 3\n2 3 2\n3\n1 0{}\n1 1{}\n3 0 1 2{}\n2 .7 .3\n3 .2 .5 .3\n12 .9 .1 .4 .6 .8 .2 .25 .75 .7 .3 .05 .95"


@pytest.mark.parametrize(
    ("comments", "dry"),
    [
        (["   # rain", "   # top soil", "   # wet"], 0.4),
        (["", "", "   # wet"], 0.25),
        ([" # P(rain)", " # P(soil)", " # P(wet | rain, soil)"], 0.25),
    ],
)
def test_only_pyagrums_uai_has_its_first_parent_fastest(comments, dry):
    net = formats.read(UAI.format(*comments).encode(), "garden.uai")
    assert mi.marginals(net, {"0": "1", "1": "0"})["2"]["0"] == pytest.approx(dry)


@pytest.mark.parametrize(
    "title", ["Network1", "Untitled_2", "unnamedBN", "no_name", "New Network", "Net of Lake 1", "2020"]
)
def test_a_programs_default_title_gives_way_to_the_files_name(title):
    network, is_real = mi.example("asia").replaced(name=title), title in ("Net of Lake 1", "2020")
    for suffix in (".xdsl", ".net", ".bif"):
        opened = formats.opened(formats.write(network, suffix), f"reservoir{suffix}")
        assert opened.workspace.network.name == (title if is_real else "reservoir")
