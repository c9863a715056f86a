"""Time all the tipping points of a question with ten findings, beside pyAgrum, and then the draws under doubt.

    python benchmarks/sensitivity.py FOLDER

The peer moves each entry that is not 0 or 1 to one other value and asks for P(h, e) again, by pyAgrum's lazy
propagation. That gives the entry's line. It is timed on a sample and scaled, and it must agree on every point.
A second ratio lets it skip the nodes that are no ancestors of the question. It fails if a target is missed.
"""

import sys
import time
from functools import partial

import numpy as np
import pyagrum as gum
from peer import draw_evidence, folder_argument, timed, to_pyagrum
from scans import GIB, peak_bytes

import mapind_core as mi
from mapind_core.base.work import Pause
from mapind_core.network.graph import with_ancestors

LEAST_RATIO, SAMPLE = 50, 40


def peer_joint(ex, peer, name, index, value):
    """P(h, e) with the entry at that index moved."""
    node, table = ex.network[name], peer.cpt(name)
    row, given = node.table[index[:-1]], dict(zip(node.parents, map(int, index), strict=False))
    moved = row * (1 - value) / (1 - row[index[-1]])
    moved[index[-1]] = value
    table[given] = moved
    engine = gum.LazyPropagation(peer)
    engine.setEvidence(ex.posterior.evidence.states)
    engine.addTarget(ex.hypothesis[0])
    joint = engine.posterior(ex.hypothesis[0]).toarray() * engine.evidenceProbability()
    table[given] = row
    return joint


def entries(network, names):
    tables = ((name, network[name].table) for name in names)
    return [(name, tuple(at)) for name, table in tables for at in np.argwhere((table > 0) & (table < 1))]


def compare(ex, points, ours, rng):
    network, peer = ex.network, to_pyagrum(ex.network)
    for point in points:
        states = [*point.given.items(), (point.node, point.state)]
        index = tuple(network[name].states.index(state) for name, state in states)
        joint = peer_joint(ex, peer, point.node, index, point.tips_at)
        rival = network[ex.hypothesis[0]].states.index(point.assignment[ex.hypothesis[0]])
        np.testing.assert_allclose(joint[[*ex.solution.best, rival]], joint.max(), rtol=1e-4)
    every = entries(network, network.nodes)
    chosen = [every[number] for number in rng.permutation(len(every))[:SAMPLE]]
    each = timed(lambda: [peer_joint(ex, peer, *entry, 0.5) for entry in chosen])[1] / SAMPLE
    ancestral = entries(network, with_ancestors(network, [*ex.hypothesis, *ex.evidence]))
    return each * len(every) / ours, each * len(ancestral) / ours


def drawing(ex):
    """The seconds to the first estimate and to the last, and the longest step."""
    moments, results = [time.process_time()], []
    for step in ex.doubting(50, None):
        moments.append(time.process_time())
        results += [] if isinstance(step, Pause) else [moments[-1] - moments[0]]
    return results[0], results[-1], np.diff(moments).max()


def doubtful_node(network, evidence):
    """The cause of the findings whose answer is nearest to 70% sure, so that there are points to check."""
    beliefs, causes = mi.marginals(network, evidence), with_ancestors(network, evidence) - set(evidence)
    return min(sorted(causes), key=lambda name: abs(max(beliefs[name].values()) - 0.7))


def main():
    folder, missed, rng = folder_argument(__doc__), [], np.random.default_rng(0)
    for name in ("alarm", "hepar2", "andes", "munin"):
        network = mi.load(folder / f"{name}.bif.gz")
        evidence = draw_evidence(network, None, np.random.default_rng(1), 10)
        ask = partial(mi.explain, network, evidence, doubtful_node(network, evidence))

        def points(ask=ask):
            return ask().tipping_points()

        ex, ours, peak = ask(), min(timed(points)[1] for _ in range(5)), peak_bytes(points)
        found = ex.tipping_points()
        whole, ancestral = compare(ex, found[:SAMPLE], ours, rng)
        print(
            f"{name:7}{found.numbers:7,} numbers {len(found):4} points {1000 * ours:7.1f} ms {peak / 2**20:5.1f} MiB  "
            f"{whole:,.0f}x pyAgrum, {ancestral:,.0f}x on ancestors alone   "
            "draws: first {:.2f} s, last {:.1f} s, longest step {:.2f} s".format(*drawing(ex)),
            flush=True,
        )
        if whole < LEAST_RATIO or peak > GIB:
            missed.append(f"{name} is under {LEAST_RATIO} times pyAgrum, or past the memory budget")
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
