"""Echo-chamber measures, subjects and clustering, by hand and against independent libraries."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from polardash.features.echo.methods import chambers
from polardash.features.echo.methods.role_prediction import cross_validate
from polardash.features.subjects.methods.related_tags import related_tags
from polardash.features.text.methods.links import LinkSums
from polardash.methods.clustering import local_clustering
from tests.support import graph_of


def test_diets_and_roles_by_hand():
    ratings = [[-1, -1, -1], [1, 1, 1, 1, 1], [-1, 0, 1], [1]]
    links = LinkSums(*np.array([[len(r), sum(r), sum(np.square(r))] for r in ratings]).T)
    follows = sparse.csr_array(np.array([[0, 1, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0], [1, 1, 0, 0]]))
    production, consumption = chambers.diet(links), chambers.diet(chambers.received(follows, links))
    assert production.mean == pytest.approx([0, 1, 0.5, np.nan], nan_ok=True)
    assert consumption.mean == pytest.approx([6.5 / 8, np.nan, 0, 5 / 8], nan_ok=True)
    assert consumption.variance[3] == pytest.approx(np.var([0] * 3 + [1] * 5))
    roles = {
        name: np.flatnonzero(m).tolist()
        for name, m in chambers.roles(production.mean, consumption.mean, 0.15).items()
    }
    assert roles == {
        "partisan": [0, 1],
        "bipartisan": [2],
        "consumer": [2],
        "gatekeeper": [0],
        "other": [2],
    }


def test_welch_equals_scipy_and_a_difference_needs_four_thresholds():
    random = np.random.default_rng(0)
    trait, group = np.r_[random.normal(1, 1, 60), random.normal(0, 2, 200)], np.arange(260) < 60
    assert chambers.welch(trait[group], trait[~group]) == pytest.approx(
        stats.ttest_ind(trait[group], trait[~group], equal_var=False).pvalue
    )
    real, mixed = (group, ~group), (np.arange(260) % 2 == 0, np.arange(260) % 2 == 1)
    assert chambers.difference(trait, [real] * 4 + [mixed] * 2).direction == 1
    assert chambers.difference(-trait, [real] * 6).direction == -1
    assert chambers.difference(trait, [real] * 3 + [mixed] * 3).direction == 0


def test_prediction_finds_a_signal_only_where_it_is():
    random = np.random.default_rng(0)
    role = np.arange(300) < 100
    words = random.poisson(1.0, (300, 40))
    words[role, 0] += 6
    found = cross_validate(random.random((300, 3)), sparse.csr_array(words), role, ~role, 0)
    assert found.per_class == 100
    assert abs(found.mean[0] - 0.5) < 0.12 and found.mean[1:].min() > 0.9


@given(st.integers(2, 30), st.floats(0, 1), st.integers(0, 9))
def test_clustering_equals_networkx(nodes, density, seed):
    graph = nx.gnp_random_graph(nodes, density, seed)
    found = local_clustering(nx.to_scipy_sparse_array(graph, dtype=float))
    assert found == pytest.approx(list(nx.clustering(graph).values()))


def test_two_ties_count_in_either_direction():
    from polardash.methods.graph import largest_component

    source, target = np.array([(0, 1), (1, 0), (1, 2), (1, 2), (2, 3)]).T
    assert largest_component(source, target, np.ones(5), least=2).accounts.tolist() == [0, 1, 2]
    assert graph_of((0, 1), (1, 2), (2, 3)).nodes == 4


def test_related_hashtags_share_their_words():
    tags = sparse.csr_array(np.eye(3).repeat(2, axis=0))
    words = sparse.csr_array(np.array([[1, 1, 0], [0, 0, 1], [1, 1, 0]]).repeat(2, axis=0))
    nearest, similarity = related_tags(tags, words)
    assert nearest[0, 0] == 2
    assert similarity[0] == pytest.approx([0.3 / (1 + np.log(2)), 0, 0])
