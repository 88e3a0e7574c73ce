"""Each measure against a hand-worked case or an independent computation."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from polardash.features.controversy.methods.betweenness import betweenness_controversy
from polardash.features.controversy.methods.crossing import (
    adaptive_ei_index,
    boundary_connectivity,
    ei_index,
)
from polardash.features.controversy.methods.dipole import dipole_moment
from polardash.features.controversy.methods.embedding import embedding_controversy
from polardash.features.controversy.methods.euclidean import (
    against_shuffled_opinions,
    euclidean_polarization,
)
from polardash.features.controversy.methods.latent_ideology import latent_ideology
from polardash.methods.graph import adjacency
from polardash.methods.random_walk import hitting_time_score, node_rwc, restart_rwc, rwc


def top(degree, members, count):
    return sorted(np.flatnonzero(members), key=lambda node: -degree[node])[:count]


def test_rwc_on_a_path(from_networkx):
    # The hubs are nodes 1 and 3. Walks from 0 and 2 end at 1 with chances 1 and ½.
    ties = from_networkx(nx.path_graph(6)).weights
    assert rwc(ties, np.arange(6) < 3, hub_count=1) == pytest.approx(1 / 1.25)


def test_rwc_agrees_with_simulated_walks(planted):
    graph, block = planted(shares=(2, 1), crossing=0.03, nodes=400)
    ties, side = adjacency(graph.weights), block == 1
    degree = np.diff(ties.indptr)
    is_hub = np.isin(np.arange(len(side)), top(degree, side, 10) + top(degree, ~side, 10))
    random = np.random.default_rng(0)
    starts = [random.choice(np.flatnonzero(one & ~is_hub), 20_000) for one in (side, ~side)]
    start = np.concatenate(starts)
    at = start.copy()
    while (walking := ~is_hub[at]).any():
        here = at[walking]
        at[walking] = ties.indices[ties.indptr[here] + random.integers(degree[here])]
    own, other = side[start][side[at]].mean(), (~side[start])[~side[at]].mean()
    assert rwc(ties, side) == pytest.approx(own * other - (1 - own) * (1 - other), abs=0.01)


def test_rwc_rises_with_density_within_and_falls_with_density_between(from_networkx):
    def score(within, between):
        graph = from_networkx(nx.planted_partition_graph(2, 200, within, between, seed=1))
        return rwc(graph.weights, graph.accounts < 200)

    assert score(0.03, 0.002) < score(0.06, 0.002) < score(0.12, 0.002)
    assert score(0.06, 0.001) > score(0.06, 0.004) > score(0.06, 0.016)


def test_restart_scores_agree_with_personalised_pagerank(planted):
    graph, block = planted(shares=(2, 1), nodes=200)
    side = block == 1
    network = nx.from_scipy_sparse_array(graph.weights, create_using=nx.DiGraph)
    ends = [top(dict(network.in_degree), members, 10) for members in (side, ~side)]
    network.remove_edges_from(list(network.out_edges(ends[0] + ends[1])))

    def mass_on_hubs(starts):
        restart = dict.fromkeys(starts, 1)
        rank = nx.pagerank(network, 0.85, restart, max_iter=500, tol=1e-12, weight=None)
        return np.array([sum(rank[hub] for hub in group) for group in ends])

    mass = np.array([one.mean() * mass_on_hubs(np.flatnonzero(one)) for one in (side, ~side)])
    assert restart_rwc(graph.weights, side) == pytest.approx(np.linalg.det(mass / mass.sum(0)))
    scores = node_rwc(graph.weights, side)
    for node in np.flatnonzero(~np.isnan(scores))[:5]:
        own, other = mass_on_hubs([node])
        assert scores[node] == pytest.approx((own - other) / (own + other), abs=1e-5)
    assert np.isnan(scores).any()


def test_hitting_time_score_agrees_with_a_dense_solve(karate):
    ties, side = karate
    degree = ties.sum(axis=1)
    closer = []
    for members in (side, ~side):
        walk = ties.toarray() / degree[:, None]
        cost = np.ones(34)
        walk[top(degree, members, 2)] = cost[top(degree, members, 2)] = 0
        steps = np.linalg.solve(np.eye(34) - walk, cost)
        closer.append((steps[:, None] > steps + 1e-9).mean(axis=1))
    scores = hitting_time_score(ties, side, hub_count=2)
    assert scores == pytest.approx(closer[1] - closer[0])
    assert scores[side].mean() > 0 > scores[~side].mean()


def test_tie_counting_measures_on_two_joined_triangles(from_networkx):
    ties, side = from_networkx(nx.barbell_graph(3, 0)).weights, np.arange(6) < 3
    assert ei_index(ties, side) == pytest.approx(5 / 7)
    assert adaptive_ei_index(ties, side) == pytest.approx((2 - 2 / 9) / (2 + 2 / 9))
    assert boundary_connectivity(ties, side) == pytest.approx(2 / 3 - 1 / 2)
    assert dipole_moment(ties, side) == pytest.approx(1)


def test_known_values_on_the_karate_club(karate):
    assert boundary_connectivity(*karate) == pytest.approx(0.1726, abs=1e-3)
    assert rwc(*karate, hub_count=1) == pytest.approx(0.613, abs=1e-3)
    assert dipole_moment(*karate) == pytest.approx(0.610, abs=1e-3)


def test_betweenness_controversy_tells_a_real_cut_from_a_random_one(planted):
    graph, block = planted(crossing=0.03, nodes=600)
    ties = adjacency(graph.weights)
    exact = betweenness_controversy(ties, block == 1, 0)
    sampled = betweenness_controversy(ties, block == 1, 0, sources=256)
    assert exact.value > 0.6 and exact.error == 0
    assert sampled.error > 0 and sampled.value == pytest.approx(exact.value, abs=0.1)
    assert betweenness_controversy(ties, np.arange(graph.nodes) % 2 == 0, 0).value < 0.05


def test_embedding_controversy_on_a_rectangle():
    corners = np.array([[0, 0], [0, 3], [4, 0], [4, 3]], float)
    score = embedding_controversy(corners, np.arange(4) < 2, 0)
    assert score.value == pytest.approx(1 - 3 / 4.5, abs=4 * score.error)


def test_euclidean_polarization_agrees_with_the_pseudoinverse(karate):
    ties, side = karate
    opinion = np.where(side, 1.0, -0.5)
    inverse = np.linalg.pinv(np.diag(ties.sum(axis=1)) - ties.toarray())
    expected = np.sqrt(opinion @ inverse @ opinion)
    assert euclidean_polarization(ties, opinion) == pytest.approx(expected, rel=1e-5)
    opinion[5] = np.nan
    compared = against_shuffled_opinions(ties, opinion, 0)
    assert compared.observed > compared.null_high


@pytest.mark.parametrize("influencers", [60, 1100])
def test_latent_ideology_agrees_with_a_dense_decomposition(planted, influencers):
    graph, block = planted(nodes=1200, degree=20)
    found = latent_ideology(graph.weights, influencers)
    shares = graph.weights[found.accounts][:, found.influencers].toarray()
    shares /= shares.sum()
    independent = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    left, strength, _ = np.linalg.svd((shares - independent) / np.sqrt(independent))
    first = left[:, 0] / np.sqrt(shares.sum(axis=1))
    assert found.strength == pytest.approx(strength[:3])
    assert np.abs(found.account_scores[:, 0]) == pytest.approx(np.abs(first) / np.abs(first).max())
    assert abs(np.corrcoef(found.influencer_scores[:, 0], block[found.influencers])[0, 1]) > 0.8


def test_latent_ideology_leaves_out_a_disconnected_block(planted):
    graph, _ = planted(nodes=200)
    weights = sparse.csr_array(sparse.block_diag([graph.weights, 1 - np.eye(4)]))
    assert latent_ideology(weights).accounts.max() < graph.nodes
