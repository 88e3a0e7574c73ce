"""The stages that prepare texts for finding topics and for the map: words, a sample, vectors."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, Dataset
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.text.origin_stages import Origins
from polardash.features.text.stages import Terms, WordKinds
from polardash.features.text.word_kinds import HASHTAG, WORD
from polardash.features.topics.methods import neighbours, placing
from polardash.features.topics.methods.model import most_topics
from polardash.features.topics.methods.vocabulary import read_as
from polardash.methods import factors
from polardash.models.multilingual import sentence_vectors

SAMPLED_TEXTS, LINKED_TEXTS, MAPPED_TEXTS = 20_000, 6000, 2500
_MOST_WORDS = 20_000
# Sentence models blur names and hashtags, which the words' own vectors keep.
_WEIGHT_OF_WORDS = 0.5
_UNREAD = r"(?:https?://|\bwww\.)\S+|(?:\bRT )?@[\w.]+:?|#"


@dataclass(frozen=True)
class Material:
    """`counts` is texts × words, 0 or 1, and `word` is each column's place among the Terms' words.

    `thread` is each text's, or −1. `sample` lists texts in random order, without near-copies.
    """

    counts: sparse.csr_array
    word: np.ndarray
    thread: np.ndarray
    sample: np.ndarray


@dataclass(frozen=True)
class Vectors:
    """A row for each of the sample's first texts."""

    rows: np.ndarray


@dataclass(frozen=True)
class TextMap:
    """`place` has two coordinates, from 0 to 1, for each of `texts`."""

    texts: np.ndarray
    place: np.ndarray


@stage("Choosing the words of topics")
def topic_material(
    data: Dataset, terms: Terms, word_kinds: WordKinds, text_origins: Origins, seed: int
) -> Material:
    texts = np.diff(terms.texts_by_word.indptr)
    is_word = (word_kinds.kind == WORD) & ~word_kinds.filler
    tags = np.flatnonzero((word_kinds.kind == HASHTAG) & (texts > 1))
    counts = terms.by_word @ read_as(terms.words, terms.usual_spelling, is_word, tags, texts)
    counts.data[:] = 1

    originals = text_origins.originals
    shuffled = np.random.default_rng(seed).permutation(originals)
    # A text of one word tells nothing of which words go together.
    sample = shuffled[np.diff(counts.indptr)[shuffled] > 1][:SAMPLED_TEXTS]
    used = np.bincount(counts[sample].indices, minlength=len(terms.words))
    common = np.argsort(-used, kind="stable")[:_MOST_WORDS]
    word = np.sort(common[used[common] >= (3 if len(sample) > 500 else 2)])
    counts = counts[:, word]
    return Material(counts, word, _threads(data), sample[np.diff(counts.indptr)[sample] > 0])


@stage("Comparing texts")
def text_vectors(data: Dataset, topic_material: Material, topic_model: str, seed: int) -> Vectors:
    sample = topic_material.sample
    counts = topic_material.counts[sample]
    if most_topics(counts) < 2:
        raise Unavailable("There is too little text to compare posts by what they say.")
    weighted = factors.tf_idf(counts)(counts)
    in_context = neighbours.with_context(weighted, topic_material.thread[sample])
    vectors = neighbours.latent_vectors(in_context, seed)[:LINKED_TEXTS]
    if topic_model == "embeddings":
        meaning = _meaning(data.texts.take(sample[:LINKED_TEXTS]))
        vectors = factors.unit_rows(np.c_[meaning, _WEIGHT_OF_WORDS * vectors])
    return Vectors(vectors)


@stage("Mapping posts by meaning")
def text_map(topic_material: Material, text_vectors: Vectors, seed: int) -> TextMap:
    vectors = neighbours.smoothed(text_vectors.rows)[:MAPPED_TEXTS]
    return TextMap(topic_material.sample[: len(vectors)], placing.place(vectors, seed))


def _meaning(texts: pa.Array) -> np.ndarray:
    """Less what all the texts share."""
    vectors = sentence_vectors(pc.replace_substring_regex(texts, _UNREAD, " ").to_pylist())
    return factors.unit_rows(vectors - vectors.mean(axis=0))


def _threads(data: Dataset) -> np.ndarray:
    """The thread in which each text was first posted, if it has other texts."""
    thread = np.full(len(data.texts) + 1, NONE, np.int32)
    if isinstance(column := data.post_columns.get("thread"), pa.DictionaryArray):
        thread[data.posts.text[::-1]] = column.indices.fill_null(NONE).to_numpy()[::-1]
    thread = thread[:-1]
    return np.where(np.bincount(thread + 1)[thread + 1] > 1, thread, NONE)
