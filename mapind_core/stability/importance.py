"""Importance sampling of discrete nodes, so that a rare state is drawn often and counts for no more than its chance.

The draws come from Q(x) = P(x | e) Π λᵢ(xᵢ), and have the weight P / Q = 1 / Π λᵢ(xᵢ). Each λᵢ is a likelihood on one
node that has rare states. It moves a share ε of the probability onto them, and is fitted after those before it:

    λᵢ(s) = 1 − ε + ε [s is rare] / (the number of rare states × Qᵢ₋₁(s))

This is a defensive mixture. The ε sum to RARE_SHARE, so no weight is above 1 / (1 − RARE_SHARE).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mapind_core.inference.elimination import log_total
from mapind_core.inference.factors import Factor, Indices
from mapind_core.inference.posterior import Posterior
from mapind_core.network.graph import ancestral
from mapind_core.network.nodes import Array

RARE = 0.02  # A state that is less probable than this gets draws of its own.
NEGLIGIBLE = 1e-100  # One that is less probable than this gets none, so that its likelihood stays within a float.
RARE_SHARE = 0.25  # of the draws
MOST_TILTED = 16  # nodes, each of which takes an elimination


@dataclass(frozen=True, eq=False)
class Proposal:
    """The distribution Q. Where no state is rare it is the posterior itself, and has no tilts."""

    posterior: Posterior
    tilts: list[Factor]  # each λᵢ

    @classmethod
    def of(cls, posterior: Posterior, watched: Sequence[str]) -> "Proposal":
        """Return the proposal that favours the rare states of the nodes in `watched`."""
        nodes, tilts = _with_rare_states(posterior, watched), []
        for name in nodes:
            if (likelihood := tilt(posterior.table([name]), RARE_SHARE / len(nodes))) is not None:
                posterior = _tilted(posterior, name, likelihood)
                tilts.append(Factor((name,), np.log(likelihood)))
        return cls(posterior, tilts)

    def sample(self, nodes: Sequence[str], count: int, rng: np.random.Generator) -> tuple[dict[str, Indices], Array]:
        """Draw states of `nodes`, which must include the watched ones, with weights that sum to one."""
        states, logs = self.posterior.sample(nodes, count, rng), np.zeros(count)
        for (name,), log_tilt in self.tilts:
            logs -= log_tilt[states[name]]
        return states, np.exp(logs) / np.exp(logs).sum()

    def outcome_weights(self, factors: Sequence[Factor]) -> Array:
        """Return P(r | e) / Q(r) = 1 / E[Π λᵢ | r, e], from the factors of P(watched, r, e) for a batch of r.

        Unlike the weight of a whole draw, it is small wherever r points to a rare state, whichever state was drawn.
        That keeps a high stake on such a state from making one draw outweigh all the others.
        """
        sizes = self.posterior.network.sizes
        return np.asarray(np.exp(log_total(factors, sizes) - log_total([*factors, *self.tilts], sizes)))


def tilt(chances: Array, share: float = RARE_SHARE) -> Array | None:
    """Return λ for states of these chances, with ε = `share`, or None if none of them is rare."""
    rare = (chances > NEGLIGIBLE) & (chances < RARE)
    return 1 - share + share * rare / (rare.sum() * np.maximum(chances, NEGLIGIBLE)) if rare.any() else None


def _with_rare_states(posterior: Posterior, nodes: Sequence[str]) -> list[str]:
    """The first MOST_TILTED of the nodes that have a rare state."""
    if len(nodes) <= 1:
        marginals = {name: posterior.table([name]) for name in nodes}
    else:
        needed = ancestral(posterior.network, [*nodes, *posterior.evidence.findings])
        marginals = Posterior(needed, posterior.evidence).marginals()
    return [name for name in nodes if tilt(marginals[name]) is not None][:MOST_TILTED]


def _tilted(posterior: Posterior, name: str, likelihood: Array) -> Posterior:
    """The posterior after one more uncertain finding."""
    evidence, states = posterior.evidence, posterior.network.discrete(name).states
    likelihood = likelihood * evidence.likelihoods.get(name, 1.0)
    findings = evidence.findings | {name: dict(zip(states, likelihood.tolist(), strict=True))}
    likelihoods = evidence.likelihoods | {name: likelihood}
    return Posterior(posterior.network, replace(evidence, findings=findings, likelihoods=likelihoods))
