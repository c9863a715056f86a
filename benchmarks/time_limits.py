"""Time each call that takes `seconds`, the draws under doubt on WATER, and the sensitivity of a long chain.

    python benchmarks/time_limits.py FOLDER

All times are processor time, and the limits are set to read that clock too, so that other programs do not blur them.
It fails if a call takes half as long again as its limit, if the first estimate under doubt takes 3 s, or if four times
the slices take eight times as long.
"""

import io
import sys
import tempfile
import time
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path

import numpy as np
import scipy.stats  # noqa: F401  The engine imports it at its first sample, which counts as start-up.
from peer import HYPOTHESES, draw_evidence, folder_argument

import mapind_core as mi
from mapind_core import cli
from mapind_core.base import work
from mapind_core.base.errors import TooLarge

SECONDS, MOST_OVERRUN, FIRST_ESTIMATE, MOST_GROWTH = 2, 1.5, 3, 8


def spent(call):
    start = time.process_time()
    with suppress(TooLarge):  # A refusal must come in time too.
        call()
    return time.process_time() - start


def many_peaks(switches):
    """The posterior of y is a mixture with a component for each setting of the switches."""
    rng, names = np.random.default_rng(0), [f"d{i}" for i in range(switches)]
    nodes = [mi.DiscreteNode(name, ("a", "b"), (), [0.5, 0.5]) for name in names]
    means = rng.normal(0, 5, [2] * switches)
    y = mi.ContinuousNode("y", names, (), means, np.zeros((*means.shape, 0)), np.ones(means.shape))
    return mi.Network([*nodes, y, mi.ContinuousNode("z", (), ("y",), 0, [1], 1)])


def questions(folder):
    yield "mixture", mi.explain(many_peaks(12), {}, "y")
    for name in ("link", "munin1", "water", "barley", "munin", "pigs", "pathfinder"):
        network, hypothesis = mi.load(folder / f"{name}.bif.gz"), HYPOTHESES[name]
        yield name, mi.explain(network, draw_evidence(network, hypothesis, np.random.default_rng(1)), hypothesis)


def command(ex):
    """The time of `mapind explain`, less that of reading its file."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        mi.save_workspace(mi.Workspace(ex.network, ex.evidence, ex.hypothesis), path := Path(folder, "question.json"))
        reading = spent(partial(mi.load_workspace, path))
        return spent(partial(cli.main, ["explain", str(path), "--seconds", str(SECONDS)])) - reading


def limits(folder):
    print(f"{'':11}{'command':>9}{'report':>9}{'survey':>9}{'sets':>9}{'doubts':>9}{'plan':>9}")
    for name, ex in questions(folder):
        calls = partial(mi.report, ex), partial(mi.survey, ex), ex.relevant_sets, partial(mi.sensitivity, ex), ex.plan
        times = [command(ex), *(spent(partial(call, seconds=SECONDS)) for call in calls)]
        print(f"{name:11}" + "".join(f"{each:9.2f}" for each in times), flush=True)
        if max(times) > MOST_OVERRUN * SECONDS:
            yield f"{name} took {max(times):.1f} s, with a limit of {SECONDS}"


def drawing(folder):
    network, hypothesis = mi.load(folder / "water.bif.gz"), "CKNI_12_00"
    ex = mi.explain(network, draw_evidence(network, hypothesis, np.random.default_rng(1), 8), hypothesis)
    times = []
    for name, options in {"first": {"seconds": 0}, "in 3 s": {"seconds": 3}, "by default": {}}.items():
        start, found = time.process_time(), ex.under_doubt(**options)
        times.append(time.process_time() - start)
        print(f"water, {name}: error {found.standard_error:.4f} from {found.draws:,} draws in {times[-1]:.2f} s")
    if times[0] > FIRST_ESTIMATE:
        yield f"The first estimate under doubt took {times[0]:.1f} s"


def hidden_markov(slices):
    """The question of the last state, with every slice observed."""
    nodes, rng = [mi.DiscreteNode("s0", ("a", "b"), (), [0.5, 0.5])], np.random.default_rng(0)
    nodes += [mi.DiscreteNode(f"s{i}", ("a", "b"), (f"s{i - 1}",), [[0.9, 0.1], [0.2, 0.8]]) for i in range(1, slices)]
    nodes += [mi.DiscreteNode(f"o{i}", ("a", "b"), (f"s{i}",), [[0.8, 0.2], [0.3, 0.7]]) for i in range(slices)]
    return mi.explain(mi.Network(nodes), {f"o{i}": "ab"[rng.integers(2)] for i in range(slices)}, f"s{slices - 1}")


def growth():
    calls = {"findings": lambda ex: work.finish(ex.doubting_findings()), "all three doubts": mi.sensitivity}
    for name, call in calls.items():
        times = [min(spent(partial(call, hidden_markov(slices))) for _ in range(3)) for slices in (50, 200, 800)]
        print(f"chain, {name}: " + ", ".join(f"{each:.3f} s" for each in times) + " for 50, 200 and 800 slices")
        if max(np.divide(times[1:], times[:-1])) > MOST_GROWTH:
            yield f"The time for {name} grows faster than the chain"


def main():
    folder = folder_argument(__doc__)
    work.monotonic = time.process_time
    sys.exit("\n".join([*growth(), *drawing(folder), *limits(folder)]) or None)


if __name__ == "__main__":
    main()
