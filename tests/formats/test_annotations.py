"""What a file says beside its numbers: labels, intervals, comments and a question."""

import math

import pytest

import mapind_core as mi
from tests.formats.sampling import element, noted, opened, xdsl

DEPTHS = {
    ".dne": r"""bnet well { comment = "A\nwell"; node depth { discrete = FALSE; levels = (0, 2, INFINITY);
        probs = (0.4, 0.6); comment = "At \
        \|noon"; statecomments = (, "Rare"); }; };""",
    ".net": r"""net { HR_Desc = "A\nwell"; } node depth { states = ("" ""); subtype = interval; HR_Desc = "At noon";
        state_values = (0 2 infinity); HR_State_0 = ""; HR_State_1 = "Rare"; } potential (depth) { data = (4 6); }""",
    ".xdsl": r"""<smile><nodes><cpt id="depth"><state/><state/><intervals>0 2 inf</intervals>
        <probabilities>0.4 0.6</probabilities></cpt></nodes><extensions><genie><comment>A\nwell</comment>
        <node id="depth"><comment>At noon</comment><state id="b"><comment>Rare</comment></state></node>
        </genie></extensions></smile>""",
}


@pytest.mark.parametrize("suffix", DEPTHS)
def test_intervals_and_comments(suffix):
    net = opened(DEPTHS[suffix], suffix).workspace.network
    depth = net["depth"]
    assert (net.description, depth.edges) == ("A\nwell", (0, 2, math.inf))
    assert depth.description.startswith("At noon\n") and depth.description.endswith(": Rare")
    assert [net.state_title("depth", state) for state in depth.states] == ["0 to 2", "2 or more"]


def netica(attributes, more=""):
    return opened(f"bnet well {{ node depth {{ {attributes} probs = (0.1, 0.3, 0.6); }}; {more} }};", ".dne")


@pytest.mark.parametrize(
    ("attributes", "states", "labels"),
    [
        ('states = (a, b, c); statetitles = (, "Mid", );', ("a", "b", "c"), ("", "Mid", "")),
        ('states = (a, b, c); statetitles = ("", "", "Deep");', ("a", "b", "c"), ("", "", "Deep")),
        ('statetitles = (, , "Deep");', ("0", "1", "2"), ("", "", "Deep")),
        ('statetitles = ("x", "y", "z");', ("x", "y", "z"), ()),
        ('statetitles = ("x", "y", "z"); discrete = FALSE; levels = (0, 1, 2, 3);', ("x", "y", "z"), ("x", "y", "z")),
    ],
)
def test_neticas_state_titles(attributes, states, labels):
    depth = netica(attributes).workspace.network["depth"]
    assert (depth.states, depth.state_labels) == (states, labels)


def test_falling_intervals_keep_their_order():
    child = "node dry { discrete = FALSE; levels = (9, 5, 0); parents = (depth); functable = (1, 2, 5); };"
    result = netica("discrete = FALSE; states = (deep, mid, low); levels = (3, 2, 1, 0); evidence = 2;", child)
    depth, dry = result.workspace.network
    assert (depth.states, depth.edges, depth.table.tolist()) == (("deep", "mid", "low"), (3, 2, 1, 0), [0.1, 0.3, 0.6])
    assert (dry.edges, dry.table.tolist()) == ((9, 5, 0), [[0, 1], [0, 1], [1, 0]])
    assert result.workspace.evidence == {"depth": "deep"}


@pytest.mark.parametrize(
    ("attributes", "words"),
    [("discrete = FALSE; levels = (0, 5, 3, 9);", "Intervals"), ("discrete = TRUE; levels = (1, 5, 9);", "stands for")],
)
def test_levels_that_are_no_intervals_are_reported(attributes, words):
    result = netica(f"states = (a, b, c); {attributes}")
    assert result.workspace.network["depth"].edges == ()
    assert noted(result, words, "left out", "'depth'")


