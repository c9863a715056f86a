"""Time the value of information beside an explanation's scan and beside pyAgrum, and then two large decisions.

    python benchmarks/decisions.py DIAGRAM NODE

DIAGRAM has one choice, and NODE is the hypothesis of the explanation. The peer shows each set to the choice and solves
the diagram again, timed on a sample and scaled. All times are processor time, and the limits read that clock too.
It fails if a target is missed.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pyagrum as gum

import mapind_core as mi
from mapind_core.base import work
from mapind_core.base.errors import TooLarge
from mapind_core.network.nodes import Utility

MOST_OF_SCAN, LEAST_SPEED_UP, SAMPLE = 3, 300, 40
SECONDS, MOST_OVERRUN, QUICK_REFUSAL = 2, 1.5, 0.5


def spent(call):
    start = time.process_time()
    return call(), time.process_time() - start


def to_pyagrum(network, shown, pruned):
    """The diagram with these nodes shown to its choice. If `pruned`, it keeps only what leads to them or a utility."""
    ends = {*shown, *network.choices, *(name for utility in network.utilities.values() for name in utility.parents)}
    kept = ends.union(*(nx.ancestors(network.graph, name) for name in ends))
    peer, nodes = gum.InfluenceDiagram(), [node for node in network if node.name in kept or not pruned]
    for node in nodes:
        add = peer.addDecisionNode if node.choice else peer.addChanceNode
        add(gum.LabelizedVariable(node.name, "", len(node.states)))
    for utility in network.utilities.values():
        peer.addUtilityNode(gum.LabelizedVariable(utility.name, "", 1))
    for each in *(node for node in nodes if not node.choice), *network.utilities.values():
        for parent in reversed(each.parents):  # pyAgrum's first parent changes fastest.
            peer.addArc(parent, each.name)
        table = peer.utility(each.name) if isinstance(each, Utility) else peer.cpt(each.name)
        table.fillWith(each.table.ravel().tolist())
    for name in shown:
        peer.addArc(name, network.choices[0])
    return peer


def solve(peer):
    engine = gum.ShaferShenoyLIMIDInference(peer)
    engine.makeInference()
    return engine.MEU()["mean"]


def value_of_information(network, hypothesis):
    """Return how many times the explanation's scan it takes, and its speed-up over solving the whole diagram."""
    ours = min(spent(lambda: mi.decide(network).scan())[1] for _ in range(7))
    explaining = min(spent(lambda: mi.explain(network, {}, hypothesis).scan())[1] for _ in range(7))
    decision = mi.decide(network)
    rows = decision.scan()
    chosen = [rows[number] for number in np.random.default_rng(0).permutation(len(rows))[:SAMPLE]]
    print(f"{len(rows):,} sets in {ours * 1000:.1f} ms, which is {ours / explaining:.1f} times the explanation's scan")
    for title, pruned in ("pruned for each set", True), ("whole", False):
        peers = [to_pyagrum(network, row.nodes, pruned) for row in chosen]
        values, theirs = spent(partial(list, map(solve, peers)))
        np.testing.assert_allclose(values, [decision.value + row.gain for row in chosen], rtol=1e-6)
        theirs *= len(rows) / len(chosen)
        print(f"  pyAgrum, with the diagram {title}: {theirs:.1f} s, {theirs / ours:.0f}x", flush=True)
    return ours / explaining, theirs / ours


def chance(rng, name, parents, sizes):
    """A node with three states."""
    return mi.DiscreteNode(name, ("a", "b", "c"), parents, rng.dirichlet([1, 1, 1], sizes))


def choice(name, states, shown=()):
    return mi.DiscreteNode(name, map(str, range(states)), (), [1 / states] * states, choice=True, shown=shown)


def in_stages(stages):
    """A hidden state is treated once in each stage, after a reading of it. Twenty signs tell of its first value."""
    rng = np.random.default_rng(0)
    nodes, utilities = [chance(rng, "x0", (), ()), *(chance(rng, f"sign{i}", ("x0",), 3) for i in range(20))], []
    for i in range(stages):
        nodes += [choice(f"d{i}", 2, (f"reading{i}",) if i else ())]
        nodes += [
            chance(rng, f"x{i + 1}", (f"x{i}", f"d{i}"), (3, 2)),
            chance(rng, f"reading{i + 1}", (f"x{i + 1}",), 3),
        ]
        utilities += [Utility(f"u{i}", (f"x{i}", f"d{i}"), rng.normal(0, 10, (3, 2)))]
    return mi.Network(nodes, utilities=utilities)


def side_by_side(choices):
    """Each choice has ten states, and shares an outcome with the one before. Twenty signs tell of their causes."""
    rng, nodes, utilities = np.random.default_rng(0), [], []
    for i in range(choices):
        nodes += [choice(f"d{i}", 10), chance(rng, f"x{i}", (f"x{i - 1}",) if i else (), 3 if i else ())]
        nodes += [chance(rng, f"y{i}", (f"x{i}", f"d{i}", f"d{(i - 1) % choices}"), (3, 10, 10))]
        utilities += [Utility(f"u{i}", (f"y{i}", f"d{i}"), rng.normal(0, 10, (3, 10)))]
    signs = [chance(rng, f"sign{i}", (f"x{i % choices}",), 3) for i in range(20)]
    return mi.Network([*nodes, *signs], utilities=utilities)


def large(title, network):
    """Yield each call that overruns its time limit."""
    decision, seconds = spent(partial(mi.decide, network))
    rules = spent(lambda: (decision.policies, decision.outcomes))[1]
    rows, scanning = spent(decision.scan)
    print(f"{title}\n  decide {seconds:.3f} s, policies and outcomes {rules:.3f} s, {len(rows)} sets {scanning:.2f} s")
    points, seconds = spent(decision.tipping_points)
    print(f"  tipping points {seconds:.2f} s, against {points.rivals:,} of {len(decision.options) - 1:,} rivals")
    calls = {
        "survey": partial(mi.survey, decision),
        "plan": decision.plan,
        "sensitivity": partial(mi.sensitivity, decision),
    }
    for name, call in calls.items():
        seconds = spent(partial(call, seconds=SECONDS))[1]
        print(f"  {name:12}{seconds:5.2f} s of {SECONDS}", flush=True)
        if seconds > MOST_OVERRUN * SECONDS:
            yield f"{title}: the {name} overruns its limit"


def refusal_seconds(network):
    start = time.process_time()
    try:
        mi.decide(network)
    except TooLarge as refusal:
        print(f"Refused in {(seconds := time.process_time() - start) * 1000:.0f} ms: {refusal}")
        return seconds
    return np.inf


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("diagram", type=Path)
    parser.add_argument("node")
    arguments, missed = parser.parse_args(), []
    work.monotonic = time.process_time
    of_scan, speed_up = value_of_information(mi.load(arguments.diagram), arguments.node)
    if of_scan > MOST_OF_SCAN:
        missed.append(f"the value of information takes over {MOST_OF_SCAN} times the explanation's scan")
    if speed_up < LEAST_SPEED_UP:
        missed.append(f"the value of information is under {LEAST_SPEED_UP} times a loop")
    missed += large("Four later choices", in_stages(5))
    missed += large("10,000 options", side_by_side(4))
    if max(map(refusal_seconds, (in_stages(12), side_by_side(5)))) > QUICK_REFUSAL:
        missed.append("a refusal is slow, or does not come")
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
