"""A scene in sentences that are computed whole, and so hold however the student has changed it."""

from collections.abc import Iterator

from mapind_core.base import marks
from mapind_core.base.criterion import JENSEN_SHANNON
from mapind_core.base.errors import MapindError
from mapind_core.base.phrases import count
from mapind_core.explanation.analyses import survey
from mapind_core.lessons import figures
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.scene import DOUBTING, Scene
from mapind_core.present import sentences
from mapind_core.present.sensitivity import findings
from mapind_core.present.shift import shift_sentences


def describe(scene: Scene) -> list[str]:
    """Describe a scene, with the main point first. If its question has no answer, the reason ends the list."""
    lines: list[str] = []
    try:
        lines.extend(filter(None, lines_of(scene)))
    except MapindError as error:
        lines.append(error.labelled)
    return lines or ["The cards show what the network now says."]


def lines_of(scene: Scene) -> Iterator[str]:
    """Yield the sentences about a scene, some of them empty. A question that has no answer raises its error."""
    network, facts = scene.network, Facts(scene)
    if scene.between:
        yield facts.verdict()
    for name, state in scene.watch.items():
        if name not in scene.workspace.given or len(scene.watch) == 1:
            yield f"The chance of {sentences.assignment(network, {name: state})} is {facts.p(name, state)}."
    if scene.workspace.interventions:
        yield from _intervening(scene)
    if not scene.workspace.subject:
        if scene.workspace.deciding:
            yield "No choice is left to make."
        return
    if scene.looked:
        yield from scene.voice.announcement()
        yield from _looking_back(scene)
    elif scene.figure in DOUBTING and not scene.shifts:
        yield from scene.voice.announcement()
        yield from _doubting(scene)
    elif scene.measure and set(scene.measure).isdisjoint(scene.workspace.candidates):
        yield from scene.voice.announcement()
    elif scene.shifts:
        yield from _shifting(scene) if scene.measure else scene.voice.announcement()
    elif scene.planned:
        yield from _planning(scene)
    else:
        yield from scene.voice.announcement()
        yield from _overturning(scene)


def figure_missing(scripted: Scene) -> str:
    """Return what stands in for a figure once the student asks about something else."""
    subjects = sentences.names(scripted.network, scripted.workspace.subject or tuple(scripted.watch))
    return f"This step's figure is about {subjects} alone. “Put it back” returns to that question."


def _intervening(scene: Scene) -> Iterator[str]:
    network, facts = scene.network, Facts(scene)
    yield f"You have set {sentences.assignment(network, scene.workspace.interventions)}. That takes the arcs as causal."
    for name, state in scene.watch.items():
        if (seen := figures.if_seen(scene, {name: state})) not in (None, facts.p(name, state)):
            watched = sentences.assignment(network, {name: state})
            yield f"Had you only seen that, the chance of {watched} would be {seen}."


def _looking_back(scene: Scene) -> Iterator[str]:
    before, now = scene.beforehand, scene.explanation
    seen = f"You have now observed {sentences.names(scene.network, scene.looked)}"
    if scene.shifts:
        yield f"{seen}. Before that: {before.voice.answer()}"
        if before.reading is not None and before.workspace.settings.tolerance is not None:
            yield shift_sentences.what_if(scene.network, before.profile, before.snapshot)
        return
    effect = "held" if before.solved.assignment in (now.assignment, *now.ties) else "changed"
    yield f"{seen}, and the {scene.voice.NOUN} {effect}. Before that: {before.voice.answer()}"
    if scene.figure:
        yield "The figure shows how things stood before you looked."


def _planning(scene: Scene) -> Iterator[str]:
    headline, *details = scene.voice.plan(scene.plan).lead(scoped=True)
    yield headline
    yield " ".join([*details, f"On offer: {sentences.names(scene.network, scene.unseen)}."])
    yield from scene.voice.announcement()


def _doubting(scene: Scene) -> Iterator[str]:
    if scene.figure == "tipping":
        if figures.lines(scene)[:1] == scene.tipping[:1]:  # The sentence is about the nearest point of all.
            yield scene.voice.one_number(scene.tipping).told().headline
        return
    if scene.figure in ("rough", "overturning"):
        said = scene.voice.all_numbers(scene.rough).told(survey(scene.discrete, scene.workspace.candidates))
        details = said.details[1:] if scene.figure == "overturning" else said.details[:1]
    else:
        said = findings.told(scene.voice, scene.records)
        details = said.details
    yield " ".join([said.headline, *details])


def _overturning(scene: Scene) -> Iterator[str]:
    explanation = scene.solved
    if scene.measure:
        row = explanation.stability(scene.unseen)
        yield f"{scene.voice.effect(row)} The {scene.voice.NOUN} {scene.voice.holding(row)}."
        yield scene.voice.example(row)
        if scene.workspace.deciding:
            yield marks.capitalised(f"{scene.voice.merit(row)}.")
    if scene.figure in ("theorem-3.1", "theorem-3.2") and not scene.tried:
        left = len(scene.workspace.candidates)
        some, sets = count(left, "node"), count(2**left - 1, "set")
        yield f"With {some} left to observe, you could try {sets}."
    for nodes in scene.tried:
        if set(nodes) <= set(scene.workspace.candidates):
            yield scene.voice.effect(explanation.stability(nodes))


def _shifting(scene: Scene) -> Iterator[str]:
    network, profile = scene.network, scene.profile
    if scene.workspace.settings.tolerance is None and profile.shift.distance != JENSEN_SHANNON:  # ε is yet to come
        outcome = shift_sentences.outcome(network, profile, scene.snapshot)
        yield f"If {outcome}, the best guess moves by {Facts(scene).shift()}."
        yield f"Without that: {scene.voice.answer()} {scene.voice.spread()}"
        return
    if scene.reading is not None:
        yield shift_sentences.what_if(network, profile, scene.snapshot)
    yield shift_sentences.conclusion(network, profile)
    yield f"On average {shift_sentences.on_average(network, profile)}"
    yield f"At worst {shift_sentences.at_worst(network, profile)}"
