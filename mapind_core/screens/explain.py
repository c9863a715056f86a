"""Explain: the answer, the graph to click findings onto, and the heatmap of what could overturn it."""

from collections.abc import Iterator

from markupsafe import Markup

from mapind_core.present import markup, theme
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.markup import tag
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.surveys import heatmap_extent, refusals, status
from mapind_core.screens import cards, graph, pictures, unanswered
from mapind_core.screens.screen import Screen, progress, running, slot
from mapind_core.screens.sheet import sheet
from mapind_core.session import surveys
from mapind_core.session.session import Session
from mapind_core.stability.survey import Survey


def screen(session: Session) -> Screen:
    """Return the Explain screen for the session's question."""
    if instead := unanswered.screen(session):
        return instead
    workspace, picked = session.workspace, session.picked
    voice, survey = cards.voice(workspace), surveys.current(session, picked)
    lead = markup.conclusion(cards.answer(session, voice), cards.verdict(voice, survey), cards.each_alone(voice))
    what = "state" if workspace.network.sizes else "value"
    hint = f"Click a {what} to observe it, and again to retract it."
    # What a clicked cell means stands over the graph, so that it covers nothing and the cell stays put.
    left = tag("div", sheet(session, voice, survey)), markup.row(markup.heading("The network", hint)), slot("graph")
    panels = tag("div", *left, cls="mi-network"), tag("div", *_sets(session, voice, survey), cls="mi-results")
    drawn = graph.Graph(
        overlay=Overlay(dict.fromkeys(picked, Mark("in the set", theme.ORANGE))),
        focus=survey.leading(4),
        needed=picked,
        beside=True,
    )
    return Screen(
        tag("div", lead, cls="mi-lead mi-results", aria_live="polite") + tag("div", *panels, cls="mi-panels"),
        {"graph": graph.part(session, workspace, drawn)},
        running(surveys.job(session)),
    )


def _sets(session: Session, voice: AnyVoice, survey: Survey) -> Iterator[Markup]:
    """Yield the column of the heatmap."""
    title = "How far it could move" if survey.shows_spans else "What could change it"
    hint = "Click a cell for the working." if survey.small and not survey.stage else ""
    yield markup.row(markup.heading(title, hint), progress(surveys.job(session), "Surveying", status(survey)))
    notes = [markup.notice(refusal, "warning") for refusal in refusals(survey)]
    if survey.verdict.leaves_a_rival and voice.OFFERS_STAKES:
        notes.append(_offer_of_stakes(session))
    if not survey.candidates:
        notes.append(markup.notice("Every node is observed, asked about, or cannot be observed."))
    yield tag("div", *notes)
    if survey.small:
        measure, extent = session.store.get("measure", "strength"), heatmap_extent(voice, survey)
        figure = heatmaps.of_survey(voice, survey, measure, session.picked)
        yield pictures.offered(figure, pictures.buttons(session.workspace, "heatmap", extent))
        yield markup.row(markup.caption(extent), _measures(voice, survey, measure))


def _offer_of_stakes(session: Session) -> Markup:
    """Suggest stakes, since a stable verdict says nothing to someone who would act on a smaller chance."""
    said = markup.caption("If you would act on a less probable answer, the verdict may differ.")
    if not session.has_forms:
        return said
    return markup.row(said, markup.button("Set the stakes", {"kind": "form", "name": "stakes"}))


def _measures(voice: AnyVoice, survey: Survey, chosen: str) -> Markup:
    if not voice.GAIN or survey.shows_spans:
        return Markup()
    titles = {"strength": "strength", "gain": "gain" if voice.IN_PERCENT else "price"}
    return markup.segments("Colour by", titles, chosen, {"kind": "measure"})
