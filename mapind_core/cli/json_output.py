"""What `mapind explain --json` prints."""

import math
from dataclasses import asdict
from typing import Any

from mapind_core.base import marks
from mapind_core.explanation.dossier import Dossier
from mapind_core.planning.result import AnyPlan, Measurements, PlanStep
from mapind_core.present import sentences
from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.sensitivity import three_doubts
from mapind_core.present.stability import surveys, verdicts
from mapind_core.sensitivity_analysis.tipping import TippingPoints
from mapind_core.stability.row import Row, by_weakness
from mapind_core.stability.scan import count_subsets


def as_json(voice: AnyVoice, dossier: Dossier) -> dict[str, Any]:
    survey = dossier.survey
    explanation, verdict, sets = voice.explanation, survey.verdict, survey.sets
    result: dict[str, Any] = {"network": explanation.network.name, "evidence": explanation.evidence}
    result |= {"hypothesis": explanation.hypothesis, "assignment": explanation.assignment, "ties": explanation.ties}
    result |= explanation.details()
    if survey.criterion:
        result["criterion"] = asdict(survey.criterion)
    parts = {part: _fields(getattr(verdict, part)) for part in ("smallest", "weakest", "most_useful", "together")}
    result["verdict"] = _told(verdicts.told(voice, verdict)) | parts
    result["verdict"] |= {"range": verdict.range, "left_out": verdict.left_out, "reach": asdict(verdict.reach)}
    result["plan"] = _plan(dossier.plan)
    result["sensitivity"] = _sensitivity(dossier)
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


def _told(told: verdicts.Told) -> dict[str, Any]:
    return {"tone": told.tone, "headline": marks.plain(told.headline), "details": list(map(marks.plain, told.details))}


def _plan(plan: AnyPlan) -> dict[str, Any]:
    figures = {field: getattr(plan, field) for field in ("total", "optimal", "exact", "searched", "max_tests")}
    if not isinstance(plan, Measurements):
        figures |= {field: getattr(plan, field) for field in ("loss", "right", "mean_tests", "mean_cost")}
        figures |= {"exact_effort": plan.exact_effort, "first": _step(plan.first)}
    return figures | {"budgets": [asdict(budget) for budget in plan.budgets]}


def _sensitivity(dossier: Dossier) -> dict[str, Any]:
    """Each doubt has its sentences, and its figures unless it was refused."""
    parts = {}
    for (name, found), told in zip(dossier.sensitivity.parts.items(), three_doubts.told(dossier).values(), strict=True):
        if isinstance(found, TippingPoints):
            figures = vars(found) | {"points": [asdict(point) for point in found]}
        else:
            figures = {} if found is None else asdict(found)
        parts[name] = _told(told) | figures
    return parts


def _step(step: PlanStep) -> dict[str, Any]:
    """A range of a measured value has null for an infinite end."""
    branches = []
    for key, following in step.branches.items():
        outcome = key if isinstance(key, str) else [end if math.isfinite(end) else None for end in (key.low, key.high)]
        branches.append({"outcome": outcome, **_step(following)})
    figures = {"chance": step.chance, "assignment": step.assignment, "probability": step.probability}
    return {"test": step.test, **figures, "exact": step.exact, "branches": branches}


def _fields(row: Row | None) -> dict[str, Any] | None:
    return None if row is None else {field: getattr(row, field) for field in row.FIELDS}
