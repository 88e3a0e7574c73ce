import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from polardash.methods.near_copies import near_copies


def as_matrix(texts, words=3000):
    used = np.zeros((len(texts), words))
    for row, text in enumerate(texts):
        used[row, list(text)] = 1
    return sparse.csr_array(used)


def test_a_dropped_word_leaves_a_copy_and_half_a_text_does_not():
    texts = [range(100, 116), range(16), range(1, 16), range(8), range(100, 116)]
    assert near_copies(as_matrix(texts)).tolist() == [0, 1, 1, 3, 0]


def test_short_and_empty_texts_stand_alone():
    assert near_copies(as_matrix([[1, 2], [1, 2], [], []])).tolist() == [0, 1, 2, 3]
    assert near_copies(as_matrix([[1, 2], [1, 2]]), least_words=2).tolist() == [0, 0]
    assert near_copies(as_matrix([])).tolist() == []


def test_it_finds_what_comparing_every_pair_finds():
    rng = np.random.default_rng(0)
    weight = 1 / np.arange(1, 3001)
    sources = [rng.choice(3000, 20, replace=False, p=weight / weight.sum()) for _ in range(300)]
    used = as_matrix([rng.permutation(sources[n])[1:] for n in rng.integers(300, size=700)])
    alike = squareform(pdist(used.toarray(), "jaccard")) <= 0.3
    family = near_copies(used)
    together = family[:, None] == family
    assert not (together & ~alike).any()
    assert together[alike].mean() > 0.995
