"""The one matcher of names: from what a person typed, to the node, state, column or sheet that it stands for."""

import unicodedata
from collections.abc import Iterable

from mapind_core.base.errors import MapindError, listed
from mapind_core.network.model import Network


def folded(name: str) -> str:
    """Return the name without its letter case, stray spaces and unseen characters."""
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKC", name) if unicodedata.category(c) != "Cf")
    return " ".join(name.casefold().split())


class Names:
    """Looks a name up. Its exact spelling wins; case and stray spaces do not matter where only one name fits.

    Each alias is a pair of another spelling and the name that it stands for. An alias never hides a name.
    """

    def __init__(self, names: Iterable[str], aliases: Iterable[tuple[str, str]] = ()) -> None:
        self.exact = dict.fromkeys(names)
        self._folded: dict[str, list[str]] = {}
        for name in self.exact:
            self._folded.setdefault(folded(name), []).append(name)
        taken = set(self._folded)
        for alias, name in dict.fromkeys((folded(alias), name) for alias, name in aliases):
            if alias not in taken:
                self._folded.setdefault(alias, []).append(name)

    def fits(self, text: str) -> list[str]:
        """Return every name that the text could stand for."""
        # An apostrophe in front is how a spreadsheet, and our own output, marks a cell as text.
        for spelling in (text, text.strip(), text.strip().removeprefix("'")):
            if spelling in self.exact:
                return [spelling]
        plain = folded(text)
        return self._folded.get(plain) or self._folded.get(plain.removeprefix("'"), [])

    def find(self, text: str) -> str | None:
        """Return the one name that fits, or None. A text that fits several is refused."""
        fits = self.fits(text)
        if len(fits) > 1:
            raise MapindError(f"{text!r} could be any of {listed(fits)}. Write it exactly as one of them.")
        return fits[0] if fits else None


def node_names(network: Network) -> Names:
    """Return a matcher that knows a node by its name, its label, or the title that tells equal labels apart."""
    labelled = [node for node in network if node.label.strip()]
    aliases = [(alias, node.name) for node in labelled for alias in (node.label, network.title(node.name))]
    return Names(network.nodes, aliases)


def state_names(network: Network, name: str) -> Names:
    """Return a matcher that knows a state by its name, by what a reader sees for it, or by its interval."""
    node = network.discrete(name)
    titles = [network.state_title(name, state) for state in node.states]
    spellings = node.state_words(), titles, node.interval_names()
    return Names(node.states, [alias for words in spellings for alias in zip(words, node.states, strict=False)])
