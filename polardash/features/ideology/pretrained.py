"""Accounts as vectors of a pretrained sentence model: the optional extra `embeddings`."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.errors import InputError
from polardash.methods.factors import unit_rows

MODEL, SIZE = "Xenova/all-MiniLM-L6-v2", 384
# The model reads about a hundred texts a second, and an account's mean soon settles.
TEXTS_PER_ACCOUNT = 20
_BATCH, _LONGEST = 32, 128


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
        self._vectors.update(zip(new.tolist(), self.encode(cleaned.to_pylist()), strict=True))
        vectors = np.array([self._vectors[row] for row in rows], np.float32).reshape(-1, SIZE)
        return unit_rows(sample[:, rows] @ vectors)

    def encode(self, texts: list[str]) -> np.ndarray:
        """A vector of length 1 per text, and zeros for a blank one."""
        tokenizer, session = self._model
        vectors = np.zeros((len(texts), SIZE), np.float32)
        # Texts of like length need little padding.
        order = sorted((n for n, t in enumerate(texts) if t.strip()), key=lambda n: len(texts[n]))
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            encoded = tokenizer.encode_batch([texts[row] for row in rows])
            ids = np.array([text.ids for text in encoded], np.int64)
            mask = np.array([text.attention_mask for text in encoded], np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            vectors[rows] = unit_rows((session.run(None, inputs)[0] * mask[..., None]).sum(axis=1))
        return vectors

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        # InputError, not Unavailable, which would be stored and outlast the installation.
        try:
            import onnxruntime
            from huggingface_hub import hf_hub_download
            from tokenizers import Padding, Tokenizer, Truncation
        except ImportError:
            raise InputError(
                "The pretrained model is an extra: pip install 'polardash[embeddings]'."
            ) from None
        try:
            files = [hf_hub_download(MODEL, name) for name in ("tokenizer.json", "onnx/model.onnx")]
        except OSError as error:
            raise InputError(f"{MODEL} could not be downloaded from Hugging Face.") from error
        tokenizer = Tokenizer.from_file(files[0])
        tokenizer.truncation, tokenizer.padding = Truncation(_LONGEST), Padding()
        onnxruntime.disable_telemetry_events()
        return tokenizer.compile(), onnxruntime.InferenceSession(
            files[1], providers=["CPUExecutionProvider"]
        )
