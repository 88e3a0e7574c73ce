"""The model of camps, on planted graphs and hand-worked cases."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score

from polardash.features.camps.methods import core
from polardash.features.camps.methods.model import divide
from polardash.features.camps.methods.separation import Separation, Trial
from polardash.features.camps.methods.support import DIVIDED, outcome
from polardash.features.camps.methods.voting import placed_by_other_ties
from polardash.methods.graph import adjacency, sizeable_components
from tests.features.camps.graphs import as_graph, block_ties, planted, with_ring, with_star
from tests.support import graph_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def agreement(found, block):
    return adjusted_mutual_info_score(block[block >= 0], found.camp[block >= 0])


@pytest.mark.parametrize("shares", [(1, 1), (92, 8), (5, 4, 3), (1, 1, 1, 1), (4, 3, 3, 2, 2, 2)])
@pytest.mark.parametrize("crossing", [0, 0.05])
def test_camps_are_counted_and_placed(shares, crossing):
    graph, block = planted(shares, crossing, degree=12)
    found = divide(graph)
    assert (found.outcome, found.count) == ("camps", len(shares))
    assert agreement(found, block) > 0.9
    assert (np.sign(found.lean) == found.side_of[found.camp]).all()


@pytest.mark.parametrize("crossing", [0.05, 0.3, 0.6])
def test_separation_estimates_the_share_of_loyal_ties(crossing):
    found = divide(planted(crossing=crossing, degree=40)[0])
    assert found.separation.value == pytest.approx(1 - crossing, abs=0.06)
    assert found.outcome == ("camps" if crossing < 0.5 else "weak")


@pytest.mark.parametrize("degree", [3, 8, 30])
@pytest.mark.parametrize("directed", [True, False])
def test_heavy_tailed_random_graphs_score_nothing(degree, directed):
    found = divide(planted(crossing=1, degree=degree, directed=directed)[0])
    assert found.outcome == "chance" and abs(found.separation.value) < 0.1


@pytest.mark.parametrize("crossing", [0.02, 0.2])
def test_many_separate_communities_are_fragmented(crossing):
    assert divide(planted([1] * 25, crossing, degree=12)[0]).outcome == "fragmented"


@pytest.mark.parametrize("add", [with_star, with_ring])
@pytest.mark.parametrize("directed", [True, False])
def test_a_star_or_a_ring_neither_hides_camps_nor_makes_them(add, directed):
    graph, block = as_graph(*add(*block_ties(crossing=0.05)), directed)
    found = divide(graph)
    assert (found.outcome, found.count) == ("camps", 2) and agreement(found, block) > 0.85
    assert (found.camp[block < 0] == -1).all()
    assert divide(as_graph(*add(*block_ties((1,))), directed)[0]).outcome not in DIVIDED


def test_a_viral_post_in_a_component_of_its_own_dwarfs_no_camp():
    source, target, block = with_star(*block_ties(crossing=0, nodes=400), fans=20_000)
    graph, block = as_graph(source[:-100], target[:-100], block)
    assert agreement(divide(graph), block) == pytest.approx(1, abs=0.02)


def test_small_components_are_left_out():
    source, target, _ = block_ties(crossing=0, nodes=400)
    source, target = np.r_[source, 400, 401, 402], np.r_[target, 401, 402, 400]
    accounts = sizeable_components(source, target, np.ones(len(source))).accounts
    assert len(accounts) > 390 and accounts.max() < 400


def test_a_given_count_is_kept():
    graph, block = planted((5, 4, 3), 0.05)
    assert [divide(graph, count).count for count in (2, 3, 4)] == [2, 3, 4]
    two = divide(graph, 2)
    assert all(max(np.bincount(two.camp[block == n])) > 0.95 * sum(block == n) for n in range(3))


def test_a_sampled_search_places_everyone(monkeypatch):
    monkeypatch.setattr(core, "SAMPLED_ACCOUNTS", 1000)
    graph, block = planted((5, 4, 3), 0.05, nodes=6000, degree=12)
    whole = core.web_of(graph.weights, True).core()
    assert core.sample_of(whole, 0).size < 0.7 * whole.size
    found = divide(graph)
    assert found.count == 3 and agreement(found, block) > 0.9


def test_the_unit_of_weight_changes_nothing():
    graph, _ = planted(nodes=400)
    one, other = divide(graph), divide(replace(graph, weights=3 * graph.weights))
    assert one.separation == other.separation and np.array_equal(one.camp, other.camp)


def test_two_cliques_on_one_bridge_are_camps():
    found = divide(graph_of(*nx.barbell_graph(12, 0).edges, directed=False))
    assert found.outcome == "camps" and found.separation.value > 0.9


@pytest.mark.parametrize("network", [nx.barbell_graph(4, 0), nx.balanced_tree(4, 4)])
def test_a_handful_of_ties_or_a_tree_cannot_be_tested(network):
    found = divide(graph_of(*network.edges, directed=False))
    assert found.outcome == "few_ties" and np.isnan(found.separation.value)


@pytest.mark.parametrize(
    ("value", "error", "expected"),
    [
        (0.1, 0.001, "chance"),
        (0.55, 0.25, "uncertain"),
        (0.4, 0.1, "uncertain"),
        (0.4, 0.01, "weak"),
    ],
)
def test_neither_certainty_nor_size_is_enough_alone(value, error, expected):
    measured = Separation(500, (1 - value) / 2, 0.5, error)
    assert outcome(Trial(measured, measured, Separation(500, 0.9, 0.9, 0.01)))[0] == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_core_is_networkxs_and_trees_follow_their_root(seed):
    network = nx.gnm_random_graph(200, 170, seed=seed)
    peeling = core.peel(sparse.csr_array(nx.to_scipy_sparse_array(network)))
    inner = set(nx.k_core(network, 2))
    assert set(np.flatnonzero(peeling.in_core)) == inner
    root = peeling.hand_down(np.where(peeling.in_core, np.arange(200), -1))
    paths = nx.multi_source_dijkstra_path(network, inner)
    assert root.tolist() == [paths.get(node, [-1])[0] for node in range(200)]


def test_a_tie_does_not_place_its_own_accounts():
    # Node 6 has one tie into each of two triangles.
    triangles = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)]
    ties = adjacency(graph_of(*triangles, (6, 0), (6, 3)).weights)
    placed = placed_by_other_ties(ties, np.array([0, 0, 0, 1, 1, 1, 0]), 2)
    assert dict(zip(ties.indices[-2:], placed[-2:], strict=True)) == {0: 1, 3: 0}
