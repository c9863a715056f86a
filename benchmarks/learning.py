"""Learn ALARM from rows with gaps, and time that against pgmpy on complete rows. Then learn 100 densely linked columns.

    python benchmarks/learning.py [CHECKOUT]

It fails if a table with 20% gaps gives fewer than 33 of ALARM's 46 arcs or more than 16 false ones, or if the dense
columns take more than ten times as long as pgmpy takes on ALARM's 37. It also fails if ten times the rows take more
than ten times as long or, given another checkout, if a discrete table takes over a tenth longer than it does there.
"""

import os
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from pgmpy.causal_discovery import HillClimbSearch

import mapind_core as mi

ALARM, ROWS, SAMPLES = mi.example("alarm"), 2000, 10
TRUE = set(map(frozenset, ALARM.arcs))
# This runs in a process of its own, so that any checkout can be timed. It prints the least of three times.
TIMING = """
import sys, time, timeit, mapind_core as mi
rows = mi.sample(mi.example("alarm"), int(sys.argv[1]), gaps=float(sys.argv[2]))
print(min(timeit.repeat(lambda: mi.learn(rows), timer=time.process_time, number=1, repeat=3)))
"""


def timed(call, *arguments):
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def found(arcs):
    """How many are true and how many false, whatever their direction."""
    links = set(map(frozenset, arcs))
    return len(links & TRUE), len(links - TRUE)


def dense(rng):
    """Every column depends on the same three hidden causes, and so on every other column."""
    values = rng.normal(size=(ROWS, 3)) @ rng.normal(size=(3, 100)) + rng.normal(size=(ROWS, 100))
    numbers = pd.DataFrame(values).add_prefix("x")
    states, gaps = numbers > 0, rng.random(values.shape) < 0.2
    return {"states": states, "states with 20% gaps": states.mask(gaps), "numbers": numbers}


def seconds_in(checkout, rows, gaps):
    command = [sys.executable, "-W", "ignore", "-c", TIMING, str(rows), str(gaps)]
    return float(subprocess.check_output(command, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)}))


def scaling(other):
    """Time ALARM at two sizes, here and in the `other` checkout if there is one, and yield what is too slow."""
    for gaps in (0, 0.2):
        ours = {rows: seconds_in(Path(__file__).resolve().parents[1], rows, gaps) for rows in (ROWS, 10 * ROWS)}
        growth = ours[10 * ROWS] / ours[ROWS]
        print(f"{gaps:.0%} gaps: {ours[ROWS]:.2f} s, and {growth:.1f} times that for ten times the rows")
        if growth > 10:
            yield f"With {gaps:.0%} gaps, the time grows faster than the rows."
        for rows, seconds in ours.items() if other else ():
            ratio = seconds / seconds_in(other, rows, gaps)
            print(f"  {rows:,} rows: {seconds:.2f} s, {ratio:.2f} of the other checkout's time")
            if ratio > 1.1:
                yield f"{rows:,} rows with {gaps:.0%} gaps were slower than in the other checkout."


def main():
    warnings.simplefilter("ignore")
    search = HillClimbSearch("bic-d", max_indegree=4, return_type="dag", show_progress=False)
    peer, theirs = timed(search.fit, mi.sample(ALARM, ROWS))
    print("pgmpy, no gaps: {} true and {} false arcs".format(*found(peer.causal_graph_.edges)), f"in {theirs:.2f} s")
    faults = list(scaling(Path(sys.argv[1]).resolve() if sys.argv[1:] else None))
    for gaps in (0, 0.1, 0.2):
        runs = [timed(mi.learn, mi.sample(ALARM, ROWS, gaps=gaps, seed=seed)) for seed in range(SAMPLES)]
        true, false = zip(*(found(network.arcs) for network, _ in runs), strict=True)
        ours = np.median([seconds for _, seconds in runs])
        arcs = f"{min(true)} to {max(true)} true and {min(false)} to {max(false)} false arcs"
        print(f"mapind, {gaps:.0%} gaps: {arcs} in {ours:.2f} s, {ours / theirs:.2f} of pgmpy's time")
        if min(true) < 33 or max(false) > 16:
            faults.append(f"With {gaps:.0%} gaps, too few of ALARM's arcs or too many others were found.")
    for name, rows in dense(np.random.default_rng(0)).items():
        network, ours = timed(mi.learn, rows)
        print(f"100 columns of {name}: {len(network.arcs)} arcs in {ours:.1f} s, {ours / theirs:.2f} of pgmpy's time")
        if ours > 10 * theirs:
            faults.append(f"The 100 columns of {name} were too slow.")
    if faults:
        sys.exit(" ".join(faults))


if __name__ == "__main__":
    main()
