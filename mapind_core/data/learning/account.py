"""What is said of a network that has been learned: its name, its credit, and what to beware of."""

import re
from collections.abc import Iterator
from pathlib import Path

from mapind_core.base.errors import Mention, labelled
from mapind_core.base.limits import EM_ROUNDS
from mapind_core.base.phrases import count
from mapind_core.data.learning.constraints import before_target
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.fitting import Fit
from mapind_core.network.origin import Search


def cautions(data: Dataset, fit: Fit, kept: list[str], search: Search | None) -> Iterator[Mention]:
    """Yield what to beware of in a fit. `kept` has the nodes that were not fitted."""
    if kept:
        fate = "were kept" if search is None else "are placeholders"
        yield _caution(
            "The numbers of ", data.mention(*kept), f" {fate}, since the table lacks the values to fit them."
        )
    if search and search.target and (before := before_target(data, search)):
        yield _caution(
            "The tiers put ",
            data.mention(*before),
            " before the target, whose table has room for only a few such causes. It may then predict far worse. "
            "For prediction alone, learn without the tiers.",
        )
    if fit.hidden:
        yield _caution(
            "The table has no values for ",
            data.mention(*fit.hidden),
            ", so they were inferred from the other columns. Other numbers may fit as well, "
            "and the data cannot say which state is which: check the tables there and of the nodes below.",
        )
    for node, combinations in fit.borrowing.items():
        if combinations:
            short = f", {count(combinations, 'combination')} of its parents had too little data or no spread"
            yield _caution("For ", data.mention(node), f"{short}, and borrowed from the fit of all rows.")
    if fit.sampled:
        yield _caution("The network is too densely linked to fill the gaps exactly, so they were sampled.")
    if not fit.settled:
        yield _caution(f"The numbers were still changing when the fit stopped, after {EM_ROUNDS:,} rounds.")


def _caution(*parts: str) -> Mention:
    """As a refusal does, it names nodes in one way for a script and in another for a page."""
    return Mention.of("".join(parts), "".join(map(labelled, parts)))


def name(data: Dataset, search: Search | None) -> str:
    """Name the network after the table. A network that is fitted again must not pass for the one that it came from."""
    table = Path(data.table.name).stem
    if data.network is None or not data.network.name:
        return table
    origin = re.sub(r"^(.+), (fitted to|learned from) .+$", r"\1", data.network.name)
    return f"{origin}, {'fitted to' if search is None else 'learned from'} {table}"


def credit(data: Dataset, search: Search | None, some_kept: bool) -> str:
    """Say what came from the table, and add the credit of the network before, less what has now been replaced."""
    if search is not None:
        action, replaced = "Learned from", "Learned from|Numbers fitted to|Some numbers fitted to"
    else:
        action = "Some numbers fitted to" if some_kept else "Numbers fitted to"
        replaced = "Numbers fitted to|Some numbers fitted to"
    own = f"{action} {data.table.name} ({count(data.rows, 'row')})."
    earlier = data.network.credit if data.network else ""
    if not some_kept:
        earlier = re.sub(rf"^(({replaced}) .*? rows?\)\.( Based on: )?)+", "", earlier)
    return f"{own} Based on: {earlier}" if earlier else own
