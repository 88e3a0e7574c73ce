from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from polardash.features.topics.methods import engagement_centrality, model
from polardash.features.topics.methods.cross_reposting import bridging
from polardash.features.topics.methods.model import placed_alike
from polardash.methods import factors


def blocks(topics, texts=300):
    """Texts of five words from one topic's twelve, and each text's topic."""
    random, topic = np.random.default_rng(0), np.arange(texts) % topics
    counts = np.zeros((texts, 12 * topics), np.float32)
    for row in range(texts):
        counts[row, 12 * topic[row] + random.choice(12, 5, replace=False)] = 1
    return sparse.csr_array(counts), topic


@pytest.mark.parametrize("method", ["nmf", "lda"])
@pytest.mark.parametrize("topics", [3, 5])
def test_the_number_of_topics_and_each_texts_are_found(method, topics):
    counts, truth = blocks(topics)
    wordless = sparse.csr_array((1, counts.shape[1]), dtype=np.float32)
    found = model.fit(sparse.vstack([counts, wordless], format="csr"), method, 0, 0)
    assert len(found.words) == len(set(zip(truth, found.topic, strict=False))) == topics
    assert found.topic[-1] == -1


def test_one_word_greetings_are_no_topic():
    counts, truth = blocks(3)
    greetings = np.ones((100, 1), np.float32)
    found = model.fit(sparse.csr_array(sparse.block_diag([counts, greetings])), "nmf", 0, 0)
    assert len(found.words) == len(set(zip(truth, found.topic, strict=False))) == 3
    assert set(found.topic[len(truth) :]) == {-1}


def test_lda_infers_what_scikit_learn_does():
    counts, _ = blocks(3)
    theirs = LatentDirichletAllocation(3, doc_topic_prior=factors.TOPIC_PRIOR, random_state=0)
    expected = theirs.fit_transform(counts)
    assert np.abs(factors.lda_mixtures(counts, theirs.components_) - expected).mean() < 0.005


@pytest.mark.parametrize(
    ("second", "npmi"), [([1, 1, 0, 0], 1), ([1, 0, 1, 0], 0), ([0, 0, 1, 1], -1)]
)
def test_coherence(second, npmi):
    assert model.coherence(sparse.csr_array([[1, 1, 0, 0], second])) == pytest.approx(npmi)


@given(
    st.lists(
        st.tuples(st.integers(0, 1), st.integers(0, 2), st.integers(1, 9), st.integers(0, 9)),
        min_size=1,
        max_size=6,
    )
)
def test_the_bridging_null_equals_all_the_shuffles(messages):
    author, topic, reposts, crossing = np.array(messages).T
    crossing = np.minimum(crossing, reposts)
    found = bridging(author, topic, reposts, crossing, 3)
    orders = [o for o in map(list, permutations(range(len(author)))) if (author[o] == author).all()]
    shuffled = [bridging(author, topic[order], reposts, crossing, 3) for order in orders]
    surplus = np.array([one.crossing - one.expected for one in shuffled])
    assert surplus.mean(axis=0) == pytest.approx(0, abs=1e-9)
    assert surplus.var(axis=0) == pytest.approx(found.variance, abs=1e-9)


def test_a_topic_gets_no_credit_for_its_author():
    found = bridging(*np.array([[0, 0, 1], [0, 1, 2], [10, 10, 10], [3, 1, 9]]), 3)
    assert found.share(found.crossing - found.expected) == pytest.approx([0.1, -0.1, 0])


def test_centrality_is_the_graphs_eigenvector():
    random = np.random.default_rng(1)
    leader, message, reposter = (
        np.arange(12) % 3,
        random.integers(12, size=80),
        random.integers(30, size=80),
    )
    graph = nx.Graph([*((f"m{m}", a) for m, a in enumerate(leader))])
    graph.add_edges_from((f"m{m}", a) for m, a in zip(message, reposter, strict=True))
    expected = nx.eigenvector_centrality(graph, 5000, 1e-12)
    found = engagement_centrality.message_centrality(
        engagement_centrality.engagement_matrix(leader, message, reposter)
    )
    assert found == pytest.approx([expected[f"m{m}"] for m in range(12)], abs=1e-6)


def test_z_is_over_messages_and_unused_topics_stay_missing():
    values, topic = np.array([1.0, 2, 3, 4, 5, 6]), np.repeat([0, 2], 3)
    z = 1.5 / np.sqrt(35 / 12)
    assert engagement_centrality.topic_z(values, topic, 3) == pytest.approx(
        [-z, np.nan, z], nan_ok=True
    )
    assert engagement_centrality.kruskal_wallis(values, topic)[:2] == pytest.approx((27 / 7, 1))


def test_two_models_place_texts_alike_whatever_they_call_their_topics():
    texts = sparse.csr_array(np.eye(4))
    one, other = np.array([[[1, 1, 0, 0], [0, 0, 1, 1]], [[0, 1, 1, 1], [1, 0, 0, 0]]], float)
    assert placed_alike(texts, one, one[::-1]) == 1
    assert placed_alike(texts, one, other) == 0.75
