"""The words for a decision."""

from typing import Any

from mapind_core.present.answer.discrete import DiscreteVoice


class DecisionVoice(DiscreteVoice):
    def __init__(self, explanation: Any) -> None:
        super().__init__(explanation)
