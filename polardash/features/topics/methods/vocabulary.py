"""The words that topics are made of."""

import re
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

_PART_OF_HASHTAG = re.compile(r"[A-ZÀ-Þ]{2,}(?![a-zß-ÿ])|[A-ZÀ-Þ]?[a-zß-ÿ]{3,}")
# “Gro” and “Ko” are seen alone too, but far more rarely than in #NoGroKo.
_LEAST_USE_OF_PART = 0.1


def read_as(
    words: pa.Array, written: pa.Array, is_word: np.ndarray, tags: np.ndarray, texts: np.ndarray
) -> sparse.csr_array:
    """Words × words: what each counts as. `texts` is how many texts have each.

    #vote counts as vote, and #BostonMarathon as itself, Boston and Marathon.
    """

    def find(listed: pa.Array) -> np.ndarray:
        return pc.index_in(pc.utf8_lower(listed), words).fill_null(-1).to_numpy()

    plain = np.flatnonzero(is_word)
    bare = pc.utf8_ltrim(written.take(tags), "#")
    twin = find(bare)
    has_twin = (twin >= 0) & (texts[twin] > 0)
    parts = [_PART_OF_HASHTAG.findall(tag) for tag in bare.to_pylist()]
    tag = np.repeat(tags, np.fromiter(map(len, parts), int))
    part = find(pa.array(chain.from_iterable(parts), words.type))
    real = (part >= 0) & is_word[part] & (texts[part] >= _LEAST_USE_OF_PART * texts[tag])
    whole = np.where(has_twin & is_word[twin], twin, tags)
    pairs = np.r_[plain, tags, tag[real]], np.r_[plain, whole, part[real]]
    return sparse.csr_array((np.ones(len(pairs[0]), np.float32), pairs), (len(words), len(words)))
