"""A workspace's results, remembered for all the users of a server. Each is keyed by all that it depends on.

explanation = results.explanation(workspace)
rows = results.remembered(("arcs", workspace.key()), network, lambda: arc_strengths(network))
"""

from collections.abc import Callable, Hashable, Sequence, Sized
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import CACHE_BYTES
from mapind_core.base.work import Work
from mapind_core.explanation.beliefs import Beliefs, beliefs_for
from mapind_core.explanation.comparison import Comparison, comparing
from mapind_core.explanation.explain import Explanation, answer
from mapind_core.network.model import Network
from mapind_core.session.cache import Cache
from mapind_core.session.workspace import Workspace
from mapind_core.stability.row import Row

T = TypeVar("T")

ITEM_BYTES = 1_000  # for each item of a collection that does not state its size
OTHER_BYTES = 100_000  # for any other result that does not

_kept = Cache[tuple[Any, Network]](CACHE_BYTES)


def recall(key: Hashable) -> Any:
    """What is kept under the key, or None."""
    result, _ = _kept.recall(key) or (None, None)
    return result


def keep(key: Hashable, network: Network, result: object) -> None:
    """A result may keep its network alive, so that counts too, but only once among the results that share it."""
    guess = ITEM_BYTES * len(result) if isinstance(result, Sized) else OTHER_BYTES
    _kept.keep(key, (result, network), {key: getattr(result, "nbytes", guess), id(network): network.nbytes})


def remembered(key: Hashable, network: Network, compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave last time. A refusal for size is remembered too, since it can be slow to reach."""
    if (result := recall(key)) is None:
        try:
            result = compute()
        except TooLarge as refusal:
            result = TooLarge(*refusal.args)  # The refusal's own traceback holds the tables made so far.
        keep(key, network, result)
    if isinstance(result, TooLarge):
        raise TooLarge(*result.args)
    return cast(T, result)


def beliefs(workspace: Workspace) -> Beliefs:
    """What the cards show. While deciding, that follows the best option, if there is one."""

    def compute() -> Beliefs:
        decision = None
        with suppress(MapindError):  # The page says why there is no answer.
            decision = explanation(workspace) if workspace.deciding else None
        return beliefs_for(workspace.question, decision)

    key = "beliefs", workspace.key(without=("hypothesis", "unobservable", "stakes", "criterion"))
    return remembered(key, workspace.network, compute)


def explanation(workspace: Workspace) -> Explanation:
    """Answer the workspace's question. The result has the workspace's own labels and positions."""
    question, network = workspace.question, workspace.network

    def reframed() -> Explanation:
        # Neither what can be observed nor the criterion changes the answer itself, which may have been slow to find.
        key = "answer", network, question.key(without=("unobservable", "criterion"))
        return replace(remembered(key, network, lambda: answer(question)), question=question)

    return remembered(question, network, reframed)


def comparison(workspace: Workspace, names: Sequence[str]) -> Work[Comparison]:
    """Put the workspace's question to these of its named cases."""
    return comparing(workspace.question, {name: workspace.cases[name] for name in names}, workspace.case_interventions)


def row(workspace: Workspace, nodes: Sequence[str]) -> Row:
    """Measure one set, as a survey would."""
    gauge = explanation(workspace).gauge(nodes)
    key = "row", workspace.key(), gauge.candidates
    return remembered(key, workspace.network, lambda: gauge.measure(gauge.candidates))
