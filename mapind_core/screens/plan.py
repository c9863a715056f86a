"""Plan: what to test next, in what order, and when to stop."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from mapind_core.base import phrases
from mapind_core.planning.result import AnyPlan
from mapind_core.present import markup, sentences
from mapind_core.present.answer.presenters import PlanPresenter
from mapind_core.present.markup import tag
from mapind_core.present.planning import trees
from mapind_core.screens import cards, pictures, unanswered
from mapind_core.screens.screen import Screen, progress, running
from mapind_core.session import analyses, surveys
from mapind_core.session.jobs import Job
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace

BUDGETS = (1, 2, 3, 4, 5)
MOST_SINGLES = 10  # rows of the table of single tests, before the rest are folded


def screen(session: Session) -> Screen:
    """Return the Plan screen for the session's question."""
    if instead := unanswered.screen(session):
        return instead
    workspace, job = session.workspace, analyses.plan(session)
    voice, jobs = cards.voice(workspace), [job]
    leading = markup.conclusion(advice(session, job), cards.answer(session, voice), cards.causality(voice))
    parts = [tag("div", leading, cls="mi-lead mi-results", aria_live="polite"), controls(session, job)]
    if job.latest is not None and workspace.candidates:
        plan = voice.plan(job.latest)
        panels = [tag("div", *_budgets(workspace, plan))]
        if plan.RANKS_SINGLE_TESTS:
            jobs.append(singles := analyses.single_tests(session))
            panels.append(tag("div", *_singles(workspace, plan, singles)))
        parts += [tree(session, job), tag("div", *panels, cls="mi-panels mi-with-table mi-results")]
    return Screen(Markup().join(parts), working=running(*jobs))


def lead(session: Session, job: Job[AnyPlan]) -> list[str]:
    """Return a headline and its details, for the plan as far as it has come."""
    if not session.workspace.candidates:
        return ["Stop here: nothing is left to observe."]
    if job.latest is None:
        return ["There is no plan yet."]
    voice, survey, opening = cards.voice(session.workspace), surveys.so_far(session), job.latest.opening
    lines = voice.plan(job.latest).lead(bool(survey.left_out))
    if len(job.latest.tests) > len(opening) and opening in survey.rows and survey.rows[opening].inert:
        first = sentences.names(voice.network, opening)
        lines.append(f"{first} cannot {voice.change} alone. It comes first because the plan is judged as a whole.")
    return lines


def advice(session: Session, job: Job[AnyPlan]) -> Markup:
    """Return the card that says what to observe first."""
    return markup.card("What should we observe, and when do we stop?", *lead(session, job), tone="open")


def controls(session: Session, job: Job[AnyPlan]) -> Markup:
    """Return the number of tests that the plan may take, the tests done, and how far the search has come."""
    workspace = session.workspace
    most = workspace.settings.max_tests
    budgets = {count: str(count) for count in sorted({*BUDGETS, most})}
    line = [markup.block("Tests, at most"), markup.segments("Most tests", budgets, most, {"kind": "max-tests"})]
    if session.has_forms:
        line.append(markup.button("Set the costs", {"kind": "form", "name": "costs"}))
    if workspace.tests_done:
        line.append(markup.caption(f"Done so far: {sentences.names(workspace.network, workspace.tests_done)}."))
        line.append(markup.button("Plan afresh from here", {"kind": "afresh"}))
    reminder = Markup()
    if session.has_forms and workspace.costs and workspace.settings.wrong == 1 and not workspace.deciding:
        reminder = markup.notice(f"Under Costs, say what {loss(workspace)} costs, in the same unit as the tests.")
    return tag("div", tag("div", *line, progress(job, "Planning"), cls="mi-controls"), reminder)


def loss(workspace: Workspace) -> str:
    """Name what the tests are weighed against. A continuous answer is never plainly wrong."""
    if not workspace.discrete:
        return "the answer’s present uncertainty"
    return "a wrong decision" if workspace.stakes else "a wrong answer"


def tree(session: Session, job: Job[AnyPlan]) -> Markup:
    """Return the plan's tree, whose outcomes can be clicked, if the plan has one."""
    workspace, found = session.workspace, job.latest
    if found is None or not found.opening or not (drawn := cards.voice(workspace).plan(found).tree(clickable=True)):
        return tag("div")
    notes = "Under each outcome is its chance at that step. Orange endings are not the same as today's."
    if not found.exact and session.has_forms:
        notes += " Clicking a range enters a typical value from it. Enter the true reading in the sidebar."
    return tag(
        "div",
        markup.heading("The plan", "Click an outcome to enter it, and the plan goes on from there."),
        pictures.offered(drawn, pictures.buttons(workspace, "plan", *lead(session, job), key=trees.KEY), "mi-plan"),
        markup.caption(notes),
        cls="mi-stack mi-results",
    )


def _budgets(workspace: Workspace, plan: PlanPresenter[Any]) -> Iterator[Markup]:
    measure, rows = plan.budgets()
    yield markup.heading("What more tests buy", measure)
    bars = markup.bars(rows, leading=len(rows), stacked=True)
    yield markup.block(pictures.offered(bars, pictures.buttons(workspace, "budgets", f"{measure}.")))


def _singles(workspace: Workspace, plan: PlanPresenter[Any], job: Job[Any]) -> Iterator[Markup]:
    others = "Other tools rank tests by ", markup.term("mutual information"), "."
    yield markup.heading("Each test by itself", *([hint] if (hint := plan.singles_hint()) else others))
    yield tag("div", progress(job, "Trying each test"))
    if not job.latest:
        return
    records = plan.single_tests(job.latest, workspace.costs)
    headings, rows = list(records[0]), [list(map(_cell, record.values())) for record in records]
    yield markup.table([headings, *rows[:MOST_SINGLES]], figures=True)
    if rest := rows[MOST_SINGLES:]:
        yield markup.fold(phrases.count(len(rest), "more test"), markup.table([headings, *rest], figures=True))
    if untried := len(workspace.candidates) - len(job.latest):
        reason = "Left out, as too large to compute" if job.finished else "Not yet tried"
        yield markup.caption(f"{reason}: {phrases.count(untried, 'test')}.")


def _cell(value: str | float | None) -> str:
    return "" if value is None else value if isinstance(value, str) else f"{value:.3f}"
