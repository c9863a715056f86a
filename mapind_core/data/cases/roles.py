"""What the column of each node is to a run: a finding, an intervention, or neither."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple

from mapind_core.base.errors import MapindError
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.tables.matching import matched, set_columns
from mapind_core.data.tables.table import Table
from mapind_core.explanation.decision import objective_of
from mapind_core.network.agenda import Agenda
from mapind_core.question import Question


class Role(Enum):
    SEEN = auto()  # a finding, or a choice that has been made
    SET = auto()  # by intervention, in the rows that have a value
    KNOWN = auto()  # the known answer
    HIDDEN = auto()  # a test that counts as not yet measured
    # The rest are left out.
    OVERRULED = auto()  # The question sets this node in every row.
    UNMADE = auto()  # It is a choice that is being decided, or that comes after those.
    TOO_LATE = auto()  # It hangs on such a choice, so it cannot have been seen yet.


class Roles(NamedTuple):
    nodes: dict[int, str]  # by column
    roles: dict[int, Role]  # by column
    subject: tuple[str, ...]  # A row's answer is about these nodes, or about the first few of them.
    agendas: tuple[Agenda, ...] = ()  # of a decision: from that of an empty row to that of a full one


def assign_roles(run: TableRun, table: Table) -> Roles:
    """Give each column its role, which is the same in every row."""
    question, network = run.question, run.question.network
    seen, setting = matched(network, table), set_columns(network, table)
    nodes = {column: name for name, column in (*seen.items(), *setting.items())}
    unmade = _unmade(question)
    settled = {*setting, *(name for name in seen if name in network.choices)}.difference(unmade, question.given)
    effects = _agenda(question, settled).effects if question.deciding else {}

    def role(column: int, name: str) -> Role:
        if name in question.given:
            return Role.OVERRULED
        if name in unmade:
            return Role.UNMADE
        if setting.get(name) == column:
            return Role.SET
        if name in effects:
            return Role.TOO_LATE
        if name in question.hypothesis:
            return Role.KNOWN
        return Role.HIDDEN if name in run.hidden else Role.SEEN

    roles = {column: role(column, name) for column, name in nodes.items()}
    if not question.deciding:
        return Roles(nodes, roles, question.hypothesis)
    # A later choice is made now in a row that already has all that it waits for.
    findings = [nodes[column] for column in roles if roles[column] is Role.SEEN]
    fullest = _agenda(question, settled, findings)
    return Roles(nodes, roles, fullest.present, (question.agenda, _agenda(question, settled), fullest))


def check_solvable(question: Question, agendas: Iterable[Agenda]) -> None:
    """Refuse a table once, and not in every row, if the decision is refused for one reason under all these agendas."""
    refusals = []
    for agenda in agendas:
        try:
            objective_of(question, agenda)
        except MapindError as error:
            refusals.append(error)
        else:
            return
    if len(set(map(str, refusals))) == 1:
        raise refusals[0]


def _unmade(question: Question) -> tuple[str, ...]:
    """Return the choices from the first present one on. Those before it may have been made in a row."""
    if not question.deciding:
        return ()
    choices = question.causal_network.choices
    return choices[min(map(choices.index, question.subject)) :]


def _agenda(question: Question, settled: Collection[str], seen: Collection[str] = ()) -> Agenda:
    """Return the agenda of a row that sets and sees these nodes. It does not depend on their values."""
    network = question.network
    values = {name: network.discrete(name).states[0] if network.is_discrete(name) else 0.0 for name in settled}
    row = question.intervene(values)
    return Agenda.of(row.causal_network, {*row.given, *seen}, question.choices, network.choices)
