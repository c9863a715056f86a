"""Models that are more than plain tables open as the Bayesian network that they stand for, and say what changed."""

import re
import tracemalloc
from itertools import product

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.errors import TooLarge
from mapind_core.formats.networks import drafts
from tests.formats.sampling import DISCRETE, element, noted, opened, text_of, xdsl

PLATE = 'dynamic="plate"'
COPY = "0.9 0.1 0.2 0.8"


def coin(name, attributes=""):
    return element("cpt", name, "no yes", attributes=attributes, probabilities="0.4 0.6")


def words(numbers):
    return " ".join(map(str, np.ravel(numbers)))


def test_noisy_max_is_the_strongest_of_independent_causes():
    used = [[1, 2, 0], [1, 0]]  # the row of each state; the first order is not its own inverse
    rows = np.random.default_rng(0).dirichlet(np.ones(3), 6)
    nodes = element("cpt", "a", "x y z", probabilities="0.2 0.3 0.5") + coin("b")
    nodes += element("noisymax", "c", "high low none", "a b", strengths="1 2 0 1 0", parameters=words(rows))
    expected = np.zeros((3, 2, 3))
    for i, j, *caused in product(range(3), range(2), range(3), range(3), range(3)):
        expected[i, j, min(caused)] += rows[[used[0][i], 3 + used[1][j], 5], caused].prod()
    result = xdsl(nodes)
    assert result.workspace.network["c"].table == pytest.approx(expected, abs=1e-15)
    assert noted(result, "Noisy-MAX", "'c'")


@pytest.mark.parametrize(
    ("strengths", "parameters", "message"),
    [("0 0", "1 0 0 1 0 1", "each state"), ("", "1 0 0 1", "needs 6"), ("", "1.5 -0.5 0 1 0 1", "sum to 1")],
)
def test_a_faulty_noisy_max_is_refused(strengths, parameters, message):
    with pytest.raises(mi.MapindError, match=message):
        xdsl(coin("a") + element("noisymax", "c", "yes no", "a", strengths=strengths, parameters=parameters))


def variable(name, kind):
    return f'<VARIABLE TYPE="{kind}"><NAME>{name}</NAME><OUTCOME>no</OUTCOME><OUTCOME>yes</OUTCOME></VARIABLE>'


DIAGRAMS = {
    ".xdsl": f"""<smile><nodes>{coin("warning")}{element("decision", "spray", "no yes", "warning")}
        {element("cpt", "pest", "no yes", "spray", probabilities=COPY)}
        {element("utility", "gain", "", "pest", utilities="5 -5")}{element("mau", "all", "", "gain", weights="1")}
        {element("maux", "twice", "", "all", expression="2*all")}
        </nodes></smile>""",
    ".net": f"""node warning {{ states = ("no" "yes"); }} decision spray {{ states = ("no" "yes"); }}
        node pest {{ states = ("no" "yes"); }} utility gain {{ }}
        potential (warning) {{ data = (0.4 0.6); }} potential (spray | warning) {{ data = ((1 0) (0 1)); }}
        potential (pest | spray) {{ data = ({COPY}); }} potential (gain | pest) {{ model_data = (5); }}""",
    ".dne": """bnet farm { node warning { states = (no, yes); probs = (0.4, 0.6); };
        node spray { kind = DECISION; states = (no, yes); parents = (warning); functable = (@undef, yes); };
        node pest { states = (no, yes); parents = (spray); probs = (0.9, 0.1, 0.2, 0.8); };
        node gain { kind = UTILITY; discrete = FALSE; parents = (pest); equation = "gain (pest) = 5"; }; };""",
    ".xml": f"""<BIF><NETWORK>{variable("warning", "nature")}{variable("spray", "decision")}
        {variable("pest", "nature")}{variable("gain", "utility")}
        <DEFINITION><FOR>warning</FOR><TABLE>0.4 0.6</TABLE></DEFINITION>
        <DEFINITION><FOR>spray</FOR><GIVEN>warning</GIVEN></DEFINITION>
        <DEFINITION><FOR>pest</FOR><GIVEN>spray</GIVEN><TABLE>{COPY}</TABLE></DEFINITION>
        <DEFINITION><FOR>gain</FOR><GIVEN>pest</GIVEN><TABLE>5 -5</TABLE></DEFINITION></NETWORK></BIF>""",
}


