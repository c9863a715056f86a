"""The report: one HTML file that opens offline and prints well. Its template and script are in `assets/web/report/`.

Text goes through the template's escaping, and data goes in as JSON with `<` escaped. Beyond that, the page's own
policy lets it run only its two scripts and fetch nothing.
"""

import base64
import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import cache, partial
from typing import Any

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from mapind_core.base import marks
from mapind_core.base.arguments import between
from mapind_core.base.assets import WEB
from mapind_core.base.criterion import EUCLIDEAN, Criterion
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import COMPARING_SHARE, DETAIL_SHARE, PERTURBATION_SHARE, REPORT_SECONDS
from mapind_core.base.work import Pause, TimeLimit, Work, finish, inside
from mapind_core.explanation.comparison import Comparison
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.dossier import Dossier, compiling
from mapind_core.explanation.explain import Explanation, checked_explanation
from mapind_core.inference.marginals import marginals
from mapind_core.network.graph import ancestral
from mapind_core.planning.result import AnyPlan, Measurements
from mapind_core.present import sentences, templates, theme, web
from mapind_core.present.answer.voices import AnyVoice, voice, voice_of_modes
from mapind_core.present.cases import comparison
from mapind_core.present.glossary import GLOSSARY
from mapind_core.present.network import layout
from mapind_core.present.network.graph import Look, Mark, scene
from mapind_core.present.planning import plan_figures as plan_views
from mapind_core.present.planning import plan_sentences
from mapind_core.present.sensitivity import numbers, three_doubts, tipping
from mapind_core.present.sensitivity.doubts import nudges
from mapind_core.present.sensitivity.findings import options
from mapind_core.present.shift import shift_curves, shift_posterior, shift_sentences
from mapind_core.present.stability import heatmaps, surveys, verdicts
from mapind_core.question import Names
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.sensitivity_analysis.perturbation import Perturbations
from mapind_core.sensitivity_analysis.tipping import TippingPoints
from mapind_core.session.workspace import PlanTerms, Workspace
from mapind_core.stability.row import by_weakness
from mapind_core.stability.survey import Depth, Survey

MOST_CARDS = 16  # More cannot be read on a sheet of paper.
ACROSS = 5  # cards in a row
SURE_OF_ROOM = 6  # findings, and as many tests, are drawn however many there are of the other kind
CHECK_NEXT = Mark("check next", theme.ORANGE)
MOST_ROWS = 8
MOST_RUNNERS_UP = 3  # of an answer of several nodes
MOST_ENDINGS = 3  # of a plan whose tree has room on the first sheet


def report(
    explanation: Explanation,
    title: str = "",
    notes: str = "",
    candidates: Names | None = None,
    *,
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    d: float = 2.0,
    standardise: bool = False,
    max_tests: int = 3,
    costs: Mapping[str, float] | None = None,
    wrong: float = 1.0,
    cases: float | None = None,
    share: float = PERTURBATION_SHARE,
    seconds: float = REPORT_SECONDS,
) -> str:
    """A self-contained HTML page about the explanation, whose first sheet needs no statistics.

    `candidates` are the nodes that could still be observed; None is all. The search ends after about `seconds`,
    and the page says how far it went. The other options are those of `plan`, `shift` and `sensitivity`.
    """
    between("seconds", seconds, 0, math.inf)
    asked = checked_explanation(explanation).reframed(candidates, Criterion.of(distance, epsilon, d, standardise))
    terms, doubts = PlanTerms(max_tests=max_tests, costs=costs, wrong=wrong), Doubts(cases, share)
    return finish(
        reporting(asked, asked.empty_survey(), terms, doubts, title, notes, seconds), label="Making the report"
    )


def reporting(
    explanation: Explanation,
    survey: Survey,
    terms: PlanTerms,
    doubts: Doubts,
    title: str,
    notes: str,
    seconds: float = REPORT_SECONDS,
    comparing: Work[Comparison] | None = None,
) -> Work[str]:
    """Take a survey on to its end or to the time limit, work out the rest, and make the page."""
    planning: Work[AnyPlan] = explanation.planning(survey.candidates, **terms)
    limit = TimeLimit(seconds)
    dossier = yield from inside(compiling(explanation, survey, Depth(), planning, doubts, limit))
    compared = (yield from inside(limit.part(comparing, COMPARING_SHARE))) if comparing else None
    yield from rendering(dossier, limit, title, notes, compared)


