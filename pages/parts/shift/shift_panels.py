"""The parts of the Posterior shift page, each about one set of nodes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.base.criterion import DISTANCES, Criterion
from mapind_core.base.errors import MapindError
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.present import markup, sentences
from mapind_core.present.answer.continuous import ContinuousVoice, unit
from mapind_core.present.pictures import measuring
from mapind_core.present.sentences import DISTANCE_NAMES
from mapind_core.present.shift import shift_curves, shift_posterior, shift_sentences
from mapind_core.screens.cards import voice as voice_of
from mapind_core.session import results
from mapind_core.session.workspace import Workspace
from mapind_core.stability.shift.profile import Profile
from mapind_core.stability.shift.result import Shift
from pages.parts.shell import state
from pages.parts.widgets import bindings, charts, edits, pickers, pictures, question_pickers, slider, text

MEAN = "ε-MAP-independence holds when the mean distance, over all outcomes, is at most ε."
WORST = "The worst-point condition holds when no outcome within Mahalanobis distance d of the mean passes ε."
ABOUT = {
    "euclidean": "How far the best estimate moves, in a straight line.",
    "manhattan": "How far each node's estimate moves, added up.",
    "jensen-shannon": "How much the whole density changes, from 0 to 1 bit.",
}


def profile_of(workspace: Workspace, nodes: Sequence[str], choice: int | None = None) -> Profile:
    explanation, shift = voice_of(workspace).require(ContinuousVoice).explanation, results.row(workspace, nodes)
    assert isinstance(shift, Shift)
    key = "profile", workspace.key(), shift.nodes, choice
    return results.remembered(key, workspace.network, lambda: explanation.profile(shift, choice))


def configured(workspace: Workspace, **settings: Any) -> Workspace:
    return replace(workspace, settings=replace(workspace.settings, **settings))


def controls(workspace: Workspace, criterion: Criterion) -> None:
    """Ask for the distance, ε and d."""

    def setting(name: str) -> bindings.Binding:
        return bindings.stored(
            name, lambda now: getattr(now.settings, name), lambda now, new: configured(now, **{name: new})
        )

    pickers.segments("Distance", DISTANCES, setting("distance"), DISTANCE_NAMES.__getitem__)
    units = unit(workspace.network, workspace.hypothesis, criterion)
    with st.container(width=124, gap=None, key="epsilon-box"):
        text.show("Tolerance ", markup.term("ε"), f" ({units})" if units else "", cls="mi-label")
        question_pickers.epsilon(criterion, key="shift-epsilon")
    reach = "The worst case is taken over outcomes up to this many standard deviations from their mean."
    pickers.number("Reach d (s.d.)", setting("d"), width=124, help=reach)


def cards(workspace: Workspace, explanation: ContinuousExplanation, profile: Profile) -> tuple[Markup, Markup]:
    """Return the conclusion, and the paper's two verdicts."""
    network, shift = workspace.network, profile.shift
    tone, verdict = shift_sentences.verdict(shift)
    name = markup.tag("abbr", "ε-MAP-independence", title=MEAN)
    kicker = markup.tag("span", "Does it stay within ", markup.term("ε"), "? (", name, ")")
    details = shift_sentences.readings_within(network, profile), shift_sentences.floor(network, profile)
    return (
        markup.card(
            markup.tag("span", "How far would the answer move? (", markup.term("ε-strength"), ")"),
            shift_sentences.conclusion(network, profile),
            " ".join((*details, shift_sentences.estimate(shift))).strip(),
            ContinuousVoice(explanation).rivals(),
            shift_sentences.ties(profile),
        ),
        markup.card(kicker, verdict, *_criteria(workspace, profile), tone=tone),
    )


