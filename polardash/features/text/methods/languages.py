"""The language of each text, by py3langid's naive Bayes model of byte sequences.

Its evidence adds up, so each distinct word is read once and a text sums its words. A short text
leans to the languages of the rest: the prior is each language's share of this data set.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
from scipy import sparse

UNKNOWN = -1
_LONGEST_WORD = 40
_TEXTS_SAMPLED, _ROUNDS, _TEXTS_AT_ONCE = 5000, 8, 100_000
# A word's byte sequences overlap, so naive Bayes counts the same evidence several times.
_OVERLAP = 4
# No one word, such as a foreign name, counts against a language by more than these log-odds.
_MOST_AGAINST = 4.0
# Spoken forms and old stages that the model tells from the written standard.
_WRITTEN_AS = {"wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar", "hbo": "he", "grc": "el"}


@dataclass(frozen=True)
class _Model:
    """An automaton that finds the byte sequences, and their log-likelihood in each language."""

    moves: np.ndarray
    row: np.ndarray
    feature: np.ndarray
    likelihood: np.ndarray
    codes: list[str]


def identify(counts: sparse.csr_array, words: pa.Array) -> tuple[np.ndarray, list[str]]:
    """From texts × words: each text's place in a list of ISO 639 codes, or UNKNOWN without words.

    >>> words = pa.array(["wir", "wählen", "morgen", "we", "vote", "tomorrow"])
    >>> place, codes = identify(sparse.csr_array(np.kron(np.eye(2), np.ones(3))), words)
    >>> [codes[n] for n in place]
    ['de', 'en']
    """
    model = _model()
    sample = counts[:: -(-counts.shape[0] // _TEXTS_SAMPLED)]
    evidence = _evidence(model, words)
    prior = _log_shares(sample[np.diff(sample.indptr) > 0] @ evidence)
    best = np.concatenate(
        [
            (counts[first : first + _TEXTS_AT_ONCE] @ evidence + prior).argmax(axis=1)
            for first in range(0, counts.shape[0], _TEXTS_AT_ONCE)
        ]
    )
    codes, place = np.unique(model.codes, return_inverse=True)
    return np.where(np.diff(counts.indptr) > 0, place[best], UNKNOWN), codes.tolist()


def sequences_in(words: pa.Array) -> sparse.csr_array:
    """Words × the model's byte sequences, with all words stepping through the automaton at once."""
    model = _model()
    spaced = np.array([f" {word} ".encode() for word in words.to_pylist()], f"S{_LONGEST_WORD}")
    letters = spaced.view(np.uint8).reshape(len(words), _LONGEST_WORD)
    word, state, found = np.arange(len(words)), np.zeros(len(words), int), []
    for place in range(_LONGEST_WORD):
        going = letters[word, place] > 0
        word, state = word[going], state[going]
        state = model.moves[model.row[state], letters[word, place]]
        found.append(np.array([word, model.feature[state]])[:, model.feature[state] >= 0])
    pairs = np.hstack(found)
    shape = (len(words), len(model.likelihood))
    return sparse.csr_array((np.ones(pairs.shape[1], np.float32), tuple(pairs)), shape)


def _evidence(model: _Model, words: pa.Array) -> np.ndarray:
    """Words × languages: log-odds against the word's likeliest language."""
    sequences = sequences_in(words)
    used = np.flatnonzero(np.bincount(sequences.indices, minlength=sequences.shape[1]))
    scores = sequences[:, used] @ model.likelihood[used].astype(np.float32)
    scores -= scores.max(axis=1, keepdims=True)
    scores /= _OVERLAP
    return np.maximum(scores, -_MOST_AGAINST, out=scores)


def _log_shares(scores: np.ndarray) -> np.ndarray:
    """Each language's share of the texts, by expectation–maximisation."""
    from scipy.special import softmax

    prior = np.zeros(scores.shape[1], np.float32)
    for _ in range(_ROUNDS):
        prior = np.log(softmax(scores + prior, axis=1).sum(axis=0) + 0.01)
    return prior


@cache
def _model() -> _Model:
    from py3langid.langid import MODEL_DIR, MODEL_FILE
    from py3langid.modelio import load_model

    likelihood, _, codes, moves, row, feature = load_model(MODEL_DIR / MODEL_FILE)
    real = [place for place, code in enumerate(codes) if code != "zxx"]
    return _Model(
        np.asarray(moves).reshape(-1, 256),
        np.asarray(row),
        np.array(feature),
        likelihood[:, real],
        [_WRITTEN_AS.get(codes[place], codes[place]) for place in real],
    )
