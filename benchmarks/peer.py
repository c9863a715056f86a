"""What the discrete benchmarks share: networks in both libraries, questions, and pyAgrum's way to a strength."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyagrum as gum

import mapind_core as mi
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence

HYPOTHESES = {
    "alarm": "LVFAILURE",
    "insurance": "Accident",
    "hepar2": "Cirrhosis",
    "win95pts": "PrtOn",
    "hailfinder": "R5Fcst",
    "pathfinder": "Fault",
    "andes": "SNode_75",
    "child": "Disease",
    "pigs": "p197252591",
    "water": "CKNN_12_15",
    "barley": "saatid",
    "munin": "DIFFN_TYPE",
    "munin1": "DIFFN_TYPE",
    "link": "Z_22_a_m",
}


def folder_argument(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds NAME.bif.gz, as in the Bayesian Network Repository")
    return parser.parse_args().folder


def to_pyagrum(network):
    with tempfile.TemporaryDirectory() as folder:
        numbered = [mi.DiscreteNode(n.name, numbered_states(n), n.parents, n.table) for n in network]
        mi.save(mi.Network(numbered, "peer"), path := Path(folder, "network.bif"))
        return gum.loadBN(str(path))


def numbered_states(node):
    """pyAgrum's reader refuses some names of states, and only their order matters here."""
    return tuple(f"s{number}" for number in range(len(node.states)))


def draw_evidence(network, hypothesis, rng, count=4):
    """Findings on a few leaves, drawn from the network so that they are possible."""
    leaves = [name for name in network.nodes if not network.graph.out_degree(name) and name != hypothesis]
    evidence = {}
    for name in map(str, rng.permutation(leaves)[:count]):
        chances = Posterior(network, Evidence.of(network, evidence)).table([name])
        evidence[name] = network[name].states[rng.choice(len(chances), p=chances)]
    return evidence


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def loop_seconds(ex, rows, rng, sample=40, engines=(gum.LazyPropagation, gum.VariableElimination)):
    """pyAgrum's time for all `rows`, by one joint posterior each, scaled from a sample. The strengths must agree."""
    peer, (hypothesis,) = to_pyagrum(ex.network), ex.hypothesis
    chosen = [rows[number] for number in rng.permutation(len(rows))[:sample]]

    def strength(engine_class, nodes):
        engine = engine_class(peer)
        engine.setEvidence(ex.posterior.evidence.states)
        engine.addJointTarget({hypothesis, *nodes})
        table = engine.jointPosterior({hypothesis, *nodes}).reorganize([*nodes, hypothesis]).toarray()
        return table.sum(0)[table[ex.solution.best] >= table.max(0) * (1 - 1e-5)].sum()

    runs = [timed(lambda engine=engine: [strength(engine, row.nodes) for row in chosen]) for engine in engines]
    np.testing.assert_allclose(runs[0][0], [row.strength for row in chosen], atol=1e-4)
    return min(seconds for _, seconds in runs) / len(chosen) * len(rows)