@pytest.mark.parametrize("suffix", DIAGRAMS)
def test_an_influence_diagram_opens_with_its_decisions_as_choices(suffix):
    result = opened(DIAGRAMS[suffix], suffix)
    net = result.workspace.network
    assert (net.nodes, net.arcs, net.choices) == (("warning", "spray", "pest"), (("spray", "pest"),), ("spray",))
    assert (net["spray"].table.tolist(), net["spray"].entered) == ([0.5, 0.5], True)
    beliefs = mi.marginals(net, {"spray": "yes"})
    assert (beliefs["pest"]["no"], beliefs["warning"]["no"]) == pytest.approx((0.2, 0.4))
    assert net["spray"].shown == ("warning",)
    if suffix in (".net", ".dne"):  # their utility is only an expression
        assert noted(result, "All utilities are left out", "'gain'") and noted(result, "choices", "'spray'")
    assert list(net.utilities) == ([] if suffix in (".net", ".dne") else ["gain"])


@pytest.mark.parametrize("load", [mi.load, mi.load_workspace])
def test_each_note_is_a_warning_at_the_callers_line(tmp_path, load):
    (path := tmp_path / "farm.net").write_text(DIAGRAMS[".net"])
    with pytest.warns(UserWarning) as caught:
        load(path)
    assert tuple(str(warning.message) for warning in caught) == opened(DIAGRAMS[".net"], ".net").notes
    assert {warning.filename for warning in caught} == {__file__}


def template(slices=3, order=1, more=""):
    nodes = coin("site") + coin("start", 'dynamic="anchor"') + coin("rain", PLATE)
    nodes += element("cpt", "wet", "no yes", "site start", PLATE, probabilities=f"{COPY} {COPY}")
    nodes += element("cpt", "end", "no yes", "wet", 'dynamic="terminal"', probabilities=COPY)
    later = element("cpt", "wet", "", "rain", f'order="{order}"', probabilities="1 0 0.7 0.3 0.6 0.4 0 1")
    look = '<node id="wet"><name>Wet soil</name><position>0 0 20 20</position></node>'
    rest = f'<dynamic numslices="{slices}">{later}</dynamic><extensions><genie>{look}</genie></extensions>'
    return xdsl(nodes + more, rest)


def test_a_dynamic_template_is_unrolled():
    result = template()
    net = result.workspace.network
    assert net.nodes == ("site", "start", "rain", "wet", "rain_1", "wet_1", "rain_2", "wet_2", "end")
    parents = [net[name].parents for name in ("wet", "wet_1", "wet_2", "end")]
    assert parents == [("site", "start"), ("site", "rain"), ("site", "rain_1"), ("wet_2",)]
    assert net["wet_2"].table[..., 0].tolist() == [[1, 0.7], [0.6, 0]]
    assert net["rain_2"].table.tolist() == [0.4, 0.6]
    assert (net["wet_2"].label, net["wet_2"].position) == ("Wet soil (t=2)", (410, 10))
    assert noted(result, "unrolled", "'rain', 'wet'")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 2}, "'wet' has a temporal arc.*Unroll the network in GeNIe"),
        ({"more": coin("rain_2")}, "'rain' has a copy named 'rain_2'"),
        ({"more": element("cpt", "x", "no yes", "wet", probabilities=COPY)}, "'x' is outside time"),
        ({"more": element("cpt", "x", "no yes", "start", PLATE, probabilities=COPY)}, "'x' has an anchor"),
        ({"more": element("equation", "x", attributes=PLATE, definition="x=Normal(0,1)")}, "'x' is a dynamic"),
        ({"slices": 0}, "numslices"),
    ],
)
def test_what_cannot_be_unrolled_is_refused_by_name(options, message):
    with pytest.raises(mi.MapindError, match=message):
        template(**options)


