"""Writing a live file from a script or the command."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mapind_core.base.disk import FilePath, writable, write_atomically
from mapind_core.base.errors import MapindError
from mapind_core.base.work import finish
from mapind_core.explanation.explain import Explanation, answer
from mapind_core.lessons import reading
from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.library import library
from mapind_core.live import sharing
from mapind_core.live.class_file import ClassFile
from mapind_core.planning.terms import checked_costs
from mapind_core.present.network.layout import arranged
from mapind_core.question import Names
from mapind_core.session.costs import with_max_tests, with_wrong
from mapind_core.session.named_cases import with_report_text
from mapind_core.session.workspace import Workspace


def share(
    source: Explanation | Workspace,
    path: FilePath,
    title: str | None = None,
    notes: str | None = None,
    candidates: Names | None = None,
    *,
    costs: Mapping[str, float] | None = None,
    max_tests: int | None = None,
    wrong: float | None = None,
    cases: float | None = None,
    named_cases: str | Iterable[str] | None = None,
    leave_out: str | Iterable[str] = (),
    runtime: FilePath | None = None,
) -> None:
    """Write one HTML file in which anyone can put other findings to this question, offline and without Python.

    It first says on standard error what the file will hold. `named_cases` are those of a workspace to keep, by default
    all, and `leave_out` may have "cases", "notes" and "counts". `runtime` is the folder for Python for the browser, in
    place of the user's cache. The other options are those of `report`, and take the place of a workspace's own.
    """
    if not isinstance(source, Explanation | Workspace):
        raise MapindError("This needs an answer or a Workspace. Make an answer with explain() or decide().")
    whole = source if isinstance(source, Workspace) else sharing.workspace_of(source.question)
    sharing.check_network(whole.network)
    _check_path(path)
    held = sharing.shared(whole, _several(leave_out), None if named_cases is None else _several(named_cases))
    held = replace(held, network=arranged(held.network), costs={**held.costs, **checked_costs(held.network, costs)})
    if title is not None or notes is not None:
        own = held.settings.report_text
        held = with_report_text(held, own.title if title is None else title, own.notes if notes is None else notes)
    if candidates is not None:
        seen = [name for name in held.evidence if name not in held.unknown]  # A reader may take these back and again.
        held = held.with_observable([*answer(held.question).candidates(candidates), *seen])
    if max_tests is not None:
        held = with_max_tests(held, max_tests)
    if wrong is not None:
        held = with_wrong(held, wrong)
    if cases is not None:
        held = held.with_doubts(cases, held.settings.share)
    if not all(isinstance(text, str) for text in held.settings.report_text):
        raise MapindError("The title and the notes must be text.")
    print(*sharing.disclosure(held, whole), sep="\n", file=sys.stderr)
    write_atomically(path, [finish(sharing.sharing(held, runtime), label="Making the live file")])


def share_lessons(
    path: FilePath,
    lessons: FilePath | Iterable[FilePath] | None = None,
    title: str = "",
    *,
    runtime: FilePath | None = None,
) -> None:
    """Write one HTML file in which a class takes the lessons, offline and without Python.

    `lessons` are link names or your own .toml files, and by default all that the dashboard lists. It says on standard
    error which are left out, and why. `runtime` is as for `share`.
    """
    _check_path(path)
    if not isinstance(title, str):
        raise MapindError("The title must be text.")
    if lessons is None:
        shelf = library(arranged)
        chosen, faults = tuple(shelf.lessons.values()), list(shelf.faults.values())
    else:
        chosen, faults = tuple(_lesson(str(each)) for each in _several(lessons)), []
    wanted = ClassFile(title, chosen)
    wanted.check()
    print(*wanted.disclosure(), *faults, sep="\n", file=sys.stderr)
    write_atomically(path, [finish(wanted.writing(runtime), label="Making the class file")])


def _lesson(name: str) -> Lesson:
    if reading.SUFFIX.search(name):
        return reading.read(Path(name).expanduser(), arranged)
    return library(arranged).lesson(name)


def _check_path(path: FilePath) -> None:
    """Refuse a bad name before the long work. The ending also keeps a network's own file from being written over."""
    if not writable(path).parent.is_dir():
        raise MapindError(f"Cannot write {str(path)!r}: there is no such folder.")
    if not str(path).lower().endswith((".html", ".htm")):
        raise MapindError(f"A live file's name must end in .html, and {str(path)!r} does not.")


def _several(names: Any) -> list[Any]:
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)
