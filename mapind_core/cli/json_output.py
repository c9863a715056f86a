"""What `mapind explain` and `mapind decide` print with `--json`."""

from dataclasses import asdict
from typing import Any

from mapind_core.base import marks
from mapind_core.explanation.dossier import Dossier
from mapind_core.present import sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sensitivity import three_doubts
from mapind_core.present.stability import surveys, verdicts
from mapind_core.question import Question
from mapind_core.stability.row import Row, by_weakness
from mapind_core.stability.scan import count_subsets


def as_json(voice: AnyVoice, dossier: Dossier) -> dict[str, Any]:
    """Return the answer, its verdict, its plan and its sensitivity as plain data."""
    survey = dossier.survey
    explanation, verdict, sets = voice.explanation, survey.verdict, survey.sets
    result: dict[str, Any] = {"network": explanation.network.name} | _asked(explanation.question)
    result |= {"assignment": explanation.assignment, "ties": explanation.ties}
    result |= explanation.details()
    parts = {part: _fields(getattr(verdict, part)) for part in ("smallest", "weakest", "most_useful", "together")}
    result["verdict"] = _told(verdicts.told(voice, verdict)) | parts
    result["verdict"] |= {"range": verdict.range, "left_out": verdict.left_out, "reach": asdict(verdict.reach)}
    result["plan"] = voice.plan(dossier.plan).as_json()
    result["sensitivity"] = _sensitivity(voice, dossier)
    result["candidates"] = survey.candidates
    result["scan_complete"] = len(survey.small) == count_subsets(len(survey.candidates), 2)
    result["scan"] = [_fields(row) for row in sorted(survey.small, key=by_weakness)]
    result["sets"] = sets and {
        "minimal_relevant": list(map(sorted, sets.minimal_relevant)),
        "maximal_irrelevant": list(map(sorted, sets.maximal_irrelevant)),
        **{field: getattr(sets, field) for field in ("searched_size", "undecided", "complete")},
    }
    warnings = sentences.not_entered(explanation.network), *surveys.cut_short(survey)
    result["warnings"] = [marks.plain(warning) for warning in warnings if warning]
    return result


def _asked(question: Question) -> dict[str, Any]:
    """What was seen is kept apart from what was set."""
    asked: dict[str, Any] = {"evidence": question.evidence}
    if question.interventions or question.deciding:
        asked["interventions"] = question.interventions
    if question.deciding:
        return asked | {"choices": question.subject, "goal": question.goal}
    return asked | {"hypothesis": question.hypothesis}


def _told(told: verdicts.Told) -> dict[str, Any]:
    return {"tone": told.tone, "headline": marks.plain(told.headline), "details": list(map(marks.plain, told.details))}


def _sensitivity(voice: AnyVoice, dossier: Dossier) -> dict[str, Any]:
    """Each doubt has its sentences, and its figures unless it was refused."""
    found = dossier.sensitivity
    one_number, all_numbers, findings = map(_told, three_doubts.told(dossier).values())
    if found.one_number is not None:
        one_number |= voice.one_number(found.one_number).as_json()
    if found.all_numbers is not None:
        all_numbers |= voice.all_numbers(found.all_numbers).as_json()
    if found.findings is not None:
        findings |= asdict(found.findings)
    return {"one_number": one_number, "all_numbers": all_numbers, "findings": findings}


def _fields(row: Row | None) -> dict[str, Any] | None:
    return None if row is None else {field: getattr(row, field) for field in row.FIELDS}
