"""Can a role be told from an account's place in the network, or from its words?

By random forests, as in Garimella et al.'s study of echo chambers.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

FEWEST_PER_CLASS, MOST_PER_CLASS = 25, 500
FOLDS, TREES, WORDS = 5, 50, 1000
FEATURE_SETS = ("network", "text", "both")


@dataclass(frozen=True)
class Accuracy:
    """One mean and standard error per feature set. The classes are balanced, so chance is 0.5."""

    per_class: int
    mean: np.ndarray
    error: np.ndarray


def cross_validate(
    network: np.ndarray, words: sparse.csr_array, role: np.ndarray, rest: np.ndarray, seed: int
) -> Accuracy:
    """Random forests on equally many accounts of `role` and of `rest`. NaN with too few."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.model_selection import StratifiedKFold

    size = int(min(role.sum(), rest.sum(), MOST_PER_CLASS))
    if size < FEWEST_PER_CLASS:
        return Accuracy(size, *np.full((2, len(FEATURE_SETS)), np.nan))
    random = np.random.default_rng(seed)
    rows = np.concatenate(
        [random.choice(np.flatnonzero(m), size, replace=False) for m in (role, rest)]
    )
    network, words, truth = np.nan_to_num(network[rows]), words[rows], role[rows]
    right = np.zeros((len(FEATURE_SETS), len(rows)))
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(rows, truth):
        # The vocabulary and its weights come from the training accounts alone.
        common = np.argsort(-words[train].sign().sum(axis=0), kind="stable")[:WORDS]
        weigh = TfidfTransformer(sublinear_tf=True).fit(words[train][:, common])
        text = weigh.transform(words[:, common]).toarray()
        for place, features in enumerate((network, text, np.hstack([network, text]))):
            forest = RandomForestClassifier(TREES, min_samples_leaf=2, random_state=seed)
            forest.fit(features[train], truth[train])
            right[place, test] = forest.predict(features[test]) == truth[test]
    mean = right.mean(axis=1)
    return Accuracy(size, mean, np.sqrt(mean * (1 - mean) / len(rows)))
