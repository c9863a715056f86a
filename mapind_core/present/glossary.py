"""The technical terms, each defined in plain words and, if it is the paper's, as the paper has it."""

from typing import NamedTuple

GLOSSARY = {
    "evidence": "All that has been observed so far. Each observation is a finding.",
    "hypothesis": "The nodes that you want explained, such as a diagnosis.",
    "candidate": "A node that is not known for certain yet, but could be observed.",
    "MAP": "Maximum a posteriori: the most probable states or values of the hypothesis, given the evidence.",
    "MAP-independent": "No possible outcome of observing these nodes would change the most probable explanation.",
    "strength": "The chance that the answer stays the same once these nodes are observed.",
    "gain": "How much observing these nodes would raise the chance that the answer is right.",
    "stakes": "How bad it is to miss each state. The best decision is the one whose mistakes cost least on average.",
    "loss saved": "How much less the mistakes would cost on average, at your stakes, once these nodes are observed.",
    "expected value": "What an option is worth on average, over all that may follow, with later choices made well.",
    "price": "The most that is worth paying to know these nodes before choosing: the value of the information.",
    "gain in success": "How much knowing these nodes before choosing would raise the chance of reaching the goal.",
    "intervention": "Setting a node from outside. Unlike a finding, that says nothing about its causes.",
    "mutual information": "How much a test says about the hypothesis, in bits. It need not change the answer.",
    "ε": "Epsilon: the largest move of the best estimate that still counts as no change.",
    "ε-strength": "The chance that the best estimate moves by no more than ε once these nodes are observed.",
    "minimal relevant set": "Observing these together can change the answer, and observing only some of them cannot.",
    "maximal irrelevant set": "Observing only these cannot change the answer, but with any one more candidate it can.",
    "d-separation": "A test on the arcs alone, which shows that some nodes say nothing about others.",
    "Theorem 3.1": "If a set cannot change the answer, no part of it can. If it can, so can any set that holds it.",
    "Theorem 3.2": "If a set cannot change the answer, nor can nodes that it d-separates from the hypothesis.",
    "estimate": "Found by sampling, since the exact sum is too large. Its interval has 95% confidence.",
    "same-decision probability": "The chance that a state of your choice still reaches your threshold after a look.",
    "distance": "How far an outcome moves a continuous answer: between the peaks, or between the whole densities.",
    "mean distance": "How far observing these nodes moves the best estimate, on average over their outcomes.",
    "Theorem 3.3": "If a Gaussian reading moves the answer by at most ε, so does any that is nearer its average.",
    "worst point": "Of the outcomes that are no more unusual than d, the one that moves the answer furthest.",
}


class Notation(NamedTuple):
    """A term as Valero-Leal, Larrañaga and Bielza (2022) have it. They number sections, and not definitions."""

    name: str
    section: str
    formula: str  # e is the evidence, h an assignment of the hypothesis H, and r an outcome of the set R


PAPER = {
    "MAP": Notation("partial abduction", "§2.1", "h* = argmaxₕ P(h | e)"),
    "MAP-independent": Notation("MAP-independence", "§2.3", "h* = argmaxₕ P(h, r | e) for every outcome r of R"),
    "strength": Notation("MAP-independence strength", "§3.2", "Σ P(r | e), over the r with h* = argmaxₕ P(h, r | e)"),
    "same-decision probability": Notation(
        "same-decision probability", "§3.2", "Σ P(r | e), over the r with P(h | r, e) ≥ T"
    ),
    "Theorem 3.1": Notation("Theorem 3.1", "§3.3", "if h* is MAP-independent of R, then also of every Rᵢ ⊆ R"),
    "Theorem 3.2": Notation(
        "Theorem 3.2", "§3.3", "if h* is MAP-independent of Rᵢ, and Rⱼ ⊥ H | Rᵢ, e, then also of Rⱼ"
    ),
    "distance": Notation("distance", "§3.4", "dist(f(H | e), f(H | r, e)), here dist(r) for short"),
    "mean distance": Notation(
        "ε-MAP-independence", "§3.4", "Σ dist(s) / |S| ≤ ε, over a sample S of outcomes s from f(R | e)"
    ),
    "ε-strength": Notation(
        "ε-MAP-independence strength", "§3.4", "|{s in S : dist(s) ≤ ε}| / |S|, for a sample S from f(R | e)"
    ),
    "Theorem 3.3": Notation(
        "Theorem 3.3", "§3.5", "if dist(μ + dσ) ≤ ε, then dist(r) ≤ ε for every r from μ − dσ to μ + dσ"
    ),
    "worst point": Notation(
        "point b", "§3.5", "dist(b) ≤ ε, where b = argmax dist(r) over the r at Mahalanobis distance d"
    ),
}


def definition(word: str) -> str:
    """Return the plain definition of a term, and then the paper's if it has one."""
    if word not in PAPER:
        return GLOSSARY[word]
    name, section, formula = PAPER[word]
    return f"{GLOSSARY[word]} The paper's {name} ({section}): {formula}."