def noisy_or(parents, children):
    names = [f"p{i}" for i in range(parents)]
    parameters = "0.5 0.5 0 1 " * parents + "0 1"
    nodes = [element("noisymax", f"c{i}", "yes no", " ".join(names), parameters=parameters) for i in range(children)]
    return xdsl("".join([*map(coin, names), *nodes]))


def many_rows():
    names = [f"p{i}" for i in range(20)]
    return xdsl("".join(map(coin, names)) + element("equation", "x", "", " ".join(names), definition="x=Normal(0,1)"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: noisy_or(25, 1), "10,000,000"),
        (lambda: noisy_or(22, 4), f"{drafts.MAX_NETWORK_ENTRIES:,} entries in all"),
        (lambda: template(10**12), "5,000 nodes.*fewer than"),
        (lambda: template(1000, more=coin("x" * 200_000, PLATE)), "100 MB.*fewer than"),
        (lambda: template(1000, more=element("cpt", "x", "s " * 2000, attributes=PLATE)), "1,000,000.*fewer than"),
        (many_rows, "1,000,000"),
    ],
)
def test_limits_hold_before_anything_is_expanded(make, message):
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match=message):
            make()
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


def flow(equation):
    nodes = coin("a") + coin("b") + element("equation", "x", definition="x=Normal(0,1)")
    return xdsl(nodes + element("equation", "y", "", "a x b", definition=f"y={equation}")).workspace.network["y"]


@pytest.mark.parametrize(
    "equation",
    [
        "Choose(a, Choose(b, Normal(1+2*x,3), Normal(5+2*x,3)), Choose(b, Normal(1-x,4), Normal(5-x,4)))",
        "Choose(b,1,5) + x*Choose(a,2,-1) + Normal(0,Choose(a,3,4))",
    ],
)
def test_choose_makes_a_conditional_gaussian(equation):
    y = flow(equation)
    assert y.intercept.tolist() == [[1, 5], [1, 5]]
    assert y.coefficients[..., 0].tolist() == [[2, 2], [-1, -1]]
    assert y.variance.tolist() == [[9, 9], [16, 16]]


@pytest.mark.parametrize(
    ("equation", "message"),
    [
        ("Choose(a,1,2,3)+Normal(0,1)", "3 branches for the 2 states of 'a'"),
        ("Choose(x,1,2)+Normal(0,1)", "'x', which is not a discrete parent"),
        ("Choose(a,1,Normal(0,1))", "0 Normal terms"),
        ("a+Normal(0,1)", "'a', not a continuous parent"),
    ],
)
def test_a_faulty_choose_is_refused(equation, message):
    with pytest.raises(mi.MapindError, match=message):
        flow(equation)


def bounded(bounds, root='rejectoutliers="true"'):
    """`y` has a mean of -20 or 20, and a standard deviation just over 2."""
    nodes = coin("a") + element("equation", "x", "", "a", definition="x=Choose(a,-10,10)+Normal(0,1)")
    nodes += f'<equation id="y"><parents>x</parents><definition {bounds}>y=-2*x+Normal(0,0.1)</definition></equation>'
    return opened(f"<smile {root}><nodes>{nodes}</nodes></smile>", ".xdsl")


@pytest.mark.parametrize("bounds", ['lower="0" upper="1"', 'lower="-25"', 'lower="-inf" upper="25"', 'upper="nan"'])
def test_bounds_that_bind_are_refused(bounds):
    with pytest.raises(mi.MapindError, match=r"'y' outside its bounds.*truncated.*widen"):
        bounded(bounds)
    assert bounded(bounds, root="") == bounded(bounds, root='rejectoutliers="false"') == bounded("")


def test_bounds_far_out_in_the_tails_are_left_out_with_a_note():
    result = bounded('lower="-35" upper="35"')
    assert result.workspace == bounded("").workspace and noted(result, "Bounds", "'y'")
    assert bounded('lower="-INF" upper="INF"').notes == ()


def netica(attributes, before=""):
    soil = "node soil { states = (sand, loam, clay); probs = (0.2, 0.5, 0.3); };"
    return opened(f"bnet garden {{ {before} {soil} node mud {attributes}; }};", ".dne")


EVEN = [0.5, 0.5]


