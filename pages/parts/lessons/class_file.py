"""The button that writes the lessons as one live file."""

from collections.abc import Mapping

from mapind_core.base.errors import MapindError
from mapind_core.lessons.lesson import Lesson
from mapind_core.live.class_file import ClassFile
from pages.parts.shell import share
from pages.parts.widgets import bindings, pickers, text

_TITLE, _CHOSEN = bindings.local("class-title", ""), bindings.local("class-lessons", ())


def control(lessons: Mapping[str, Lesson]) -> None:
    def wanted() -> ClassFile:
        names = [name for name in _CHOSEN.read() if name in lessons] or list(lessons)
        return ClassFile(_TITLE.read(), tuple(lessons[name] for name in names))

    def offer() -> None:
        text.caption("One file in which a class of any size takes the lessons, offline and with nothing to install.")
        pickers.several("Lessons", lessons, _CHOSEN, lambda name: lessons[name].script.title, placeholder="All")
        pickers.line("Title", _TITLE, placeholder="Lessons")
        try:
            wanted().check()
        except MapindError as error:
            text.notice(error.labelled, "warning")
            return
        text.listing(wanted().disclosure())
        if share.is_asked_for(wanted()):
            share.making(wanted().writing, "lessons.html")
        else:
            share.ask(wanted)

    share.box("Share with a class", offer, "content")
