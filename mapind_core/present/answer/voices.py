"""The one place that chooses a voice. The question alone settles which kind of answer it has."""

from mapind_core.explanation.explain import Explanation
from mapind_core.network.goals import is_chance
from mapind_core.present.answer.decision import ChanceVoice, DecisionVoice
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.answer.staked import StakedVoice
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.question import Question


def voice(explanation: Explanation) -> AnyVoice:
    """Choose the words for this kind of answer."""
    return voice_class(explanation.question)(explanation)


def voice_class(question: Question) -> type[AnyVoice]:
    """Choose the voice of a question's answers. Its constants also serve a table, which has many answers or none."""
    if question.deciding:
        return ChanceVoice if is_chance(question.goal) else DecisionVoice
    if question.discrete:
        return StakedVoice if question.stakes else DiscreteVoice
    from mapind_core.present.answer.continuous import ContinuousVoice  # A discrete answer need not wait for it.

    return ContinuousVoice


def voice_of_modes(explanation: Explanation) -> AnyVoice:
    """Choose the words for other findings or other numbers, after which only the answers themselves can be compared."""
    return voice(explanation.reframed(criterion=explanation.question.criterion.of_modes()))
