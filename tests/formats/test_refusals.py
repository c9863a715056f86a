"""What cannot be read is refused, with its line and its cause."""

import gzip
import re

import numpy as np
import pytest

import mapind_core as mi
from mapind_core import formats
from tests.formats.sampling import SAMPLES, read, text_of

# (sample, old text, new text, line, words of the message)
FAULTS = [
    ("rows.bif", "  default 0.4, 0.6;\n", "", 15, r"'wet' is missing 1 of its 6 rows, such as \(yes, sand\)"),
    ("rows.bif", "(no, loam)", "(no, sand)", 20, "twice"),
    ("rows.bif", "(no, loam)", "(no, laom)", 20, "Did you mean 'loam'"),
    ("rows.bif", "(no, loam)", "(no)", 20, "each of its 2 parents"),
    ("rows.bif", "0.8, 0.2", "0.8, 0.3", 15, "'wet'.*rain = no, soil = loam sums to 1.1"),
    ("rows.bif", "0.8, 0.2", "1.2, -0.2", 15, "negative"),
    ("rows.bif", "0.8, 0.2", "NaN, 0.2", 15, "not a number"),
    ("rows.bif", "0.8, 0.2", "0.8, x", 20, "Expected a number.*'wet'.*'x'"),
    ("rows.bif", "| rain", "| rian", 15, "Did you mean 'rain'"),
    ("rows.bif", "[ 3 ]", "[ 4 ]", 10, "4 states, but lists 3"),
    ("rows.bif", "( rain ) {\n  table", "( rain | wet ) {\n  default", 23, "cycle"),
    ("rows.bif", "( soil )", "( rain )", 26, "second table"),
    ("rows.bif", "variable wet", "variable soil", 12, "Two nodes"),
    ("rows.bif", "variable wet", "varible wet", 12, "Expected 'network', 'variable' or 'probability'"),
    ("rows.bif", "  default", "  property function max; default", 15, "'wet' is a noisy-MAX"),
    ("garden.net", "discrete node soil", "discrete function soil", 12, "function node"),
    ("garden.net", "discrete node soil", "instance soil : Soil", 12, "object-oriented"),
    ("garden.net", "data = ( 0.7 0.3 )", "model_data = (Distribution (7, 3))", 25, "'rain'.*only as an expression"),
    ("garden.net", "(10 -20);", "(10 -20)", 9, "Expected ';'"),
    ("garden.net", "( 0.8 0.2 )", "", 14, "has 10 numbers, but needs 12"),
    ("garden.net", "discrete node", "continuous node", 14, "child of the continuous node 'soil'"),
    ("line.net", "1 * w", "x * w", 6, "not linear"),
    ("line.net", "| x w", "| x", 6, "uses 'w'"),
    ("line.net", "0.25", "-0.25", 6, "spread"),
    ("line.net", "normal ( 0, 1 )", "normal(0, 1) normal(0, 1)", 5, "exactly 1"),
    ("line.xdsl", "-w+", "Exp(w)+", 7, "'Exp'.*equation of 'y'"),
    ("line.xdsl", "-w+", "w^2+", 7, "equation of 'y'"),
    ("line.xdsl", "-w+", "1/w+", 7, "not linear"),
    ("line.xdsl", "-w+", "w*Normal(0,1)+", 7, "not linear"),
    ("line.xdsl", "-w+", "Normal(w,1)+", 7, "2 Normal terms"),
    ("garden.net", "discrete node soil", "utility soil", 14, "parent 'soil', which is a utility node. Remove"),
    ("garden.net", "data = ( 0.7 0.3 )", "model_data = (1); data = (1 1)", 25, "'rain'.*only as an expression"),
    ("garden.net", "( 0.7 0.3 ); }", "( 7 -3 ); }", 25, "negative"),
    ("garden.dne", "(0.8, 0.2)", "(0.8, @what)", 33, "Expected a number"),
    ("garden.dne", "(0.8, 0.2)", "(#2)", 33, "'#2', which is not one of its states"),
    ("garden.dne", "node soil", "node soil (Ground)", 26, "'Ground', which is not defined"),
    ("garden.xdsl", "noisymax", "noisyadder", 15, "noisy-adder.*Change Type"),
    ("garden.xdsl", "</nodes>", '</nodes><dynamic numslices="3"><cpt id="wet" order="1"/></dynamic>', 21, "plate"),
    ("garden.xdsl", "<genie ", '<genie app="aGrUM 3.3.1" ', 4, "pyAgrum"),
    ("garden.xdsl", "</parents>", "", 9, "well-formed"),
    ("version3.xml", "]>", '<!ENTITY word "text">]>', 5, "entity"),
    ("version2.xml", "BIF>", "html>", 2, "<html>"),
    ("garden.dne", "probs = (0.2, 0.5, 0.3)", 'equation = "p(soil|) = 1"', 26, "only as an equation"),
    ("garden.dne", "(rain, soil);", "(rain, soil); delays = ((1), (0));", 27, "dynamic"),
    ("garden.dsc", "(1, 2)", "(1, 3)", 25, "'3'.*not a state of 'soil'"),
    ("garden.uai", "BAYES", "MARKOV", 1, "Markov"),
    ("garden.uai", "1 1\n", "1 2\n", 12, "second table"),
    ("line.json", '["w", "y"]]', '["y", "w"]]', 3, "disagree"),
    ("line.json", '"w": [-1], ', "", 7, "coefficients of 'y'"),
    ("line.json", "[0.25]", "[-1]", 7, "variance of 'y' is negative"),
    ("line.json", "[0.25]", '["0,25"]', 7, "one number"),
    ("line.json", '"variance": 1,', '"variance": 1', 6, "not valid JSON"),
    ("line.json", '"w": {', '"x": {', 6, "twice"),
    ("line.json", '"y"', r'"\ud800"', 2, "half of a character"),
]


