"""The session of a student who has opened a class file. This runs in their browser."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mapind_core.lessons.lesson import Lesson, Step
from mapind_core.lessons.screens import page
from mapind_core.lessons.student import Student, records
from mapind_core.live import TURN
from mapind_core.present import markup
from mapind_core.present.markup import Action, tag
from mapind_core.screens.screen import Download, Screen, refusal, slot
from mapind_core.session.session import Session


@dataclass(frozen=True)
class PackedSteps(Sequence[Step]):
    """A lesson's steps, which are unpickled only once one of them is wanted."""

    length: int
    pickled: bytes

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, at: Any) -> Any:
        return self._steps[at]

    @cached_property
    def _steps(self) -> Any:
        return pickle.loads(self.pickled)


class ClassReader:
    """It takes the student's actions, and says what to show. `key` names the file's progress in a browser's storage."""

    def __init__(self, title: str, lessons: Mapping[str, Lesson], left_out: str, key: str) -> None:
        self.title, self.left_out, self.key = title, left_out, key
        self.student = Student(Session({}), lessons)
        self._download: Download | None = None

    def take(self, action: Action) -> None:
        """Do what the student asked, or go on with the long work."""
        match action:
            case {"kind": "work", "jobs": names}:
                self.student.session.work(names, TURN)
            case {"kind": "restore", "kept": kept, "address": address}:
                if kept:
                    self.student.resume(kept["records"], kept["name"])
                self.student.follow(address)
            case _:
                self._download = self.student.take(action) or self._download

    def screen(self) -> Screen:
        """Return the whole page. A file that was asked for comes with only one screen."""
        student, shown = self.student, page.screen(self.student, title=self.title)
        download, self._download = self._download, None
        absent = "" if student.visit else markup.caption(self.left_out)
        around = tag("div", absent), tag("div", refusal(student.session), role="alert")
        kept = {"records": records(student.session), "name": student.name}
        keeper = {"module": "live/progress.js", "key": self.key, "kept": kept, "address": student.address}
        whole = slot("progress") + tag("main", shown.markup, *around, cls="mi-class mi-stack")
        return replace(shown, markup=whole, parts={"progress": keeper, **shown.parts}, download=download)
