"""What goes into a live file, what may be left out, and the sentences that tell its author."""

import zlib
from collections.abc import Collection, Iterator
from dataclasses import fields, replace

import numpy as np

from mapind_core.base.disk import FilePath
from mapind_core.base.errors import MapindError, TooLarge, did_you_mean, listed
from mapind_core.base.limits import MAX_LIVE_BYTES, MAX_LIVE_ENTRIES, MAX_LIVE_TABLE_BYTES
from mapind_core.base.phrases import count, joined
from mapind_core.base.work import Pause, Work, inside
from mapind_core.live.page import writing
from mapind_core.live.runtime import fetching
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.network.origin import UNNAMED, Origin, Search, without_table_names
from mapind_core.question import Question
from mapind_core.session import results
from mapind_core.session.named_cases import BLANK, matching_cases
from mapind_core.session.workspace import ReportText, Workspace

PARTS = ("cases", "notes", "counts")  # that an author may leave out
_REPORT = "Make a report instead, which also opens offline."
_MEGABYTES = MAX_LIVE_BYTES // 10**6
_STEP = 100_000  # numbers that are compressed in one step


def check_network(network: Network) -> None:
    """Refuse a network that no live file can hold."""
    if continuous := [name for name in network.nodes if not network.is_discrete(name)]:
        raise MapindError(
            "A live file holds only discrete networks, since continuous nodes such as ",
            network.mention(continuous[0]),
            f" need SciPy, which mapind cannot get for the browser. {_REPORT}",
        )
    if (entries := sum(table.size for table in _tables(network))) > MAX_LIVE_ENTRIES:
        raise TooLarge(
            f"The network has {entries:,} numbers, and a live file holds at most {MAX_LIVE_ENTRIES:,} in its "
            f"{_MEGABYTES} MB. {_REPORT}"
        )


def workspace_of(question: Question) -> Workspace:
    """Return a workspace that holds the question and nothing else."""
    own = {part.name: getattr(question, part.name) for part in fields(Question) if part.name != "criterion"}
    return Workspace(**own)


def shared(workspace: Workspace, leave_out: Collection[str] = (), cases: Collection[str] | None = None) -> Workspace:
    """Return all that the file will hold. `leave_out` has some of `PARTS`, and `cases` the named cases to keep.

    It is built up from the question, so whatever is not named here, such as a half-typed row, stays with the author.
    """
    for part in leave_out:
        if part not in PARTS:
            raise MapindError(f"Only {joined(map(repr, PARTS))} can be left out, not {part!r}.")
    for name in cases or ():
        if name not in workspace.cases:
            raise MapindError(f"No case {name!r}.{did_you_mean(name, workspace.cases)}")
    kept = [] if "cases" in leave_out else [name for name in workspace.cases if cases is None or name in cases]
    with_text = [] if "notes" in leave_out else kept
    text = BLANK if "notes" in leave_out else _present_text(workspace, kept)
    return replace(
        workspace_of(workspace),
        network=shared_network(workspace.network, "counts" not in leave_out),
        settings=replace(workspace.settings, report_title=text.title, report_notes=text.notes),
        costs=workspace.costs,
        tests_done=workspace.tests_done,
        cases={name: workspace.cases[name] for name in kept},
        case_tests={name: tests for name, tests in workspace.case_tests.items() if name in kept},
        case_interventions={name: done for name, done in workspace.case_interventions.items() if name in kept},
        reports={name: report for name, report in workspace.reports.items() if name in with_text},
        open_case=workspace.open_case if workspace.open_case in kept else None,
    )


def _present_text(workspace: Workspace, kept: list[str]) -> ReportText:
    """Return the present title and notes, unless they began as those of an open case that is left out."""
    text, name = workspace.settings.report_text, workspace.open_case
    held = BLANK if name is None or name in kept else workspace.reports.get(name, BLANK)
    return ReportText("" if held.title else text.title, "" if held.notes else text.notes)


def shared_network(network: Network, with_counts: bool) -> Network:
    """Keep of a network's learning only what its reader is shown. How the table was read names columns and sheets."""
    if origin := network.origin:
        search = origin.search and Search(bootstrap=origin.search.bootstrap)
        told = Origin(origin.table, origin.rows, search, earlier=origin.earlier, confidence=origin.confidence)
        network = network.with_origin(replace(told, counts_overstated=origin.counts_overstated))
    if with_counts:
        return network
    return without_table_names(network).replaced(replace(network.discrete(name), counts=None) for name in network.nodes)


def has_counts(network: Network) -> bool:
    """Whether the network tells of the cases that its numbers came from."""
    return network.origin is not None or any(network.discrete(name).counts is not None for name in network.sizes)


def disclosure(held: Workspace, whole: Workspace) -> Iterator[str]:
    """Say what anyone who has the file can read. `held` is what `shared` kept of the `whole`."""
    yield "The file holds the whole model, with every table, label and description. Anyone who has it can read them."
    given = f" and {count(len(held.given), 'finding')}" if held.given else ""
    yield f"It opens on your question{given}, with any stakes and costs."
    if held.given and (same := [name for name in matching_cases(whole) if name not in held.cases]):
        yield f"Those findings are also the ones of {_all(same)}. To leave them out too, clear the evidence."
    if held.cases:
        yield f"It holds {count(len(held.cases), 'named case')}, with their findings: {_all(held.cases)}."
    else:
        yield "It holds no named cases."
    title, notes = held.settings.report_text
    texts = {
        f"the title {title!r}": title,
        f"the notes {notes if len(notes) <= 80 else notes[:80] + '…'!r}": notes,
        f"what you wrote about {_all(held.reports)}": held.reports,
    }
    yield f"It holds {joined(words for words, text in texts.items() if text) or 'no title or notes'}."
    if (origin := held.network.origin) and origin.table != UNNAMED:
        yield f"It says that the numbers came from {_all([origin.table, *origin.earlier])}, but holds none of the rows."
    if any(held.network.discrete(name).counts is not None for name in held.network.sizes):
        yield "It holds the counts of cases behind the tables, and a small count can give a person away."
    elif whole.network.counted:
        yield "It holds no counts of cases, so its sensitivity may differ from yours."


def _all(names: Collection[str]) -> str:
    return listed(names, most=len(names))


def sharing(held: Workspace, folder: FilePath | None = None) -> Work[bytes]:
    """Make the live file. Whatever can be refused without the runtime is refused before that is downloaded."""
    check_network(held.network)
    packer, packed = zlib.compressobj(), 0
    for table in _tables(held.network):
        for numbers in np.array_split(table.ravel(), 1 + table.size // _STEP):
            packed += len(packer.compress(numbers.tobytes()))
            if packed > MAX_LIVE_TABLE_BYTES:
                raise TooLarge(f"The network's tables would take the live file past its {_MEGABYTES} MB. {_REPORT}")
            yield Pause()
    if not (held.hypothesis and held.needed_choices):  # A choice may be left to the reader.
        results.explanation(held)
    runtime = yield from inside(fetching(folder))
    html = yield from inside(writing(runtime, held))
    yield html.encode()


def _tables(network: Network) -> list[Array]:
    tables = [network.discrete(name).table for name in network.nodes]
    return tables + [utility.table for utility in network.utilities.values()]
