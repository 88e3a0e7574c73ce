"""The random order in which texts are offered for labelling, and what sample that makes.

A text waits an exponential time at a rate of its number of posts, so the order is that of drawing
posts at random. The time comes from the text itself, and so holds when other posts are added.
"""

from hashlib import blake2b

import numpy as np
import pyarrow as pa

# Of the start of the order, so much must be answered for it to count as a random sample.
_ANSWERED = 0.97
_BATCH = 100_000


def digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest()


def waiting_times(texts: pa.Array, copies: np.ndarray) -> np.ndarray:
    """Infinite for a text without posts."""
    batches = (texts[start : start + _BATCH].to_pylist() for start in range(0, len(texts), _BATCH))
    numbers = np.frombuffer(b"".join(b"".join(map(digest, batch)) for batch in batches), "<u8")
    with np.errstate(divide="ignore"):
        return -np.log(((numbers >> 12) + 0.5) / 2**52) / copies


def chances_of_drawn(times: np.ndarray, copies: np.ndarray, answered: np.ndarray) -> np.ndarray:
    """In order of waiting time: the chance that each answered text had to be drawn, or 0.

    Answers beyond a gap, which added posts leave, are no part of the sample until it is filled.

    >>> answered = np.array([True, True, False, True])
    >>> chances_of_drawn(np.log([1.1, 1.5, 2, 3]), np.array([1, 2, 1, 1]), answered).tolist()
    [0.5, 0.75, 0.0, 0.0]
    """
    places = np.arange(1, len(times) + 1)
    size = places[answered & (np.cumsum(answered) >= _ANSWERED * places)].max(initial=0)
    chance = -np.expm1(-copies * np.append(times, np.inf)[size])
    return np.where(answered & (places <= size), chance, 0)
