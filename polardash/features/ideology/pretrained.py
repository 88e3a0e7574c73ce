"""Accounts as vectors of a pretrained sentence model: the optional extra `models`."""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.methods.factors import unit_rows
from polardash.models.sentences import SIZE, SentenceModel

# The model reads about a hundred texts a second, and an account's mean soon settles.
TEXTS_PER_ACCOUNT = 20


class Embedder:
    """Gives each account the mean vector of its texts. Each text is encoded once."""

    def __init__(self, texts: pa.Array, outlet_names: list[str]) -> None:
        names = "".join(rf"|\b{re.escape(name)}\b" for name in outlet_names)
        self._unread = rf"(?i)(?:https?://|\bwww\.)\S+|[#@][\pL\pN_]+{names}"
        self._texts = texts
        self._vectors: dict[int, np.ndarray] = {}

    def __call__(self, posted: sparse.csr_array) -> np.ndarray:
        """From accounts × texts, reading an even sample of each account's texts."""
        count = np.diff(posted.indptr)
        place = np.arange(posted.nnz) - np.repeat(posted.indptr[:-1], count)
        stride = np.repeat(-(-count // TEXTS_PER_ACCOUNT), count)
        sample = posted.copy()
        sample.data[place % stride > 0] = 0
        sample.eliminate_zeros()
        rows = np.unique(sample.indices)
        new = np.array([row for row in rows if row not in self._vectors], np.int64)
        cleaned = pc.replace_substring_regex(self._texts.take(new), self._unread, " ")
        encoded = self._model.vectors(cleaned.to_pylist())
        self._vectors.update(zip(new.tolist(), encoded, strict=True))
        vectors = np.array([self._vectors[row] for row in rows], np.float32).reshape(-1, SIZE)
        return unit_rows(sample[:, rows] @ vectors)

    @cached_property
    def _model(self) -> SentenceModel:
        return SentenceModel()
