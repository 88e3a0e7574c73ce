"""The stage that lists whom each post speaks to."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import NONE, Dataset
from polardash.core.stage import stage

WAYS = {"reply": 1, "quote": 2, "mention": 3}


@dataclass(frozen=True)
class Addresses:
    """Each pair of a post and an account that it addresses, once. `way` is one of WAYS.

    A reply or quote that also names its target counts as the reply or quote.
    """

    post: np.ndarray
    target: np.ndarray
    way: np.ndarray


@stage("Finding whom each post addresses")
def addresses(data: Dataset) -> Addresses:
    ties = [data.ties(relation) for relation in WAYS]
    post, target = np.concatenate([t.post for t in ties]), np.concatenate([t.target for t in ties])
    way = np.repeat(np.array([*WAYS.values()], np.int8), [len(t.post) for t in ties])
    _, first = np.unique(post.astype(np.int64) * data.account_count + target, return_index=True)
    first = first[data.posts.text[post[first]] != NONE]
    return Addresses(post[first], target[first], way[first])
