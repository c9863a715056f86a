"""The technical terms, each defined in plain words."""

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
    "mutual information": "How much a test says about the hypothesis, in bits. It need not change the answer.",
    "ε": "Epsilon: the largest move of the best estimate that still counts as no change.",
    "ε-strength": "The chance that the best estimate moves by no more than ε once these nodes are observed.",
    "minimal relevant set": "Observing these together can change the answer, and observing only some of them cannot.",
    "maximal irrelevant set": "Observing only these cannot change the answer, but with any one more candidate it can.",
    "d-separation": "A test on the arcs alone, which shows that some nodes say nothing about others.",
    "Theorem 3.1": "If a set cannot change the answer, no part of it can. If it can, so can any set that holds it.",
    "Theorem 3.2": "Nodes that a harmless set d-separates from the hypothesis are harmless too.",
    "estimate": "Found by sampling, since the exact sum is too large. Its interval has 95% confidence.",
}
