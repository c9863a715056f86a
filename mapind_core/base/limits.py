"""The stated limits, and every budget of effort or precision. A limit is checked before the memory is allocated."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from mapind_core.base.arguments import positive
from mapind_core.base.errors import TooLarge

MAX_FILE_BYTES = 100_000_000
MAX_NODES = 5_000
MAX_PARENTS = 30
MAX_TABLE_ENTRIES = 10_000_000
MAX_NESTING = 64
# Without the next two, a file within the other limits could still fill the memory.
MAX_NETWORK_ENTRIES = 30_000_000  # a `default` row makes a huge table from one line
MAX_ITEMS = 1_000_000  # names, attributes and elements, each of which costs far more than a table's number
MAX_R_OBJECTS = 500_000  # in a file of R, where each text is one. A fitted node has about 40
MAX_CELLS = 10_000_000  # of a table of cases
MOST_STAKE = 1e9  # A stake lies between this and its inverse, so that products of stakes stay within a float.
MOST_COST = 1e15  # so that costs times stakes stay far within a float
MOST_UTILITY = 1e100  # in size, so that sums and ratios of utilities stay within a float
MOST_OPTIONS = 20_000  # of the present choices together
MOST_TESTS = 8  # on one path of a plan
MOST_SETTINGS = 256  # of the choices, under each of which the arcs from continuous nodes are measured
CASES_RANGE = 1e-3, 1e12  # that a row can be said to be worth
MAX_OPENING_ASSIGNMENTS = 1024  # of the hypothesis that a file opens with, so that its answer comes at once
MOST_WORKED = 2**18  # outcomes of a set whose working is shown
MOST_COMPARED = 12  # named cases side by side
MAX_PASTED = 2_000_000  # characters

# A lesson from the File box, which is played through while its visitor waits.
MAX_LESSON_BYTES = 200_000
MAX_LESSON_NODES, MAX_LESSON_ENTRIES = 100, 20_000  # of each of its networks
MAX_LESSON_TEXT = 2_000  # characters of one text, before its figures are filled in and after
LESSON_SECONDS, LESSON_MEMORY = 5.0, 2**26
MOST_SENT_LESSONS = 5  # that a tab keeps
MAX_LIVE_BYTES = 20_000_000  # of a live file, which mail must carry
MAX_LIVE_TABLE_BYTES = 7_500_000  # of its tables, compressed. More cannot fit, which is so seen before any download.
MAX_LIVE_ENTRIES = 2_000_000  # in its tables, which the browser reads at every start
MAX_LINK = 7_500  # characters, so that the whole address stays within the 8,000 that web servers commonly allow
MAX_LINK_BYTES = 200_000  # of a link's contents, once unpacked

# Precision, as the standard error of an estimated chance.
STANDARD_ERROR = 0.001  # of a figure that a script asks for
ROUGH_ERROR = 0.01  # of a survey's figures, which a user is waiting for
DOUBT_ERROR = 0.005  # of how often an answer holds under doubt, where each draw is a whole network
HARMLESS_ERROR = 0.05  # of a survey's mean distance, as a share of it, where the set is plainly within ε
CURVE_ERROR = 0.002  # of the points of a same-decision curve, which should look smooth
FIRST_ERRORS = (0.1, 0.03)  # of the quick estimates that a page shows meanwhile

# What a verdict counts.
STEADY_STRENGTH = 0.95  # A continuous answer is stable only if every set has this ε-strength.
LEAST_GAIN = 1e-6  # A set that gains less can change the answer, but is not worth recommending.

# Doubt about the numbers.
MOST_FACTOR = 1000.0  # A tipping point whose odds lie further than this from the model's is not listed.
MOST_MOVE = 10.0  # times its table's range. A utility that would have to move further is not listed.
NEAR_MOVE = 0.1  # A move within this share of the range makes the answer fragile.
NEAR_FACTOR = 2.0  # One within this factor makes the answer fragile.
DOUBT_CASES = 50.0  # that a row is worth, unless the user or its own counts say otherwise
PERTURBATION_SHARE = 0.1  # by which the numbers behind a continuous answer are moved, unless the user says otherwise
MOST_SHARE = 0.9  # that the user can set it to, so that a spread stays well above zero
FIRST_DRAWS = 100  # networks before the first, rough result. Each later one has twice as many
FEWEST_DRAWS = 10  # networks between one result and the next, where ROUND_WORK would allow fewer
VERDICT_DRAWS = 1000  # networks in which each candidate is tried alone
PERTURBATION_DRAWS = 400  # networks in which a continuous answer is found again
PERTURBATION_ROUND = 25  # of those, between one result and the next
VALUE_STEP, VALUE_REACH = 0.25, 4.0  # a measured value is moved by, in the standard deviations that the rest leave it
VALUE_HALVINGS = 12  # of the step in which it first overturns the answer

# Effort, in floats worked on. Work past its budget is refused, or gives a wider interval.
SAMPLING_WORK = 3e10  # to estimate one discrete set: a minute or two
HYBRID_WORK = 4e9  # to estimate one set that has a continuous member: about a minute
MIXTURE_WORK = 3e8  # to find how far one set moves a mixture: about ten seconds
WORKED_MIXTURE_WORK = 5e7  # to go through its outcomes while a page waits, for a working or a lesson's sample
ARC_WORK = 5e8  # to measure all the arcs: a few seconds
PLAN_WORK = 1e9  # for each further test of a plan: a few seconds
SINGLES_WORK = 3e9  # for a plan's first test, where every candidate should get its turn
GAUSSIAN_WORK = 4e8  # to try every set of measurements of one size: a few seconds
TIPPING_WORK = 2e9  # to try the answer's rivals, from the likeliest down: a few seconds
VERDICT_WORK = 3e9  # to try the candidates in all the drawn networks: about ten seconds
ROUND_WORK = 3e8  # to draw networks between one result and the next: a second or two
QUICK_WORK = 1e9  # to estimate a large set that nobody asked about, such as all the candidates together
QUICK_BYTES = 2**24  # for such a set's exact table

# Effort, in sets.
FEW_CANDIDATES = 10  # up to here, a survey measures every subset
FIRST_PAIRED, MOST_PAIRED = 25, 250  # of many candidates, the weakest are paired first, and the strongest never
MOST_EXAMPLES = 5  # of the smallest sets that change the answer, for which a report or the command shows an outcome
SEARCH_SIZE = 3  # the largest sets that are searched unasked

# Learning.
FOLDS = 10  # of a cross-validation
MOST_COLUMNS = 100  # among which arcs are learned, since each move looks at every pair
MOST_BINS = 50
MOST_RESAMPLES = 1_000  # of a bootstrap, whose networks are all kept
LEAST_ROWS = 5  # in which a family is known, for an arc to be judged
ROWS_A_COEFFICIENT = 5  # more of them for each continuous parent, since a few points always lie near some line
LEVEL_MOVES = 100  # in a row that gain nothing, before a climb ends
EM_SETTLED = 1e-3  # a round that adds less than this to the log likelihood is the last
EM_ROUNDS = 1_000  # from one start
EM_STARTS, EM_TRIAL_ROUNDS = 8, 60  # for a network with a hidden node
EM_WORK = 2e7  # floats for one exact round, about half a second. Past it, the gaps are sampled
EM_ROW_WORK = 3_000  # floats for each row, up to which a round is exact however long the table is
EM_ROW_CASES = 32  # combinations of states that a row leaves open above its missing numbers, for the same
GIBBS_ROUNDS, GIBBS_BURN_IN = 100, 30

# Judging.
LEAST_OF_A_CLASS = 5  # cases of each of the two classes, for an AUC to have an interval
MOST_REGRESSION_ENTRIES = 5_000_000  # rows times terms of the logistic regression, so that each fit is a short step

# Effort, in seconds.
SILENT_SECONDS = 3.0  # before a call shows its progress in a terminal or a notebook
PAGE_SECONDS = 30.0  # before a page's work pauses, and offers to go on
REPORT_SECONDS = 12.0
PLANNING_SHARE = 0.3  # of a report's or the command's time, for the plan
DOUBTING_SHARE = 0.25  # and for the sensitivity
COMPARING_SHARE = 0.5  # of a report's time, which comparing named cases may add to it
DETAIL_SHARE = 0.05  # and which the examples, or a figure that needs more inference, may add
COMMAND_SECONDS = 20.0
HEURISTIC_SECONDS = 5.0
DOUBT_SECONDS = 30.0  # after which a script gets its estimate under doubt, however rough
OVERRUN = 0.1  # the share of a time limit by which a step may pass it, before the step is abandoned
LEAST_SECONDS = 0.1  # that each part of some work gets, however short its limit

CACHE_BYTES = 64_000_000  # of results that a server keeps for all its users
CLOSED_TABS_BYTES = 256_000_000  # of work that it keeps for a refresh, besides the copy that was used last

_budget = ContextVar("memory_budget", default=2**30)


@contextmanager
def memory_budget(size: float) -> Iterator[None]:
    """Let each query inside the block use `size` bytes, in place of 1 GiB."""
    token = _budget.set(math.ceil(positive("The memory budget, in bytes,", size)))
    try:
        yield
    finally:
        _budget.reset(token)


def room() -> int:
    """Return how many floats one query may hold at once."""
    return max(_budget.get() // 8, 1)


def require_room(floats: float, purpose: str, advice: str = "Ask about fewer nodes, or observe more.") -> None:
    """Refuse work that would hold more floats than the memory budget allows."""
    if floats > room():
        raise TooLarge(purpose, f" needs {_size(floats)} of memory, and the budget is {_size(room())}. {advice}")


def check_node_count(count: int) -> None:
    """Refuse a network that has too many nodes."""
    if count > MAX_NODES:
        raise TooLarge(f"The network has more than {MAX_NODES:,} nodes, which is the limit.")


def check_table_size(node: str, shape: Sequence[int]) -> None:
    """Refuse a table that is too large. `shape` has an axis for each parent, then one for the node."""
    if len(shape) - 1 > MAX_PARENTS:
        raise TooLarge(f"Node {node!r} has {len(shape) - 1:,} discrete parents, and the limit is {MAX_PARENTS}.")
    if (entries := math.prod(shape)) > MAX_TABLE_ENTRIES:
        raise TooLarge(f"The table of {node!r} has {entries:,} entries, and the limit is {MAX_TABLE_ENTRIES:,}.")


def check_cells(count: int) -> None:
    """Refuse a table of cases that has too many cells."""
    if count > MAX_CELLS:
        raise TooLarge(f"The table has more than {MAX_CELLS:,} cells, which is the limit. Split it.")


def check_nesting(depth: int, line: int) -> None:
    """Refuse a file that is nested too deeply at this line."""
    if depth > MAX_NESTING:
        raise TooLarge(f"Line {line}: The nesting is deeper than {MAX_NESTING} levels, which is the limit.")


def check_items(count: int, line: int) -> None:
    """Refuse a file that has too many names and elements by this line."""
    if count > MAX_ITEMS:
        raise TooLarge(f"Line {line}: The file has more than {MAX_ITEMS:,} names and elements, which is the limit.")


def _size(floats: float) -> str:
    if floats >= 2**50:
        return f"about 10^{math.log10(floats * 8):.0f} bytes"
    unit, name = (2**27, "GiB") if floats >= 2**27 else (2**17, "MiB")
    return f"{floats / unit:,.1f} {name}" if floats >= 2**14 else f"{floats * 8:,.0f} bytes"
