"""What each test costs, and what a wrong answer costs: one at a time, or as lines pasted from a spreadsheet."""

import unicodedata
from dataclasses import replace
from typing import NamedTuple

from mapind_core.base import numerals, typed_text
from mapind_core.base.errors import MapindError, closest, did_you_mean
from mapind_core.base.numerals import Marks
from mapind_core.network.names import folded, node_names
from mapind_core.planning.terms import checked_costs, checked_max_tests, checked_wrong
from mapind_core.session.workspace import Workspace

WRONG = "wrong answer"  # the name, among pasted lines, of what that costs


class Pasted(NamedTuple):
    workspace: Workspace  # with the costs of all the lines that could be read
    faults: list[MapindError]  # one for each other line


def amount(typed: str, marks: Marks = numerals.NO_MARKS) -> float:
    """Read a cost, from its box or from a pasted line. `marks` is what the other lines show of points and commas."""
    if not typed.strip():
        raise MapindError("It is empty. Type a number.")
    return numerals.number(_without_currency(typed), marks)


def with_cost(workspace: Workspace, name: str, cost: float | None) -> Workspace:
    """Set one test's cost. None takes the cost away, which makes the test free."""
    costs = {other: each for other, each in workspace.costs.items() if other != name}
    if cost is not None:
        costs |= checked_costs(workspace.network, {name: cost})
    return replace(workspace, costs=costs)


def with_wrong(workspace: Workspace, cost: float) -> Workspace:
    return replace(workspace, settings=replace(workspace.settings, wrong=checked_wrong(cost)))


def with_max_tests(workspace: Workspace, count: int) -> Workspace:
    return replace(workspace, settings=replace(workspace.settings, max_tests=checked_max_tests(count)))


def as_lines(workspace: Workspace) -> str:
    """Write the costs as `with_lines` reads them, and as a spreadsheet would paste them."""
    network = workspace.network
    names, lines = node_names(network), []
    for name in network.nodes:
        if name in workspace.costs:
            label = network[name].label
            heading = label if names.fits(label) == [name] else name
            lines.append(f"{heading}\t{numerals.unambiguous(workspace.costs[name])}")
    return "\n".join(lines)


def with_lines(workspace: Workspace, text: str) -> Pasted:
    """Take the costs from lines of a test and its cost, of which the first may be a header.

    A test that no line names becomes free, unless a line could not be read, since that line may have been its own.
    """
    typed_text.check_length(text)
    network, names = workspace.network, node_names(workspace.network)
    titles = [network.title(name) for name in network.nodes]
    lines = {number: _cells(line) for number, line in enumerate(text.splitlines(), 1) if typed_text.items(line)}
    if lines and _is_header(lines[min(lines)], [*network.nodes, *titles, WRONG]):
        del lines[min(lines)]
    marks = numerals.marks_in(_without_currency(cost) for _, cost, *_ in lines.values())
    named, faults = set[str](), []
    for number, (label, cost, *rest) in lines.items():
        try:
            name = names.find(label)
            if rest:
                raise MapindError("It has more than two cells. Paste only the tests and their costs.")
            if name is None and folded(label) == WRONG:
                workspace = with_wrong(workspace, amount(cost, marks))
            elif name is None:
                raise MapindError(f"No node {label!r}.{did_you_mean(label, titles)}")
            elif name in named:
                raise MapindError(network.mention(name), " has two costs.")
            else:
                workspace = with_cost(workspace, name, amount(cost, marks) if cost else None)
                named.add(name)
        except MapindError as error:
            faults.append(MapindError(f"Line {number}: ", *error.args))
    if not faults:
        workspace = replace(workspace, costs={name: cost for name, cost in workspace.costs.items() if name in named})
    return Pasted(workspace, faults)


def _cells(line: str) -> list[str]:
    """Return the test, its cost and any further cells. A test's label may have spaces and commas of its own."""
    if "\t" in line or ";" in line:
        label, cost, *rest = typed_text.rows(line)[0] + [""]
        return [label, cost, *filter(None, rest)]
    line = _without_currency(line)
    last_cell = "".join(typed_text.items(line)[-1:])
    cost = "".join(typed_text.items(last_cell)[-1:])
    label = line[: line.rfind(cost)].strip(' ,:="')
    return [label, cost] if label else [cost, ""]


def _is_header(cells: list[str], known: list[str]) -> bool:
    """A header has words above the costs, and nothing like a test's name above the tests."""
    label, cost = cells[:2]
    has_digit = any(sign.isdigit() for sign in cost)
    return bool(cost) and not has_digit and closest(label, known) is None


def _without_currency(text: str) -> str:
    return "".join(sign for sign in text if unicodedata.category(sign) != "Sc").strip()
