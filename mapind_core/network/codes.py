"""The codes, such as -9, that stood for a missing value in the table that a network was learned from."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real

from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import DECIMALS, number
from mapind_core.network.model import Network
from mapind_core.network.names import folded


def missing_codes(network: Network, name: str) -> tuple[str, ...]:
    """Return the codes of a node's column."""
    if network.origin is None:
        return ()
    reading = network.origin.reading
    own = (code for heading, codes in reading.missing_in if _stood_for(network, heading, name) for code in codes)
    return tuple(dict.fromkeys((*reading.missing, *own)))


def refuse_codes(network: Network, findings: Mapping[str, object]) -> None:
    """Refuse a typed number that is such a code, since it would pass for a measurement."""
    for name, value in findings.items():
        if isinstance(value, Real) and name in network and float(value) in _numbers(missing_codes(network, name)):
            raise MapindError(
                "For ",
                network.mention(name),
                f", {float(value):g} meant a missing value when the network was learned. Leave the node unobserved.",
            )


def following_rename(network: Network, old: str, new: str) -> Network:
    """Before a node is renamed, let its column in the learning table stand for the new name."""
    if network.origin is None or old not in network:
        return network
    reading = network.origin.reading
    headings = (heading for heading, _ in (*reading.columns, *reading.missing_in))
    columns = dict(reading.columns) | {heading: new for heading in headings if _stood_for(network, heading, old)}
    needed = tuple((heading, node) for heading, node in columns.items() if heading != node)
    return network.with_origin(replace(network.origin, reading=replace(reading, columns=needed)))


def _stood_for(network: Network, heading: str, name: str) -> bool:
    assert network.origin is not None
    chosen = dict(network.origin.reading.columns)
    if heading in chosen:
        return chosen[heading] == name
    if heading in network:
        return heading == name
    spellings = (name, network[name].label, network.title(name))
    return folded(heading).removesuffix("(value)").strip() in map(folded, spellings)


def _numbers(codes: tuple[str, ...]) -> list[float]:
    values = []
    for code in codes:
        with suppress(MapindError):  # A code may be a word.
            values.append(number(code, DECIMALS["point"]))
    return values
