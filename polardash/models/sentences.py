"""Texts as vectors of their meaning, by the English sentence model all-MiniLM-L6-v2."""

import numpy as np

from polardash.models.files import Model, opened
from polardash.models.runner import session

MINI_LM = Model(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("tokenizer.json", "onnx/model.onnx"),
)
SIZE = 384
_BATCH, _LONGEST = 32, 128


class SentenceModel:
    def __init__(self) -> None:
        with opened(MINI_LM) as (tokenizer_file, graph):
            from tokenizers import Padding, Tokenizer, Truncation

            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            tokenizer.truncation, tokenizer.padding = Truncation(_LONGEST), Padding()
            self._tokenizer, self._session = tokenizer.compile(), session(graph)

    def vectors(self, texts: list[str]) -> np.ndarray:
        """A vector of length 1 per text, and zeros for a blank one."""
        vectors = np.zeros((len(texts), SIZE), np.float32)
        # Texts of like length need little padding.
        order = sorted((n for n, t in enumerate(texts) if t.strip()), key=lambda n: len(texts[n]))
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            encoded = self._tokenizer.encode_batch([texts[row] for row in rows])
            ids = np.array([text.ids for text in encoded], np.int64)
            mask = np.array([text.attention_mask for text in encoded], np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask}
            inputs["token_type_ids"] = np.zeros_like(ids)
            total = (self._session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
            vectors[rows] = total / np.linalg.norm(total, axis=1, keepdims=True)
        return vectors