@pytest.mark.parametrize(
    ("stored", "evidence"),
    [("b", {"depth": "b"}), ("#2", {"depth": "c"}), ("1.5", {"depth": "b"}), ("7", {}), ("deep", {})],
)
def test_neticas_findings_are_the_evidence(stored, evidence):
    result = netica(f"discrete = FALSE; states = (a, b, c); levels = (0, 1, 2, 3); evidence = {stored};")
    assert result.workspace.evidence == evidence
    assert noted(result, "evidence" if evidence else "left out", "'depth'")


def part(name, role, parents=""):
    table = "0.9 0.1 0.2 0.8" if parents else "0.7 0.3"
    return element("cpt", name, "no yes", parents, f'diagtype="{role}"', probabilities=table)


PUMP = part("seal", "target") + part("leak", "auxiliary", "seal") + part("drip", "observation", "leak")


def test_genies_own_codes_are_no_labels():
    nodes = PUMP.replace('"no"', '"no" label="F2"', 1).replace('"yes"', '"yes" label="Worn"', 1)
    assert xdsl(nodes).workspace.network["seal"].state_labels == ("", "Worn")


def test_a_diagnostic_model_opens_with_its_question():
    result = xdsl(PUMP)
    workspace = result.workspace
    assert (workspace.hypothesis, workspace.candidates) == (("seal",), ("drip",))
    assert mi.explain(workspace.network, workspace.evidence, workspace.hypothesis).assignment == {"seal": "no"}
    assert noted(result, "hypothesis", "'seal'") and noted(result, "not observable", "'leak'")


def test_many_targets_open_as_a_hypothesis_that_can_be_answered():
    result = xdsl("".join(part(f"f{i}", "target") for i in range(12)))
    assert (len(result.workspace.hypothesis), result.workspace.unobservable) == (10, frozenset())
    assert noted(result, "Other targets", "'f10', 'f11'")


def test_genies_cases_are_read_whole_or_reported():
    def case(name, *states):
        entries = (
            f'<evidence node="{node}" state="{state}"/>' for node, state in zip(("drip", "leak"), states, strict=False)
        )
        return f'<case name="{name}">{"".join(entries)}</case>'

    result = xdsl(PUMP, f"<cases>{case('A', 'no', 'yes')}{case('A', 'yes')}{case('B', 'no', 'maybe')}</cases>")
    assert result.workspace.cases == {"A": {"drip": "no", "leak": "yes"}, "A (2)": {"drip": "yes"}}
    assert noted(result, "left out", "'B'") and noted(result, "numbered", "'A (2)'")


def case_with(entry):
    return xdsl(PUMP, f'<cases><case name="A"><evidence node="drip" state="yes"/>{entry}</case></cases>')


def test_soft_evidence_is_a_likelihood_for_each_state():
    result = case_with('<softevidence node="leak">0.99 0.01</softevidence>')
    assert result.workspace.cases == {"A": {"drip": "yes", "leak": {"no": 0.99, "yes": 0.01}}}
    assert not noted(result, "'A'")


@pytest.mark.parametrize(
    "entry",
    [
        *(f'<softevidence node="leak">{text}</softevidence>' for text in ("", "1", "0 0", "2 -1", "nan 1", "0,9 0,1")),
        '<softevidence node="drip">0.5 0.5</softevidence>',
        '<softevidence node="leak" slice="1">0.5 0.5</softevidence>',
        '<softevidence node="absent"/>',
        '<evidence node="leak" value="1.5"/>',
        '<evidence state="yes"/>',
        '<control node="leak" state="yes"/>',
    ],
)
def test_no_case_opens_without_a_part_of_it(entry):
    result = case_with(entry)
    assert result.workspace.cases == {} and noted(result, "left out", "'A'")


def test_a_cases_remarks_are_left_out_with_a_note():
    result = case_with('<comment>Seen twice</comment><target node="leak"/>')
    assert result.workspace.cases == {"A": {"drip": "yes"}} and noted(result, "comments", "'A'")


def test_a_cost_is_read_unless_it_depends_on_another_node():
    costs = element("node", "drip", cost="25") + element("node", "leak", parents="seal", cost="1 2")
    result = xdsl(PUMP, f"<observationcost>{costs}</observationcost>")
    assert result.workspace.costs == {"drip": 25}
    assert noted(result, "Costs", "left out", "'leak'")