def rendering(
    dossier: Dossier, limit: TimeLimit, title: str, notes: str, compared: Comparison | None = None
) -> Work[str]:
    """The page. The graph's bars and the figures of a shift need more inference, and are left out if time is up."""
    explanation, survey, plan = dossier.explanation, dossier.survey, dossier.plan
    words, network = voice(explanation), explanation.network
    title = (
        marks.literal(str(title or "")).strip() or f"Report on {sentences.names(network, explanation.hypothesis, 3)}"
    )
    first_page = _first_page(words.lay(), survey) | _plan(words, survey, plan) | _doubts(dossier)
    yield Pause()
    graph, graph_note = _graph(explanation, survey, plan, limit)
    yield Pause()
    figures = [*_figures(words, survey, limit), *_nudge_figures(dossier)]
    yield _template().render(
        first_page,
        title=title,
        notes=marks.literal(str(notes or "")).strip(),
        network=network,
        today=date.today().isoformat(),
        graph_note=graph_note,
        comparison=comparison.section(compared) if compared else "",
        figures=[(heading, caption) for heading, caption, _ in figures],
        table=_table(words, survey),
        reach=surveys.reach(words, survey),
        exactness=surveys.exactness(words, survey),
        caution=verdicts.CAUTION,
        terms={term: GLOSSARY[term] for term in words.TERMS},
        data={"graph": graph, "figures": [json.loads(figure.to_json()) for *_, figure in figures]},
    )


def _first_page(words: AnyVoice, survey: Survey) -> dict[str, Any]:
    explanation, network, verdict = words.explanation, words.network, survey.verdict
    bars, examples, several = words.bars(), verdicts.examples(words, survey), len(explanation.hypothesis) > 1
    seen, chosen = (
        [(network.title(name), sentences.finding(network, name, found)) for name, found in some.items()]
        for some in sentences.seen_and_chosen(network, explanation.evidence)
    )
    return {
        "heading": words.HEADING,
        "answer": marks.capitalised(words.answer(most=4)),
        "runners_up": bars[1 : 1 + MOST_RUNNERS_UP] if several else [],
        "each_alone": words.each_alone(),
        "warning": sentences.not_entered(network),
        "findings": seen,
        "choices": chosen,
        "sureness": words.sureness(),
        "right": _right_in_100(bars[0][1]) if bars else None,
        "verdict": verdicts.told(words, verdict, advising=False),
        "examples": examples,
        "brackets": bool(bars and examples),
        "scope": verdicts.scope(words, verdict),
        "tolerance": words.tolerance(),
    }


def _plan(words: AnyVoice, survey: Survey, plan: AnyPlan) -> dict[str, Any]:
    lead = (
        plan_sentences.lead(words, plan, bool(survey.left_out))
        if survey.candidates
        else ["There is no check to suggest."]
    )
    if isinstance(plan, Measurements) or plan.first.test is None:
        return {"plan": lead, "tree": "", "tree_fits": True, "priced": True}
    fits = plan_views.count_endings(plan) <= MOST_ENDINGS
    return {"plan": lead, "tree": plan_views.tree(words, plan), "tree_fits": fits, "priced": plan.terms.priced}


def _doubts(dossier: Dossier) -> dict[str, Any]:
    words, points, said = (
        voice_of_modes(dossier.explanation),
        dossier.sensitivity.one_number,
        three_doubts.told(dossier),
    )
    lines = tipping.lines(words, points[: tipping.MOST_LINES]) if isinstance(points, TippingPoints) else ""
    reach = numbers.tipping_reach(words.network, points) if isinstance(points, TippingPoints) else ""
    one_number, all_numbers, finding = (told.headline for told in three_doubts.told(dossier, words.lay()).values())
    first = {"number_doubts": [one_number, all_numbers], "finding_doubt": finding, "options": options(words.lay())}
    return {**first, "doubts_tolerance": words.lay().tolerance(), "doubts": said, "lines": lines, "lines_reach": reach}


def _nudge_figures(dossier: Dossier) -> Iterator[tuple[str, str, go.Figure]]:
    if isinstance(found := dossier.sensitivity.one_number, Perturbations) and found.each:
        caption = "Each of the model's numbers is moved alone. A bar that leaves the shaded band changes the answer."
        yield "The numbers that move the answer most", caption, nudges(voice_of_modes(dossier.explanation), found)


def _right_in_100(probability: float) -> int:
    """Only a certainty fills every dot."""
    return 100 if probability == 1 else min(round(100 * probability), 99)


