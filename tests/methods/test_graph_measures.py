"""Centrality, communities and mixing, against hand-worked cases and networkx."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from polardash.features.camps.methods.lean import network_lean
from polardash.methods.centrality import centrality
from polardash.methods.community_detection import detect, modularity, shannon_diversity, sweep
from polardash.methods.graph import adjacency, edge_ends
from polardash.methods.mixing import assortativity, mixing, permutation_null
from tests.support import graph_of

NODE = st.integers(0, 11)
EDGES = st.lists(st.tuples(NODE, NODE, st.integers(1, 5)), min_size=1, max_size=40)
METHODS = ["louvain", "leiden", "infomap"]


def oracle(graph):
    return nx.from_scipy_sparse_array(graph.weights, create_using=nx.DiGraph)


def cliques(count=4, size=8):
    return graph_of(*nx.ring_of_cliques(count, size).to_directed().edges)


def test_the_graph_sums_repeats_and_keeps_the_largest_component():
    graph = graph_of((5, 6), (5, 6), (7, 6), (6, 6), (0, 1))
    assert graph.accounts.tolist() == [5, 6, 7]
    assert graph.weights.toarray().tolist() == [[0, 2, 0], [0, 0, 0], [0, 1, 0]]
    assert graph_of((0, 1), (1, 0), (1, 2), directed=False).edges == 2


@given(EDGES)
def test_centralities_equal_independent_ones(edges):
    graph = graph_of(*edges)
    assume(graph.nodes)
    found = centrality(graph.weights)
    expected = nx.pagerank(oracle(graph), tol=1e-13, max_iter=1000)
    assert found.pagerank == pytest.approx(list(expected.values()), abs=1e-9)
    left, strength, right = np.linalg.svd(graph.weights.toarray())
    assume(strength[0] - strength[1] > 0.01)
    assert found.hub == pytest.approx(left[:, 0] / left[:, 0].sum(), abs=1e-7)
    assert found.authority == pytest.approx(right[0] / right[0].sum(), abs=1e-7)


def test_modularity_is_the_directed_one():
    assert modularity(
        graph_of((0, 1), (1, 2), (3, 2)).weights, np.array([1, 1, 2, 2])
    ) == pytest.approx(2 / 9)


@pytest.mark.parametrize("method", METHODS)
@given(EDGES, st.booleans())
def test_every_method_reports_its_partitions_true_modularity(method, edges, directed):
    graph = graph_of(*edges, directed=directed)
    assume(graph.nodes)
    found = detect(graph, method, 1.0, 0)
    groups = [set(np.flatnonzero(found.label == n)) for n in range(1, found.count + 1)]
    assert found.modularity == pytest.approx(nx.community.modularity(oracle(graph), groups))
    assert list(map(len, groups)) == sorted(map(len, groups), reverse=True)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_planted_cliques(method):
    assert detect(cliques(), method, 1.0, 3).label.tolist() == np.repeat([1, 2, 3, 4], 8).tolist()


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_repeats_its_partition(method):
    graph = graph_of(*nx.gnm_random_graph(300, 900, seed=1, directed=True).edges)
    assert (detect(graph, method, 1.0, 7).label == detect(graph, method, 1.0, 7).label).all()


def test_the_sweep_runs_from_one_community_to_many():
    found = sweep(cliques(), "louvain", 0)
    assert found.communities[[0, 6, -1]].tolist() == [1, 4, 32]


def test_the_split_follows_unequal_camps_and_puts_the_larger_first():
    blocks = nx.stochastic_block_model([60, 240], [[0.2, 0.003], [0.003, 0.05]], seed=2)
    lean = network_lean(adjacency(graph_of(*blocks.edges).weights), 0)
    assert (np.sign(lean) == np.repeat([1, -1], [60, 240])).all()


def test_shannon_diversity():
    found = shannon_diversity(np.array([[5, 0], [3, 3], [1, 3], [0, 0]]))
    assert found == pytest.approx([0, np.log(2), stats.entropy([1, 3]), np.nan], nan_ok=True)


def test_assortativity_of_the_charlottesville_matrix():
    assert assortativity(np.array([[0.43, 0.057], [0.044, 0.47]])) == pytest.approx(0.798, abs=5e-4)


def test_one_sided_ties_have_no_assortativity():
    assert np.isnan(assortativity(np.array([[90, 3], [0, 0]])))


def test_mixing_equals_networkx_over_the_scored_nodes():
    graph = graph_of(*nx.gnm_random_graph(60, 400, seed=1, directed=True).edges)
    score = np.random.default_rng(0).normal(size=60)
    score[:10] = np.nan
    scored = oracle(graph).subgraph(range(10, 60))
    nx.set_node_attributes(scored, {n: {"score": score[n], "side": score[n] > 0} for n in scored})
    found = mixing(*edge_ends(graph.weights), score)
    assert found.assortativity == pytest.approx(
        nx.attribute_assortativity_coefficient(scored, "side")
    )
    assert found.correlation == pytest.approx(nx.numeric_assortativity_coefficient(scored, "score"))


def test_the_permutation_null_tells_structure_from_chance():
    ends = edge_ends(cliques(8).weights)
    planted = permutation_null(*ends, np.repeat(np.arange(8.0), 8), 0)
    assert planted.p == 1 / 1001 and planted.z > 5
    assert abs(planted.shuffled.mean()) < 0.03
    assert permutation_null(*ends, np.random.default_rng(1).normal(size=64), 0).p > 0.05
