"""What the answer would be if a choice had been made otherwise."""

from contextlib import suppress

from mapind_core.errors import ImpossibleEvidence
from mapind_core.explanation.explain import Explanation
from mapind_core.explanation.what_if import WhatIf, what_if
from mapind_core.stability.shift.result import Criterion


def other_options(explanation: Explanation, criterion: Criterion | None = None) -> list[WhatIf]:
    """Each other option of each choice that was made, with the findings and the other choices as they are.

    An option under which the findings cannot happen is left out.
    """
    network, made, cases = explanation.network, explanation.posterior.evidence.states, []
    for name in filter(made.__contains__, network.choices):
        for index, option in enumerate(network.discrete(name).states):
            if index != made[name]:
                with suppress(ImpossibleEvidence):
                    cases.append(what_if(explanation, {name: option}, criterion))
    return cases
