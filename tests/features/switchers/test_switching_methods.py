"""Switching, matched communities and prediction, against hand-worked cases and other libraries."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from polardash.features.switchers.methods.boosting import cross_validate
from polardash.features.switchers.methods.consensus import agree, consensus, match
from polardash.features.switchers.methods.graph_features import graph_features
from polardash.features.switchers.methods.moves import (
    CHANGED,
    REGROUPED,
    STAYED,
    UNJUDGED,
    Placement,
    moves,
)
from polardash.features.switchers.methods.noise import against_few, against_many
from polardash.features.switchers.methods.switching import find_switching, switches
from tests.support import graph_of


@pytest.mark.parametrize(
    ("before", "after", "switched"),
    [
        ((2, 0), (0, 2), True),
        ((1, 2), (3, 0), True),
        ((1, 0), (0, 9), False),
        ((2, 1), (0, 2), False),
        ((60, 40), (40, 60), False),
        ((5, 0), (3, 3), False),
        ((5, 0), (4, 0), False),
    ],
)
def test_a_switch_needs_evidence(before, after, switched):
    assert switches(np.array([[before, after]], float)).tolist() == [switched]


def test_the_noise_of_an_account_with_two_ties_to_each_side_is_one_in_three():
    source = np.repeat(np.arange(100), 4)
    found = find_switching(
        source, np.tile([-1, -1, 1, 1], 100), np.ones(400), np.tile([0, 0, 1, 1], 100), 0
    )
    rate = against_many(found.switched.sum(), 100, found.shuffled.sum(axis=1))
    assert (rate.observed, rate.p) == (1, 1 / 200) and rate.noise == pytest.approx(2 / 6, abs=0.01)
    assert not found.halves.any()


@pytest.mark.parametrize(("lesser", "noise"), [(2, 8 / 20), (1, 0)])
def test_the_noise_of_an_account_that_mostly_endorses_one_side(lesser, noise):
    """With three ties in each period, it takes two to the lesser side in one of them."""
    endorsed, period = np.where(np.arange(6) < lesser, 1, -1), np.arange(6) % 2
    source = np.tile(np.arange(100), 6)
    found = find_switching(source, endorsed.repeat(100), np.ones(600), period.repeat(100), 0)
    assert found.shuffled.mean() == pytest.approx(noise, abs=0.01)


def test_a_few_draws_give_a_cautious_test():
    assert not against_few(60, 1000, np.array([45]), np.array([1000])).is_real
    assert against_few(120, 1000, np.array([45]), np.array([1000])).is_real
    assert not against_few(120, 1000, np.array([5, 90, 40]), np.full(3, 1000)).is_real


def test_runs_vote_whatever_they_call_their_communities():
    runs = np.array([[1, 1, 1, 2, 2, 2, 1], [2, 2, 2, 1, 1, 1, 2], [1, 1, 1, 2, 2, 2, 2]])[
        [0, 0, 1, 2, 2]
    ]
    found = agree(runs)
    assert found.label.tolist() == [1, 1, 1, 2, 2, 2, 1]
    assert found.steady.tolist() == [True] * 6 + [False]


@pytest.mark.parametrize("method", ["louvain", "leiden", "infomap"])
def test_consensus_finds_planted_blocks_and_their_leaves(method):
    blocks = nx.planted_partition_graph(4, 25, 0.4, 0.01, seed=0, directed=True)
    found = consensus(graph_of(*blocks.edges, *((100 + n, n) for n in range(100))), method, 1.0, 0)
    assert adjusted_rand_score(np.arange(200) % 100 // 25, found.label) == 1 and found.steady.all()


def test_communities_keep_their_numbers_and_strangers_get_new_ones():
    before, after = np.repeat([1, 2, 3, 0], 5), np.repeat([2, 1, 0, 3], 5)
    assert match(before, after).tolist() == np.repeat([1, 2, 0, 4], 5).tolist()


def test_splits_merges_absences_and_weak_evidence_are_no_change():
    cases = [
        (1, 1, 12, STAYED),
        (1, 4, 8, REGROUPED),
        (2, 2, 20, STAYED),
        (3, 2, 10, REGROUPED),
        (1, 0, 1, UNJUDGED),
        (1, 2, 1, CHANGED),
        (2, 1, 1, UNJUDGED),
    ]
    before, after, size, fate = np.array(cases).T
    ties = np.full(size.sum(), 3.0)
    inside = np.r_[ties[:-1], 1]
    placed = [
        Placement(np.repeat(label, size), ties > 0, ties, inside) for label in (before, after)
    ]
    assert moves(*placed).fate.tolist() == np.repeat(fate, size).tolist()


def test_graph_features_agree_with_networkx():
    graph = nx.gnp_random_graph(60, 0.05, seed=1, directed=True)
    found = graph_features(sparse.csr_array(nx.to_scipy_sparse_array(graph, dtype=float)), 0)
    expected = {
        "degree": graph.to_undirected().degree,
        "in_degree": graph.in_degree,
        "out_degree": graph.out_degree,
        "pagerank": nx.pagerank(graph, tol=1e-12, max_iter=999),
        "reverse_pagerank": nx.pagerank(graph.reverse(), tol=1e-12, max_iter=999),
        "betweenness": nx.betweenness_centrality(graph, normalized=False),
        "clustering": nx.clustering(graph.to_undirected()),
    }
    for name, values in found.items():
        np.testing.assert_allclose(
            values, [expected[name][n] for n in graph], atol=1e-8, err_msg=name
        )


def test_a_model_is_scored_on_accounts_that_it_has_not_seen():
    random = np.random.default_rng(0)
    features = random.normal(size=(800, 6))
    guess = cross_validate(features, random.random(800) < 0.2, 0, False)
    assert abs(guess.auc - 0.5) < 2 * guess.error < 0.1
    skill = cross_validate(features, features[:, 4] > 1, 0, True)
    assert skill.auc > 0.97 and np.trapezoid(skill.hits, dx=0.01) == pytest.approx(
        skill.auc, abs=0.01
    )
    assert (skill.importance.mean(axis=0) > 0.05).tolist() == [False] * 4 + [True, False]
