"""Named cases: findings and interventions that are kept under a name, with the tests done and their report's text.

One case may be open. Its title and notes are then the present ones, and they stay behind when it is left.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

from mapind_core.base.errors import MapindError, did_you_mean
from mapind_core.network.findings import Findings
from mapind_core.session.workspace import ReportText, Workspace

T = TypeVar("T")

BLANK = ReportText()


def save_case(workspace: Workspace, name: str, overwrite: bool = False) -> Workspace:
    """Keep the present evidence under a name, and open that case. It takes no text that belongs to another case."""
    if not (name := name.strip()):
        raise MapindError("A case needs a name.")
    if not overwrite and name in workspace.cases and name not in matching_cases(workspace):
        raise MapindError(f"There is already a case named {name!r}. Choose another name, or update that case.")
    text = workspace.settings.report_text
    if name != workspace.open_case:
        typed, held = _unkept_text(workspace), workspace.reports.get(name, BLANK)
        text = ReportText(typed.title or held.title, typed.notes or held.notes)
    opened = replace(
        workspace,
        cases={**workspace.cases, name: workspace.evidence},
        case_tests=_holding(workspace.case_tests, name, workspace.tests_done),
        case_interventions=_holding(workspace.case_interventions, name, workspace.interventions),
        open_case=name,
    )
    return with_report_text(opened, *text)


def switch_case(workspace: Workspace, name: str) -> Workspace:
    """Open a case. Its findings take the place of all the evidence, and its title and notes of the present ones."""
    _require(workspace, name)
    switched = unnamed_case(workspace, *workspace.case(name))
    opened = replace(switched, open_case=name, tests_done=switched.case_tests.get(name, ()))
    return _showing(opened, switched.reports.get(name, BLANK))


def unnamed_case(workspace: Workspace, findings: Findings, interventions: Findings | None = None) -> Workspace:
    """Start on other evidence, such as a row of a table, with no case open and no title or notes.

    Text that was written for the evidence being left is never dropped. If no case holds it, a new one is made for it.
    """
    typed = _unkept_text(workspace)
    if typed != BLANK:
        name = workspace.open_case if is_unchanged(workspace) else None
        workspace = save_case(workspace, name or _free_name(workspace, typed.title))
    return _showing(replace(workspace, open_case=None), BLANK).with_case(findings, interventions)


def new_case(workspace: Workspace) -> Workspace:
    """Clear the evidence for the next case, which must not get the title and notes of the last."""
    return unnamed_case(workspace, {})


def delete_case(workspace: Workspace, name: str) -> Workspace:
    """Remove a case with its title and notes. The present evidence stays."""
    _require(workspace, name)
    if name == workspace.open_case:
        workspace = _showing(replace(workspace, open_case=None), _unkept_text(workspace))
    return replace(
        workspace,
        cases=_others(workspace.cases, name),
        reports=_others(workspace.reports, name),
        case_tests=_others(workspace.case_tests, name),
        case_interventions=_others(workspace.case_interventions, name),
    )


def with_report_text(workspace: Workspace, title: str, notes: str) -> Workspace:
    """Set the present title and notes. The open case keeps them at once, unless the evidence is no longer its own."""
    text, name = ReportText(title, notes), workspace.open_case
    if name is not None and is_unchanged(workspace):
        reports = _others(workspace.reports, name)
        if text != BLANK:
            reports[name] = text
        workspace = replace(workspace, reports=reports)
    return _showing(workspace, text)


def is_unchanged(workspace: Workspace) -> bool:
    """Whether a case is open, and the present evidence is still just its findings."""
    return workspace.open_case in matching_cases(workspace)


def matching_cases(workspace: Workspace) -> list[str]:
    """The cases whose findings and interventions are just the present ones."""
    return [name for name in workspace.cases if workspace.case(name) == (workspace.evidence, workspace.interventions)]


def _unkept_text(workspace: Workspace) -> ReportText:
    """The present title and notes, without whichever of the two the open case already holds."""
    held = BLANK if workspace.open_case is None else workspace.reports.get(workspace.open_case, BLANK)
    title, notes = workspace.settings.report_text
    return ReportText("" if title == held.title else title, "" if notes == held.notes else notes)


def _showing(workspace: Workspace, text: ReportText) -> Workspace:
    return replace(workspace, settings=replace(workspace.settings, report_title=text.title, report_notes=text.notes))


def _others(by_case: Mapping[str, T], name: str) -> dict[str, T]:
    return {case: kept for case, kept in by_case.items() if case != name}


def _holding(by_case: Mapping[str, T], name: str, kept: T) -> dict[str, T]:
    """A case with nothing to keep has no entry."""
    return {**by_case, name: kept} if kept else _others(by_case, name)


def _free_name(workspace: Workspace, title: str) -> str:
    stem = title.strip() or "Untitled"
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if name not in workspace.cases)


def _require(workspace: Workspace, name: str) -> None:
    if name not in workspace.cases:
        raise MapindError(f"No case {name!r}.{did_you_mean(name, workspace.cases)}")
