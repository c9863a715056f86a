"""Influence diagrams keep their utilities, the arcs into their choices and the order of those, in files and links."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import mapind_core as mi
from mapind_core import DiscreteNode, MapindError, Network, Workspace, formats
from mapind_core.formats import links, saved
from mapind_core.formats.saved.schema import Place
from mapind_core.network.nodes import Utility
from tests.formats.sampling import element, noted, opened, xdsl

# In each file the roof is fixed or not, knowing the sky. The utility's parents differ in size, so that order matters.
FILES = {
    ".xdsl": """<smile id="roof"><nodes>
<cpt id="sky"><state id="blue"/><state id="grey"/><state id="black"/><probabilities>.5 .3 .2</probabilities></cpt>
<decision id="fix"><state id="no"/><state id="yes"/><parents>sky</parents></decision>
<utility id="gain"><parents>fix sky</parents><utilities>0 -10 -90 -21 -22 -23</utilities></utility>
</nodes><extensions><genie><node id="gain"><name>Net gain</name><position>0 10 20 30</position>
<comment>In a year</comment></node></genie></extensions></smile>""",
    ".net": """node sky { states = ("blue" "grey" "black"); } decision fix { states = ("no" "yes"); }
utility gain { label = "Net gain"; position = (10 -20); HR_Desc = "In a year"; }
potential (sky) { data = (.5 .3 .2); } potential (fix | sky) { }
potential (gain | fix sky) { data = (0 -10 -90 -21 -22 -23); }""",
    ".dne": """bnet roof {
node sky { states = (blue, grey, black); probs = (.5, .3, .2); };
node fix { kind = DECISION; states = (no, yes); parents = (sky); functable = (yes, yes, yes); };
node gain { kind = UTILITY; discrete = FALSE; parents = (fix, sky); functable = (0 -10 -90 -21 -22 -23);
title = "Net gain"; comment = "In a year"; visual V1 { center = (10, 20); }; }; };""",
    ".xml": """<BIF><NETWORK><VARIABLE><NAME>sky</NAME><OUTCOME>blue</OUTCOME><OUTCOME>grey</OUTCOME>
