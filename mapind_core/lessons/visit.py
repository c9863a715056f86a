"""One student's way through one lesson: their predictions, and what they have changed."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypedDict

from mapind_core.lessons import schema
from mapind_core.lessons.lesson import Lesson, Step, Told, told
from mapind_core.lessons.scene import Scene


class Prediction(NamedTuple):
    choice: float | None  # the place of a choice, or the number typed; None if the student only asked to be shown
    right: bool
    about: Hashable  # the key of the scene that it was made for


class Record(TypedDict):
    """What a browser can keep of a visit, as JSON. A changed scene is left out, with any prediction made for it."""

    script: str  # a digest of the lesson, since an edit may give its steps and choices other meanings
    at: int
    choices: dict[str, float | None]  # by step


@dataclass
class Visit:
    """The teacher's words are shown only for the scene that they were filled in for, so they never contradict it.

    After a change, an ordinary step gives way to `live.describe`, and an open step asks its question afresh.
    """

    lesson: Lesson
    at: int = 0  # the step; one past the last is the summing-up
    predictions: dict[int, Prediction] = field(default_factory=dict)
    scenes: dict[int, Scene] = field(default_factory=dict)  # those that the student has touched, by their owner

    @classmethod
    def resumed(cls, lesson: Lesson, record: Record) -> "Visit | None":
        """Return the visit that a record was made of, unless the lesson has been edited since."""
        if record["script"] != _digest(lesson):
            return None
        visit = cls(lesson)
        for step, choice in record["choices"].items():
            visit.at = int(step)
            visit.predict(choice)
        visit.at = record["at"]
        return visit

    def record(self) -> Record:
        choices = {
            str(at): made.choice
            for at, made in self.predictions.items()
            if not self.lesson.steps[at].script.open or made.about == self.lesson.steps[at].after.key
        }
        return Record(script=_digest(self.lesson), at=self.at, choices=choices)

    def copy(self) -> "Visit":
        return replace(self, predictions=dict(self.predictions), scenes=dict(self.scenes))

    @property
    def ended(self) -> bool:
        return self.at == len(self.lesson.steps)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.at]

    @property
    def prediction(self) -> Prediction | None:
        """None until the result is revealed."""
        made = self.predictions.get(self.at)
        return None if made and self.step.script.open and made.about != self.scene.key else made

    @property
    def changeable(self) -> bool:
        return self.step.script.open or self.at in self.predictions

    @property
    def scene(self) -> Scene:
        return self.scenes.get(self.lesson.owner(self.at), self.step.after) if self.changeable else self.step.before

    @property
    def changed(self) -> bool:
        return self.changeable and self.scene.key != self.step.after.key

    @property
    def told(self) -> Told:
        return told(self.step, self.scene) if self.step.script.open and self.changed else told(self.step)

    @property
    def score(self) -> tuple[int, int]:
        """How many predictions were right, and how many were made."""
        made = [prediction for prediction in self.predictions.values() if prediction.choice is not None]
        return sum(prediction.right for prediction in made), len(made)

    def predict(self, choice: float | None) -> None:
        if self.prediction is None:  # the second of two quick clicks must not replace the first
            number = self.told.number
            right = choice is not None and (number.accepts(choice) if number else choice == self.told.right)
            self.predictions[self.at] = Prediction(choice, right, self.scene.key)

    def change(self, scene: Scene) -> None:
        if self.changeable:
            self.scenes[self.lesson.owner(self.at)] = scene

    def restore(self) -> None:
        self.scenes.pop(self.lesson.owner(self.at), None)

    def ask_again(self) -> None:
        self.predictions.pop(self.at, None)
        if not self.step.script.open:
            self.restore()


def _digest(lesson: Lesson) -> str:
    script = lesson.script
    steps = {at: schema.LATER_KEYS - step.model_fields_set for at, step in enumerate(script.step)}
    unused: dict[str, Any] = dict.fromkeys(schema.LATER_KEYS - script.model_fields_set, True) | {"step": steps}
    return hashlib.sha256(script.model_dump_json(exclude=unused).encode()).hexdigest()
