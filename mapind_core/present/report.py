"""The report: one HTML file that opens offline and prints well. Its template and script are in `assets/web/report/`.

Text goes through the template's escaping, and data goes in as JSON with `<` escaped. Beyond that, the page's own
policy lets it run only its own scripts and fetch nothing.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from mapind_core.base import marks
from mapind_core.base.assets import WEB
from mapind_core.explanation.dossier import Dossier
from mapind_core.network.findings import Findings
from mapind_core.present import sentences, templates, theme, web
from mapind_core.present.answer.presenters import Exhibit
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice, voice_of_modes
from mapind_core.present.cases import comparison
from mapind_core.present.glossary import GLOSSARY
from mapind_core.present.network import layout
from mapind_core.present.network.graph import Mark, Overlay, asked_about, scene
from mapind_core.present.sensitivity import findings, three_doubts, tipping
from mapind_core.present.shift import shift_curves, shift_posterior, shift_sentences
from mapind_core.present.stability import heatmaps, surveys, verdicts
from mapind_core.present.stability.colourings import ByStrength
from mapind_core.stability.additions import Adds, additions
from mapind_core.stability.row import by_weakness
from mapind_core.stability.survey import Survey

MOST_CARDS = 16  # More cannot be read on a sheet of paper.
ACROSS = 5  # cards in a row
SURE_OF_ROOM = 6  # findings, and as many tests, are drawn however many there are of the other kind
CHECK_NEXT = Mark("check next", theme.ORANGE)
MOST_ROWS = 5  # of each kind of set that adds something
MOST_RUNNERS_UP = 3  # of an answer of several nodes
MOST_ENDINGS = 3  # of a plan whose tree has room on the first sheet


def page(dossier: Dossier, title: str, notes: str) -> str:
    """Return the report as HTML."""
    explanation, survey = dossier.explanation, dossier.survey
    words, network = voice(explanation), explanation.network
    title = (
        marks.literal(str(title or "")).strip() or f"Report on {sentences.names(network, explanation.hypothesis, 3)}"
    )
    graph, graph_note = _graph(dossier)
    figures = list(_exhibits(words, dossier))
    return _template(bool(figures)).render(
        _first_page(words.lay(), survey) | _plan(words, dossier) | _doubts(dossier) | _sets(words, survey),
        title=title,
        notes=marks.literal(str(notes or "")).strip(),
        network=explanation.question.network,
        today=date.today().isoformat(),
        graph_note=graph_note,
        deciding=explanation.question.deciding,
        comparison=comparison.section(dossier.comparison) if dossier.comparison else "",
        figures=[(each.heading, each.hint) for each in figures],
        reach=surveys.reach(words, survey),
        exactness=surveys.exactness(words, survey),
        caution=verdicts.CAUTION,
        terms={term: GLOSSARY[term] for term in words.TERMS},
        data={"graph": graph, "figures": [json.loads(each.figure.to_json()) for each in figures]},
    )


def drawn_nodes(dossier: Dossier) -> Sequence[str]:
    """Choose the whole network or, of a large one, the question and the tests that matter most."""
    explanation, survey, plan = dossier.explanation, dossier.survey, dossier.plan
    network, given = explanation.network, list(explanation.evidence)
    if len(network.elements) <= MOST_CARDS:
        return tuple(network.elements)
    tests = list(dict.fromkeys([*plan.opening, *plan.tests, *survey.leading(MOST_CARDS), *survey.candidates]))
    first = [*asked_about(explanation.question), *plan.opening, *given[:SURE_OF_ROOM], *tests[:SURE_OF_ROOM]]
    return layout.neighbourhood(network, [*first, *plan.tests, *given, *tests], MOST_CARDS)


def _first_page(words: AnyVoice, survey: Survey) -> dict[str, Any]:
    explanation, network, verdict = words.explanation, words.network, survey.verdict
    told, further = verdicts.at_a_glance(words, verdict, advising=False)
    bars, examples, several = words.bars(), verdicts.examples(words, survey), len(explanation.hypothesis) > 1
    question, right = explanation.question, words.chance_right()
    seen, chosen = sentences.seen_and_chosen(network, question.evidence)

    def listed(given: Findings, note: str = "") -> list[tuple[str, str]]:
        return [(network.title(name) + note, sentences.finding(network, name, found)) for name, found in given.items()]

    return {
        "heading": words.HEADING,
        "answer": marks.capitalised(words.answer(most=4)),
        "runners_up": bars[1 : 1 + MOST_RUNNERS_UP] if several or question.deciding else [],
        "figure": "Chance" if right is not None else words.FIGURE.capitalize(),
        "outcomes": words.outcomes(),
        "each_alone": [*words.each_alone(), *words.causality()],
        "warning": sentences.not_entered(network),
        "findings": listed(seen),
        "choices": listed(chosen) + listed(question.interventions, " (set)"),
        "sureness": words.sureness(),
        "right": None if right is None else _right_in_100(right),
        "verdict": told,
        "further": further,
        "examples": examples,
        "brackets": words.LAST_FIGURE if bars and examples else "",
        "scope": verdicts.scope(words, verdict),
        "tolerance": words.tolerance(),
    }


def _plan(words: AnyVoice, dossier: Dossier) -> dict[str, Any]:
    plan, survey = words.plan(dossier.plan), dossier.survey
    return {
        "plan": plan.lead(bool(survey.left_out)) if survey.candidates else ["There is no check to suggest."],
        "tree": plan.tree() if dossier.plan.opening else "",
        "tree_fits": plan.count_endings() <= MOST_ENDINGS,
        "priced": dossier.plan.terms.priced,
    }


def _doubts(dossier: Dossier) -> dict[str, Any]:
    words, found = voice_of_modes(dossier.explanation), dossier.sensitivity
    one_number, all_numbers, finding = (told.headline for told in three_doubts.told(dossier, words.lay()).values())
    said = {
        "number_doubts": [one_number, all_numbers],
        "finding_doubt": finding,
        "options": findings.options(words.lay(), found.findings),
        "doubts_tolerance": words.lay().tolerance(),
        "doubts": three_doubts.told(dossier),
        "lines": "",
    }
    if found.one_number is not None and (points := (shown := words.one_number(found.one_number)).points()) is not None:
        lines = tipping.lines(words, points[: tipping.MOST_LINES]) + shown.other_lines()
        return said | {"lines": lines, "lines_reach": shown.reach()}
    return said


def _graph(dossier: Dossier) -> tuple[dict[str, Any], str]:
    """Return the graph's scene, and a note on what it leaves out."""
    explanation, plan, shown = dossier.explanation, dossier.plan, drawn_nodes(dossier)
    overlay = Overlay(dict.fromkeys(plan.tests, Mark("in the plan")) | dict.fromkeys(plan.opening, CHECK_NEXT))
    question = replace(explanation.question, unobservable=frozenset(dossier.survey.left_out))
    drawing = scene(question, dossier.beliefs, overlay, layout.layered(explanation.network, shown, ACROSS))
    seen, candidates = explanation.observations.keys() - shown, set(dossier.survey.candidates) - set(shown)
    return drawing, sentences.not_drawn(len(seen), len(candidates))


