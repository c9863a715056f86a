"""The rule for a later choice, in plain words."""

from collections.abc import Sequence

from mapind_core.base.phrases import count, joined
from mapind_core.inference.policies import Policy, Rule
from mapind_core.network.model import Network
from mapind_core.present.sentences import assignment

MOST_CASES = 40  # that a sentence lists for one option, even when it is unfolded


def rule(network: Network, choice: str, policy: Policy, most: int = 6) -> str:
    """Name the option that has the most cases, and then list the exceptions."""
    by_option: dict[str, list[Rule]] = {}
    for each in policy.rules:
        by_option.setdefault(each.option, []).append(each)
    usual, *others = sorted(by_option, key=lambda option: -len(by_option[option]))
    said = f"Later, choose {assignment(network, {choice: usual})}"
    if not others:
        return f"{said}, whatever is seen by then."
    if network.sizes[choice] == 2:
        return f"{said} unless {_cases(network, policy, by_option[others[0]], most)}."
    exceptions = (
        f"If {_cases(network, policy, by_option[option], most)}, choose {assignment(network, {choice: option})}."
        for option in others
    )
    return f"{said}, but for these cases. {' '.join(exceptions)}"


def _cases(network: Network, policy: Policy, rules: Sequence[Rule], most: int) -> str:
    if len(policy.looks_at) == 1:
        (node,) = policy.looks_at
        seen = {each.case[node] for each in rules}
        return assignment(network, {node: tuple(state for state in network.discrete(node).states if state in seen)})
    cases = [assignment(network, each.case, len(each.case)) for each in rules[:MOST_CASES]]
    if len(rules) == 1:
        return cases[0]
    rarer = [count(len(rules) - MOST_CASES, "rarer case")] if len(rules) > MOST_CASES else []
    return joined([*(f"({case})" for case in cases), *rarer], most, last="or")