@pytest.mark.parametrize(
    ("table", "rows", "entered"),
    [
        ("", [EVEN] * 3, False),
        ("probs = ((#1), (0.25, 0.75), #0);", [[0, 1], [0.25, 0.75], [1, 0]], True),
        ("probs = (@imposs, 1, 1, 0, 1, 0);", [[0, 1], [1, 0], [1, 0]], True),
        ("probs = ((@imposs, @imposs), (1, 0), (0, 1));", [EVEN, [1, 0], [0, 1]], False),
        ("probs = ((*, *), // sand\n(@undef, 0.25), (0, 1));", [EVEN, [0.75, 0.25], [0, 1]], False),
        ("functable = (*, @imposs, #1);", [EVEN, EVEN, [0, 1]], False),
    ],
)
def test_neticas_tables(table, rows, entered):
    result = netica(f"{{ states = (no, yes); parents = (soil); {table} }}")
    mud = result.workspace.network["mud"]
    assert (mud.table.tolist(), mud.entered) == (rows, entered)
    assert noted(result, "not entered", "'mud'") == (not entered)


def test_a_netica_node_inherits_from_its_classes():
    classes = "define node Flag { states = (no, yes); probs = (1, 0); }; define node Rare (Flag) { probs = (0, 1); };"
    assert netica("(Rare) { }", classes).workspace.network["mud"].table.tolist() == [0, 1]
    net = netica("(Flag) { probs = (0.3, 0.7); }", classes).workspace.network
    assert (net.nodes, net["mud"].states, net["mud"].table.tolist()) == (("soil", "mud"), ("no", "yes"), [0.3, 0.7])
    with pytest.raises(mi.MapindError, match="inherits 'probs' from two classes"):
        netica("(Flag, Rare) { }", classes)


def test_hugins_missing_tables_are_placeholders():
    nodes = 'node a { states = ("no" "yes"); } continuous node x { } continuous node y { }'
    result = opened(nodes + "potential (x) { data = normal(3, 2); } potential (y | a x) { }", ".net")
    a, x, y = result.workspace.network
    assert (a.entered, x.entered, y.entered) == (False, True, False)
    assert (a.table.tolist(), y.parents, y.variance.tolist()) == (EVEN, ("a", "x"), [1, 1])
    assert noted(result, "not entered", "'a', 'y'")


def test_hugins_rows_need_not_sum_to_one():
    result = opened(text_of("garden.net").replace("( 0.8 0.2 )", "( 12 4 )"), ".net")
    assert result.workspace.network["wet"].table[0].tolist() == [[0.9, 0.1], [0.75, 0.25], [0.7, 0.3]]
    assert noted(result, "scaled", "'wet'") and len(result.notes) == 1


def with_row(name, first, second):
    """A sample in which the first row of (0.7, 0.3) has other numbers."""
    text = text_of(name)
    start, end = re.search(r"0?\.7[, ]+0?\.3", text).span()
    separator = ", " if "," in text[start:end] else " "
    return opened(f"{text[:start]}{first}{separator}{second}{text[end:]}", "." + name.partition(".")[2])


@pytest.mark.parametrize("name", DISCRETE)
def test_a_row_of_zeros_was_not_entered_in_any_format(name):
    result = with_row(name, 0, 0)
    (node,) = (node for node in result.workspace.network if not node.entered)
    assert EVEN in node.table.reshape(-1, 2).tolist() and noted(result, "not entered", repr(node.name))


@pytest.mark.parametrize("name", DISCRETE)
def test_round_off_below_zero_is_zero_in_any_format(name):
    assert with_row(name, 1, "-2.9802322E-8") == with_row(name, 1, 0)
    with pytest.raises(mi.MapindError, match=r"negative|must be probabilities"):
        with_row(name, 1, -0.001)


def test_a_lone_class_is_a_network():
    plain = text_of("garden.net")
    lone = plain.replace("net\n{", "class model\n{ inputs = (); outputs = (wet);").replace("}\nnode", "node", 1) + "}"
    assert opened(lone, ".net") == opened(lone, ".oobn") == opened(plain, ".net")
    with pytest.raises(mi.MapindError, match=r"object-oriented.*'other'.*plain network"):
        opened(lone + " class other { }", ".net")
