"""The one place above the explanations that asks which kind of answer it has."""

from mapind_core.explanation.decision import Decision
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation
from mapind_core.present.answer.decision import ChanceVoice, DecisionVoice
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.answer.staked import StakedVoice
from mapind_core.present.answer.voice import AnyVoice


def voice(explanation: Explanation) -> AnyVoice:
    """Choose the words for this kind of answer."""
    if isinstance(explanation, Decision):
        return ChanceVoice(explanation) if explanation.is_chance else DecisionVoice(explanation)
    if isinstance(explanation, DiscreteExplanation):
        return StakedVoice(explanation) if explanation.stakes else DiscreteVoice(explanation)
    from mapind_core.present.answer.continuous import ContinuousVoice  # A discrete answer need not wait for it.

    return ContinuousVoice(explanation)


def voice_of_modes(explanation: Explanation) -> AnyVoice:
    """Choose the words for other findings or other numbers, after which only the answers themselves can be compared."""
    return voice(explanation.reframed(criterion=explanation.question.criterion.of_modes()))
