"""Edits of the network that carry the rest of the workspace along: its question, cases, costs and typed rows."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from mapind_core.base.errors import MapindError
from mapind_core.network.edits import reversal, states, structure
from mapind_core.network.edits.numbers import Grid
from mapind_core.network.findings import Finding, Findings, checked_finding
from mapind_core.network.model import Network
from mapind_core.network.stakes import Weights
from mapind_core.session import cells, tables
from mapind_core.session.workspace import TypedRows, Workspace


@dataclass(frozen=True)
class Losses:
    """What the question and the named cases lost in a change of the network."""

    retracted: tuple[str, ...]  # nodes whose finding went
    unset: tuple[str, ...]  # nodes whose intervention went
    narrowed: tuple[str, ...]  # nodes whose finding lost a state
    binned: tuple[str, ...]  # nodes that have become discrete, and whose measured value became a state
    hypothesis: tuple[str, ...]  # nodes that left it
    cases: tuple[str, ...]  # named cases whose findings are no longer the same
    removed_cases: tuple[str, ...]
    costs: tuple[str, ...]  # nodes whose cost went
    stakes: tuple[str, ...]  # nodes that are still in the hypothesis, and lost a state's stake
    goal: tuple[str, ...]  # nodes that lost a state's worth
    choices: tuple[str, ...]  # nodes that were named as the user's to choose, and are no longer
    utilities: tuple[str, ...]  # that are gone


def apply(workspace: Workspace, edit: Callable[..., Network], *arguments: object) -> Workspace:
    """The workspace after one of the edits in `network.edits`."""
    return with_network(workspace, edit(workspace.network, *arguments))


def losses(before: Workspace, after: Workspace) -> Losses:
    """Find what the question, the cases and the costs lost in a change of the network."""
    changed = [name for name, finding in after.given.items() if finding != before.given[name]]
    return Losses(
        retracted=tuple(name for name in before.evidence if name not in after.given),
        unset=tuple(name for name in before.interventions if name not in after.given),
        narrowed=tuple(name for name in changed if name in before.network.sizes),
        binned=tuple(name for name in changed if name not in before.network.sizes),
        hypothesis=tuple(name for name in before.hypothesis if name not in after.hypothesis),
        cases=tuple(case for case in after.cases if after.case(case) != before.case(case)),
        removed_cases=tuple(case for case in before.cases if case not in after.cases),
        costs=tuple(name for name in before.costs if name not in after.costs),
        stakes=tuple(name for name in after.hypothesis if after.stakes.get(name) != before.stakes.get(name)),
        goal=tuple(name for name, worths in before.goal.items() if after.goal.get(name) != worths),
        choices=tuple(name for name in before.choices if name not in after.choices),
        utilities=tuple(name for name in before.network.utilities if name not in after.network.utilities),
    )


def with_network(workspace: Workspace, network: Network) -> Workspace:
    """The workspace about another network. Whatever names a node or a state that is gone is dropped.

    A network that has just become an influence diagram asks what to do, unless something is being explained.
    """
    possible = _each_findings(workspace, lambda findings: _possible(network, findings))
    new_diagram = _is_diagram(network) and not _is_diagram(workspace.network)
    carried = replace(
        _with_settings_kept(possible, network),
        network=network,
        deciding=workspace.deciding or (new_diagram and not workspace.hypothesis),
        unobservable=workspace.unobservable & set(network.nodes),
        costs={name: cost for name, cost in workspace.costs.items() if name in network},
        stakes=_weights_left(network, workspace.stakes),
        goal=_weights_left(network, workspace.goal),
        choices=tuple(name for name in workspace.choices if name in network.sizes),
        measured=workspace.measured and tuple(name for name in workspace.measured if name in network),
        case_tests=_case_tests_left(network, workspace.case_tests),
        typed={},
    ).with_hypothesis(name for name in workspace.hypothesis if name in network)
    for name, rows in workspace.typed.items():
        if name in network.elements:
            moved = _moved_rows(rows, Grid.of(workspace.network, name), Grid.of(network, name))
            carried = tables.settled(carried, name, moved)
    return carried


def with_learned(workspace: Workspace, network: Network) -> Workspace:
    """Put a learned network in place, and keep whatever still fits it. One with no node in common starts afresh.

    If nothing is then asked, the question is about the node that the network was learned to predict.
    """
    learned = afresh = Workspace(network)
    if any(name in network for name in workspace.network.nodes):
        same = (name for name in workspace.typed if network.elements.get(name) is workspace.network.element(name))
        learned = with_network(replace(workspace, typed={name: workspace.typed[name] for name in same}), network)
        if network.drawn_arcs != workspace.network.drawn_arcs:
            learned = replace(learned, opening=afresh.opening)
    target = network.origin.search.target if network.origin and network.origin.search else None
    if target is None or learned.subject or learned.deciding or target in (*learned.given, *network.choices):
        return learned
    return learned.with_hypothesis([target])


def rename_node(workspace: Workspace, old: str, new: str) -> Workspace:
    def swap(name: str) -> str:
        return new if name == old else name

    return replace(
        _each_findings(workspace, lambda findings: {swap(name): finding for name, finding in findings.items()}),
        tests_done=tuple(map(swap, workspace.tests_done)),
        case_tests={case: tuple(map(swap, tests)) for case, tests in workspace.case_tests.items()},
        measured=workspace.measured and tuple(map(swap, workspace.measured)),
        network=structure.rename_node(workspace.network, old, new),
        hypothesis=tuple(map(swap, workspace.hypothesis)),
        choices=tuple(map(swap, workspace.choices)),
        goal={swap(name): worths for name, worths in workspace.goal.items()},
        unobservable=frozenset(map(swap, workspace.unobservable)),
        costs={swap(name): cost for name, cost in workspace.costs.items()},
        stakes={swap(name): weights for name, weights in workspace.stakes.items()},
        typed={swap(name): rows for name, rows in workspace.typed.items()},
    )


def rename_state(workspace: Workspace, name: str, old: str, new: str) -> Workspace:
    def swap(state: str) -> str:
        return new if state == old else state

    def renamed(finding: Finding) -> Finding:
        if isinstance(finding, str):
            return swap(finding)
        if isinstance(finding, Mapping):
            return {swap(state): weight for state, weight in finding.items()}
        return tuple(map(swap, finding)) if isinstance(finding, Collection) else finding

    def reweighted(weights: Weights) -> Weights:
        return {n: {swap(s): w for s, w in own.items()} if n == name else own for n, own in weights.items()}

    carried = _each_findings(
        workspace, lambda findings: {n: renamed(f) if n == name else f for n, f in findings.items()}
    )
    return replace(
        carried,
        network=states.rename_state(workspace.network, name, old, new),
        stakes=reweighted(workspace.stakes),
        goal=reweighted(workspace.goal),
    )


def reverse_arc(workspace: Workspace, parent: str, child: str) -> Workspace:
    """Both ends get new tables, in which a row typed for the old ones would mean something else."""
    network = reversal.reverse_arc(workspace.network, parent, child)
    for name in (parent, child):
        if tables.faults(workspace, name):
            raise MapindError(
                "Reversing the arc rewrites the table of ",
                network.mention(name),
                ". Mend or discard its marked rows first.",
            )
    typed = {name: rows for name, rows in workspace.typed.items() if name not in (parent, child)}
    return replace(workspace, network=network, typed=typed)


def _each_findings(workspace: Workspace, change: Callable[[Findings], Findings]) -> Workspace:
    settings = {case: change(interventions) for case, interventions in workspace.case_interventions.items()}
    return replace(
        workspace,
        evidence=change(workspace.evidence),
        interventions=change(workspace.interventions),
        cases={case: change(findings) for case, findings in workspace.cases.items()},
        case_interventions={case: interventions for case, interventions in settings.items() if interventions},
    )


def _is_diagram(network: Network) -> bool:
    return bool(network.choices and network.utilities)


def _with_settings_kept(workspace: Workspace, network: Network) -> Workspace:
    """Keep set whatever was set, as nodes become choices in this network or cease to be.

    A choice that is made is stored among the findings, and any other node that is set among the interventions.
    """

    def sorted_anew(findings: Findings, interventions: Findings) -> tuple[Findings, Findings]:
        made = {name for name in workspace.network.choices if isinstance(findings.get(name), str)}
        forced, given = made.union(interventions).difference(network.choices), {**findings, **interventions}
        seen = {name: finding for name, finding in given.items() if name not in forced}
        return seen, {name: finding for name, finding in given.items() if name in forced}

    evidence, interventions = sorted_anew(workspace.evidence, workspace.interventions)
    cases = {case: sorted_anew(*workspace.case(case)) for case in workspace.cases}
    return replace(
        workspace,
        evidence=evidence,
        interventions=interventions,
        cases={case: seen for case, (seen, _) in cases.items()},
        case_interventions={case: forced for case, (_, forced) in cases.items() if forced},
    )


def _possible(network: Network, findings: Findings) -> Findings:
    """The findings that still mean something, without the states that are gone."""
    kept: dict[str, Finding] = {}
    for name, finding in findings.items():
        if name in network.sizes and isinstance(finding, Collection) and not isinstance(finding, str):
            left = [state for state in finding if state in network.discrete(name).states]
            finding = {state: finding[state] for state in left} if isinstance(finding, Mapping) else left
        if name in network:
            with suppress(MapindError):
                kept[name] = checked_finding(network, name, finding)
    return kept


def _weights_left(network: Network, weights: Weights) -> Weights:
    """Keep the stakes, or the worths of a goal, whose states are still there."""
    states = {name: network.discrete(name).states for name in weights if name in network.sizes}
    left = {name: {s: weight for s, weight in weights[name].items() if s in states[name]} for name in states}
    return {name: own for name, own in left.items() if own}


def _case_tests_left(network: Network, case_tests: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    left = {case: tuple(name for name in tests if name in network) for case, tests in case_tests.items()}
    return {case: tests for case, tests in left.items() if tests}


def _moved_rows(rows: TypedRows, before: Grid, after: Grid) -> TypedRows:
    """Typed rows follow their headings and columns, and repeat for a new parent as the numbers do."""
    merged = not before.parents.keys() <= after.parents.keys()
    moved: dict[int, tuple[str, ...]] = {}
    for row, typed in sorted(rows.items()):
        if merged and not cells.row_fault(before, typed):
            continue  # A valid row is already in the network, where it has become part of an average.
        given, by_column = before.given(row), dict(zip(before.columns, typed, strict=True))
        choices = [
            [state for state in its if parent not in given or given[parent] == state]
            for parent, its in after.parents.items()
        ]
        texts = tuple(by_column.get(column, "") for column in after.columns)
        for choice in product(*choices):
            moved.setdefault(after.row_for(dict(zip(after.parents, choice, strict=True))), texts)
    return moved
