"""From the words of a command line to a network and a question."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from mapind_core import formats
from mapind_core.base.disk import read_bytes
from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import POINT_ALONE, number
from mapind_core.cli.output import say
from mapind_core.data.tables.cells import Reader
from mapind_core.formats.examples import catalogue, example
from mapind_core.network.findings import Finding
from mapind_core.network.goals import Goal
from mapind_core.network.model import Network
from mapind_core.network.names import Names, node_names
from mapind_core.network.stakes import Weights
from mapind_core.question import Question
from mapind_core.session.workspace import Workspace


def explaining(
    saved: Workspace,
    hypothesis: list[str] | None,
    stakes: list[str] | None,
    distance: str | None,
    epsilon: float | None,
    standardise: bool,
) -> Workspace:
    """Ask what explains the findings, with each option that is given in place of what was saved."""
    asked = saved.with_deciding(False).with_hypothesis(nodes(saved.network, hypothesis or ()) or saved.hypothesis)
    if not asked.hypothesis:
        other = " To find the best option instead, use `mapind decide`." if can_decide(saved) else ""
        raise MapindError(f"Name a node to explain, with -H.{other}")
    asked = replace(asked, settings=replace(asked.settings, distance=distance or asked.settings.distance))
    if epsilon is not None:
        asked = asked.with_tolerance(epsilon, standardise)
    return asked.with_stakes(_stakes(asked, stakes or ()))


def deciding(saved: Workspace, choices: list[str] | None, goal: list[str] | None) -> Workspace:
    """Ask what to do, with the choices and the goal that are given in place of those that were saved."""
    network = saved.network
    asked = saved.with_deciding(True).with_choices(nodes(network, choices or ()) or saved.choices)
    asked = asked.with_goal(_goal(network, goal) if goal else saved.goal)
    if not asked.choices and not network.choices:
        raise MapindError("This network has no choices. Name a node that is yours to choose, with --choice.")
    if not goal and not can_decide(asked):
        raise MapindError("This network has no utilities. Name a state to make likely, with --goal node=state.")
    return asked


def asks_to_decide(
    saved: Workspace,
    hypothesis: list[str] | None,
    stakes: list[str] | None,
    choices: list[str] | None,
    goal: list[str] | None,
) -> bool:
    """Tell which of the two questions is meant, for a command that takes the options of both."""
    by_default = saved.deciding or (not saved.hypothesis and can_decide(saved))
    decides = bool(choices or goal or (by_default and not hypothesis))
    if decides and (hypothesis or stakes):
        raise MapindError("-H and --stake are for explaining, so they cannot go with a decision.")
    return decides


def can_decide(saved: Question) -> bool:
    """Tell whether anything gives an option its value."""
    return bool(saved.network.utilities or saved.goal)


def with_case(saved: Workspace, findings: list[str] | None, do: list[str] | None) -> Workspace:
    """Add the findings and the interventions that are given."""
    network = saved.network
    case = Question.of(network, evidence(network, findings or ()), evidence(network, do or ()))
    if saved.deciding:
        return saved.observe(case.evidence).intervene(case.interventions)
    # A finding on a hypothesis node is left for the answer to refuse, in words that suit a command.
    return replace(saved, evidence={**saved.evidence, **case.evidence}).intervene(case.interventions)


def with_candidates(saved: Workspace, candidates: list[str] | None) -> Workspace:
    return saved.with_observable(nodes(saved.network, candidates)) if candidates else saved


def _stakes(saved: Question, words: Iterable[str]) -> Weights:
    """Read words of the form node=state:weight, over the stakes that were saved."""
    weights = {name: dict(by_state) for name, by_state in saved.stakes.items()}
    for word in words:
        finding, colon, weight = word.rpartition(":")
        if not colon or "=" not in finding:
            raise MapindError(f"--stake {word!r} needs the form node=state:weight, such as lung=yes:9.")
        name, state = _one_state(saved.network, finding, f"--stake {word!r}")
        weights.setdefault(name, {})[state] = number(weight, POINT_ALONE)
    return weights


def _goal(network: Network, words: Iterable[str]) -> Goal:
    """Read words of the form node=state:worth, or node=state for a worth of 1."""
    goal: dict[str, dict[str, float]] = {}
    for word in words:
        if "=" not in word:
            raise MapindError(f"--goal {word!r} needs the form node=state or node=state:worth, such as cured=yes:100.")
        name, state, worth = _worth(network, word)
        if goal.setdefault(name, {}).setdefault(state, worth) != worth:
            raise MapindError(network.mention(name), f" = {state!r} has two worths. Give one.")
    return goal


def _worth(network: Network, word: str) -> tuple[str, str, float]:
    """A state's own name may hold a colon, so the whole word is tried first."""
    finding, _, worth = word.rpartition(":")
    try:
        return *_one_state(network, word, f"--goal {word!r}"), 1.0
    except MapindError:
        if "=" not in finding:
            raise
    return *_one_state(network, finding, f"--goal {word!r}"), number(worth, POINT_ALONE)


