import pytest
from pgmpy.inference import VariableElimination

import mapind_core as mi
from mapind_core.network.interventions import cut
from mapind_core.present.taxonomy.kinds import METHODS
from mapind_core.session.workspace import Workspace
from pages.parts.taxonomy.panel import box_key
from tests.pages.app import Page

# What each method says of ASIA, the river and the pump. None marks a method that a continuous hypothesis lacks.
SAYS = {
    "factorisation": ("product of 8 factors", "product of 5 factors", "product of 8 factors"),
    "parameters": ("18 numbers. The full joint would take 255", "14 numbers", "39 numbers"),
    "blanket": ("Their other parents: TB or cancer", "Air temperature and Dissolved oxygen", "Room temperature"),
    "arcs": ("Visit to Asia → Tuberculosis (4.0%)", "Dissolved oxygen (99.7%)", "Rattling noise (50.0%)"),
    "separation": ("is not d-separated", "1 path is open", "is d-separated from Motor current"),
    "update": ("from 45.0% to 81.1%", "Before them, Water temperature is about 17.0 °C", "from 13.0% to 66.9%"),
    "paths": ("2 paths are open", "1 path is open", "From Vibration to Fault, 1 path is open"),
    "withdrawal": ("hangs on Short of breath", "goes to 17.0 °C", "Without Vibration, the answer becomes Fault"),
    "rivals": ("TB or cancer could account for Short of breath", "Nothing is explained", "Nothing is explained"),
    "map": ("right in about 81", "between 16.1 and 23.9 °C", "right in about 67"),
    "mpe": ("All three agree", None, "All three agree"),
    "same-decision": ("still act in 49.4% of cases", None, "still not act in an estimated 3"),
    "next": ("from 81.1% to 82.6%", "Measure Dissolved oxygen", "Observe Flow first"),
    "best-option": ("has no decision yet",) * 3,
    "stability": ("but 4 pairs can", "within 1 °C in 42.4% of cases", "2 of the 6 observations left can"),
    "similar": ("wrong record of Short of breath", "wrong record of Air temperature", "wrong record of Vibration"),
    "sensitivity": ("above 66%; the model says 10%", "effect of Air temperature on Water", "Not tried: the intercepts"),
    "sentences": ("right in about 81", "hangs on Air temperature", "hangs on Vibration"),
    "cut-down": ("7 of the 8 nodes", "2 of the 5 nodes", "2 of the 8 nodes"),
}


@pytest.mark.parametrize(("column", "example"), list(enumerate(["asia", "river", "pump"])))
def test_every_branch_answers_with_its_own_sentence_and_a_figure(column, example):
    shipped = mi.example_workspace(example)
    page = Page("taxonomy", shipped.with_observable(shipped.network.nodes))
    for name, (_, method) in METHODS.items():
        card = page.go("taxonomy", method=name).texts(".mi-card")[0]
        assert card.startswith(method.question) and (SAYS[name][column] or method.not_continuous) in card
        drawn = [each for each in page.app.get("bidi_component") if each.proto.id.endswith((f"graph-{name}", "-lines"))]
        assert drawn or page.figures or page.texts(".mi-bars, .mi-heatmap") or name == "best-option", name
        assert not page.texts(".mi-notice")


def test_with_no_findings_the_reasoning_says_so():
    page = Page("taxonomy", mi.example_workspace("asia").clear_evidence())
    for name in ("update", "paths", "withdrawal", "rivals", "similar"):
        assert "Nothing is observed" in page.go("taxonomy", method=name).texts(".mi-card")[0]


@pytest.mark.parametrize("weight", [9, 2])
def test_with_stakes_the_same_decision_follows_them(weight):
    asked = Workspace(mi.example("asia")).observe({"xray": "yes"}).with_hypothesis(["lung"]).with_observable(["smoke"])
    joint = VariableElimination(mi.to_pgmpy(asked.network)).query(["lung", "smoke"], asked.evidence)
    cells = [[joint.get_value(lung=lung, smoke=smoke) for lung in ("yes", "no")] for smoke in ("yes", "no")]
    acting = sum(ill + well for ill, well in cells if weight * ill > well)
    card = Page("taxonomy", asked.with_stakes({"lung": {"yes": weight}}), method="same-decision").texts(".mi-card")[0]
    assert "By that rule, today: Treat as Lung cancer: yes" in card and "not act" not in card
    assert f"holds in {'100%' if weight == 9 else f'{acting:.1%}'} of cases" in card and (acting > 0.999) == (
        weight == 9
    )


@pytest.mark.parametrize("example", ["frost", "bridge"])
def test_while_deciding_each_method_answers_or_offers_the_way_on(example):
    page = Page("taxonomy", mi.example_workspace(example))
    for name, (_, method) in METHODS.items():
        page.go("taxonomy", method=name)
        assert method.question in page.text and not page.texts(".mi-notice:not(.mi-strip)"), name
        assert ("explains a hypothesis" in page.text) == method.needs_hypothesis, name
        assert "probable explanation is" not in page.text


def test_the_question_can_be_changed_and_changed_back():
    page = Page("taxonomy", mi.example_workspace("frost").with_hypothesis(["frost"]), method="map")
    assert "Make one choice first" in page.press("change-question").text and not page.workspace.deciding
    assert "This network has a decision" in page.go("taxonomy", method="best-option").text
    answer, verdict = page.press("change-question").texts(".mi-card")
    assert "do nothing" in answer and "Dew point" in verdict


def test_with_no_decision_an_example_is_offered():
    page = Page("taxonomy", mi.example_workspace("asia"), method="best-option").press("Open “An old bridge”")
    assert "scan the deck" in page.texts(".mi-card")[0]


def test_an_intervention_cuts_the_arcs_for_each_method_about_the_case():
    asked = Workspace(mi.example("asia")).with_hypothesis(["smoke"]).observe({"dysp": "yes"})
    asked = asked.intervene({"bronc": "yes", "lung": "yes"})
    page = Page("taxonomy", asked)
    says = {
        "separation": "is d-separated",
        "update": "50.0%",
        "paths": "No path is open",
        "sentences": "We have set Bronchitis: yes and Lung cancer: yes",
        "cut-down": "1 of the 8 nodes",
        "blanket": "Children: Lung cancer and Bronchitis",
    }
    for name in METHODS.keys() - {"best-option"}:
        text = page.go("taxonomy", method=name).text
        assert says.get(name, "") in text and not page.texts(".mi-notice"), name
        as_built = name in ("factorisation", "parameters", "blanket", "arcs")
        assert ("left uncut" if as_built else "takes the arcs as causal") in text


def test_a_choice_is_no_common_cause_and_an_uncertain_finding_marries_its_parents():
    def told(workspace, first, second):
        page = Page("taxonomy", workspace, method="separation")
        for box, value in {"first": [first], "second": [second], "move": 2}.items():
            page.app.session_state[box_key(workspace, box)] = value
        return page.run().text

    asia = Workspace(mi.example("asia"))
    chosen = Workspace(cut(asia.network, ["smoke"], {}))
    assert "is not d-separated" in told(asia, "lung", "bronc") and "is d-separated" in told(chosen, "lung", "bronc")
    assert "adds no line" in told(asia, "lung", "tub")
    hinted = told(asia.observe({"xray": {"yes": 0.8, "no": 0.2}}), "lung", "tub")
    assert "is not d-separated" in hinted and "adds Lung cancer – Tuberculosis" in hinted