def _exhibits(words: AnyVoice, dossier: Dossier) -> Iterator[Exhibit]:
    network = words.network
    if profile := dossier.profile:
        seen, posterior = shift_posterior.at_farthest(network, profile, 250)
        heading = f"How {sentences.names(network, profile.shift.nodes)} would move the answer"
        yield Exhibit(heading, shift_sentences.what_if(network, profile, seen), posterior)
        distance = shift_curves.distance(network, profile, height=200)
        yield Exhibit("The move for each outcome", shift_sentences.conclusion(network, profile), distance)
    if (found := dossier.sensitivity.one_number) is not None:
        yield from voice_of_modes(dossier.explanation).one_number(found).exhibits()


def _right_in_100(probability: float) -> int:
    """Only a certainty fills every dot."""
    return 100 if probability == 1 else min(round(100 * probability), 99)


def _sets(words: AnyVoice, survey: Survey) -> dict[str, Any]:
    """Return the heatmap, and a table of the weakest sets that add something and of those that the verdict names."""
    verdict, found = survey.verdict, additions(survey.small, survey.candidates)
    kinds = {row.nodes: kind for kind, rows in found.sets.items() for row in rows}
    weakest = [row for rows in found.sets.values() for row in rows[:MOST_ROWS]]
    weakest = weakest or sorted((row for row in survey.small if row.size == 1), key=by_weakness)[:MOST_ROWS]
    named = filter(None, [verdict.smallest, verdict.most_useful, verdict.weakest, verdict.together])
    listed = {row.nodes: row for row in [*weakest, *named]}
    table = [["If we observe", f"Could {words.change}", words.STRENGTH_HEADING, words.WORTH]]
    for row in listed.values():
        nodes = sentences.plus(words.network, row.nodes)
        if row is verdict.together and row.size > verdicts.MOST:
            nodes = f"All {len(survey.candidates):,} together"
        could = "yes, only together" if kinds.get(row.nodes) is Adds.TOGETHER else sentences.YES_OR_NO[row.changes]
        table.append([nodes, could, sentences.strength(row), words.worth(row)])
    shown = {nodes[0] for nodes in listed if len(nodes) == 1}
    beyond = {kind: [row for row in rows if row.nodes not in listed] for kind, rows in found.sets.items()}
    left_out = [heatmaps.no_room(beyond)] if any(beyond.values()) else []
    if any(row.changes and row.nodes not in kinds and row.nodes not in listed for row in survey.small):
        left_out.append("Pairs that add little to one node alone are left out.")
    left_out += [line for line, _ in heatmaps.adding_nothing(ByStrength(words), found, shown)]
    hint = "" if survey.shows_spans else f"The darker a cell, the likelier it is to {words.change}. "
    return {
        "table": table,
        "left_out": " ".join(left_out),
        "heatmap": heatmaps.of_survey(words, survey, clickable=False),
        "heatmap_hint": hint + surveys.heatmap_extent(words, survey),
    }


@cache
def _template(with_plotly: bool) -> jinja2.Template:
    plotly = [get_plotlyjs().replace("\r\n", "\n")] if with_plotly else []  # It takes over 4 MB.
    scripts = [*plotly, f"{web.linked('report/report.js')}.drawReport();"]
    style = web.styles(
        "outcomes.css", "plan/tree.css", "sensitivity/lines.css", "report/report.css", "marks.css", "heatmap.css"
    )
    fixed = {"scripts": scripts, "allowed": web.hash_sources(scripts), "style": style}
    return templates.environment(WEB / "report").get_template("report.html", globals=fixed)
