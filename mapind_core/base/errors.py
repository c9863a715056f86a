"""The errors that a user can cause. Each message names the culprit and the way out."""

from collections.abc import Callable, Iterable


class Mention(str):
    """Words that name nodes. As text they have the identifiers, which a script needs. A page shows `labelled`."""

    labelled: str

    @classmethod
    def of(cls, text: str, labelled: str) -> "Mention":
        """Pair a text that has identifiers with the same text in labels."""
        mention = cls(text)
        mention.labelled = labelled
        return mention


def labelled(words: str) -> str:
    """Return the words as a page shows them, whether or not they are a `Mention`."""
    return words.labelled if isinstance(words, Mention) else words


class MapindError(ValueError):
    """Something that the user got wrong, or asked too much of.

    The message is given in parts, so that each node in it can be a `Mention`:

        raise MapindError(network.mention(name), " is already observed.")
    """

    def __str__(self) -> str:
        return "".join(self.args)

    @property
    def labelled(self) -> str:
        """Return the message for a screen or a report, which calls nodes by their labels alone."""
        return "".join(map(labelled, self.args))


class NodeError(MapindError):
    """A fault in one node's definition. A file reader uses `node` to find its line."""

    def __init__(self, message: str, node: str = "") -> None:
        super().__init__(message)
        self.node = node


class ImpossibleEvidence(MapindError):
    """Findings that cannot all be true."""


class OtherKind(MapindError, AttributeError):
    """A method that this kind of answer does not have."""


class TooLarge(MapindError):
    """Work or input past one of the limits."""


def closest(name: object, known: Iterable[str]) -> str | None:
    """Return the known name that `name` most likely misspells."""
    from difflib import get_close_matches  # Only a mistake has to wait for it.

    folded = {option.casefold(): option for option in known}
    matches = get_close_matches(str(name)[:200].strip().casefold(), folded, n=1)
    return folded[matches[0]] if matches else None


def did_you_mean(name: object, known: Iterable[str]) -> str:
    """Return a sentence to append to a message about an unknown name, or nothing."""
    match = closest(name, known)
    return "" if match is None else f" Did you mean {match!r}?"


def listed(names: Iterable[object], most: int = 12, quote: Callable[[object], str] = repr) -> str:
    """Return the names quoted for a message, cut short if there are many."""
    quoted = [quote(name) for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")