def _one_state(network: Network, finding: str, option: str) -> tuple[str, str]:
    name, state = _finding(network, finding)
    if not isinstance(state, str):
        raise MapindError(f"{option} must name one state of a discrete node.")
    return name, state


def costs(network: Network, words: Iterable[str]) -> dict[str, float]:
    """Read words of the form node=cost."""
    given: dict[str, float] = {}
    for word in words:
        name, sign, cost = word.rpartition("=")
        if not sign:
            raise MapindError(f"--cost {word!r} needs the form node=cost.")
        given |= dict.fromkeys(nodes(network, [name]), number(cost, POINT_ALONE))
    return given


def opened(source: str) -> Workspace:
    """Open a file or an example. A file wins over an example of the same name."""
    if not os.path.lexists(source) and source.casefold() in (entry.name for entry in catalogue()):
        return Workspace(example(source))
    found = opened_file(source)
    # Only a saved file says which question its user asked. Another diagram may name nodes to explain.
    return found.workspace if found.is_saved_file else found.workspace.with_deciding(False)


def opened_file(path: str | Path) -> formats.Opened:
    """Open a file, and say on standard error whatever opening leaves out or changes."""
    found = formats.opened(read_bytes(path), Path(path).name)
    for note in found.notes:
        say(f"mapind: {note}", err=True)
    return found


def nodes(network: Network, words: Iterable[str]) -> tuple[str, ...]:
    """Find the nodes. Each word is a node's name or label, or several of them parted by commas."""
    names = node_names(network)
    return network.known([names.find(part) or part for part in _split(words, names.find)])


def headings(network: Network, header: Iterable[str], words: Iterable[str]) -> list[str]:
    """List the columns. Each word is a column's heading or its node, or several of them parted by commas."""
    columns, names = Names(header), node_names(network)
    return _split(words, lambda word: columns.fits(word) or names.fits(word))


def _split(words: Iterable[str], is_name: Callable[[str], object]) -> list[str]:
    """Split each word at its commas, unless the whole of it is a name."""
    parts = []
    for word in words:
        parts += [word] if is_name(word) else word.split(",")
    return parts


def evidence(network: Network, words: Iterable[str]) -> dict[str, Finding]:
    """Read words of the form node=state."""
    findings: dict[str, Finding] = {}
    for word in words:
        name, finding = _finding(network, word)
        if findings.setdefault(name, finding) != finding:
            raise MapindError(
                network.mention(name), f" has two findings. Give one; '{name}=a|b' says that it is a or b."
            )
    return findings


def columns(network: Network, words: Iterable[str]) -> dict[str, str | None]:
    """Read words of the form heading=node, or heading= for no node. Either name may hold an equals sign."""
    names, chosen = node_names(network), dict[str, str | None]()
    for word in words:
        splits = [(word[: sign.start()], word[sign.end() :]) for sign in re.finditer("=", word)]
        if not splits:
            raise MapindError(f"--column {word!r} needs the form heading=node, or heading= for no node.")
        heading, node = next((split for split in splits if names.fits(split[1])), splits[-1])
        chosen[heading] = node.strip() or None
    return chosen


def _finding(network: Network, word: str) -> tuple[str, Finding]:
    """Read one finding. Names may hold an equals sign, so each one is tried as the divide."""
    names, faults = node_names(network), []
    for sign in re.finditer("=", word):
        try:
            if (name := names.find(word[: sign.start()])) is not None:
                return name, Reader(network, name, POINT_ALONE).typed(word[sign.end() :])
        except MapindError as error:
            faults.append(error)
    if faults:
        raise faults[-1]
    if "=" in word and not names.find(word):
        network.known([word.partition("=")[0]])
    raise MapindError(f"The finding {word!r} needs the form node=state.")
