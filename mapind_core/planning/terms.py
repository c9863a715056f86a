"""The terms of a plan, checked: how many tests it may take, what each costs, and what a wrong answer costs."""

from collections.abc import Mapping
from dataclasses import dataclass

from mapind_core.base.arguments import between, positive, whole
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import MOST_COST, MOST_TESTS
from mapind_core.inference.ranking import TIE
from mapind_core.network.model import Network

Costs = Mapping[str, float]


@dataclass(frozen=True)
class Terms:
    max_tests: int
    costs: Costs
    wrong: float
    tie: float = TIE  # Plans tie if their totals differ by less than this share.
    deciding: bool = False  # A decision's plan is told by its value, and its totals serve only to compare plans.

    @classmethod
    def of(cls, network: Network, max_tests: int, costs: Costs | None, wrong: float) -> "Terms":
        """Check a caller's terms against the network."""
        return cls(checked_max_tests(max_tests), checked_costs(network, costs), checked_wrong(wrong))

    @property
    def priced(self) -> bool:
        """Return whether any test has a cost."""
        return any(self.costs.values())

    def cost(self, name: str) -> float:
        """Return the cost of a test, which is zero unless it was given."""
        return self.costs.get(name, 0.0)


def checked_max_tests(count: int) -> int:
    """Return the number of tests, or refuse one outside its limits."""
    if whole("max_tests", count, 0) > MOST_TESTS:
        raise MapindError(f"max_tests must be a whole number from 0 to {MOST_TESTS}, not {count}.")
    return int(count)


def checked_wrong(wrong: float) -> float:
    """Return the cost of a wrong answer, or refuse one outside its limits."""
    subject = "The cost of a wrong answer"
    return between(subject, positive(subject, wrong), 1 / MOST_COST, MOST_COST)


def checked_costs(network: Network, costs: Costs | None) -> dict[str, float]:
    """Return the costs as plain floats. They may be for any nodes of the network."""
    if not isinstance(costs, Mapping | None):
        raise MapindError("Costs give a number to some nodes, as in {'xray': 40}.")
    return {
        network[name].name: between(("The cost of ", network.mention(name)), cost, 0, MOST_COST)
        for name, cost in (costs or {}).items()
    }
