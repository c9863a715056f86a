"""What is asked of a table of cases."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from typing import Self

from mapind_core.base.errors import MapindError
from mapind_core.explanation.explain import check_answerable
from mapind_core.question import Question


@dataclass(frozen=True)
class TableRun:
    """Each row is this question, with the row's findings as its evidence."""

    question: Question
    max_size: int | None = None  # if only sets of up to that size are tried
    hidden: tuple[str, ...] = ()  # the tests whose columns count as not yet measured

    @classmethod
    def of(cls, question: Question, max_size: int | None = None) -> Self:
        """Leave out the question's own evidence, and refuse once a fault that every row would have."""
        question = question.clear_evidence()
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
