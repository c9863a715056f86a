"""Handles, by which a page goes on meaning the same node or state after it has been renamed.

A quick typist is ahead of the page: the next edit is made in a box that was drawn for the old name. So a box sends a
handle, and the name is looked up only when its edit is applied.
"""

from collections.abc import Collection
from secrets import token_hex

from mapind_core.base.errors import MapindError


class Handles:
    """The handles of a network's nodes, or of one node's states. `present` is always the names that they now have."""

    def __init__(self) -> None:
        self._by_name: dict[str, str] = {}  # Former names stay, since an undo brings them back. The newest is last.
        self._states: dict[str, Handles] = {}

    def of(self, present: Collection[str]) -> dict[str, str]:
        """Each name's handle. One that was never renamed is its own handle, so it needs no memory to be understood."""
        wanted, taken = set(present), set(self._by_name.values())
        owners = {handle: name for name, handle in self._by_name.items() if name in wanted}
        for name in wanted.difference(owners.values()):
            self._by_name[name] = token_hex(8) if name in taken else name
        return {name: self._by_name[name] for name in present}

    def name(self, handle: str, present: Collection[str]) -> str:
        for name, its in self.of(present).items():
            if its == handle:
                return name
        raise MapindError("That edit was for a node or a state that is no longer there.")

    def follow(self, name: str, present: Collection[str]) -> str:
        """What has become of a name. It is returned as it is if it is still there, or if nothing took its place."""
        handle = self._by_name.get(name)
        if name in present or handle is None:
            return name
        return next((new for new, its in self.of(present).items() if its == handle), name)

    def rename(self, handle: str, new: str) -> None:
        self._by_name.pop(new, None)
        self._by_name[new] = handle

    def states(self, handle: str) -> "Handles":
        """The handles of the states of the node with this handle."""
        return self._states.setdefault(handle, Handles())
