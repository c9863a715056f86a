"""What the readers refuse, and how they say where."""

from collections.abc import Iterator
from contextlib import contextmanager

from mapind_core.base.errors import MapindError

NO_LINE = 0  # in place of a line's number, for a file that is not text


def fault(line: int, message: str) -> MapindError:
    """Return the error for a fault on this line of a file."""
    return MapindError(_at(line, message))


@contextmanager
def located(line: int) -> Iterator[None]:
    """Give a line number to the errors of checks that know nothing of files."""
    try:
        yield
    except MapindError as error:
        raise type(error)(_at(line, str(error))) from None


def not_chance(line: int, name: str, kind: str) -> MapindError:
    """Return the refusal of a node that is no chance node, such as a function node."""
    advice = "Remove the node, or make it a chance node with a table."
    return fault(line, f"{name!r} is a {kind} node, which cannot be opened from this format. {advice}")


def noisy(line: int, name: str, kind: str = "noisy-MAX") -> MapindError:
    """Return the refusal of a noisy node that cannot be expanded to a table."""
    return fault(
        line,
        f"{name!r} is a {kind} node, which cannot be expanded from this format. "
        "In GeNIe, select it, choose Node > Change Type > Chance - General, and save the network again.",
    )


def dynamic(line: int) -> MapindError:
    """Return the refusal of a dynamic network."""
    return fault(line, "This is a dynamic network, a template over time. Unroll it, and save the unrolled network.")


def _at(line: int, message: str) -> str:
    return message if line == NO_LINE else f"Line {line}: {message}"
