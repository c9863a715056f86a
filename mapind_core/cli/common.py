"""What the commands share: their options, reading a question from words, and printing."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from mapind_core import formats
from mapind_core.base import marks
from mapind_core.base.criterion import Criterion
from mapind_core.base.disk import read_bytes
from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import Marks, number
from mapind_core.data.tables.cells import Reader
from mapind_core.formats.examples import catalogue, example
from mapind_core.network.findings import Finding
from mapind_core.network.model import Network
from mapind_core.network.names import Names, node_names
from mapind_core.network.stakes import Weights
from mapind_core.session.workspace import Workspace

NetworkFile = Annotated[
    str, typer.Argument(metavar="NETWORK", help="A network file, a saved workspace, or an example's name.")
]
Hypothesis = Annotated[
    list[str] | None, typer.Option("--hypothesis", "-H", metavar="NODE", help="A node to explain. Repeat for more.")
]
Candidates = Annotated[
    list[str] | None,
    typer.Option("--candidate", "-c", metavar="NODE", help="A node that can be observed. By default, all can."),
]
Distance = Annotated[
    str | None, typer.Option(help="For a continuous hypothesis: euclidean (the default), manhattan or jensen-shannon.")
]
Epsilon = Annotated[
    float | None,
    typer.Option(
        help="The largest move that counts as none, in the nodes' own units. By default, half a standard deviation."
    ),
]
Standardise = Annotated[
    bool, typer.Option("--standardise", help="Measure --epsilon in each node's posterior standard deviations.")
]
Stake = Annotated[
    list[str] | None,
    typer.Option("--stake", metavar="NODE=STATE:WEIGHT", help="How bad it is to miss that state. The default is 1."),
]


def stakes(saved: Workspace, asked: Iterable[str], words: Iterable[str]) -> Weights:
    """The options, over whatever stakes a saved workspace has for these hypothesis nodes."""
    weights = {name: dict(by_state) for name, by_state in saved.stakes.items() if name in asked}
    for word in words:
        finding, colon, weight = word.rpartition(":")
        if not colon or "=" not in finding:
            raise MapindError(f"--stake {word!r} needs the form node=state:weight, such as lung=yes:9.")
        name, state = _finding(saved.network, finding)
        if not isinstance(state, str):
            raise MapindError(f"--stake {word!r} must name one state of a discrete node.")
        weights.setdefault(name, {})[state] = number(weight, Marks(frozenset(".")))
    return weights


def costs(network: Network, words: Iterable[str]) -> dict[str, float]:
    given: dict[str, float] = {}
    for word in words:
        name, sign, cost = word.rpartition("=")
        if not sign:
            raise MapindError(f"--cost {word!r} needs the form node=cost.")
        given |= dict.fromkeys(nodes(network, [name]), number(cost, Marks(frozenset("."))))
    return given


def criterion(
    saved: Workspace, asked: Iterable[str], distance: str | None, epsilon: float | None, standardise: bool
) -> Criterion:
    """The options, over a saved workspace's settings. A saved ε in units goes only with the saved hypothesis."""
    settings = replace(
        saved.clear_evidence().with_hypothesis(asked).settings, distance=distance or saved.settings.distance
    )
    if epsilon is None:
        epsilon, standardise = settings.tolerance, settings.standardise
    return Criterion.of(settings.distance, epsilon, settings.d, standardise)


def opened(source: str) -> Workspace:
    """A file wins over an example of the same name."""
    if not os.path.lexists(source) and source.casefold() in (entry.name for entry in catalogue()):
        return Workspace(example(source))
    return opened_file(source)


def opened_file(path: str | Path) -> Workspace:
    """Whatever opening leaves out or changes is said on standard error, a line for each note."""
    found = formats.opened(read_bytes(path), Path(path).name)
    for note in found.notes:
        say(f"mapind: {note}", err=True)
    return found.workspace


def nodes(network: Network, words: Iterable[str]) -> tuple[str, ...]:
    """Each word is a node's name or label, or several of them parted by commas."""
    names = node_names(network)
    parts = [part for word in words for part in ([word] if names.find(word) else word.split(","))]
    return network.known([names.find(part) or part for part in parts])


def headings(network: Network, header: Iterable[str], words: Iterable[str]) -> list[str]:
    """Each word is a column's heading or its node, or several of them parted by commas."""
    known = Names(header), node_names(network)
    return [part for word in words for part in ([word] if any(n.fits(word) for n in known) else word.split(","))]


def evidence(network: Network, words: Iterable[str]) -> dict[str, Finding]:
    findings: dict[str, Finding] = {}
    for word in words:
        name, finding = _finding(network, word)
        if findings.setdefault(name, finding) != finding:
            raise MapindError(
                network.mention(name), f" has two findings. Give one; '{name}=a|b' says that it is a or b."
            )
    return findings


def columns(network: Network, words: Iterable[str]) -> dict[str, str | None]:
    """Each word is heading=node, or heading= for a column that is no node's. Either name may hold an equals sign."""
    names, chosen = node_names(network), dict[str, str | None]()
    for word in words:
        splits = [(word[: sign.start()], word[sign.end() :]) for sign in re.finditer("=", word)]
        if not splits:
            raise MapindError(f"--column {word!r} needs the form heading=node, or heading= for no node.")
        heading, node = next((split for split in splits if names.fits(split[1])), splits[-1])
        chosen[heading] = node.strip() or None
    return chosen


def check_not_input(output: Path, *inputs: str | Path) -> None:
    for source in inputs:
        with suppress(OSError, RuntimeError):  # no such file, so nothing to lose
            if output.expanduser().samefile(Path(source).expanduser()):
                raise MapindError(f"Writing {str(output)!r} would replace an input. Choose another name.")


def say(line: str = "", err: bool = False) -> None:
    """One line, with its lists in full and its names in quotes.

    A name from a file can neither break it nor send the terminal a control code.
    """
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    plain = marks.quoted(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", line))
    typer.echo(plain.encode(encoding, "backslashreplace").decode(encoding), err=err)


def _finding(network: Network, word: str) -> tuple[str, Finding]:
    """Names may hold an equals sign, so each one is tried as the divide."""
    names, faults = node_names(network), []
    for sign in re.finditer("=", word):
        try:
            if (name := names.find(word[: sign.start()])) is not None:
                return name, Reader(network, name, Marks(frozenset("."))).finding(word[sign.end() :])
        except MapindError as error:
            faults.append(error)
    if faults:
        raise faults[-1]
    if "=" in word and not names.find(word):
        network.known([word.partition("=")[0]])
    raise MapindError(f"The finding {word!r} needs the form node=state.")