@st.fragment
def explorer(workspace: Workspace, nodes: tuple[str, ...]) -> None:
    """Show the posterior at a chosen outcome, and the two curves. A change of outcome redraws only this."""
    edits.hear()  # The frame, which does this for the whole page, does not run with a fragment.
    network, profile = workspace.network, profile_of(workspace, nodes)
    # The outcome outlives a change of ε, but not of the set.
    own = hash((workspace.key(without=["criterion"]), nodes))
    figure = st.container()
    with st.container(key="outcome", gap="xsmall"):
        if len(profile.choices) > 1:
            labels = {
                choice: marks.plain(
                    f"{sentences.assignment(network, profile.states(choice))} ({sentences.percent(chance)})"
                )
                for choice, chance in profile.choices.items()
            }
            outcome = bindings.local(f"choice-{own}", next(iter(labels)))
            choice = pickers.select("Outcome", labels, outcome, labels.__getitem__, label_visibility="collapsed")
            profile = profile_of(workspace, nodes, choice)
        position = _slider(workspace, profile, f"{own}-{profile.choice}") if profile.varying else 0.0
    now = profile.at(position)
    what_if = shift_sentences.what_if(network, profile, now)
    notes = measuring(network, profile), what_if
    with figure:
        charts.show(
            shift_posterior.posterior(network, profile, now, 290),
            "posterior",
            picture=pictures.buttons("posterior", *notes),
        )
        if len(profile.hypothesis) > shift_posterior.MOST_PANELS:
            text.caption(f"These {shift_posterior.MOST_PANELS} of the {len(profile.hypothesis)} nodes move most.")
    with st.container(key="what-if"):
        tone: markup.Tone = "stable" if now.distance <= profile.shift.epsilon else "fragile"
        text.notice(what_if, tone)
    left, right = st.columns(2)
    with left:
        text.heading("Shift against outcome", "Green: within ε. Grey: likely." if profile.varying else "")
        charts.show(
            shift_curves.distance(network, profile, now, position, 200),
            "distance-curve",
            picture=pictures.buttons("distance-curve", *notes),
        )
    with right:
        text.heading("Strength against ε", "Click to choose ε.")
        charts.show(
            shift_curves.strength(network, profile, 200),
            key="strength-curve",
            picture=pictures.buttons("strength-curve", measuring(network, profile)),
            on_pick=partial(_choose_epsilon, profile),
        )
    if state.workspace().settings != workspace.settings:  # ε was clicked, and the rest of the page depends on it
        st.rerun()


def three_distances(workspace: Workspace, nodes: tuple[str, ...]) -> None:
    network = workspace.network
    for column, distance in zip(st.columns(3), DISTANCES, strict=True):
        with column, st.container(border=True, key=f"by-{distance}", gap="xsmall", height="stretch"):
            text.heading(DISTANCE_NAMES[distance], "in use" if distance == workspace.settings.distance else "")
            text.caption(ABOUT[distance])
            try:
                profile = profile_of(configured(workspace, distance=distance), nodes)
                picture = pictures.buttons("distance-curve", measuring(network, profile))
                charts.show(shift_curves.distance(network, profile, height=180), f"curve-{distance}", picture=picture)
            except MapindError as error:
                text.notice(error.labelled, "warning")
                continue
            limit = shift_sentences.amount(network, profile, profile.shift.epsilon)
            text.show(markup.tag("b", sentences.strength(profile.shift)), f" of outcomes stay within {limit}.")
            for line in filter(None, [*_criteria(workspace, profile), shift_sentences.floor(network, profile)]):
                text.caption(line)


def _criteria(workspace: Workspace, profile: Profile) -> list[Markup]:
    network = workspace.network
    average, worst = markup.tag("abbr", "On average", title=MEAN), markup.tag("abbr", "At worst", title=WORST)
    return [
        markup.tag("span", markup.tag("b", average), " ", shift_sentences.on_average(network, profile)),
        markup.tag("span", markup.tag("b", worst), " ", shift_sentences.at_worst(network, profile)),
    ]


def _slider(workspace: Workspace, profile: Profile, line: str) -> float:
    """Ask for a position on the profile's line, which `line` names. The slider stops at round values."""
    network, (origin, scale) = workspace.network, profile.reading
    power = math.floor(math.log10(scale / 8))
    step = 10.0**power
    low, start, high = (round((origin + scale * t) / step) * step for t in (-profile.span, 1.3, profile.span))
    moved_on, value = st.session_state.get("outcome-reading", (line, start))
    if moved_on != line:
        value = start

    def move(to: float) -> None:
        st.session_state["outcome-reading"] = line, to

    if len(profile.varying) == 1:
        units = network[profile.varying[0]].units
        label = f"Drag a reading of {network.title(profile.varying[0])}{f' ({units})' if units else ''}"
    else:
        label = f"Drag {shift_curves.line_name(profile).lower()} (s.d.)"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="reading"):
        with st.container(width=190):
            text.show(label)
        slider.show(label, value, (low, high, step), move, "outcome-slider", max(-power, 0) if power >= -9 else None)
    return float((value - origin) / scale)


def _choose_epsilon(profile: Profile, epsilon: float) -> None:
    state.act(lambda now: now.with_tolerance(float(epsilon), profile.shift.criterion.standardised))
