"""One student's place among the lessons, and what each of their actions does. It leaves their own workspace alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mapind_core.base.errors import MapindError
from mapind_core.lessons import answers, sliders
from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.scene import Scene
from mapind_core.lessons.visit import Record, Visit
from mapind_core.network.codes import refuse_codes
from mapind_core.present.markup import Action
from mapind_core.screens import actions
from mapind_core.screens.screen import Download
from mapind_core.session import cells
from mapind_core.session.session import Session

VISITS, NAME = "visits", "student-name"  # keys in the session's store
KEPT = "lesson-records"  # the key of the records that a browser kept, each of which becomes a visit when it is opened
EARLY = "Make your prediction first. Then the network is yours to change."


@dataclass(frozen=True)
class Student:
    """All that changes is kept in the session's store."""

    session: Session
    lessons: Mapping[str, Lesson]

    # Where they are

    @property
    def visit(self) -> Visit | None:
        """The visit to the lesson that is open, or None on the list."""
        return self._visits.get(self.session.store.get("open-lesson", ""))

    @property
    def address(self) -> dict[str, str]:
        """The place, as a link has it."""
        if (visit := self.visit) is None:
            return {}
        return {"lesson": visit.lesson.name, "step": "end" if visit.ended else str(visit.at + 1)}

    def follow(self, address: Mapping[str, str]) -> None:
        """Go where a link says. An unknown lesson means the list, and an unknown step the first."""
        lesson = self.lessons.get(address.get("lesson", ""))
        count = len(lesson.steps) if lesson else 0
        places = {str(at + 1): at for at in range(count)} | {"end": count}
        self._go(lesson, places.get(address.get("step", ""), 0))

    def _go(self, lesson: Lesson | None, at: int = 0) -> None:
        self.session.store["open-lesson"] = lesson.name if lesson else ""
        if lesson:
            self._visits[lesson.name] = self._begun(lesson) or Visit(lesson)
            self._visits[lesson.name].at = at

    # What they have done

    @property
    def name(self) -> str:
        return str(self.session.store.get(NAME, ""))

    def progress(self, lesson: Lesson) -> Record | None:
        """Return the record of a lesson that has been begun, and has not been edited since."""
        record = records(self.session).get(lesson.name)
        return record if record and record["script"] == lesson.digest else None

    def noted(self, topic: str, default: Any = None) -> Any:
        """Return the last value that the student chose under this topic, if that was at the present step."""
        address, value = self.session.store.get(f"lesson-{topic}", (None, None))
        return value if address == self.address else default

    def reason(self, control: str) -> str:
        """Return why the last action was refused, if it came from this form or part of the screen."""
        return str(self.noted("reason", {}).get(control, ""))

    def _note(self, topic: str, value: object) -> None:
        self.session.store[f"lesson-{topic}"] = self.address, value

    @property
    def _visits(self) -> dict[str, Visit]:
        visits: dict[str, Visit] = self.session.store.setdefault(VISITS, {})
        return visits

    def _begun(self, lesson: Lesson) -> Visit | None:
        if (visit := self._visits.get(lesson.name)) and visit.lesson is lesson:
            return visit
        return Visit.resumed(lesson, record) if (record := self.progress(lesson)) else None

    # Their actions

    def take(self, action: Action) -> Download | None:
        """Do what the student asked, and return any file that they asked for.

        A refused action changes nothing. Its reason goes beside the form that it came from, or else to the session.
        """
        self.session.dismiss()
        self._note("reason", {})
        try:
            match action:
                case {"kind": "go", "lesson": name, "at": at}:
                    self._go(self.lessons.get(name), at)
                case {"kind": "open", "lesson": name} if lesson := self.lessons.get(name):
                    self._go(lesson, record["at"] if (record := self.progress(lesson)) else 0)
                case {"kind": "hand-in", "texts": [name]}:
                    self.session.store[NAME] = name.strip()
                    return answers.table(self.name, filter(None, map(self._begun, self.lessons.values())))
                case {"kind": "erase"}:
                    self.resume({}, "")
                    self._go(None)
                case {"kind": "stop" | "resume" | "scope" | "centre" | "dismiss"}:
                    actions.take(self.session, action)
                # On a busy server, a click can arrive after the student has moved on.
                case _ if self.visit and action.get("about", self.address) == self.address:
                    self._take_in(self.visit, action)
        except MapindError as error:
            if "form" in action:
                self._note("reason", {action["form"]: error.labelled})
            else:
                self.session.store["refusal"] = error.labelled
        return None

    def resume(self, kept: Mapping[str, Record], name: str) -> None:
        """Put what a browser has kept in place of all the student's progress."""
        self.session.store.update({VISITS: {}, KEPT: dict(kept), NAME: name})

    def _take_in(self, visit: Visit, action: Action) -> None:
        match action:
            case {"kind": "start-again"}:
                self._visits[visit.lesson.name] = Visit(visit.lesson, answers=visit.answers)
            case _ if visit.ended:
                pass
            case {"kind": "predict", "choice": choice}:
                visit.predict(choice)
            case {"kind": "predict", "texts": [typed]} if number := visit.told.number:
                visit.predict(number.read(typed))
            case {"kind": "ask-again"}:
                visit.ask_again()
            case {"kind": "put-back"}:
                visit.restore()
            case {"kind": "note", "topic": topic, "value": value}:
                self._note(topic, value)
            case _ if not visit.changeable:
                self._note("reason", {"graph": EARLY})
            case {"kind": "slide", "part": part, "value": to}:
                slider = list(visit.step.sliders.values())[int(part.removeprefix("slider-"))]
                scale = 100 if sliders.is_chance(slider, visit.scene) else 1
                visit.change(sliders.moved(slider, visit.scene, round(to / scale, 12)))
            case _:
                visit.change(_changed(visit.scene, action))


def records(session: Session) -> dict[str, Record]:
    """Return the student's progress by lesson, for a browser to keep."""
    visits: dict[str, Visit] = session.store.get(VISITS, {})
    return {**session.store.get(KEPT, {}), **{name: visit.record() for name, visit in visits.items()}}


def _changed(scene: Scene, action: Action) -> Scene:
    """Return the scene after an action of its graph or of its pickers."""
    match action:
        case {"kind": "early"}:  # The graph was still closed to clicks when this one was made.
            return scene
        case {"kind": "ask", "role": role, "node": node}:
            others = tuple(name for name in scene.roles[role] if name != node)
            return scene.asking(role, others if node in scene.roles[role] else (*others, node))
        case {"kind": "intervene", "node": node, "state": state}:
            return scene.intervening({node: state})
        case {"kind": "likelihoods", "node": node, "texts": texts}:
            return scene.observing({node: _likelihoods(scene.network.discrete(node).states, texts)})
        case {"kind": "observe" | "intervene" as kind, "node": node, "texts": [typed]}:
            if not typed.strip():
                return replace(scene, workspace=scene.workspace.retract(scene.workspace.given.keys() & {node}))
            value = cells.number(typed)
            refuse_codes(scene.network, {node: value})
            # In this box a number is never a state's name.
            state = scene.network.discrete(node).state_at(value) if scene.network.is_discrete(node) else None
            return (scene.observing if kind == "observe" else scene.intervening)({node: state or value})
    return replace(scene, workspace=actions.changed(action, scene.workspace))


def _likelihoods(states: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    return {state: cells.number(text) for state, text in zip(states, texts, strict=True)}
