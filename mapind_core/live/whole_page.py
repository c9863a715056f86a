"""The one screen of a live file: the author's words, a form for the findings, and Explain, Plan and the doubts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.base.errors import MapindError
from mapind_core.base.phrases import joined
from mapind_core.present import markup, sentences
from mapind_core.present.markup import tag
from mapind_core.present.stability import verdicts
from mapind_core.screens import cards, doubts, explain, findings, plan, unanswered
from mapind_core.screens.screen import Screen, progress, refusal, running
from mapind_core.session import analyses, named_cases, surveys
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace


def screen(session: Session, authors: Workspace) -> Screen:
    """Return the page. Its form and its Undo are there even if the results are refused."""
    workspace = session.workspace
    try:
        glance, results = _results(session)
    except MapindError as error:
        glance, results = Markup(), Screen(markup.notice(error.labelled, "error"))
    page = (
        tag("header", *_header(workspace, authors)),
        tag("nav", *_tools(session, authors), cls="mi-controls", aria_label="Steps"),
        tag("div", glance, cls="mi-glance mi-results", aria_hidden="true"),
        tag("aside", *_form(workspace, authors), cls="mi-stack"),
        tag("main", results.markup),
        tag("div", refusal(session), role="alert"),
    )
    return replace(results, markup=tag("div", *page, cls="mi-live"))


def _results(session: Session) -> tuple[Markup, Screen]:
    """Return the results at a glance and in full. The plan and the doubts come later, so that a click is quick."""
    screens = [explained := explain.screen(session)]
    if reason := unanswered.reason(session.workspace):
        glance = _glance(reason.kicker, reason.said[0], reason.tone)
    else:
        screens += _plan(session), _doubts(session)
        glance = _at_a_glance(session)
    sections = Markup().join(tag("section", each.markup, cls="mi-section") for each in screens)
    working = tuple(name for each in screens for name in each.working)
    return glance, replace(explained, markup=sections, working=working)


def _header(workspace: Workspace, authors: Workspace) -> Iterator[Markup]:
    network, (title, notes) = workspace.network, workspace.settings.report_text
    heading = marks.literal(title.strip() or workspace.open_case or "")
    # A title that belongs to no case is that of the whole file, so it stays in sight above a case's own.
    whole = "" if authors.open_case or workspace.open_case is None else authors.settings.report_title.strip()
    above = whole if whole and whole != title.strip() else network.name
    yield tag("div", marks.literal(above) if heading else "", cls="mi-kicker")
    yield tag("h1", heading or network.name or "A Bayesian network")
    yield markup.block(marks.literal(notes.strip()), cls="mi-notes")
    if workspace.open_case in workspace.cases:
        is_as_written = named_cases.is_unchanged(workspace)
    else:
        is_as_written = (workspace.evidence, workspace.interventions) == (authors.evidence, authors.interventions)
    # The line is always there, so that the first click moves nothing.
    changed = "" if is_as_written else "The findings have been changed since this was written."
    if heading or notes.strip():
        yield markup.block(changed, cls="mi-muted mi-changed")
    if warning := sentences.not_entered(network):
        yield markup.notice(warning, "warning")


def _tools(session: Session, authors: Workspace) -> Iterator[Markup]:
    history = session.history
    yield markup.button("Undo", {"kind": "undo"}, bool(history.past), "mi-repeats")
    yield markup.button("Redo", {"kind": "redo"}, bool(history.future), "mi-repeats")
    yield markup.button("Start again", {"kind": "start-again"}, history.present != authors)
    yield markup.button("Print", {"kind": "print"})
    yield markup.button("Save", {"kind": "save"}, title="Download this question as a file that mapind opens")


def _at_a_glance(session: Session) -> Markup:
    """Return the answer and the verdict in two lines, which stay in sight on a screen too small for the cards."""
    voice, verdict = cards.voice(session.workspace), surveys.current(session, session.picked).verdict
    told, _ = verdicts.at_a_glance(voice, verdict)
    return _glance(marks.capitalised(voice.answer(most=2)), told.headline, told.tone)


def _glance(first: str, second: str, tone: markup.Tone) -> Markup:
    return markup.block(tag("div", tag("b", first), tag("div", second), cls=f"mi-notice mi-{tone}"))


def _form(workspace: Workspace, authors: Workspace) -> Iterator[Markup]:
    """Yield the cases, and a list for each choice and for each node that can be observed or has been."""
    network, asked = workspace.network, () if workspace.deciding else workspace.hypothesis
    yield tag("div", _cases(workspace) if workspace.cases else "")
    choices = list(dict.fromkeys([*network.choices, *(workspace.choices if workspace.deciding else ())]))
    hidden = {*choices, *asked, *workspace.unobservable.difference(workspace.given)}
    # The case's own findings lead. The reader's do not, since a list must stay put while it is used.
    first = chain(*workspace.case(workspace.open_case)) if workspace.open_case else authors.given
    known = [name for name in dict.fromkeys([*first, *network.nodes]) if name not in hidden]
    groups = {"Choices": choices, "What is known": known}
    for heading, names in groups.items():
        lists = tag("div", *(findings.select(workspace, name) for name in names), cls="mi-selects")
        yield tag("div", markup.heading(heading) + lists if names else "")
    yield markup.button("Clear the findings", {"kind": "clear"}, bool(workspace.given))
    if workspace.deciding and workspace.goal:
        yield markup.caption(f"Goal: {sentences.goal(network, workspace.goal)}.")
    if workspace.stakes and not workspace.deciding:
        yield markup.caption(sentences.stakes(network, workspace.stakes))
    if workspace.costs:
        costs = (f"{sentences.named(network, name)} {sentences.number(cost)}" for name, cost in workspace.costs.items())
        yield markup.caption(f"Costs of tests: {joined(costs, 6)}.")
    yield markup.block(network.credit, cls="mi-muted mi-credit")


def _cases(workspace: Workspace) -> Markup:
    """A case whose findings have been changed is not shown as chosen, so that choosing it brings them back."""
    opened, is_unchanged = workspace.open_case, named_cases.is_unchanged(workspace)
    other = f"{opened} (changed)" if opened and not is_unchanged else "Choose a case"
    options = [(name, {"kind": "case", "name": name}) for name in workspace.cases]
    chosen = 1 + list(workspace.cases).index(opened) if opened and is_unchanged else 0
    return markup.select("Case", [(other, None), *options], chosen)


def _plan(session: Session) -> Screen:
    job = analyses.plan(session, wait=0)
    advice = tag("div", markup.conclusion(plan.advice(session, job)), cls="mi-results")
    return Screen(advice + plan.controls(session, job) + plan.tree(session, job), working=running(job))


def _doubts(session: Session) -> Screen:
    jobs = doubts.jobs(session, wait=0)
    said = markup.conclusion(*(doubts.card(*each) for each in doubts.said(session, jobs).items()))
    bars = (tag("div", progress(job, doubts.DOING[doubt])) for doubt, job in jobs.items())
    content = markup.heading("Would it change if…"), tag("div", said, cls="mi-doubts mi-results"), *bars
    return Screen(Markup().join(content), working=running(*jobs.values()))
