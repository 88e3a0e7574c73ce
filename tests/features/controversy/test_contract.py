"""What every method promises on any connected graph, however small or odd."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polardash.features.camps.methods.model import divide
from polardash.features.controversy.methods.euclidean import against_shuffled_opinions
from polardash.features.controversy.methods.exposure import exposure
from polardash.features.controversy.methods.latent_ideology import latent_ideology
from polardash.features.controversy.methods.measures import CHEAP_MEASURES, MEASURES, evaluate
from polardash.features.controversy.methods.nulls import against_null
from polardash.features.controversy.methods.splits import SPLITS, split
from polardash.features.verdict.methods.judgement import REASONS, judge
from polardash.methods.graph import adjacency, largest_component
from polardash.methods.layout import layout
from polardash.methods.random_walk import hitting_time_score, node_rwc, rwc
from tests.features.camps.graphs import planted

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ODD_GRAPHS = {
    "empty": nx.empty_graph(0),
    "two nodes": nx.path_graph(2),
    "three nodes": nx.path_graph(3),
    "path": nx.path_graph(60),
    "cycle": nx.cycle_graph(8),
    "star": nx.star_graph(70),
    "directed star": nx.DiGraph((leaf, 0) for leaf in range(1, 9)),
    "clique": nx.complete_graph(7),
    "large clique": nx.complete_graph(55),
    "bipartite": nx.complete_bipartite_graph(3, 60),
}


@st.composite
def small_graphs(draw):
    ends = st.integers(0, draw(st.integers(1, 20)))
    source, target = np.array(draw(st.lists(st.tuples(ends, ends), min_size=1, max_size=60))).T
    return largest_component(source, target, np.ones(len(source)), draw(st.booleans()))


def bounded(values):
    return not np.any(np.abs(values) > 1 + 1e-6)


@pytest.mark.parametrize("name", ODD_GRAPHS)
def test_every_method_copes(from_networkx, name):
    graph = from_networkx(ODD_GRAPHS[name])
    ties = adjacency(graph.weights)
    for method in SPLITS:
        side = split(ties, method)
        assert side.dtype == bool and side.shape == (graph.nodes,)
        assert side.sum() <= graph.nodes / 2
        assert bounded([one.observed for one in against_null(graph, method=method, draws=2)])
    assert bounded([one.value for one in evaluate(graph, list(MEASURES))])
    assert bounded(node_rwc(graph.weights, side)) and bounded(hitting_time_score(ties, side))
    assert bounded(latent_ideology(graph.weights).account_scores)
    assert not against_shuffled_opinions(ties, side * 1.0, 0).observed < 0
    assert judge(graph).verdict != "polarized"
    assert judge(graph).camps == 0
    position = layout(ties, side=side)
    assert position.shape == (graph.nodes, 2) and np.all(np.abs(position) <= 1)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(small_graphs(), st.integers(0, 2**20))
def test_scores_are_bounded_and_ignore_which_side_is_which(graph, seed):
    side = np.random.default_rng(seed).random(graph.nodes) < 0.5
    scores, swapped = (
        [one.value for one in evaluate(graph, [*CHEAP_MEASURES, "bcc"], side=mask)]
        for mask in (side, ~side)
    )
    assert bounded(scores)
    assert scores == pytest.approx(swapped, abs=1e-4, nan_ok=True)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(small_graphs())
def test_any_graph_gets_a_verdict(graph):
    verdict = judge(graph)
    assert verdict.reason in REASONS and bounded(verdict.polarization)
    assert all(divide(graph, count).count <= count for count in (2, 5))


def test_walks_cope_with_camps_that_no_tie_joins():
    ties = adjacency(planted(crossing=0, nodes=300)[0].weights)
    side = split(ties)
    assert rwc(ties, side) == pytest.approx(1)
    assert ((hitting_time_score(ties, side) > 0) == side).all()
    assert exposure(ties, side.astype(int), 3) == pytest.approx(
        np.array([[1, 0, 0], [0, 1, 0], [np.nan] * 3]), nan_ok=True
    )


def test_layout_parts_the_camps_left_and_right_and_repeats():
    for crossing in (0, 0.1):
        graph, block = planted(crossing=crossing, degree=5)
        ties, side = adjacency(graph.weights), block == 1
        position = layout(ties, 3, side)
        assert np.mean((position[:, 0] > 0) == side) > 0.9
        assert len(np.unique(position, axis=0)) == graph.nodes
        assert np.array_equal(position, layout(ties, 3, side))