@pytest.mark.parametrize(("name", "old", "new", "line", "words"), FAULTS)
def test_a_fault_is_named_with_its_line(name, old, new, line, words):
    with pytest.raises(mi.MapindError, match=f"Line {line}: .*{words}"):
        read(name, old, new)


@pytest.mark.parametrize("name", SAMPLES)
def test_decimal_commas_are_never_misread(name):
    text = re.sub(r"(?<=\d)\.(?=\d)(?!\d\")", ",", text_of(name))
    with pytest.raises(mi.MapindError, match="point"):
        formats.read(text.encode(), name)


@pytest.mark.parametrize(
    ("data", "filename", "words"),
    [
        (b"", "a.bif", "empty"),
        (b"\0\1", "a.neta", r"Save As.*\.dne"),
        (b"net a { };", "a.DSL", r"GeNIe's old format.*\.xdsl"),
        (b"bnet a { param b { kind = DISCONNECTED; }; };", "a.dne", "fragment.*'b' is disconnected.*In Netica"),
        (b"bnet a { node b { kind = DISCONNECTED; }; };", "a.dne", "fragment.*'b' is disconnected.*In Netica"),
        (b"x", "a.docx", r"\.bif, \.net"),
        (gzip.compress(b"network a {}" * 50)[:-9], "a.bif.gz", "cut short"),
        ("network a {}".encode("utf-16-le"), "a.bif", "UTF-16"),
        (b"[1, 2]", "a.json", "not a Gaussian network"),
    ],
)
def test_files_that_hold_no_network(data, filename, words, caplog):
    with pytest.raises(mi.MapindError, match=f"{filename}.*{words}"):
        formats.read(data, filename)
    assert not caplog.records


def test_paths_that_are_no_files(tmp_path):
    for path in (tmp_path / "absent.bif", tmp_path, "a\0.bif", None):
        with pytest.raises(mi.MapindError, match="Cannot open"):
            mi.load(path)


PIECES = [*(bytes([byte]) for byte in b'(){}[]<>;,|="\\/*%#-.0 \n\xff'), b"1e999", b"nan", b"9" * 30, b"null", b'""']


def mutated(data, rng):
    """The data with a few stretches removed, repeated or replaced, by bytes or by whole tokens."""
    parts = re.findall(rb"(?s)[\w.]+|." if rng.random() < 0.7 else rb"(?s).", data)
    for _ in range(rng.integers(1, 4)):
        at, other = rng.integers(len(parts) + 1, size=2)
        stretch = parts[other : other + rng.choice([1, 1, 3, 30])]
        new = [[], stretch, [PIECES[rng.integers(len(PIECES))]]][rng.integers(3)]
        parts[at : at + rng.choice([0, 1, 1, 1, 3, 30, 10_000])] = new
    return b"".join(parts)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.filterwarnings("error")
def test_any_bytes_give_a_network_or_a_line(name):
    rng, original = np.random.default_rng(5), text_of(name).encode()
    refused = 0
    for _ in range(400):
        data = mutated(original, rng)
        try:
            net = formats.opened(data, name).workspace.network
        except mi.MapindError as error:
            assert re.search(r"Line \d+: ", str(error)), data
            refused += 1
        else:
            assert all(np.allclose(net[node].table.sum(-1), 1) for node in net.sizes), data
    assert 0 < refused < 400
