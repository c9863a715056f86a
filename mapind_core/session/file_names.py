"""The names that the files of a workspace are offered under."""

import re

from mapind_core.session.named_cases import is_unchanged
from mapind_core.session.workspace import Workspace

LONGEST = 60  # characters taken from each name
SAVED = ".mapind.json"


def network_file(workspace: Workspace, suffix: str) -> str:
    return (_slug(workspace.network.name) or "network") + suffix


def report_file(workspace: Workspace) -> str:
    return _page_file(workspace, "report")


def live_file(workspace: Workspace) -> str:
    return _page_file(workspace, "live")


def _page_file(workspace: Workspace, kind: str) -> str:
    """It names the network and the open case or, where none is open, the report's title."""
    if workspace.open_case is None:
        case = [workspace.settings.report_title]
    else:
        case = [workspace.open_case] if is_unchanged(workspace) else [workspace.open_case, "changed"]
    slugs = map(_slug, [workspace.network.name, *case, kind])
    return "-".join(filter(None, slugs)) + ".html"


def picture_file(workspace: Workspace, title: str) -> str:
    """Without its suffix, which depends on the button."""
    return "-".join(filter(None, map(_slug, [workspace.network.name, title])))


def answers_file(student: str) -> str:
    """It names the student, so that a class's files can lie in one folder."""
    return "-".join(filter(None, ["answers", _slug(student)])) + ".csv"


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name))[:LONGEST]
