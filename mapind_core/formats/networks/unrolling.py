"""A dynamic template of GeNIe's, as the plain nodes of all its time slices.

A node is in the plate, and so in every slice; or an anchor, which is a parent in the first slice only; or a terminal,
whose parents are in the last slice; or else outside time. From the second slice on, a node that has a temporal table
uses that, and its parents are its own followed by the temporal ones, which are in the slice before.
"""

from dataclasses import dataclass

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_FILE_BYTES, MAX_NODES, check_items, check_node_count
from mapind_core.formats.faults import fault, located
from mapind_core.formats.networks.elements import Element

_WAY_OUT = "Unroll the network in GeNIe, and save the unrolled network."


@dataclass(frozen=True)
class Instance:
    """A node of the file, in one time slice."""

    node: Element
    table: Element  # the node itself, or its temporal table
    parents: list[str]
    time: int = 0

    @property
    def name(self) -> str:
        return _name(self.node.id, self.time)


def instances(root: Element, looks: dict[str, Element]) -> list[Instance]:
    """Return the file's nodes. Those of a network that is not dynamic come just as they are."""
    nodes = root.one("nodes").children
    parents, arcs = {}, 0
    for node in nodes:
        parents[node.id] = _parents(node)
        arcs += len(parents[node.id])
        check_items(arcs, node.line)
    by_role: dict[str, list[Element]] = {"contemporal": [], "anchor": [], "plate": [], "terminal": []}
    for node in nodes:
        role = node.attributes.get("dynamic", "contemporal")
        if role not in by_role or (role != "contemporal" and node.tag == "equation"):
            raise _unconfirmed(node, f"is a dynamic node of the kind {role} {node.tag}")
        by_role[role].append(node)
    if not by_role["plate"] and not any(section.children for section in root.all("dynamic")):
        return [Instance(node, node, parents[node.id]) for node in nodes]

    dynamic = root.one("dynamic")
    slices = _slices(dynamic, nodes, by_role["plate"], looks)
    plate, anchors = ({node.id for node in by_role[role]} for role in ("plate", "anchor"))
    temporal = _temporal_tables(dynamic, plate)

    def at(time: int, names: list[str]) -> list[str]:
        return [_name(name, time) if name in plate else name for name in names]

    found = []
    for node in by_role["contemporal"] + by_role["anchor"]:
        if plate.intersection(parents[node.id]):
            raise _unconfirmed(node, "is outside time, but has a parent in the plate")
        found.append(Instance(node, node, parents[node.id]))
    for time in range(slices):
        for node in by_role["plate"]:
            own = parents[node.id]
            if time > 0 and node.id in temporal:
                own = [name for name in own if name not in anchors]
                table = temporal[node.id]
                found.append(Instance(node, table, at(time, own) + at(time - 1, _parents(table)), time))
            elif time > 0 and anchors.intersection(own):
                raise _unconfirmed(node, "has an anchor as a parent, but no table for the later slices")
            else:
                found.append(Instance(node, node, at(time, own), time))
    found += [Instance(node, node, at(slices - 1, parents[node.id])) for node in by_role["terminal"]]
    taken = {node.id for node in nodes}
    for instance in found:
        if instance.time > 0 and instance.name in taken:
            raise _unconfirmed(instance.node, f"has a copy named {instance.name!r}, which is another node's name")
    return found


def _slices(dynamic: Element, nodes: list[Element], plate: list[Element], looks: dict[str, Element]) -> int:
    """Return the number of slices, once it is known that so many copies stay within the limits of a file."""
    digits = dynamic.attributes.get("numslices", "").strip()
    if not digits.isdecimal() or len(digits) > 18 or int(digits) < 1:
        raise fault(dynamic.line, "Expected 'numslices' to be a whole number from 1 up.")
    slices = int(digits)
    copied = [*plate, *dynamic.children, *(looks[node.id] for node in plate if node.id in looks)]
    copied += [part for element in copied for part in element.descendants()]
    characters = sum(len(text) for part in copied for text in (*part.pieces, *part.attributes.values()))
    try:
        with located(dynamic.line):
            check_node_count(len(nodes) + (slices - 1) * len(plate))
            if slices * characters > MAX_FILE_BYTES:
                raise TooLarge(f"Unrolled, the file would pass the limit of {MAX_FILE_BYTES // 10**6} MB.")
        names = sum(len(_parents(part)) for part in copied)
        check_items(slices * (len(copied) + names), dynamic.line)
    except TooLarge as error:
        raise TooLarge(f"{error} In GeNIe, give the network fewer than its {slices:,} time slices.") from None
    return slices


def _temporal_tables(dynamic: Element, plate: set[str]) -> dict[str, Element]:
    tables = {}
    for table in dynamic.children:
        if table.attributes.get("order") != "1":
            raise _unconfirmed(table, "has a temporal arc that does not come from the slice just before")
        if table.id in tables:
            raise _unconfirmed(table, "has two temporal tables of one order")
        if outside := [name for name in (table.id, *_parents(table)) if name not in plate]:
            raise _unconfirmed(table, f"has a temporal table, in which {outside[0]!r} is not a node of the plate")
        tables[table.id] = table
    return tables


def _parents(node: Element) -> list[str]:
    return node.text_of("parents").split(maxsplit=MAX_NODES)


def _name(name: str, time: int) -> str:
    return f"{name}_{time}" if time > 0 else name


def _unconfirmed(node: Element, reason: str) -> MapindError:
    return fault(node.line, f"{node.id!r} {reason}, so it cannot be unrolled here. {_WAY_OUT}")
