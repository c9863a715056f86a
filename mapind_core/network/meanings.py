"""What the name of a state says: that something is there, or that it is not."""

import re

from mapind_core.network.model import Network
from mapind_core.network.names import folded

ABSENT = frozenset({"no", "false", "absent", "not present", "none", "negative"})
WELL = frozenset({"normal", "ok", "okay", "healthy", "working", "fine"})

# Any of these words in a name decides it, and the first kind wins, as in "no disease".
_WORDS_OF_ABSENCE = ABSENT | WELL | {"not", "non", "without", "free", "absence", "neg", "benign", "control", "alive"}
_WORDS_OF_PRESENCE = frozenset(
    {"yes", "true", "present", "presence", "positive", "pos", "sick", "ill", "disease", "diseased", "abnormal"}
    | {"malignant", "dead", "died", "faulty", "broken", "failed"}
)
# Other codes say nothing alone: beside 0 the code 1 means present, and beside 2 it often means absent.
_CODES_OF_ABSENCE = frozenset({"0", "0.0", "-1", "n", "-"})


def present_state(network: Network, node: str) -> str | None:
    """Return the one of a node's two states that means that something is there, if their names tell."""
    states = network.discrete(node).states
    for names in ([network.state_title(node, state) for state in states], states):
        first, second = map(_presence, names)
        if first != second:
            return states[second > first]
    return None


def _presence(name: str) -> int:
    """Return 1 for a name that means present, -1 for one that means absent, and 0 for any other."""
    words = set(re.split(r"[\W_]+", folded(name)))
    if folded(name) in _CODES_OF_ABSENCE or words & _WORDS_OF_ABSENCE:
        return -1
    return 1 if words & _WORDS_OF_PRESENCE else 0
