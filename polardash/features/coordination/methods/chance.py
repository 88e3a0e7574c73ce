"""Tail probabilities: the binomial, and Chernoff's bound for a block of accounts and items."""

from typing import Any

import numpy as np
from scipy import special

FALSE_DISCOVERIES = 0.01


def at_least(count: np.ndarray, trials: np.ndarray, chance: np.ndarray | float) -> np.ndarray:
    """The probability of `count` or more successes.

    >>> float(at_least(np.array(2), np.array(3), 0.5))
    0.5
    """
    tail = special.betainc(np.maximum(count, 1), trials - count + 1, np.minimum(chance, 1))
    return np.where(count > 0, tail, 1.0)


def block_chance(observed: Any, expected: Any, *choices: tuple[int, Any]) -> np.ndarray:
    """A bound on the chance that any block of this shape is so full. Takes numbers or arrays.

    Each choice is (how many there are, how many the block has). Chernoff's bound for one block is
    multiplied by the number of such blocks, so it holds however the block was found.
    """
    surprise = np.where(observed > expected, special.kl_div(observed, expected), 0)
    for among, chosen in choices:
        ways = -np.log(among + 1) - special.betaln(among - chosen + 1, chosen + 1)
        # The sizes share the error rate too: 1/(k(k − 1)) adds up to 1 over k = 2, 3, …
        surprise = surprise - ways - np.log(np.maximum(chosen * (chosen - 1), 1))
    return np.exp(-np.maximum(surprise, 0))
