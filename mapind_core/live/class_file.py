"""The class file: a live file of lessons. Each was read and checked here, so the browser only plays it."""

import hashlib
import io
import json
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import distribution
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel

from mapind_core.base import marks
from mapind_core.base.disk import FilePath
from mapind_core.base.errors import MapindError, listed
from mapind_core.base.phrases import count, joined
from mapind_core.base.work import Work, inside
from mapind_core.formats import saved
from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.scene import Scene
from mapind_core.live import packing, page
from mapind_core.live.class_reader import ClassReader, PackedSteps
from mapind_core.live.runtime import fetching
from mapind_core.live.sharing import shared_network
from mapind_core.network.model import Network
from mapind_core.session.workspace import Workspace

_COVER = ("title", "summary", "group", "credit", "takeaways")  # all that is shown of a lesson outside its steps


@dataclass(frozen=True)
class ClassFile:
    """What was chosen for a class file."""

    title: str
    chosen: tuple[Lesson, ...]

    @property
    def lessons(self) -> list[Lesson]:
        """The chosen lessons that a browser can play."""
        return [lesson for lesson in self.chosen if all(map(_is_discrete, _networks(lesson)))]

    @property
    def left_out(self) -> str:
        """Which of the chosen lessons are not in the file, and why, if there are any."""
        held = self.lessons
        titles = joined(f"“{lesson.script.title}”" for lesson in self.chosen if lesson not in held)
        return titles and f"Left out: {titles}. Continuous nodes need SciPy, which only the dashboard has."

    def check(self) -> None:
        """Refuse a file with no lesson, or with two that a link could not tell apart."""
        names = [lesson.name for lesson in self.lessons]
        if not names:
            raise MapindError(f"The class file would hold no lesson. {self.left_out}".strip())
        if twice := dict.fromkeys(name for name in names if names.count(name) > 1):
            raise MapindError(f"Two lessons have the link name {listed(twice)}. Leave one out, or rename its file.")

    def disclosure(self) -> Iterator[str]:
        """Tell the author what the file holds, and what it does not."""
        yield f"The file holds {count(len(self.lessons), 'lesson')}, with their whole networks and the right answers."
        if self.left_out:
            yield self.left_out

    def reader(self) -> Callable[[], ClassReader]:
        """Return the call that makes a student's reader, which can be pickled for the browser."""
        title, lessons = marks.literal(self.title.strip()) or "Lessons", self.lessons
        contents = [(each.name, each.digest, *map(saved.network_text, _networks(each))) for each in lessons]
        # The same lessons, written again under the same title, go on with the same progress.
        key = f"mapind-class-{hashlib.sha256(json.dumps([title, contents]).encode()).hexdigest()}"
        return partial(ClassReader, title, {each.name: _packed(each) for each in lessons}, self.left_out, key)

    def writing(self, folder: FilePath | None = None) -> Work[bytes]:
        """Make the file. `folder` is the runtime's."""
        runtime = yield from inside(fetching(folder))
        reader = self.reader()
        first = reader()
        jinja = distribution("jinja2")
        files = {path.as_posix(): path.read_binary() for path in jinja.files or () if path.suffix == ".py"}
        licences = [path.read_text("utf-8") for path in jinja.files or () if path.name.startswith("LICENSE")]
        own = page.Contents(
            first.title,
            first.screen(),
            packing.own_pack(pickle.dumps(reader, protocol=5), files),
            styles=("sensitivity/lines.css", "lessons.css"),
            licences={f"Jinja {jinja.version}": "\n\n".join(licences)},
        )
        yield page.html(runtime, own).encode()


def _networks(lesson: Lesson) -> list[Network]:
    return [step.before.network for step in lesson.steps]


def _is_discrete(network: Network) -> bool:
    return network.are_discrete(network.nodes)


def _packed(lesson: Lesson) -> Lesson:
    cover: Any = SimpleNamespace(**{key: getattr(lesson.script, key) for key in _COVER})
    steps = io.BytesIO()
    _Pickler(steps, protocol=5).dump(lesson.steps)
    return replace(lesson, script=cover, steps=PackedSteps(len(lesson.steps), steps.getvalue()))


class _Pickler(pickle.Pickler):
    """It leaves out every cached result, and gives a script as plain attributes, since the browser has no pydantic."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, BaseModel):
            return SimpleNamespace, (), vars(value)
        if not isinstance(value, Scene | Workspace | Network):
            return NotImplemented
        kind, own = type(value), dict(vars(shared_network(value, True) if isinstance(value, Network) else value))
        given = {name: own[name] for name in own if not isinstance(getattr(kind, name, None), cached_property)}
        return object.__new__, (kind,), given