def _graph(explanation: Explanation, survey: Survey, plan: AnyPlan, limit: TimeLimit) -> tuple[dict[str, Any], str]:
    """The whole network or, of a large one, the question and the tests that matter most."""
    network, findings = explanation.network, list(explanation.evidence)
    shown = network.nodes
    if len(shown) > MOST_CARDS:
        tests = list(dict.fromkeys([*plan.opening, *plan.tests, *survey.leading(MOST_CARDS), *survey.candidates]))
        first = [*explanation.hypothesis, *plan.opening, *findings[:SURE_OF_ROOM], *tests[:SURE_OF_ROOM]]
        shown = layout.neighbourhood(network, [*first, *plan.tests, *findings, *tests], MOST_CARDS)
    beliefs = None
    with suppress(TooLarge):
        drawn = ancestral(network, [*shown, *findings])
        beliefs = limit.attempt(partial(marginals, drawn, explanation.evidence), DETAIL_SHARE)
    look = Look(dict.fromkeys(plan.tests, Mark("in the plan")) | dict.fromkeys(plan.opening, CHECK_NEXT))
    workspace = Workspace(network, explanation.evidence, explanation.hypothesis, frozenset(survey.left_out))
    drawing = scene(workspace, beliefs, look, layout.layered(network, shown, ACROSS))
    missing = explanation.observations.keys() - shown, set(survey.candidates) - set(shown)
    return drawing, sentences.not_drawn(*map(len, missing))


def _figures(words: AnyVoice, survey: Survey, limit: TimeLimit) -> Iterator[tuple[str, str, go.Figure]]:
    """Each with its heading and caption."""
    if isinstance(words.explanation, ContinuousExplanation) and survey.verdict.useful:
        with suppress(TooLarge):
            figures = _shift_figures(words.explanation, min(survey.verdict.useful, key=lambda row: row.size))
            yield from limit.attempt(lambda: list(figures), DETAIL_SHARE) or ()
    if survey.small:
        extent = surveys.heatmap_extent(survey, heatmaps.MOST_NODES)
        caption = extent if survey.shows_spans else f"The darker a cell, the likelier it is to {words.change}. {extent}"
        height = 400 if len(survey.candidates) <= 12 else 560
        yield "Each candidate alone, and each pair", caption, heatmaps.of_survey(words, survey, height=height)


def _shift_figures(explanation: ContinuousExplanation, shift: Any) -> Iterator[tuple[str, str, go.Figure]]:
    network, profile = explanation.network, explanation.profile(shift)
    seen, drawn = shift_posterior.at_farthest(network, profile, 250)
    nodes = sentences.names(network, shift.nodes)
    yield f"How {nodes} would move the answer", shift_sentences.what_if(network, profile, seen), drawn
    caption = shift_sentences.conclusion(network, profile)
    yield "The move for each outcome", caption, shift_curves.distance(network, profile, height=200)


def _table(words: AnyVoice, survey: Survey) -> list[list[str]]:
    """Under a row of headings: the weakest of the smallest sets, and the sets that the verdict names."""
    verdict = survey.verdict
    ordered = sorted(survey.small, key=lambda row: (not row.changes, row.size, by_weakness(row)))
    named = filter(None, [verdict.smallest, verdict.most_useful, verdict.weakest, verdict.together])
    table = [["If we observe", f"Could {words.change}", words.STRENGTH_HEADING, words.WORTH]]
    for row in {row.nodes: row for row in [*ordered[:MOST_ROWS], *named]}.values():
        nodes = sentences.plus(words.network, row.nodes)
        if row is verdict.together and row.size > verdicts.MOST:
            nodes = f"All {len(survey.candidates):,} together"
        table.append([nodes, sentences.YES_OR_NO[row.changes], sentences.strength(row), words.worth(row)])
    return table


@cache
def _template() -> jinja2.Template:
    folder = WEB / "report"
    own = f"{web.linked('report/report.js')}.drawReport();"
    # A browser reads every line ending as \n before it checks a hash, so these survive being saved on Windows.
    scripts = [get_plotlyjs().replace("\r\n", "\n"), own]
    hashes = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    style = "".join(
        (WEB / name).read_text("utf-8")
        for name in ("plan/tree.css", "sensitivity/lines.css", "report/report.css", "marks.css")
    )
    fixed = {"scripts": scripts, "hashes": hashes, "style": style}
    return templates.environment(folder).get_template("report.html", globals=fixed)
