"""A lesson, and a step's texts with their figures filled in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from mapind_core.base.errors import MapindError, listed
from mapind_core.lessons import templates
from mapind_core.lessons.asked_number import AskedNumber
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.scene import Scene

if TYPE_CHECKING:  # A live file plays lessons without pydantic.
    from mapind_core.lessons import schema


@dataclass(frozen=True, eq=False)
class Step:
    script: schema.StepScript
    sliders: Mapping[str, schema.Slider]
    before: Scene  # while the prediction is made
    after: Scene  # with the findings that the step goes on to observe, and the nodes that it goes on to set
    sent: bool = False  # whether it came through the File box, and not from the server's own folders


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str  # in its link
    script: schema.File
    steps: Sequence[Step]
    digest: str  # of the script, since an edit may give its steps and choices other meanings
    notes: tuple[str, ...] = ()  # what opening the networks inside it left out or changed

    def owner(self, index: int) -> int:
        """Return the step whose scene this one shows: itself, or the first of a run of open steps."""
        while index and self.steps[index].script.open and self.steps[index - 1].script.open:
            index -= 1
        return index


@dataclass(frozen=True)
class Told:
    """A step's texts for one scene. They are plain text, in which `**` marks a term."""

    text: str
    question: str
    choices: tuple[str, ...]
    right: int
    reveal: str
    explore: str
    number: AskedNumber | None = None  # If the step asks for one, its value is the only one of the `choices`.

    def said(self, choice: float) -> str:
        """Return a prediction in words."""
        return self.number.written(choice) if self.number else self.choices[int(choice)]


@lru_cache(maxsize=512)
def told(step: Step, scene: Scene | None = None) -> Told:
    """Return the texts as scripted or, for an open step, for the scene that the student has made."""
    if scene and scene.between:
        Facts(scene).steps()  # A side that the student has emptied is no mistake at some place in the lesson's file.
    script, before, after = step.script, Facts(scene or step.before), Facts(scene or step.after)

    def filled(place: str, source: str, facts: Facts = after) -> str:
        with located(f"in {place}"):
            return templates.filled(source, facts, before, step.sent)

    with templates.rationed() if step.sent else nullcontext():
        text = filled("'text'", script.text, before)  # it sets the scene, and must not know what is to come
        question, reveal, explore = (
            filled(repr(key), getattr(script, key)) for key in ("question", "reveal", "explore")
        )
        if expression := script.chance or script.number:
            with located("in 'chance'" if script.chance else "in 'number'"):
                exact = templates.filled("{{ (" + expression + ") | exact }}", after, before, step.sent)
                number = AskedNumber(float(exact), bool(script.chance), script.within)
            return Told(text, question, (number.right_answer,), 0, reveal, explore, number)
        choices = tuple(filled("'choices'", choice) for choice in script.choices)
        right = [
            i
            for i, (choice, condition) in enumerate(script.choices.items())
            if filled(f"the condition of {choice!r}", "{{ (" + condition + ") | holds }}")
        ]
    if len(right) != 1:
        found = f"{len(right)} are: {listed(choices[i] for i in right)}" if right else "none is"
        raise MapindError(f"Exactly one choice must be right, but by the network's numbers {found}.")
    return Told(text, question, choices, right[0], reveal, explore)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in a lesson a mistake is. An expression can fail in any way, and each way is the file's fault."""
    try:
        yield
    except Exception as error:
        inner = str(error) if isinstance(error, MapindError) else f"{str(error).rstrip('.') or type(error).__name__}."
        raise MapindError(f"{place}{', ' if inner.startswith(('in ', 'step ')) else ': '}{inner}") from None
