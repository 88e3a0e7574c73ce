"""Texts in some fifty languages as vectors of their meaning, by a sentence model."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from polardash.models import bert
from polardash.models.files import Model, opened
from polardash.models.runner import cores, session

MULTILINGUAL = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("config.json", "tokenizer.json", "model.safetensors"),
)
_LONGEST = 128
_WORD_VECTORS = "embeddings.word_embeddings.weight"


def sentence_vectors(texts: list[str]) -> np.ndarray:
    """A vector of length 1 per text."""
    with opened(MULTILINGUAL) as (config_file, tokenizer_file, weights_file):
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.truncation, tokenizer.padding = Truncation(_LONGEST), None
        tokens = [encoded.ids for encoded in tokenizer.compile().encode_batch(texts)]
        # Word vectors are most of the model, and these texts use few of them.
        used, rows = np.unique(np.concatenate(tokens), return_inverse=True)
        weights = load_file(weights_file)
        weights[_WORD_VECTORS] = weights[_WORD_VECTORS][used]
        graph = bert.encoder(weights, json.loads(config_file.read_bytes()))
        # Short texts are too little work to share, so each core takes its own.
        model = session(graph, threads=1)

    def read(text: np.ndarray) -> np.ndarray:
        return model.run(None, {"tokens": text})[0][0]

    with ThreadPoolExecutor(cores()) as pool:
        each = np.split(rows.astype(np.int64), np.cumsum(list(map(len, tokens)))[:-1])
        vectors = np.array(list(pool.map(read, each)))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
