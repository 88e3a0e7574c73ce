from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from polardash.features.controversy.methods.camp_count import exposure, find_camps
from polardash.features.verdict.methods.judgement import decide, judge
from polardash.methods.graph import adjacency
from polardash.methods.layout import layout


@pytest.mark.parametrize("shares", [(1, 1), (4, 1), (1, 1, 1)])
@pytest.mark.parametrize("degree", [4, 25])
def test_camps_are_polarized_whatever_their_sizes_and_density(planted, shares, degree):
    assert judge(planted(shares, degree=degree)[0], quick=True).verdict == "polarized"


@pytest.mark.parametrize("crossing", [0.05, 0.3, 0.6])
def test_headline_estimates_the_share_of_loyal_ties(planted, crossing):
    verdict = judge(planted(crossing=crossing, degree=40)[0], quick=True)
    assert verdict.polarization == pytest.approx(1 - crossing, abs=0.06)
    assert verdict.reason == ("camps" if crossing < 0.5 else "weak")


@pytest.mark.parametrize("degree", [3, 8, 30])
@pytest.mark.parametrize("directed", [True, False])
def test_heavy_tailed_random_graphs_score_nothing(planted, degree, directed):
    verdict = judge(planted(crossing=1, degree=degree, directed=directed)[0])
    assert (verdict.verdict, verdict.reason) == ("not polarized", "chance")
    assert abs(verdict.polarization) < 0.1


def test_many_separate_communities_are_fragmented(planted):
    verdict = judge(planted([1] * 25, crossing=0.2, degree=12)[0])
    assert (verdict.verdict, verdict.reason) == ("not polarized", "fragmented")


def test_two_cliques_on_one_bridge_are_polarized(from_networkx):
    assert judge(from_networkx(nx.barbell_graph(12, 0))).polarization > 0.9


@pytest.mark.parametrize("network", [nx.barbell_graph(4, 0), nx.balanced_tree(4, 4)])
def test_a_handful_of_ties_or_a_tree_is_too_little_data(from_networkx, network):
    verdict = judge(from_networkx(network))
    assert verdict.verdict == "too little data" and np.isnan(verdict.polarization)


def test_repeats_and_threads_change_nothing(planted):
    graph, _ = planted(nodes=400)
    with ThreadPoolExecutor(2) as pool:
        assert judge(replace(graph, weights=3 * graph.weights), mapper=pool.map) == judge(graph)


def test_neither_certainty_nor_size_is_enough_alone(planted):
    evidence = judge(planted(nodes=400)[0], quick=True).evidence
    assert decide(replace(evidence, value=0.1, error=0.001)).verdict == "not polarized"
    assert decide(replace(evidence, value=0.55, error=0.25)).reason == "uncertain"


@pytest.mark.parametrize("shares", [(1,), (3, 2), (5, 4, 3), (1, 1, 1, 1)])
def test_camps_are_counted_and_placed(planted, shares):
    graph, block = planted(shares, nodes=900, degree=12)
    camps = find_camps(adjacency(graph.weights))
    assert camps.count == len(shares) and list(camps.sizes) == sorted(camps.sizes, reverse=True)
    right = sum(np.bincount(block[camps.camp == one]).max() for one in range(camps.count))
    assert right > 0.95 * graph.nodes
    assert camps.exposure.sum(axis=1) == pytest.approx(1)
    assert list(camps.exposure.argmax(axis=1)) == list(range(camps.count))


def test_exposure_on_a_path(from_networkx):
    # The hubs are nodes 1 and 3, so only the walk from node 2 can cross.
    matrix = exposure(from_networkx(nx.path_graph(6)).weights, np.arange(6) // 3, hub_count=1)
    assert matrix == pytest.approx(np.array([[0.75, 0.25], [0, 1]]))


def test_layout_parts_the_camps_left_and_right_and_repeats(planted):
    graph, block = planted(degree=5)
    ties, side = adjacency(graph.weights), block == 1
    position = layout(ties, 3, side)
    assert np.mean((position[:, 0] > 0) == side) > 0.9
    assert len(np.unique(position, axis=0)) == graph.nodes
    assert np.array_equal(position, layout(ties, 3, side))
