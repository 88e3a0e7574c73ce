"""The stage that reads each text as words and phrases."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import Dataset
from polardash.core.privacy import HIDDEN, SMALLEST_GROUP, Veil
from polardash.core.stage import stage
from polardash.features.text.methods import phrases as finder
from polardash.features.text.methods.breaking import APART, JOINTS, NOTHING, as_mask, broken
from polardash.features.text.methods.tokens import BATCH_TEXTS, Terms
from polardash.features.text.origin_stages import Origins
from polardash.features.text.stages import Languages, WordKinds
from polardash.features.text.stop_words import filler_of
from polardash.features.text.word_kinds import STOP, WORD

_TEXTS_LEARNT = 40_000
# A phrase is in three texts at least, and in more as chance gets more tries.
_LEAST_USES, _TEXTS_PER_USE = 3, 5000


@dataclass(frozen=True)
class Phrases:
    """`counts` is texts × terms: the Terms' words, and then the phrases.

    A word within a phrase counts for the phrase alone, and a text's stop words not at all.
    `telling` marks the words and phrases that are more than filler. Per phrase, `written` is its
    usual spelling and `authors` how many accounts posted it.
    """

    counts: sparse.csr_array
    telling: np.ndarray
    written: pa.Array
    authors: np.ndarray

    def spellings(self, terms: Terms) -> pa.Array:
        """Of each column of `counts`."""
        return pa.concat_arrays([terms.usual_spelling, self.written])


def is_common(veil: Veil, term: str, authors: int) -> bool:
    """Whether pseudonyms let a word or phrase through.

    More than two words begin to quote a post, unless they are a title such as Paris Climate Accord.
    """
    words = [token for run in term.split() for token in broken(run).tokens]
    if authors < SMALLEST_GROUP or (len(words) > 2 and not term.istitle()):
        return False
    # Common words may make a name together.
    return HIDDEN not in map(veil.word, map(" ".join, [words, *pairwise(words)]))


def _common_phrases(veil: Veil, phrases: Phrases) -> Phrases:
    pairs = zip(phrases.written.to_pylist(), phrases.authors, strict=True)
    shown = [phrase if is_common(veil, phrase, authors) else HIDDEN for phrase, authors in pairs]
    return replace(phrases, written=pa.array(shown, phrases.written.type))


@stage("Finding phrases", text=_common_phrases)
def text_phrases(
    data: Dataset,
    terms: Terms,
    word_kinds: WordKinds,
    text_languages: Languages,
    text_origins: Origins,
) -> Phrases:
    def read(texts: np.ndarray) -> tuple[finder.Stream, np.ndarray, np.ndarray, np.ndarray]:
        places, text = terms.places(texts)
        word, joints = terms.word[terms.sequence[places]], terms.joints[places]
        apart = ~may_join[word]
        joints[apart | np.roll(apart, -1)] = APART
        stop = word_kinds.is_stop(word, text_languages.language[text])
        return finder.Stream(word, joints, len(terms.words)), stop, places, text

    may_join = np.isin(word_kinds.kind, (STOP, WORD))
    # A text and its copies count once, or every sentence of a campaign would be a phrase.
    originals = text_origins.originals
    sample = originals[:: -(-len(originals) // _TEXTS_LEARNT)]
    stream, stop, places, _ = read(sample)
    phrases = finder.learn(stream, stop, max(_LEAST_USES, len(sample) // _TEXTS_PER_USE))
    written = _usual_spellings(terms, phrases, places, *finder.locate(stream, phrases))

    parts = []
    for first in range(0, terms.text_count, BATCH_TEXTS):
        texts = np.arange(first, min(first + BATCH_TEXTS, terms.text_count), dtype=np.int32)
        stream, left_out, _, text = read(texts)
        starts, which = finder.locate(stream, phrases)
        left_out[finder.covered(starts, finder.lengths(phrases)[which])] = True
        left_out[starts], stream.word[starts] = False, len(terms.words) + which
        pairs = stream.word[~left_out], text[~left_out] - first
        shape = (len(terms.words) + len(phrases), len(texts))
        # Turned, because each term's texts are in order already.
        turned = sparse.csr_array((np.ones(len(pairs[0]), np.float32), pairs), shape)
        parts.append(turned.T.tocsr())

    counts = sparse.vstack(parts, format="csr")
    telling = may_join & ~word_kinds.always_stop & ~word_kinds.filler
    in_phrase = np.append(telling & (word_kinds.kind == WORD), False)[phrases]
    # ICU leaves some Chinese filler in two pieces.
    filler = pa.array(set().union(*map(filler_of, word_kinds.languages)), written.type)
    says_more = in_phrase.any(axis=1) & ~as_mask(pc.is_in(written, filler))
    authors = _authors(data, counts[:, len(terms.words) :])
    return Phrases(counts, np.r_[telling, says_more], written, authors)


def _authors(data: Dataset, counts: sparse.csr_array) -> np.ndarray:
    posts = np.flatnonzero(np.append(np.diff(counts.indptr) > 0, False)[data.posts.text])
    pairs = data.posts.author[posts], data.posts.text[posts]
    shape = (data.account_count, counts.shape[0])
    posted = sparse.csr_array((np.ones(len(posts), np.float32), pairs), shape)
    return np.bincount((posted @ counts).indices, minlength=counts.shape[1])


def _usual_spellings(
    terms: Terms, phrases: np.ndarray, places: np.ndarray, starts: np.ndarray, which: np.ndarray
) -> pa.Array:
    """Each phrase as it is most often written, from its uses at `places[starts]`."""
    length = finder.lengths(phrases)[which]
    span = places[finder.covered(starts, length)]
    joints, parts = pa.array(JOINTS, terms.spellings.type), []
    for step, place in enumerate(span):
        parts.append(pc.if_else(step < length, terms.spellings.take(terms.sequence[place]), ""))
        parts.append(joints.take(np.where(step < length - 1, terms.joints[place], NOTHING)))
    uses = pc.binary_join_element_wise(*parts, joints[NOTHING]).dictionary_encode()
    spelling = uses.indices.to_numpy()
    order = np.lexsort((spelling, -np.bincount(spelling)[spelling], which))
    return uses.dictionary.take(spelling[order[np.diff(which[order], prepend=-1) != 0]])
