"""Which terms a group uses more than the others, beyond chance.

Texts by one writer are no independent evidence, so the writer is the unit: a term's z cannot
exceed the square root of the number who use it. Benjamini and Hochberg's procedure then keeps the
expected share of false discoveries under FALSE_DISCOVERIES.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.methods.significance import discoveries

FALSE_DISCOVERIES = 0.01
# Groups also differ if this many terms pass a laxer test, as by chance only a few do.
_LAX_SHARE, _LEAST_LAX, _HINT_Z = 0.2, 10, 1.64
# However sure, a rate under this many times the others' is not worth a mention.
LEAST_LEAD = 1.25
# With fewer writers on either hand, even wholly different words would not pass.
LEAST_WRITERS = 5
# A term that fewer use cannot pass, so testing it would only cost the others.
_LEAST_USERS, _MOST_PROLIFIC = 5, 100


@dataclass(frozen=True)
class Contrast:
    """Groups × terms, each group against all the others. `writers` is per group.

    `weight` is a term's use with each writer damped. `holds` marks the discoveries. They have a
    `strength`, which grows with use and with the log of the lead, and where the groups differ so do
    hints: terms that lean a group's way, but may do so by chance.
    """

    weight: np.ndarray
    z: np.ndarray
    holds: np.ndarray
    strength: np.ndarray
    writers: np.ndarray

    def of(self, terms: np.ndarray) -> "Contrast":
        weight, z = self.weight[:, terms], self.z[:, terms]
        return Contrast(weight, z, self.holds[:, terms], self.strength[:, terms], self.writers)

    @property
    def testable(self) -> np.ndarray:
        return np.minimum(self.writers, self.writers.sum() - self.writers) >= LEAST_WRITERS


def contrast(
    counts: sparse.csr_array,
    length: np.ndarray,
    writer: np.ndarray,
    texts: list[np.ndarray],
) -> Contrast:
    """From texts × terms, each text's tokens and writer, and each group's texts.

    >>> counts = sparse.csr_array(np.kron(np.eye(2), np.ones((8, 1))))
    >>> found = contrast(counts, np.ones(16), np.arange(16), [np.arange(8), np.arange(8, 16)])
    >>> found.z.round(1).tolist(), found.holds.tolist()
    ([[4.0, -4.0], [-4.0, 4.0]], [[True, False], [False, True]])
    """
    from scipy.special import ndtr

    sums = [_sums(counts, length, writer, own) for own in texts]
    uses, squares, products, users = (
        np.array(part) for part in zip(*(s[0] for s in sums), strict=True)
    )
    tokens, token_squares, writers = np.array([s[1] for s in sums]).T[..., None]
    rate = uses.sum(axis=0) / max(tokens.sum(), 1e-9)
    share = tokens / max(tokens.sum(), 1e-9)

    # Each writer's uses beyond the common rate, squared and summed over a group.
    spread = np.maximum(squares - 2 * rate * products + rate**2 * token_squares, 0)
    total = spread.sum(axis=0)
    # The first is the variance if writers were dealt to the groups at random, which is too small
    # for a small group that varies more. The second allows for that, and fails where it is silent.
    shuffled = share * (1 - share) * total
    apart = (1 - share) ** 2 * spread + share**2 * (total - spread)
    z = (uses - rate * tokens) / np.sqrt(np.maximum(np.maximum(shuffled, apart), 1e-9))

    found = Contrast(
        uses, z, np.zeros(z.shape, bool), np.zeros(z.shape), writers.ravel().astype(int)
    )
    tested = found.testable[:, None] & (users.sum(axis=0) >= _LEAST_USERS)
    p = ndtr(-z[tested])
    found.holds[tested] = discoveries(p, FALSE_DISCOVERIES)
    differ = found.holds.any() or discoveries(p, _LAX_SHARE).sum() >= _LEAST_LAX
    likely = tested & (z > _HINT_Z) & differ
    group, term = np.nonzero(likely)
    own, others = uses[likely], uses.sum(axis=0)[term] - uses[likely]
    lead = own / (others + 0.5) * (1 - share[group, 0]) / share[group, 0]
    found.strength[likely] = np.sqrt(own) * np.log(lead) * (lead >= LEAST_LEAD)
    found.holds[found.strength == 0] = False
    return found


def _sums(
    counts: sparse.csr_array, length: np.ndarray, writer: np.ndarray, texts: np.ndarray
) -> tuple[list[np.ndarray], list[float]]:
    """Over a group's writers. Per term: uses, their squares, uses times tokens, and users. Then
    the tokens, their squares and the writers."""
    _, who, written = np.unique(writer[texts], return_inverse=True, return_counts=True)
    # The most prolific writers all weigh the same, or they would drown the others.
    prolific = np.sort(written)[-min(_MOST_PROLIFIC, len(written) // 4 + 1) :]
    damped = np.minimum(prolific[:1] / written, 1)[who].astype(np.float32)
    places = who.astype(np.int32), texts.astype(np.int32)
    by_writer = sparse.csr_array((damped, places), (len(written), counts.shape[0])) @ counts
    tokens = np.bincount(who, damped * length[texts], len(written))
    uses, own_tokens = by_writer.data.astype(float), np.repeat(tokens, np.diff(by_writer.indptr))
    per_term = [
        np.bincount(by_writer.indices, weights, counts.shape[1])
        for weights in (uses, uses**2, uses * own_tokens, None)
    ]
    return per_term, [tokens.sum(), float(tokens @ tokens), len(written)]
