"""Time the best plans of two and three tests, beside the scans and beside pyAgrum.

    python benchmarks/plans.py FOLDER

The question is the HEPAR2 example, with all its candidates. The peer is a loop of one joint posterior for each pair or
triple, by the faster of pyAgrum's two exact engines. The loop over pairs is run in full. That over triples is timed on
a sample and scaled, and the plan of three is checked on the candidates that it uses and some others.
Then come plans on large networks. It fails if a target is missed.
"""

import math
import sys
import time
from functools import cache
from itertools import combinations

import numpy as np
import pyagrum as gum
from peer import HYPOTHESES, draw_evidence, folder_argument, timed, to_pyagrum
from scans import GIB, peak_bytes

import mapind_core as mi

MOST_RATIO = {2: 3, 3: 2}  # of a plan's time to the scan's
ENGINES = gum.LazyPropagation, gum.VariableElimination


def peer_tables(ex, peer, engine_class, sets):
    """P(h, r | e) for each set, with the hypothesis first."""
    (hypothesis,), tables = ex.hypothesis, {}
    for nodes in sets:
        engine = engine_class(peer)
        engine.setEvidence(ex.posterior.evidence.states)
        engine.addJointTarget({hypothesis, *nodes})
        tables[nodes] = engine.jointPosterior({hypothesis, *nodes}).reorganize([*nodes[::-1], hypothesis]).toarray()
    return tables


def lowest_error(ex, tables, candidates, tests):
    """The error of the best plan, by recursion over the tables of all the sets of that size."""
    holding = {part: nodes for nodes in tables for size in range(tests + 1) for part in combinations(nodes, size)}

    @cache
    def error(path):
        seen = dict(path)
        if len(seen) == tests:
            nodes = holding[tuple(name for name in candidates if name in seen)]
            joint = tables[nodes][:, *map(seen.get, nodes)]
            return joint.sum() - joint.max()
        others = (name for name in candidates if name not in seen)
        return min(sum(error(path | {(name, i)}) for i in range(ex.network.sizes[name])) for name in others)

    return error(frozenset())


def compare(ex, peer, tests, rng):
    """The plan's time as a multiple of the scan's."""
    runs = [(timed(lambda: ex.plan(max_tests=tests)), timed(lambda: ex.scan(tests))[1]) for _ in range(7)]
    plan, ours, scan = runs[0][0][0], min(run[1] for run, _ in runs), min(seconds for _, seconds in runs)
    assert plan.optimal
    chosen = set(ex.question.unknown)
    if tests > 2:
        chosen = {step.test for step in plan.first.walk()} | set(rng.permutation(ex.question.unknown)[:8])
    candidates = [name for name in ex.question.unknown if name in chosen]
    sets = list(combinations(candidates, tests))
    loops = [timed(lambda engine=engine: peer_tables(ex, peer, engine, sets)) for engine in ENGINES]
    np.testing.assert_allclose(plan.total, lowest_error(ex, loops[0][0], candidates, tests), rtol=1e-4)
    theirs = min(seconds for _, seconds in loops) / len(sets) * math.comb(len(ex.question.unknown), tests)
    print(
        f"  {tests} tests: total {plan.total:.4f}  plan {ours:.3f} s  scan {scan:.3f} s  plan / scan {ours / scan:.2f}"
        f"   pyAgrum {theirs:.1f} s, {theirs / ours:.0f}x the plan and {theirs / scan:.0f}x the scan",
        flush=True,
    )
    return ours / scan


def large(folder, name):
    """The peak bytes of a plan with the default options."""
    network = mi.load(folder / f"{name}.bif.gz")
    ex = mi.explain(network, draw_evidence(network, HYPOTHESES[name], np.random.default_rng(1)), HYPOTHESES[name])
    moments = [time.process_time()]
    for step in ex.planning():
        plan = step
        moments.append(time.process_time())
    peak = peak_bytes(ex.plan)
    totals = ", ".join(f"{budget.total:.4f}{'' if budget.optimal else '?'}" for budget in plan.budgets)
    print(
        f"  {name:7}{len(ex.question.unknown):6,} candidates {moments[-1] - moments[0]:5.1f} s, longest step "
        f"{np.diff(moments).max():.2f} s {peak / 2**20:5.0f} MiB   totals {totals}",
        flush=True,
    )
    return peak


def main():
    folder, missed, rng = folder_argument(__doc__), [], np.random.default_rng(0)
    example = mi.example_workspace("hepar2")
    ex, peer = mi.explain(example.network, example.evidence, example.hypothesis), to_pyagrum(example.network)
    print(f"HEPAR2, {len(ex.question.unknown)} candidates")
    for tests, most in MOST_RATIO.items():
        if compare(ex, peer, tests, rng) > most:
            missed.append(f"the plan of {tests} tests takes more than {most} times the scan")
    print("Large networks; a ? marks a total that is not proved best")
    missed += [f"{name} does not fit the budget" for name in ("andes", "munin") if large(folder, name) > GIB]
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
