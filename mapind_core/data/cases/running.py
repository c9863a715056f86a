"""Answering every row of a table, in order, with only a window of rows in memory."""

import hashlib
from collections import OrderedDict
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from itertools import chain, islice
from time import monotonic

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import memory_budget, room
from mapind_core.base.work import Pause, Work, finish, inside
from mapind_core.data.cases.answers import Answer, Asked, Case, answering
from mapind_core.data.cases.sheet import Sheet
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.tables.header import NumberedRow

REMEMBERED = 50_000  # distinct cases; the one met longest ago makes way
WORTH_SPREADING = 4.0  # seconds of work left; below that, starting workers costs more than it saves
WINDOW_SECONDS = 2.0  # of work between two moves of the progress shown
WINDOW_CELLS = 1_000_000
TASKS_A_WORKER = 3  # in one window, so that none waits long for the slowest

Done = tuple[list[str], Case]  # a row's cells and its result


def running(sheet: Sheet, jobs: int | None = None) -> Work[Done]:
    """Yield each row with its result, and a pause now and then inside a slow one.

    `jobs` is joblib's `n_jobs`. By default the work starts here, and spreads over all cores once it proves long.
    """
    check_jobs(jobs)
    known: OrderedDict[bytes, Answer] = OrderedDict()
    lines, started = sheet.table.rows(), monotonic()
    if jobs in (None, 1):
        for done, (row, cells) in enumerate(lines, 1):
            answer = yield from _here(sheet, row, cells, known)
            yield cells, sheet.case(row, cells, answer)
            spent = monotonic() - started
            if jobs is None and spent > 0.3 and spent * (sheet.table.count / done - 1) > WORTH_SPREADING:
                break
        else:
            return
    try:
        yield from _spread(sheet, lines, known, jobs or -1)
    except BrokenExecutor:
        raise MapindError("A worker process was ended, perhaps for lack of memory. Try fewer jobs.") from None


def check_jobs(jobs: int | None) -> None:
    """Refuse what is not a number of processes."""
    if jobs is not None and (isinstance(jobs, bool) or not isinstance(jobs, int) or jobs == 0):
        raise MapindError(f"jobs must be a number of processes, or -1 for one on each core, not {jobs!r}.")


def _here(
    sheet: Sheet, row: int, cells: list[str], known: OrderedDict[bytes, Answer]
) -> Generator[Pause, None, Answer]:
    try:
        asked = sheet.asked(row, cells)
    except MapindError as error:
        return Answer().failing(*error.args)
    key = _key(asked)
    answer = known.get(key)
    if answer is None:
        answer = yield from inside(answering(sheet.runs[asked.fold], asked))
    return _remember(known, key, answer)


def _spread(sheet: Sheet, lines: Iterator[NumberedRow], known: OrderedDict[bytes, Answer], jobs: int) -> Iterator[Done]:
    import joblib

    with joblib.Parallel(jobs, batch_size=1) as parallel:
        tasks = size = TASKS_A_WORKER * joblib.effective_n_jobs(jobs)
        while window := list(islice(lines, size)):
            started = monotonic()
            keys, answers, new = _sort_out(sheet, window, known)
            cases = list(new.values())
            shares = [cases[i * len(cases) // tasks : (i + 1) * len(cases) // tasks] for i in range(tasks)]
            parts = parallel(joblib.delayed(_answers)(sheet.runs, share, 8 * room()) for share in shares if share)
            answers.update(zip(new, chain.from_iterable(parts), strict=True))
            for (row, cells), key in zip(window, keys, strict=True):
                answer = _remember(known, key, answers[key]) if isinstance(key, bytes) else key
                yield cells, sheet.case(row, cells, answer)
            if monotonic() - started < WINDOW_SECONDS / 2:
                size = max(tasks, min(2 * size, 250 * tasks, WINDOW_CELLS // sheet.table.width))


def _sort_out(
    sheet: Sheet, window: list[NumberedRow], known: OrderedDict[bytes, Answer]
) -> tuple[list[bytes | Answer], dict[bytes, Answer], dict[bytes, Asked]]:
    """Return each row's key or refusal, the answers that are known already, and the distinct cases that are new."""
    keys: list[bytes | Answer] = []
    answers: dict[bytes, Answer] = {}
    new: dict[bytes, Asked] = {}
    for row, cells in window:
        try:
            asked = sheet.asked(row, cells)
        except MapindError as error:
            keys.append(Answer().failing(*error.args))
            continue
        keys.append(key := _key(asked))
        if key in known:
            answers[key] = known[key]
        else:
            new[key] = asked
    return keys, answers, new


def _answers(runs: tuple[TableRun, ...], cases: list[Asked], budget: int) -> list[Answer]:
    """Answer these cases in a worker, which does not inherit the caller's memory budget."""
    with memory_budget(budget):
        return [finish(answering(runs[asked.fold], asked)) for asked in cases]


def _key(asked: Asked) -> bytes:
    return hashlib.blake2b(ascii(asked).encode(), digest_size=16).digest()


def _remember(known: OrderedDict[bytes, Answer], key: bytes, answer: Answer) -> Answer:
    known[key] = answer
    known.move_to_end(key)
    if len(known) > REMEMBERED:
        known.popitem(last=False)
    return answer
