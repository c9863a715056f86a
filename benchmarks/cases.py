"""Time `mapind cases` on 10,000 ALARM cases beside a pyAgrum loop, and a table for the pump's continuous flow.

    python benchmarks/cases.py [ROWS]

Each case has ALARM's childless nodes, a fifth of them left unobserved. The loop computes the same columns by the best
plain use of pyAgrum: one joint posterior for each node and pair, by the faster of its exact engines. It is timed on a
sample and scaled to all rows. Ours is the whole command with `--max-size 2`: start, reading, workers and writing.

The pump's cases have its four other readings, each left out at random, and are timed in one process. Their peer
measures every single node and pair of a sample of the cases at a script's precision, and the table's figures must agree
with it to within the table's own precision.

Exit status 0: at least 50 times as fast, at most 15% more memory for ten times the rows, and under 0.25 s of processor
time for each of the pump's cases.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyagrum as gum

import mapind_core as mi
from mapind_core.base.limits import ROUGH_ERROR

HYPOTHESIS = "HYPOVOLEMIA"
SAMPLE = 20
PUMP_ROWS, PUMP_SAMPLE = 100, 5


def loop(bn, engine_class, evidence):
    """The explanation, its probability and margin, the lowest strength, and the highest gain of a node or a pair."""

    def joint(nodes):
        engine = engine_class(bn)
        engine.setEvidence(evidence)
        if not nodes:
            return engine.posterior(HYPOTHESIS).toarray()
        engine.addJointTarget({HYPOTHESIS, *nodes})
        table = engine.jointPosterior({HYPOTHESIS, *nodes}).reorganize([*nodes, HYPOTHESIS]).toarray()
        return table.reshape(len(table), -1)

    posterior = joint(())
    best, (second, top) = posterior.argmax(), np.sort(posterior)[-2:]
    free = sorted(bn.names() - {HYPOTHESIS, *evidence})
    strength, gain = 1.0, 0.0
    for nodes in [*itertools.combinations(free, 1), *itertools.combinations(free, 2)]:
        table = joint(nodes)
        kept = table[best] >= table.max(0) * (1 - 1e-5)
        strength = min(strength, table.sum(0)[kept].sum())
        gain = max(gain, (table.max(0) - table[best])[~kept].sum())
    return bn.variable(HYPOTHESIS).label(int(best)), top, top - second, strength, gain


def command(folder, rows, *options):
    """Seconds, the most memory that any one of its processes held, and the output."""
    rows.to_csv(folder / "in.csv", index=False)
    arguments = ["cases", "alarm", folder / "in.csv", "-H", HYPOTHESIS, "--output", folder / "out.csv", *options]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-c", "from mapind_core.cli import main; main()", *arguments], stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(each.memory_info().rss for each in [process, *process.children()]))
        time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - start, peak, pd.read_csv(folder / "out.csv", dtype={HYPOTHESIS: str})


def pump():
    """Whether the pump's table missed its target."""
    network = mi.example("pump")
    rows = mi.sample(network, PUMP_ROWS, ["rattle", "vibration", "temperature", "current"], gaps=0.3).drop_duplicates()
    start = time.process_time()
    output = mi.run_cases(network, rows, "flow", jobs=1).to_frame()
    ours = (time.process_time() - start) / len(rows)
    start = time.process_time()
    for (_, case), (_, found) in zip(rows.head(PUMP_SAMPLE).iterrows(), output.iterrows(), strict=False):
        ex = mi.explain(network, case.dropna().to_dict(), "flow")
        epsilon = ex.std["flow"] / 2  # the table's default, in the node's own units
        precise = {frozenset(row.nodes): row for row in ex.shift_scan(2, epsilon=epsilon)}
        assert found.verdict == "fragile" or not any(row.changes for row in precise.values())
        assert found.strength <= min(row.strength for row in precise.values()) + 3 * ROUGH_ERROR
        if found.verdict == "fragile":
            assert (
                abs(found.strength - ex.shift(found.weakest_set.split(" + "), epsilon=epsilon).strength)
                <= 3 * ROUGH_ERROR
            )
            useful = precise[frozenset(found.observe_next.split(" + "))]
            assert np.isclose(found.mean_distance, useful.mean_distance, rtol=3 * ROUGH_ERROR, atol=0)
    peer = (time.process_time() - start) / PUMP_SAMPLE
    print(f"the pump's flow, {len(rows)} distinct cases: {ours:.3f} s each (target 0.25 s)")
    print(f"at a script's precision: {peer:.2f} s each: {peer / ours:.0f}x")
    return ours >= 0.25


def alarm(count):
    """Whether ALARM's table missed a target."""
    network = mi.example("alarm")
    rows = mi.sample(network, count, [name for name in network.nodes if not network.graph.out_degree(name)], gaps=0.2)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds, large, output = command(folder, rows, "--max-size", "2")
        _, small, _ = command(folder, rows.head(count // 10), "--max-size", "2")
        surveyed, _, _ = command(folder, rows)
        mi.save(network, folder / "alarm.bif")
        bn = gum.loadBN(str(folder / "alarm.bif"))
    cases, timings = [row.dropna().to_dict() for _, row in rows.head(SAMPLE).iterrows()], []
    for engine in (gum.LazyPropagation, gum.VariableElimination):
        start = time.perf_counter()
        theirs = [loop(bn, engine, evidence) for evidence in cases]
        timings.append((time.perf_counter() - start) / SAMPLE)
    for (state, *figures), (_, ours) in zip(theirs, output.iterrows(), strict=False):
        gain = ours.gain if isinstance(ours.observe_next, str) else 0
        assert state == ours[HYPOTHESIS]
        assert np.allclose(figures, [ours.probability, ours.margin, ours.strength, gain], atol=1e-5)
    ratio, distinct = min(timings) * count / seconds, len(rows.drop_duplicates())
    print(f"{count:,} cases, {distinct:,} distinct, {psutil.cpu_count()} cores: ours {seconds:.1f} s")
    print(f"pyAgrum {min(timings) * count:.0f} s: {ratio:.0f}x (target 50x)")
    print(f"if that loop skipped repeated rows too: {ratio * distinct / count:.0f}x")
    print(f"with the default survey, which adds all the candidates together: {surveyed:.1f} s")
    print(f"largest process: {small / 1e6:.0f} MB for {count // 10:,} rows, {large / 1e6:.0f} MB for {count:,}")
    return ratio < 50 or large > 1.15 * small


if __name__ == "__main__":
    missed = [alarm(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000), pump()]
    sys.exit(int(any(missed)))
