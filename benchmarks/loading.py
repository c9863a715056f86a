"""Time loading BIF files against pgmpy, and check that both read the same tables.

    python benchmarks/loading.py FOLDER [NAME ...]

FOLDER holds NAME.bif or NAME.bif.gz, as in the Bayesian Network Repository. Without names, all are timed.
It fails if MUNIN takes more than a fifth of pgmpy's time.
"""

import argparse
import sys
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from pgmpy.readwrite import BIFReader

import mapind_core as mi
from mapind_core.base.disk import decoded, unpacked


def speed_up(path):
    ours = min(timeit.repeat(partial(mi.load, path), number=1, repeat=3))
    start = timeit.default_timer()
    model = BIFReader(string=decoded(unpacked(path.read_bytes()))).get_model()
    theirs = timeit.default_timer() - start
    network, peer = mi.load(path), mi.from_pgmpy(model)
    assert network.nodes == peer.nodes
    for node, other in zip(network, peer, strict=True):
        assert (node.states, node.parents) == (other.states, other.parents), node.name
        np.testing.assert_allclose(node.table, other.table, rtol=1e-12, err_msg=node.name)
    print(f"{path.name:24} mapind {ours:6.3f} s   pgmpy {theirs:6.2f} s   {theirs / ours:6.0f} times as fast")
    return theirs / ours


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    paths = {path.name.split(".")[0]: path for path in sorted(arguments.folder.glob("*.bif*"))}
    names = arguments.names or list(paths)
    if not names or set(names) - set(paths):
        parser.error(f"the BIF files in that folder are: {', '.join(paths) or 'none'}")
    ratios = {name: speed_up(paths[name]) for name in names}
    if "munin" in ratios and ratios["munin"] < 5:
        sys.exit("MUNIN took more than a fifth of pgmpy's time.")


if __name__ == "__main__":
    main()
