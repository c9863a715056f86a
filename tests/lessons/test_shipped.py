"""The shipped lessons, against brute force and closed forms."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import norm

from mapind_core import MapindError, d_separated, example, explain
from mapind_core.lessons import figures, live, sliders
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.lesson import told
from mapind_core.lessons.library import library
from mapind_core.lessons.pruning import settled
from mapind_core.lessons.screens import drawings
from mapind_core.lessons.visit import Visit
from mapind_core.present.taxonomy.graph_sentences import factors
from tests.continuous_oracle import components
from tests.oracle import Brute, random_case, subsets
from tests.reading import seen

# Worked out on paper. The engine decides what the page calls right, and this says that it is what each lesson teaches.
RIGHT = {
    "two-coins": ["It stays the same", "It stays the same", "It becomes certain", "Neither"],
    "summing-out": ["7.2%", "16.8%", "44%", "38.18%", "It is the same"],
    "explaining-away": ["It stays the same", "About as likely", "Either one alone", "It falls", "It rises"],
    "d-separation": ["One", "One", "Yes", "Yes, so they", "Yes, they", "No, a route", "Yes, they", "50%", "25%"],
    "hidden-states": ["Probably", "Pump 2 alone", "It rises", "Nine", "It falls"],
    "likeliest-sequence": ["In the garden", "0%", "In the hall", "1.498"],
    "stability": ["Yes", "No", "Evidence", "84.67%", "With none"],
    "map-independence": ["Flu", "It rises", "No", "Yes", "Yes", "17.7%"],
    "strength": ["Most of the time", "Neither", "Yes", "60%", "91.48%", "Most of the time"],
    "pruning": ["Fifteen", "They can all", "It is harmless", "No, it is harmless", "Nothing", "17.7%", "14.16%"],
    "gaussian-shift": ["It stays, and", "Exactly twice", "On most days", "They are all", "On average, but", "12"],
    "distances": ["5", "7", "Above zero", "37.5%", "No, some pair"],
    "stakes-and-plans": [
        "Replace",
        "Only the decision",
        "Yes, both",
        "Stop, and replace",
        "No",
        "Tap first, and scan if it is clear",
    ],
    "three-doubts": ["It is still", "In the small", "In nearly all", "Far less", "The laboratory", "Only the test"],
    "seeing-and-doing": ["It falls", "It rises", "It stays the same", "They are the same", "Yes"],
    "value-of-information": [
        "Do nothing",
        "Something, but",
        "Nothing",
        "At least as much",
        "The same as",
        "Yes",
        "Yes, they could change the repair",
    ],
}
CHECKED_APART = ("hidden-states", "gaussian-shift", "distances", "seeing-and-doing", "value-of-information")
PLACES = [(name, at) for name, steps in RIGHT.items() for at in range(len(steps))]


def step(name, at):
    return library().lesson(name).steps[at]


def test_all_are_read_in_order():
    shelf = library()
    assert not shelf.faults
    assert [(name, len(lesson.steps)) for name, lesson in shelf.lessons.items()] == [
        (name, len(steps)) for name, steps in RIGHT.items()
    ]
    assert all(
        re.search("Jaakkola|Valero-Leal|van der Gaag", lesson.script.credit) for lesson in shelf.lessons.values()
    )


@pytest.mark.parametrize(("name", "at"), PLACES)
def test_the_right_prediction(name, at):
    words = told(step(name, at))
    assert words.choices[words.right].startswith(RIGHT[name][at])


@pytest.mark.parametrize(("name", "at"), PLACES)
def test_no_figure_is_typed_into_a_text(name, at):
    script = step(name, at).script
    typed = " ".join([script.text, script.question, script.reveal, script.explore, *script.choices])
    names = r"(Pump|Meter|Fan|Minute|Collar|hours?|hours 1 and) \d(\.\d)?( and \d)?|1 / \(1 \+ stake\)"
    names += r"|(§|Theorem )\d\.\d"
    assert not re.findall(r"\d", re.sub(names, "", re.sub(r"{{.*?}}|{%.*?%}", "", typed)))


@pytest.mark.parametrize(("name", "at"), [(n, at) for n, at in PLACES if n not in CHECKED_APART])
def test_discrete_figures_agree_with_brute_force(name, at):
    for scene in (step(name, at).before, step(name, at).after):
        facts, now = Facts(scene), scene.workspace
        brute = Brute(scene.network, now.evidence, now.hypothesis, now.stakes)
        for node in scene.network:
            assert [facts.p(node.name, state) for state in node.states] == pytest.approx(brute.table([node.name]))
        if brute.hypothesis:
            assert facts.ties() == len(brute.tied()) - 1
            for nodes in subsets(brute.candidates):
                assert (facts.harmless(nodes), facts.strength(nodes)) == pytest.approx(brute.stability(nodes)[:2])
        if scene.measure:
            kept = [line for line in figures.outcomes(scene).rows if line[2].endswith("holds")]
            shares = [float(re.search(r"([\d.]+)% of cases", label)[1]) for label, *_ in kept]
            assert sum(shares) == pytest.approx(100 * brute.stability(scene.measure)[1], abs=0.1)


def test_hidden_states_agree_with_the_lectures_factorisations():
    meter = norm([100, 300], 60).pdf  # for the pump off, and on
    stay = np.array([[0.9, 0.1], [0.1, 0.9]])
    assert f"{meter(240)[1] / meter(240).sum():.1%}" in told(step("hidden-states", 0)).reveal
    middle = (stay @ meter(300)) ** 2 * meter(200)
    assert f"from 50% to {middle[1] / middle.sum():.1%}" in told(step("hidden-states", 2)).reveal
    pump = norm([[100, 300], [300, 500]], 60).pdf(300) @ stay[1]
    assert f"from 50% to {pump[1] / pump.sum():.1%}" in told(step("hidden-states", 4)).reveal
    assert factors(step("hidden-states", 0).after.network) == ["P(Pump)", "f(Meter | Pump)"]
    assert set(factors(step("hidden-states", 3).after.network)) == {
        *(f"P({machine} 1)" for machine in ("Pump", "Fan")),
        *(f"P({machine} {t} | {machine} {t - 1})" for machine in ("Pump", "Fan") for t in (2, 3)),
        *(f"f(Meter {t} | Pump {t}, Fan {t})" for t in (1, 2, 3)),
    }


def test_the_gaussian_shift_agrees_with_closed_forms():
    facts = Facts(step("gaussian-shift", 4).after)  # air is 20 ± 4, and the water moves by half as much
    assert (facts.best("water"), facts.sd("water"), facts.given({"air": 20}).sd("water")) == (16, 2.5, 1.5)
    assert (facts.reading(), facts.reading(-1), facts.shift(), facts.shift(20)) == (28, 16, 4, 0)
    assert facts.worst_shift() == 4
    assert facts.mean_shift() == pytest.approx(2 * np.sqrt(2 / np.pi))
    assert facts.coverage() == pytest.approx(2 * norm.cdf(2) - 1)
    assert facts.epsilon_strength() == pytest.approx(2 * norm.cdf(2.5 / 2) - 1)


def test_the_bent_coin_is_the_examples():
    assert step("strength", 2).after.network.checksum == example("coins").checksum


def test_the_four_moves_follow_any_query():
    lesson = library().lesson("d-separation")
    network = lesson.steps[0].after.network
    for x, y in permutations(network.nodes, 2):
        for given in [(), *subsets([name for name in network.nodes if name not in (x, y)])]:
            visit = Visit(lesson)
            visit.change(visit.scene.asking(0, (x,)).asking(1, (y,)).asking(2, given))
            for visit.at in range(4):
                assert visit.prediction is None
                visit.predict(0)
            apart = d_separated(network, x, y, given)
            assert visit.told.choices[visit.told.right].startswith("No" if apart else "Yes")
            assert ("No route is left" in visit.told.reveal) == apart


def test_a_new_query_is_asked_afresh():
    visit = Visit(library().lesson("d-separation"))
    visit.predict(1)
    assert visit.prediction.right
    visit.change(visit.scene.asking(2, ()))
    assert visit.prediction is None
    assert visit.told.choices[visit.told.right] == "Two or more"
    with pytest.raises(MapindError, match=r"The question is about .*Burglary"):
        visit.scene.observing({"burglary": "yes"})


def test_nothing_is_observed_or_changed_before_the_prediction():
    visit = Visit(library().lesson("two-coins"))
    visit.change(visit.scene.observing({"second": "tails"}))
    assert visit.scene.workspace.evidence == {}
    visit.predict(0)
    visit.predict(1)
    assert (visit.scene.workspace.evidence, visit.score, visit.changed) == ({"first": "heads"}, (0, 1), False)
    visit.change(visit.scene.observing({"same": "no"}))
    assert visit.changed
    assert list(map(seen, live.describe(visit.scene))) == ["The chance of Second coin: heads is 0%."]
    visit.ask_again()
    assert (visit.scene.workspace.evidence, visit.prediction) == ({}, None)


def chances(workspace, nodes):
    """The joint distribution of these discrete nodes, by brute force."""
    network = workspace.causal_network
    if len(network.sizes) == len(network.nodes):
        return Brute(network, workspace.given).table(nodes)
    table = np.zeros([network.sizes[name] for name in nodes])
    for part in components(network, workspace.given):
        table[tuple(network[name].states.index(part.states[name]) for name in nodes)] += part.weight
    return table


def percentages(line):
    return [float(figure) for figure in re.findall(r"([\d.]+)%", line)]


def after_each_change(here):
    """The scene after each slider is moved to either end, each state is clicked, and each question mark."""
    scene, workspace = here.after, here.after.workspace
    for slider in here.sliders.values():
        for end in sliders.extent(slider, scene)[:2]:
            moved = sliders.moved(slider, scene, end)
            assert sliders.value(slider, moved) == pytest.approx(end)
            yield moved
    asked_about = {*workspace.hypothesis, *(name for side in scene.between or () for name in side)}
    for node in scene.network:
        discrete = scene.network.is_discrete(node.name)
        for i, finding in enumerate(node.states if discrete else [21.0]):
            impossible = discrete and chances(workspace.retract([node.name]), [node.name])[i] == 0
            if impossible or node.name in asked_about:
                with pytest.raises(MapindError):
                    scene.observing({node.name: finding})
            elif workspace.evidence.get(node.name) != finding:
                yield scene.observing({node.name: finding})
        if node.name in workspace.given:
            yield replace(scene, workspace=workspace.retract([node.name]))
        else:
            yield replace(scene, workspace=workspace.with_hypothesis({*workspace.hypothesis} ^ {node.name}))


def can_be_drawn(figure, scene):
    hypothesis = scene.workspace.hypothesis
    kinds = {"discrete" if scene.network.is_discrete(name) else "continuous" for name in hypothesis}
    left_to_measure = not set(scene.measure) <= {*hypothesis, *scene.workspace.evidence}
    match figure:
        case "factorisation" | "doing" | "sum" | "taxonomy":
            return True
        case "joint":
            return kinds == {"discrete"} if hypothesis else bool(scene.watch)
        case "heatmap" | "theorem-3.1" | "theorem-3.2" | "tipping" | "rough" | "overturning" | "surprise" | "findings":
            return kinds == {"discrete"}
        case "working":
            return len(kinds) == 1 and left_to_measure
        case "outcomes" | "plan":
            return kinds == {"discrete"} and left_to_measure
    return kinds == {"continuous"} and left_to_measure


@pytest.mark.parametrize(("name", "at"), [(name, at) for name, at in PLACES if name != "value-of-information"])
def test_after_any_change_the_words_agree_with_brute_force_and_the_figure_is_drawn_if_it_can_be(name, at):
    here = step(name, at)
    for scene in after_each_change(here):
        network, workspace, lines = scene.network, scene.workspace, live.describe(scene)
        assert scene.key != here.after.key
        for node, state in scene.watch.items():
            if node not in workspace.given:
                (line,) = (line for line in lines if line.startswith("The chance") and network.title(node) in line)
                chance = chances(workspace, [node])[network[node].states.index(state)]
                assert percentages(line) == [pytest.approx(100 * chance, abs=0.1)]
        if workspace.stakes:
            brute = Brute(network, workspace.evidence, workspace.hypothesis, workspace.stakes)
            decision = brute.assignments(workspace.hypothesis)[brute.tied()[0]]
            present = [line.partition("Before that:")[0] for line in lines]
            (line,) = (line for line in present if "Treat as" in line or line.startswith("Act on"))
            assert f"Crack: {decision['crack']}" in line
            assert not any(line.startswith("Most probable") for line in lines)
        elif workspace.hypothesis and all(map(network.is_discrete, workspace.hypothesis)):
            (line,) = (line for line in lines if line.startswith("Most probable"))
            assert percentages(line)[0] == pytest.approx(100 * chances(workspace, workspace.hypothesis).max(), abs=0.1)
        if here.script.figure and can_be_drawn(here.script.figure, scene):
            drawings.check(here.script.figure, scene)
            if scene.measure:
                assert lines == list(filter(None, live.lines_of(scene)))  # so no refusal stands among the lines
        elif here.script.figure:
            with pytest.raises(MapindError):
                drawings.check(here.script.figure, scene)


def test_twenty_students_at_once_each_keep_their_own_changes():
    def student(bias):
        visit = Visit(library().lesson("two-coins"), at=1)
        visit.predict(None)
        visit.change(sliders.moved(visit.step.sliders["bias"], visit.scene, bias / 100))
        return seen(live.describe(visit.scene)[1])

    with ThreadPoolExecutor(20) as pool:
        said = list(pool.map(student, range(60, 80)))
    assert said == [f"The chance of Second coin: heads is {bias}%." for bias in range(60, 80)]
    assert Facts(step("two-coins", 1).after).p("second", "heads") == 0.5


@pytest.mark.parametrize("seed", range(40))
def test_what_the_theorems_settle_is_true(seed):
    brute, rng = random_case(seed, size=6), np.random.default_rng(seed)
    every = subsets(brute.candidates)
    tried = [every[i] for i in rng.permutation(len(every))[:3]]
    known = settled(explain(brute.net, brute.evidence, brute.hypothesis), tried)
    assert list(known) == every
    assert all(known[nodes].reason == "tried" for nodes in tried)
    for nodes, verdict in known.items():
        assert verdict is None or verdict.independent == brute.stability(nodes)[0]


def test_the_pruning_figure_keeps_each_conclusion_back():
    def open_sets(at, revealed):
        here = step("pruning", at)
        return list(figures.sets(here.script.figure, here.after, revealed).values()).count(None)

    assert [open_sets(at, revealed) for at in (1, 2, 3) for revealed in (False, True)] == [14, 7, 6, 4, 4, 0]
