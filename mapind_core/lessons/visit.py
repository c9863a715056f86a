"""One student's way through one lesson: their predictions, and what they have changed."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import NamedTuple, NotRequired, TypedDict

from mapind_core.base import marks
from mapind_core.lessons.lesson import Lesson, Step, Told, told
from mapind_core.lessons.scene import Scene


class Prediction(NamedTuple):
    choice: float | None  # the place of a choice, or the number typed; None if the student only asked to be shown
    right: bool
    about: Hashable  # the key of the scene that it was made for


class Answer(NamedTuple):
    """The first prediction at a step, in plain words, and how many were made there. Asking to be shown is one."""

    question: str
    first: str
    right: str
    result: str  # "right", "wrong" or "shown"
    attempts: int


class Record(TypedDict):
    """What a browser can keep of a visit, as JSON. A changed scene is left out, with any prediction made for it."""

    script: str  # the lesson's digest
    at: int
    choices: dict[str, float | None]  # by step
    answers: NotRequired[dict[str, Answer]]  # by step; version 0.1 kept none


@dataclass
class Visit:
    """The teacher's words are shown only for the scene that they were filled in for, so they never contradict it.

    After a change, an ordinary step gives way to `live.describe`, and an open step asks its question afresh.
    """

    lesson: Lesson
    at: int = 0  # the step; one past the last is the summing-up
    predictions: dict[int, Prediction] = field(default_factory=dict)
    scenes: dict[int, Scene] = field(default_factory=dict)  # those that the student has touched, by their owner
    answers: dict[int, Answer] = field(default_factory=dict)  # which outlast asking again and starting again

    @classmethod
    def resumed(cls, lesson: Lesson, record: Record) -> "Visit | None":
        """Return the visit that a record was made of, unless the lesson has been edited since."""
        if record["script"] != lesson.digest:
            return None
        visit = cls(lesson)
        for step, choice in record["choices"].items():
            visit.at = int(step)
            visit.predict(choice)
        visit.at = record["at"]
        visit.answers |= {int(step): Answer(*answer) for step, answer in record.get("answers", {}).items()}
        return visit

    def record(self) -> Record:
        choices = {
            str(at): made.choice
            for at, made in self.predictions.items()
            if not self.lesson.steps[at].script.open or made.about == self.lesson.steps[at].after.key
        }
        answers = {str(at): answer for at, answer in self.answers.items()}
        return Record(script=self.lesson.digest, at=self.at, choices=choices, answers=answers)

    def copy(self) -> "Visit":
        return replace(self, predictions=dict(self.predictions), scenes=dict(self.scenes), answers=dict(self.answers))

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
    def last_scene(self) -> Scene:
        """The scene on show or, in the summing-up, that of the last step."""
        if not self.ended:
            return self.scene
        return self.scenes.get(self.lesson.owner(self.at - 1), self.lesson.steps[-1].after)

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
        if self.prediction is not None:  # The second of two quick clicks must not replace the first.
            return
        words = self.told
        right = choice is not None and (words.number.accepts(choice) if words.number else choice == words.right)
        first = self.answers.get(self.at) or _answer(words, choice, right)
        self.predictions[self.at] = Prediction(choice, right, self.scene.key)
        self.answers[self.at] = first._replace(attempts=first.attempts + 1)

    def change(self, scene: Scene) -> None:
        if self.changeable:
            self.scenes[self.lesson.owner(self.at)] = scene

    def restore(self) -> None:
        self.scenes.pop(self.lesson.owner(self.at), None)

    def ask_again(self) -> None:
        self.predictions.pop(self.at, None)
        if not self.step.script.open:
            self.restore()


def _answer(words: Told, choice: float | None, is_right: bool) -> Answer:
    """A choice has its letter in front, which also keeps a spreadsheet from taking 1/2 for a date."""

    def lettered(place: float) -> str:
        return marks.plain(words.said(place) if words.number else f"{ascii_uppercase[int(place)]}. {words.said(place)}")

    question, right = marks.plain(words.question), words.choices[0] if words.number else lettered(words.right)
    if choice is None:
        return Answer(question, "", right, "shown", 0)
    return Answer(question, lettered(choice), right, "right" if is_right else "wrong", 0)
