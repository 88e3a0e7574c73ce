"""Which texts a slow model reads: as many of each stratum, since each is compared with the rest."""

import numpy as np


def balanced_sample(stratum: np.ndarray, size: int, seed: int) -> np.ndarray:
    """For each item that is drawn, the chance that it had, and else 0.

    A stratum that is smaller than its part is taken whole, and the others share what is left.

    >>> chance = balanced_sample(np.repeat([0, 1], [2, 100]), 12, seed=0)
    >>> sorted(chance[chance > 0].tolist())[-3:]
    [0.1, 1.0, 1.0]
    """
    random, chance = np.random.default_rng(seed), np.zeros(len(stratum))
    strata, sizes = np.unique(stratum, return_counts=True)
    for done, place in enumerate(np.argsort(sizes, kind="stable")):
        count = min(sizes[place], size // (len(strata) - done))
        members = np.flatnonzero(stratum == strata[place])
        chance[random.choice(members, count, replace=False)] = count / sizes[place]
        size -= count
    return chance
