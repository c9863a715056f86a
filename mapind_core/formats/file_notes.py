"""What opening or exporting a file left out or changed. Each sentence has `{}` where its names go."""

from collections import defaultdict
from collections.abc import Iterable

from mapind_core.base.errors import Mention, listed
from mapind_core.network.model import Network

# Opening: the model.
CHOICES = "With no utilities to rank them, decisions are opened as choices, which you set or give a goal: {}."
UNORDERED_CHOICES = "The arcs do not say which decision comes first, so they are made in this order: {}."
REMEMBERING = (
    "In this format a decision sees only its parents. Here these also know all that earlier ones did and saw: {}."
)
WEIGHTED_SUMS = "The utilities are added up, each multiplied by the weight that it has in {}."
_NO_UTILITIES = "All utilities are left out, since their total would be wrong without {}. "
NONLINEAR_SUMS = _NO_UTILITIES + "Only a weighted sum of utilities can be opened, so give it as one table."
UNTABLED_UTILITIES = _NO_UTILITIES + "A utility needs a table of numbers, so generate that and save again."
UTILITY_PARENTS = _NO_UTILITIES + "Only discrete nodes and decisions can be the parents of a utility."
CONSTANTS = "Netica's captions and constants are left out: {}."
NOISY_MAX = "Noisy-MAX nodes are expanded to full tables: {}."
UNROLLED = "Dynamic nodes are unrolled to one copy for each time slice, with _1, _2 and so on after the name: {}."
PLACEHOLDERS = "Where the file gives no numbers, these nodes have placeholders and are marked as not entered: {}."
NORMALISED = "Rows that do not sum to 1 are scaled to do so, as in Hugin, in the tables of {}."
BAD_INTERVALS = "Intervals that are out of order, or do not match the states, are left out for {}."
STATE_VALUES = "The number that each state stands for is left out for {}."
PYAGRUM_ORDER = "The file's comments show that pyAgrum wrote it, so parents are read in its reverse order for {}."
FAR_BOUNDS = "Bounds that lie far out in the tails are left out, so values near or past them are possible for {}."
OTHER_NETWORKS = "The file's first network is opened. To open one of the others, save it alone with saveRDS in R: {}."
OTHER_OBJECTS = "The file's other objects are not fitted networks, and are left out: {}."

# Opening: the question.
STORED_FINDINGS = "The file's findings are the workspace's evidence, for {}."
UNREAD_FINDINGS = "Stored findings that are not one of a node's states are left out for {}."
TARGETS = "The file's diagnostic targets are the workspace's hypothesis: {}."
OTHER_TARGETS = "Other targets are not in the hypothesis, which would have too many combinations of states: {}."
NOT_OBSERVATIONS = "Nodes that the file does not list as observations are marked as not observable: {}."
UNREAD_COSTS = "Costs that depend on other nodes, or are not one number from 0 up, are left out for {}."
UNREAD_CASES = "Cases that hold anything but one state or one list of likelihoods for each node are left out: {}."
CASE_REMARKS = "The comments and targets of these cases are left out: {}."
RENAMED_CASES = "Cases that share a name, or have none, are numbered: {}."

# Exporting.
RENAMED_NODES = "The format forbids some nodes' names. Each gets an identifier, and a label if it has none: {}."
RENAMED_STATES = "The format forbids some states' names. Each gets an identifier, and a label if it has none: {}."
ADDED_ARCS = "So that other programs know the order of the choices and what each remembers, arcs are added into {}."
SECOND_STATE = "GeNIe needs two states or more, so a state of probability 0 is added to {}."
UNORDERED_INTERVALS = "The format needs an interval for each state, in order, so the intervals become labels for {}."
NO_COUNTS = "Only a saved file keeps how many cases each learned row rests on, so that is left out for {}."
NO_QUESTION = "The format has no place for these parts of the workspace, which only a saved file keeps: {}."
NO_UTILITIES = "The utilities are left out, and only XDSL, Hugin NET and a saved file keep them: {}."
NO_ARCS_INTO_CHOICES = (
    "The arcs into these choices are left out, and only XDSL, Hugin NET and a saved file keep them: {}."
)
EVIDENCE_AS_CASE = "XDSL keeps findings only in cases, so the file opens with no evidence. It is kept as the case {}."
UNWRITTEN_CASES = "Cases with continuous findings are left out, and only a saved file keeps them: {}."
INTERVENED_CASES = (
    "XDSL has no interventions, so cases that hold any are left out, and only a saved file keeps them: {}."
)
BIF_CHOICES = "BIF has no decisions, so other programs will take these choices for chance nodes: {}."
PGMPY_CHOICES = "pgmpy's models have no decisions, so these choices become chance nodes with equal probabilities: {}."
PGMPY_BIF_NAMES = "pgmpy may misread the names {} in BIF. Rename them if pgmpy is to read the file."
PGMPY_BIF_STATES = "pgmpy may misread the states {} in BIF. Rename them if pgmpy is to read the file."
PGMPY_NET_TEXT = "The file is valid NET, but pgmpy may misread {} in it. For pgmpy, save as BIF."
PYAGRUM_BIF = "pyAgrum will not open this BIF file, because of the names {}. Rename them, or export as Hugin NET."
PYAGRUM_XDSL = "pyAgrum 3.3 reads parents in XDSL in reverse, and so will misread {}. For pyAgrum, export as Hugin NET."
PYAGRUM_ONE_STATE = "pyAgrum will not open this file, since it needs two states or more for {}."
UNREAD_KINDS = (
    "pgmpy and pyAgrum's loadBN do not read continuous nodes, decisions or utilities in this format, such as {}."
)


class Notes:
    """Gathers the names that each sentence is about, so that it is said once."""

    def __init__(self) -> None:
        self._names: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add(self, sentence: str, *names: str) -> None:
        """Note that the sentence holds for these names."""
        for name in names:
            self._names[sentence][name] = None

    def sentences(self) -> tuple[str, ...]:
        """Return each sentence, filled with its names."""
        return tuple(_filled(sentence, names) for sentence, names in self._names.items())

    def mentions(self, network: Network) -> tuple[Mention, ...]:
        """Return the sentences for an opened network, so that a page can call its nodes by their labels."""
        found = []
        for sentence, names in self._names.items():
            of_nodes = sentence not in (UNREAD_CASES, CASE_REMARKS, RENAMED_CASES, OTHER_NETWORKS, OTHER_OBJECTS)
            titles = [network.title(name) if of_nodes and name in network.elements else name for name in names]
            found.append(Mention.of(_filled(sentence, names), _filled(sentence, titles)))
        return tuple(found)


def _filled(sentence: str, names: Iterable[str]) -> str:
    return sentence.format(listed(name if len(name) <= 100 else name[:80] + "…" for name in names))
