"""Accounts that several camps endorse, such as broadcasters."""

import numpy as np
from scipy import sparse

# A second camp endorses a shared account at least this keenly, beside the keenest, for its size.
KEENNESS = 1 / 3
FEWEST_FROM_EACH = 5


def shared_accounts(weights: sparse.csr_array, camp: np.ndarray) -> np.ndarray:
    """A mask. `camp` counts from 0, and is −1 for accounts whose endorsements are not to count.

    >>> all_repost_0 = sparse.csr_array((np.ones(10), (range(1, 11), [0] * 10)), (11, 11))
    >>> shared_accounts(all_repost_0, np.repeat([-1, 0, 1], [1, 5, 5])).nonzero()
    (array([0]),)
    """
    endorsers = weights.T.astype(bool).astype(np.float32)
    audience = np.stack([endorsers @ (camp == one) for one in range(max(camp.max() + 1, 1))])
    # In undirected data a star seems to endorse all its fans, which must not count as its camp's.
    size = audience[:, audience.sum(axis=0) > 1].sum(axis=1, keepdims=True)
    keenness = audience / np.maximum(size, 1)
    keen = (keenness >= KEENNESS * keenness.max(axis=0)) & (audience >= FEWEST_FROM_EACH)
    return keen.sum(axis=0) > 1
