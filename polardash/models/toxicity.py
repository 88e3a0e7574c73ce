"""How toxic an English text is, by Unitary's toxic-bert (Hanu and Unitary team, Detoxify)."""

import json
import re

import numpy as np

from polardash.models import bert
from polardash.models.files import Model, opened
from polardash.models.runner import session

TOXIC_BERT = Model(
    "unitary/toxic-bert",
    "4d6c22e74ba2fdd26bc4f7238f50766b045a0d94",
    ("config.json", "vocab.txt", "model.safetensors"),
)
LONGEST = 256
# Handles go, so that a score follows what was said and not to whom.
_UNREAD = re.compile(r"(?:https?://|\bwww\.)\S+|(?<!\w)@\w+(?:[.@-]\w+)*")


class ToxicityModel:
    def __init__(self) -> None:
        with opened(TOXIC_BERT) as (config_file, vocabulary, weights):
            from safetensors.numpy import load_file
            from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

            config = json.loads(config_file.read_bytes())
            words = vocabulary.read_text("utf-8").split("\n")
            tokenizer = Tokenizer(models.WordPiece(vocabulary))
            tokenizer.normalizer = normalizers.BertNormalizer()
            tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
            self._tokenizer = tokenizer.compile()
            self._start, self._end = words.index("[CLS]"), words.index("[SEP]")
            self._toxic = config["label2id"]["toxic"]
            self._session = session(bert.classifier(load_file(weights), config))

    def read(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds that each text is toxic, and how many of its word pieces were read."""
        tokens = [self._tokens(text) for text in texts]
        logits = [self._session.run(None, {"tokens": ids})[0][0, self._toxic] for ids in tokens]
        return np.array(logits, np.float32), np.array([len(ids) for ids in tokens])

    def _tokens(self, text: str) -> np.ndarray:
        pieces = self._tokenizer.encode(_UNREAD.sub(" ", text)).ids[:LONGEST]
        return np.array([self._start, *pieces, self._end], np.int64)
