import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.errors import ImpossibleEvidence, TooLarge
from mapind_core.inference.elimination import satisfiable
from mapind_core.inference.factors import Factor, product
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence
from tests.oracle import Brute, network_of, random_case, random_network


def grid(side):
    """Every node has the ones above and to the left as parents, so that the treewidth is `side`."""
    rng, tables = np.random.default_rng(0), {}
    for row, column in np.ndindex(side, side):
        parents = [f"g{r}_{c}" for r, c in [(row - 1, column), (row, column - 1)] if min(r, c) >= 0]
        tables[f"g{row}_{column}"] = " ".join(parents), rng.dirichlet([1, 1], [2] * len(parents))
    return network_of(**tables)


@pytest.mark.parametrize("seed", range(60))
def test_marginals_and_tables_agree_with_brute_force(seed):
    brute = random_case(seed, size=8)
    found = mi.marginals(brute.net, brute.evidence)
    for name in brute.net.nodes:
        assert list(found[name].values()) == pytest.approx(brute.table([name]), abs=1e-12)
    posterior, nodes = Posterior(brute.net, Evidence.of(brute.net, brute.evidence)), brute.net.nodes[:3]
    assert posterior.table(nodes) == pytest.approx(brute.table(nodes), abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_marginals_agree_with_pgmpy(seed):
    from pgmpy.inference import VariableElimination

    rng = np.random.default_rng(seed)
    net = random_network(rng, 25)
    drawn = Posterior(net, Evidence.of(net)).sample(net.nodes[:4], 1, rng)
    evidence = {name: net[name].states[states[0]] for name, states in drawn.items()}
    found, theirs = mi.marginals(net, evidence), VariableElimination(mi.to_pgmpy(net))
    for name in net.nodes[4:]:
        expected = theirs.query([name], evidence, show_progress=False).values
        assert list(found[name].values()) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("seed", range(10))
def test_samples_follow_the_posterior(seed):
    brute = random_case(seed)
    nodes, expected = brute.net.nodes[:3], brute.table(brute.net.nodes[:3])
    drawn = Posterior(brute.net, Evidence.of(brute.net, brute.evidence)).sample(nodes, 20_000, np.random.default_rng(0))
    counts = np.zeros(expected.shape)
    np.add.at(counts, tuple(drawn.values()), 1)
    assert counts / 20_000 == pytest.approx(expected, abs=0.015)
    assert not counts[expected == 0].any()


def test_impossible_evidence_is_refused_with_a_minimal_conflict():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(80):
        net = random_network(rng, 7)
        evidence = {name: str(rng.choice(net[name].states)) for name in net.nodes[:5]}
        if Brute(net, evidence).joint.any():
            mi.marginals(net, evidence)
            continue
        refused += 1
        with pytest.raises(ImpossibleEvidence) as error:
            mi.marginals(net, evidence)
        named = {name: state for name, state in evidence.items() if f"{name} = {state}" in str(error.value)}
        assert not Brute(net, named).joint.any()
        assert all(Brute(net, {n: s for n, s in named.items() if n != dropped}).joint.any() for dropped in named)
    assert refused > 10


def test_findings_far_below_the_smallest_float_still_cancel():
    """Two copies of one cause, each pushed 1e572 times its own way."""
    tables = {"cause": ("", [0.7, 0.3]), "copy": ("cause", np.eye(2))}
    tables |= {f"a{i}": ("cause", [[0.9, 0.1], [0.1, 0.9]]) for i in range(600)}
    tables |= {f"b{i}": ("copy", [[0.1, 0.9], [0.9, 0.1]]) for i in range(600)}
    found = mi.marginals(network_of(**tables), dict.fromkeys(list(tables)[2:], "s0"))
    assert found["copy"]["s0"] == pytest.approx(0.7)


def test_a_query_past_the_budget_is_refused_with_its_size():
    with pytest.raises(TooLarge, match=r"needs .* of memory, and the budget is 1\.0 GiB"):
        mi.explain(grid(30), {"g29_29": "s0"}, ["g0_0"])


def test_marginals_go_in_parts_under_a_small_budget():
    rng = np.random.default_rng(0)
    roots = {f"r{i}": ("", rng.dirichlet([1, 1])) for i in range(12)}
    net = network_of(
        **roots, **{a + b: (f"{a} {b}", rng.dirichlet([1, 1], (2, 2))) for a in roots for b in roots if a < b}
    )
    whole = mi.marginals(net)
    with mi.memory_budget(8 * 2**12):  # the one tree has a clique of all twelve roots
        parts = mi.marginals(net)
    assert all(parts[name] == pytest.approx(whole[name]) for name in net.nodes)


def test_constraints_are_satisfiable_exactly_when_their_product_is_not_all_zero():
    rng, sizes, verdicts = np.random.default_rng(0), dict.fromkeys("abcde", 2), []
    for _ in range(300):
        scopes = [tuple(map(str, rng.choice(list(sizes), rng.integers(1, 4), replace=False))) for _ in range(5)]
        factors = [Factor(scope, np.where(rng.random([2] * len(scope)) < 0.3, -np.inf, 0)) for scope in scopes]
        verdicts.append(bool(product(factors, list(sizes)).max() == 0))
        assert satisfiable(factors, sizes) == verdicts[-1]
    assert 50 < sum(verdicts) < 250
