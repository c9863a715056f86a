"""What is asked of a table of cases."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from mapind_core.base.errors import MapindError
from mapind_core.explanation.decision import check_decidable
from mapind_core.explanation.explain import check_answerable
from mapind_core.question import Question

Q = TypeVar("Q", bound=Question)


@dataclass(frozen=True)
class TableRun:
    """Each row is this question, with the row's findings and interventions besides its own."""

    question: Question
    max_size: int | None = None  # if only sets of up to that size are tried
    hidden: tuple[str, ...] = ()  # the tests whose columns count as not yet measured

    @classmethod
    def of(cls, question: Question, max_size: int | None = None) -> Self:
        """Refuse once a fault that every row would have. A decision's idle hypothesis is no known answer."""
        if question.deciding:
            question = question.with_hypothesis(())
            check_decidable(question)
        else:
            check_answerable(question)
        if max_size not in (None, 1, 2):
            raise MapindError(f"max_size must be 1 (single nodes), 2 (pairs too) or left out, not {max_size!r}.")
        return cls(question, None if max_size is None else int(max_size))

    def with_hidden(self, nodes: Collection[str]) -> Self:
        """Hide these tests. They become candidates, so that no row is called stable while one could change it."""
        tests = tuple(name for name in self.question.network.nodes if name in nodes)
        question = replace(self.question, unobservable=self.question.unobservable.difference(tests))
        return replace(self, question=question, hidden=tests)

    def key(self) -> Hashable:
        """Return a key for the results, as `Question.key` does."""
        return self.question.key(), self.max_size, self.hidden


def for_every_row(question: Q, own: Collection[str] = ()) -> Q:
    """Take back one case's findings and choices. Its interventions stay, but for those that are each row's `own`."""
    chosen = question.choices if question.deciding else ()
    return question.retract([*question.evidence, *chosen, *own])
