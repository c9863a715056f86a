"""The map itself: the five kinds of explanation in the paper's Figure 1b, and the methods under each."""

from dataclasses import dataclass

from mapind_core.question import Question


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    question: str
    not_continuous: str = ""  # why it does not apply to a continuous hypothesis, if it does not
    needs_hypothesis: bool = False  # It has nothing to say of a decision.

    def applies_to(self, question: Question) -> bool:
        if question.deciding:
            return not self.needs_hypothesis
        return question.discrete or not self.not_continuous


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    question: str
    methods: tuple[Method, ...]


ROOT = "Explanations of a Bayesian network"
MODEL = Kind(
    "model",
    "Model",
    "What does the network say?",
    (
        Method("factorisation", "Factorisation", "How is the whole built from small parts?"),
        Method("parameters", "Parameters", "How many numbers does it take?"),
        Method("blanket", "Markov blanket", "Which nodes shield one from all the rest?"),
        Method("arcs", "Arc strengths", "Which influences are strong?"),
        Method("separation", "d-separation", "Can one node say anything about another?"),
    ),
)
REASONING = Kind(
    "reasoning",
    "Reasoning",
    "How did the findings lead here?",
    (
        Method("update", "Prior to posterior", "What did the findings change?", needs_hypothesis=True),
        Method("paths", "Open paths", "By which routes does a finding act?", needs_hypothesis=True),
        Method("withdrawal", "Withdraw a finding", "Which findings does the answer hang on?"),
        Method("rivals", "Explaining away", "Could another cause account for the findings?", needs_hypothesis=True),
    ),
)
EVIDENCE = Kind(
    "evidence",
    "Evidence",
    "What best accounts for them?",
    (
        Method("map", "MAP, runners-up", "What is the most probable explanation?", needs_hypothesis=True),
        Method(
            "mpe",
            "MPE, node by node",
            "Do other readings of “most probable” agree?",
            "In a Gaussian network all three are the same. In a hybrid one, the MPE would weigh a density against a "
            "probability.",
            needs_hypothesis=True,
        ),
    ),
)
BEST_OPTION = Method("best-option", "Best option", "Which option is best, and what would change that?")
DECISION = Kind(
    "decision",
    "Decision",
    "Do we know enough to act?",
    (
        Method(
            "same-decision",
            "Same decision",
            "Would we still act after looking further?",
            "Any one value of a continuous node has probability zero, so none can reach a threshold.",
            needs_hypothesis=True,
        ),
        Method("next", "Observe next", "Which observation is worth most?"),
        BEST_OPTION,
    ),
)
SUPPORT = Kind(
    "support",
    "Support methods",
    "How good is that explanation?",
    (
        Method("stability", "MAP-independence", "Would it change if we looked further?"),
        Method("similar", "Similar cases", "Would one different finding overturn it?"),
        Method("sensitivity", "Sensitivity", "Would one wrong number overturn it?"),
        Method("sentences", "Plain sentences", "How would we tell someone?"),
        Method("cut-down", "Cut-down graph", "Which part of the network matters?", needs_hypothesis=True),
    ),
)

EXPLAINING = (MODEL, REASONING, EVIDENCE, DECISION)  # the support methods make no explanation: they assess these
METHODS = {method.name: (kind, method) for kind in (*EXPLAINING, SUPPORT) for method in kind.methods}
