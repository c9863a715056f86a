"""Filling in a lesson's texts, which are Jinja templates over `Facts`.

Jinja's sandbox keeps a template from the server's files, but not from its time and memory. That is enough for the
lessons in the server's own folders. A lesson that a visitor has sent gets a smaller language, in which a short text
can only do a little work: it has no variables, macros or nested loops, and can call nothing but `Facts`.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, Undefined, meta, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from mapind_core.base.errors import MapindError, TooLarge, did_you_mean
from mapind_core.base.limits import LESSON_MEMORY, LESSON_SECONDS, MAX_LESSON_TEXT, memory_budget
from mapind_core.base.work import processor_time
from mapind_core.lessons.facts import Facts, Figure
from mapind_core.present import sentences

VOCABULARY = tuple(name for name in vars(Facts) if not name.startswith("_"))
SENT_FILTERS = ("abs", "first", "int", "last", "length", "lower", "max", "min", "percent", "round", "sort", "upper")

_deadline = ContextVar("lesson_deadline", default=math.inf)


def filled(source: str, facts: Facts, before: Facts, sent: bool) -> str:
    words = ""
    for part in _template(source, sent).generate({name: getattr(facts, name) for name in VOCABULARY}, before=before):
        words += part
        if sent:
            _check_length(words)
    return words.strip()


@contextmanager
def rationed() -> Iterator[None]:
    """Give the block the time and memory of one sent lesson. It is processor time, which a busy server leaves alone."""
    token = _deadline.set(min(_deadline.get(), processor_time() + LESSON_SECONDS))
    try:
        with memory_budget(LESSON_MEMORY):
            yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    if processor_time() > _deadline.get():
        raise TooLarge(f"Its figures take more than {LESSON_SECONDS:g} seconds, which is the limit. Ask for less.")


@lru_cache(maxsize=1024)
def _template(source: str, sent: bool) -> Template:
    if sent:
        _check_length(source)
    environment, names = _SENT if sent else _OWN, (*VOCABULARY, "before")
    tree = environment.parse(source)
    if sent:
        _restrict(tree)
    if name := min(meta.find_undeclared_variables(tree).difference(names), default=None):
        raise MapindError(f"Nothing is called {name!r}.{did_you_mean(name, names)}")
    return environment.from_string(tree)


def _check_length(words: str) -> None:
    if len(words) > MAX_LESSON_TEXT:
        raise TooLarge(f"The text has more than {MAX_LESSON_TEXT:,} characters, which is the limit. Split the step.")


def _restrict(tree: nodes.Template) -> None:
    if not all(isinstance(each, nodes.Output | nodes.If | nodes.For) for each in tree.find_all(nodes.Stmt)):
        raise MapindError("Of Jinja's statements, a lesson from the File box can use only 'if' and 'for'.")
    for loop in list(tree.find_all(nodes.For)):
        if loop.find(nodes.For):
            raise MapindError("A lesson from the File box cannot have one 'for' inside another.")
        loop.iter = nodes.Filter(loop.iter, "items_of", [], [], None, None, lineno=loop.lineno)
    tree.set_environment(_SENT)


class _Sent(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**", "%"])  # Each can make a huge text or whole number from a short one.

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if not isinstance(left, int | float) or not isinstance(right, int | float):
            raise MapindError(f"In a lesson from the File box, {operator} takes only numbers.")
        return math.pow(left, right) if operator == "**" else super().call_binop(context, operator, left, right)

    def is_safe_callable(self, obj: Any) -> bool:
        check_time()
        if not isinstance(obj, Undefined) and not isinstance(getattr(obj, "__self__", None), Facts):
            raise MapindError("A lesson from the File box can call only the functions that ask the engine.")
        return True


def _items_of(value: Any) -> Any:
    if not isinstance(value, list | tuple | dict | Undefined):
        raise MapindError("In a lesson from the File box, 'for' takes only a list.")
    return value


def _rounded(value: float, precision: int = 0) -> float:
    """Jinja's own filter would work out 10 to the power of any precision."""
    return round(float(value), precision)


def _printed(value: Any) -> Any:
    if callable(value) and not isinstance(value, Undefined):
        raise MapindError(f"Write {value.__name__}(…), with its brackets.")
    return sentences.number(value) if isinstance(value, float) and not isinstance(value, Figure) else value


def _holds(value: Any) -> str:
    _printed(value)  # a function without its brackets would always count as true
    return "yes" if value else ""


def _exact(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise MapindError(f"It must give a number, but it gives {str(_printed(value))[:60]!r}.")
    return repr(float(value))


_OWN = ImmutableSandboxedEnvironment(undefined=StrictUndefined, finalize=_printed)
_OWN.filters.update(holds=_holds, exact=_exact, percent=sentences.percent)
_SENT = _Sent(undefined=StrictUndefined, finalize=_printed)
_SENT.filters = {name: _OWN.filters[name] for name in SENT_FILTERS}
_SENT.filters.update(holds=_holds, exact=_exact, items_of=_items_of, round=_rounded)
_SENT.globals.clear()
