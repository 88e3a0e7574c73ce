"""Which languages' stop words to drop."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.features.text.methods.tokens import Terms
from polardash.methods.graph import edge_ends

# A list that covers less of the text shows no language.
_LEAST_SHARE = 0.03
_TEXTS_READ = 10_000
# Fewer matches in a text, or texts in a language, happen by chance among so many lists.
_LEAST_MATCHES = 3


def main_language(terms: Terms, lists: dict[str, set[str]]) -> str | None:
    """The language whose stop words cover most of the text."""
    uses = np.bincount(terms.word, terms.uses, len(terms.words))
    common = np.argsort(-uses, kind="stable")[:1000]
    counted = list(zip(terms.words.take(common).to_pylist(), uses[common], strict=True))
    covered = {
        language: sum(count for word, count in counted if len(word) > 1 and word in listed)
        for language, listed in lists.items()
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > _LEAST_SHARE * uses.sum() else None


def foreign_stop_words(terms: Terms, stop: np.ndarray, lists: list[set[str]]) -> np.ndarray:
    """The words that are mostly used as another language's stop words, beyond the mask `stop`.

    A whole list would take too much: the German one has “war”, and the Spanish one “usa”.
    """
    sample = terms.counts[:: -(-terms.counts.shape[0] // _TEXTS_READ)]
    text, spelling = edge_ends(sample)
    shape = (sample.shape[0], len(terms.words))
    used = sparse.csr_array((np.ones(len(text), np.float32), (text, terms.word[spelling])), shape)
    used = used.sign()
    words = np.flatnonzero((used.sum(axis=0) > 0) & ~stop)
    listed = _membership(terms.words.take(words), lists)
    own, used = used @ stop, used[:, words]
    matches = used @ listed
    language, most = matches.argmax(axis=1), matches.max(axis=1)
    native = own >= most
    foreign = ~native & (most >= _LEAST_MATCHES)
    foreign &= np.bincount(language, foreign)[language] >= _LEAST_MATCHES
    text, word = edge_ends(used)
    as_stop_word = np.bincount(word, foreign[text] & listed[word, language[text]], len(words))
    return words[2 * as_stop_word > (native | foreign) @ used]


def _membership(words: pa.Array, lists: list[set[str]]) -> np.ndarray:
    """Words × lists."""
    entries = pa.array([entry for listed in lists for entry in listed], words.type)
    word = pc.index_in(entries, words).fill_null(len(words)).to_numpy()
    table = np.zeros((len(words) + 1, len(lists)), bool)
    table[word, np.repeat(np.arange(len(lists)), list(map(len, lists)))] = True
    return table[:-1]