<OUTCOME>black</OUTCOME></VARIABLE><DEFINITION><FOR>sky</FOR><TABLE>.5 .3 .2</TABLE></DEFINITION>
<VARIABLE TYPE="decision"><NAME>fix</NAME><OUTCOME>no</OUTCOME><OUTCOME>yes</OUTCOME></VARIABLE>
<DEFINITION><FOR>gain</FOR><GIVEN>fix</GIVEN><GIVEN>sky</GIVEN><TABLE>0 -10 -90 -21 -22 -23</TABLE></DEFINITION>
<DEFINITION><FOR>fix</FOR><GIVEN>sky</GIVEN></DEFINITION>
<VARIABLE TYPE="utility"><NAME>gain</NAME><OUTCOME>0</OUTCOME><PROPERTY>label = Net gain</PROPERTY>
<PROPERTY>position = (10, 20)</PROPERTY><PROPERTY>description = In a year</PROPERTY></VARIABLE></NETWORK></BIF>""",
}
TABLE = "0 -10 -90 -21 -22 -23"
SKY = element("cpt", "sky", "blue grey", probabilities="0.4 0.6")
PARTS = SKY + element("decision", "fix", "no yes soon")
PARTS += element("utility", "a", "", "sky", utilities="1 10")
PARTS += element("utility", "b", "", "fix", utilities="100 200 300")


def choice(name, shown=()):
    return DiscreteNode(name, ("no", "yes"), (), [0.5, 0.5], choice=True, shown=shown)


def well():
    """Three choices, listed out of order. The last remembers a survey that only an earlier one is shown."""
    rng = np.random.default_rng(3)
    about = {"label": "Profit", "units": "k€", "description": "After tax", "position": (40, -7)}
    nodes = [
        choice("sell it", ("dig",)),
        DiscreteNode("water", ("none", "some", "much"), (), [0.5, 0.3, 0.2]),
        choice("look"),
        DiscreteNode("the survey", ("bad", "good"), ("look", "water"), rng.dirichlet([0.5, 0.5], (2, 3))),
        choice("dig", ("the survey",)),
    ]
    utilities = [
        Utility("net profit", ("water", "dig", "sell it"), rng.normal(0, 50, (3, 2, 2)), **about),
        Utility("fee", ("look",), [0, -1e-3]),
        Utility("rent", (), -4.0),
    ]
    return Network(nodes, "Well", utilities=utilities)


def total(network, **states):
    return sum(each.table[tuple(states[name] for name in each.parents)] for each in network.utilities.values())


@pytest.mark.parametrize("suffix", FILES)
def test_a_diagram_opens_whole_and_on_its_decision(suffix):
    result = opened(FILES[suffix], suffix)
    network = result.workspace.network
    gain = network.utilities["gain"]
    assert (gain.parents, gain.table.tolist()) == (("fix", "sky"), [[0, -10, -90], [-21, -22, -23]])
    assert (gain.label, gain.position, gain.description) == ("Net gain", (10, 20), "In a year")
    assert (network["fix"].shown, network["fix"].parents) == (("sky",), ())
    assert (result.workspace.deciding, result.notes) == (True, ())
    assert mi.decide(network).value == pytest.approx(0.3 * -10 + 0.2 * -90)


@pytest.mark.parametrize("suffix", FILES)
@pytest.mark.parametrize("wrong", ["nan", "inf", "-Infinity", "1e999", "lots", "", "1 2"])
def test_a_utility_that_is_not_a_number_is_refused_with_its_line(suffix, wrong):
    with pytest.raises(MapindError, match=r"Line 4: .*'gain'"):
        opened(FILES[suffix].replace("-90", wrong), suffix)


def test_pyagrum_s_diagram_has_the_same_utilities(tmp_path):
    import pyagrum.influence_diagram as gum

    diagram = gum.fastID("a[3]->*d[2]->$u<-b[4];a->u")
    gum.saveID(diagram, str(path := tmp_path / "made.bifxml"))
    utility = mi.load(path).utilities["u"]
    for row in np.ndindex(utility.table.shape):
        expected = diagram.utility("u")[{"u": 0, **dict(zip(utility.parents, row, strict=True))}]
        assert utility.table[row] == pytest.approx(expected, rel=1e-5)


def test_netica_s_tables_may_be_nested_and_have_gaps():
    result = opened(FILES[".dne"].replace(f"({TABLE})", "((0, *, -90), // no\n (@undef, -22, -23))"), ".dne")
    gain = result.workspace.network.utilities["gain"]
    assert (gain.table.tolist(), gain.entered) == ([[0, 0, -90], [0, -22, -23]], False)
    assert noted(result, "not entered", "gain")


def test_a_file_whose_choices_are_made_opens_on_its_explanation():
    workspace = opened(FILES[".dne"].replace("kind = DECISION;", "kind = DECISION; evidence = no;"), ".dne").workspace
    assert (workspace.deciding, workspace.evidence) == (False, {"fix": "no"})


def test_a_diagram_keeps_its_targets():
    workspace = opened(FILES[".xdsl"].replace('<cpt id="sky"', '<cpt id="sky" diagtype="target"'), ".xdsl").workspace
    assert (workspace.deciding, workspace.hypothesis) == (True, ("sky",))


def mau(name, parents, weights):
    return element("mau", name, "", parents, weights=weights)


def maux(name, parents, *expressions):
    return element("maux", name, "", parents, expression="</expression><expression>".join(expressions))


@pytest.mark.parametrize(
    ("sums", "expected"),
    [
        (mau("m", "b a", "2 -3"), lambda a, b, fix: 2 * b - 3 * a),
        (mau("m", "a", "2"), lambda a, b, fix: 2 * a + b),
        (mau("n", "m a", "5 7") + mau("m", "a b", "2 3"), lambda a, b, fix: 5 * (2 * a + 3 * b) + 7 * a),
        (mau("m", "a", "2") + mau("n", "a b", "3 0"), lambda a, b, fix: 5 * a),
        (mau("m", "a fix b", "1 2 3 4 5 6"), lambda a, b, fix: (1, 3, 5)[fix] * a + (2, 4, 6)[fix] * b),
        (maux("m", "a b", "(a - b) / 4 + 3") + mau("n", "m", "2"), lambda a, b, fix: (a - b) / 2 + 6),
        (maux("m", "fix a b", "a", "2*b", "9"), lambda a, b, fix: (a, 2 * b, 9)[fix]),
    ],
)
def test_weighted_sums_give_their_total(sums, expected):
    result = xdsl(PARTS + sums)
    for sky, fix in product(range(2), range(3)):
        wanted = expected((1, 10)[sky], (100, 200, 300)[fix], fix)
        assert total(result.workspace.network, sky=sky, fix=fix) == pytest.approx(wanted)
    assert noted(result, "weight", "'m'")


def test_a_sum_in_a_template_weighs_its_own_slice():
    plate = 'dynamic="plate"'
    nodes = element("cpt", "sky", "blue grey", "", plate, probabilities="0.4 0.6")
    nodes += element("utility", "a", "", "sky", plate, utilities="1 10")
    nodes += element("maux", "m", "", "a", plate, expression="3*a")
    assert total(xdsl(nodes, '<dynamic numslices="2"/>').workspace.network, sky=0, sky_1=1) == 33


@pytest.mark.parametrize(
    "culprit",
    [
        *(maux("m", "a b", expression) for expression in ["a*b", "Min(a,b)", "a^2", "a+c", "a+Normal(0,1)", "1/a"]),
        maux("m", "a fix", "a", "a", "a+fix"),
        maux("m", "a fix", "a"),
        mau("m", "a sky", "1 2"),
        element("utility", "m", "", "a", utilities="1"),
        element("equation", "x", definition="x=Normal(0,1)") + element("utility", "m", "", "x", utilities="1"),
    ],
)
def test_one_utility_that_cannot_be_held_leaves_all_out(culprit):
    result = xdsl(PARTS + culprit + mau("other", "b", "2"))
    assert (result.workspace.network.utilities, result.workspace.deciding) == ({}, False)
    assert noted(result, "All utilities are left out", "'m'") and not noted(result, "added up")


@pytest.mark.parametrize(
    ("sums", "message"),
    [
        (mau("m", "a b", "1"), "weights of 'm' has 1 numbers, but needs 2"),
        (mau("m", "a b", "1 nan"), "weight of 'm' is nan"),
        (mau("m", "a bb", "1 1"), "parent 'bb', which is not a node"),
        (mau("m", "a a", "1 1"), "parent 'a' twice"),
        (mau("m", "n", "1") + mau("n", "m", "1"), "cycle"),
        (mau("m", "b", "1e308"), "utility 'b'"),
        (element("decision", "go", "no yes", "a"), "parent 'a', which is a utility"),
        (element("decision", "go", "no yes", "go"), "cycle"),
    ],
)
def test_a_faulty_diagram_is_refused(sums, message):
    with pytest.raises(MapindError, match=f"Line 1: .*{message}"):
        xdsl(PARTS + sums)


def test_opening_says_where_a_choice_knows_more_than_in_its_file():
    later = ' decision sell { states = ("no" "yes"); } potential (sell | %s) { }'
    assert noted(opened(FILES[".net"] + later % "fix", ".net"), "sees only its parents", "'sell'")
    assert opened(FILES[".net"] + later % "fix sky", ".net").notes == ()
    assert noted(opened(FILES[".net"] + later % "sky", ".net"), "in this order: 'fix', 'sell'")
    assert xdsl(PARTS + element("decision", "sell", "no yes", "fix")).notes == ()


def test_submodels_tell_labels_apart():
    def look(name, label):
        return f'<node id="{name}"><name>{label}</name></node>'

    def submodel(name, inside):
        return f'<submodel id="s"><name>{name}</name>{inside}</submodel>'

    looks = look("a", "Dry") + submodel("Shed", look("b", "Dry") + look("c", "Lit"))
    looks += submodel("East", submodel("Tree", look("d", "Dry"))) + submodel("West", submodel("Tree", look("e", "Dry")))
    nodes = "".join(element("cpt", name, "no yes", probabilities="1 0") for name in "abcde")
    network = xdsl(nodes, f"<extensions><genie>{looks}</genie></extensions>").workspace.network
    assert list(map(network.title, "abcde")) == ["Dry", "Dry (Shed)", "Lit", "Dry (East / Tree)", "Dry (West / Tree)"]


@pytest.mark.parametrize(
    ("suffix", "shown"), [(".xdsl", {"dig"}), (".net", {"dig", "look", "the_survey"})], ids=["chain", "memory"]
)
def test_a_diagram_that_is_written_has_the_same_values(suffix, shown):
    network = well()
    file = formats.exported(network, suffix)
    back = formats.opened(file.data, f"well{suffix}")
    again = back.workspace.network
    assert (again.choices, back.notes) == (("look", "dig", "sell_it"), ())
    assert (set(again["sell_it"].shown), set(again["dig"].shown)) == (shown, {"look", "the_survey"})
    profit = again.utilities["net_profit"]
    assert (profit.label, profit.units, profit.description, profit.position) == ("Profit", "k€", "After tax", (40, -7))
    for name, utility in network.utilities.items():
        assert np.array_equal(again.utilities[name.replace(" ", "_")].table, utility.table)
    values = [value for _, value in mi.decide(network).options]
    assert [value for _, value in mi.decide(again).options] == pytest.approx(values)
    assert noted(file, "arcs are added", "'dig'")


@pytest.mark.parametrize("suffix", [".xdsl", ".net"])
def test_bare_choices_get_no_arcs(suffix):
    back = formats.opened(formats.write(Network([choice("a"), choice("b")]), suffix), f"bare{suffix}").workspace
    assert (list(back.network.drawn_arcs), back.deciding) == ([], False)


def test_a_utility_follows_a_parent_that_gets_a_second_state():
    nodes = [DiscreteNode("sure", ("so",), (), [1.0]), choice("go")]
    network = Network(nodes, utilities=[Utility("gain", ("sure", "go"), [[1, 7]])])
    assert mi.decide(formats.opened(formats.write(network, ".xdsl"), "one.xdsl").workspace.network).value == 7


def test_bif_and_pgmpy_say_what_they_leave_behind():
    with pytest.warns(UserWarning) as caught:
        mi.to_pgmpy(well())
    for result in formats.exported(well(), ".bif"), formats.Exported(b"", tuple(str(each.message) for each in caught)):
        assert noted(result, "utilities are left out", "'net profit', 'fee', 'rent'")
        assert noted(result, "arcs into these choices", "'dig', 'sell it'") and noted(result, "chance nodes", "'look'")


def asked():
    cases = {"Evidence": {"look": "yes"}, "Plain": {"water": "some"}}
    workspace = Workspace(well(), cases=cases, case_interventions={"Evidence": {"water": "much"}})
    workspace = workspace.with_hypothesis(["the survey"]).observe({"look": "yes"}).intervene({"water": "none"})
    return workspace.with_deciding(True).with_choices(["sell it"]).with_goal({"water": {"much": 2.5, "none": -1}})


@pytest.mark.parametrize("suffix", [".xdsl", ".net", ".bif"])
def test_an_intervention_is_never_written_as_a_finding(suffix):
    file = formats.exported(asked(), suffix)
    back = formats.opened(file.data, f"well{suffix}").workspace
    assert (back.given, back.cases) == ({}, {"Plain": {"water": "some"}} if suffix == ".xdsl" else {})
    assert noted(file, "'evidence', 'interventions', 'the goal', 'the nodes to choose among'")
    assert noted(file, "no interventions", "'Evidence'") if suffix == ".xdsl" else noted(file, "'named cases'")


def test_the_evidence_does_not_take_the_name_of_a_case_that_is_left_out():
    file = formats.exported(asked().retract(["water"]), ".xdsl")
    assert formats.opened(file.data, "well.xdsl").workspace.cases.keys() == {"Plain", "Evidence*"}


def through_a_link(workspace):
    start = Workspace(workspace.network, cases=workspace.cases, case_interventions=workspace.case_interventions)
    return links.read(links.write(workspace, Place(), lambda: start), lambda: start)[0]


def through_a_file(workspace):
    return opened(saved.write(workspace), ".json").workspace


@pytest.mark.parametrize("there_and_back", [through_a_file, through_a_link])
def test_a_saved_file_and_a_link_keep_all_that_is_asked_of_a_diagram(there_and_back):
    gauge = mi.ContinuousNode("gauge", (), (), 0, [], 1)
    for workspace in (
        asked(),
        asked().with_deciding(False),
        asked().with_choices(["water", "dig"]).observe({"water": "some"}),  # a chance node that is chosen, and set
        asked().with_choices(["the survey"]),  # the idle hypothesis
        Workspace(Network([gauge])).intervene({"gauge": 2.0}),
        Workspace(Network([choice("bare")])),
    ):
        assert there_and_back(workspace) == workspace


def test_a_link_is_not_opened_on_other_utilities():
    text = links.write(asked(), Place(), asked)
    with pytest.raises(MapindError, match="has changed"):
        links.read(text, lambda: replace(asked(), network=well().replaced(utilities=[])))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["evidence", "water"], "some", "'water' cannot be both seen and set"),
        (["cases", "Evidence", "evidence", "water"], "some", "case 'Evidence': 'water' cannot be both seen and set"),
        (["interventions", "water"], "wet", "'interventions': .*no state 'wet'"),
        (["interventions", "water"], ["none", "some"], "interventions.water"),
        (["interventions", "the survey"], "bad", "'the survey' is a hypothesis node"),
        (["interventions", "fee"], "no", "'fee' is a utility"),
        (["choices"], ["dog"], "'choices': No node 'dog'"),
        (["goal", "water", "wet"], 1, "'goal': .*no state 'wet'"),
        (["goal", "water", "much"], "a lot", "goal.water.much"),
        (["deciding"], "perhaps", "In deciding"),
        (["network", "utilities", 1, "table"], [1], "table of 'fee' needs 2 numbers"),
        (["network", "utilities", 1, "table"], [1, "free"], "table.1 of the utility 'fee'"),
        (["network", "utilities", 1, "table"], [1, 1e308], "utility 'fee'"),
        (["network", "utilities", 1, "parents"], ["luck"], "parent 'luck' of 'fee'"),
        (["network", "utilities", 1, "name"], "dig", "Two nodes are named 'dig'"),
        (["network", "nodes", 2, "shown"], ["dig"], "cycle"),
        (["network", "nodes", 1, "shown"], ["look"], "Only a choice is shown"),
    ],
)
def test_a_damaged_saved_diagram_is_refused(path, value, message):
    part = document = json.loads(saved.write(asked()))
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(MapindError, match=f"Line [0-9]+: .*{message}"):
        opened(json.dumps(document, indent=1), ".json")
