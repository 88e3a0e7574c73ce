"""Phrases and names: runs of two to four words that belong together.

Two words do if they follow each other far more often than by chance, by normalised pointwise
mutual information. Stop words may stand between them. A longer run must also hold most uses of
its parts, so “Amy Coney Barrett” is a phrase and “health care workers” is not.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.features.text.methods.breaking import APART, HYPHEN
from polardash.methods.counting import marked, occurrences

LONGEST = 4
LEAST_ASSOCIATION, LEAST_SHARE_OF_PARTS = 0.5, 0.6


@dataclass(frozen=True)
class Stream:
    """Tokens in order. `joints` is APART wherever no phrase may go on to the next token."""

    word: np.ndarray
    joints: np.ndarray
    word_count: int


def learn(stream: Stream, is_stop: np.ndarray, least_uses: int) -> np.ndarray:
    """Phrases × LONGEST words, filled up with −1: the commoner first, and each before its parts.

    >>> word = np.array([0, 1, 2, 0, 1, 3, 0, 1, 4])
    >>> joints = np.tile([0, 0, APART], 3)
    >>> learn(Stream(word, joints, 5), np.zeros(9, bool), least_uses=3).tolist()
    [[0, 1, -1, -1]]
    """
    word, joints = stream.word, stream.joints
    uses = occurrences(word, stream.word_count)
    # The run that starts at each token, as a number among the runs of the present length.
    run, run_uses = np.where(uses[word] >= least_uses, word, -1), uses
    found, ranks, run_rank = [], [], np.zeros(len(uses))
    for length in range(2, LONGEST + 1):
        places = np.flatnonzero((run[:-1] >= 0) & (run[1:] >= 0) & (joints[:-1] != APART))
        keys = pa.array(run[places].astype(np.int64) * len(run_uses) + run[places + 1])
        longer = keys.dictionary_encode().indices.to_numpy()
        longer_uses = np.bincount(longer)
        common = longer_uses[longer] >= least_uses
        places, longer = places[common], longer[common]

        span = places + np.arange(length)[:, None]
        hyphenated = np.bincount(longer, (joints[span[:-1]] == HYPHEN).all(axis=0))
        # One use of each run stands for all. A word that is a stop word there usually is one.
        example = np.zeros(len(hyphenated), int)
        example[longer] = np.arange(len(longer))
        runs = np.flatnonzero(marked(longer, len(hyphenated)))
        span, together = span[:, example[runs]], longer_uses[runs]
        stop = is_stop[span]
        associated = _association(together, uses[word[span[0]]], uses[word[span[-1]]], len(word))
        whole = together >= LEAST_SHARE_OF_PARTS * run_uses[run[span[:2]]].max(axis=0)
        bound = (associated >= LEAST_ASSOCIATION) & ~stop[0] & ~stop[-1]
        bound &= whole | stop[1:-1].all(axis=0)
        bound |= (2 * hyphenated[runs] > together) & ~stop.all(axis=0) & _ends(joints, span)
        words = np.full((LONGEST, np.count_nonzero(bound)), -1, np.int32)
        words[:length] = word[span[:, bound]]
        rank = np.maximum(run_rank[run[span[:2]]].max(axis=0), together * bound) + 0.1
        found.append(words.T)
        ranks.append(rank[bound])

        run, run_uses = np.full(len(word), -1, np.int32), longer_uses
        run_rank = np.zeros(len(longer_uses))
        run[places], run_rank[runs] = longer, rank
    phrases = np.vstack(found)
    phrases = phrases[np.lexsort((*phrases.T, -np.concatenate(ranks)))]
    # What a longer phrase leaves of “Amy Coney” is too little to stand alone.
    return phrases[occurrences(locate(stream, phrases)[1], len(phrases)) >= least_uses]


def locate(stream: Stream, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where phrases start, and which. Of two that overlap, the one listed first stands."""
    word, joints = stream.word, stream.joints
    places = np.flatnonzero(marked(phrases[:, 0], stream.word_count)[word]).astype(np.int32)
    run, prefix, going = word[places], phrases[:, 0], np.arange(len(phrases))
    starts, which = [], []
    for length in range(2, LONGEST + 1):
        more = phrases[going, length - 1] >= 0
        going, prefix = going[more], prefix[more]
        keys = prefix.astype(np.int64) * stream.word_count + phrases[going, length - 1]
        known, prefix = np.unique(keys, return_inverse=True)
        linked = joints[places + length - 2] != APART
        places, run = places[linked], run[linked]
        keys = run.astype(np.int64) * stream.word_count + word[places + length - 1]
        run = pc.index_in(keys, pa.array(known)).fill_null(-1).to_numpy()
        places, run = places[run >= 0], run[run >= 0]
        complete = lengths(phrases)[going] == length
        phrase = np.full(len(known), -1)
        phrase[prefix[complete]] = going[complete]
        starts.append(places[phrase[run] >= 0])
        which.append(phrase[run][phrase[run] >= 0])
    return _without_overlaps(np.concatenate(starts), np.concatenate(which), phrases, len(word))


def lengths(phrases: np.ndarray) -> np.ndarray:
    return np.count_nonzero(phrases >= 0, axis=1)


def covered(starts: np.ndarray, length: np.ndarray) -> np.ndarray:
    """LONGEST × phrases: the places of each phrase's words, with the last one repeated."""
    return starts + np.minimum(np.arange(LONGEST)[:, None], length - 1)


def _association(
    together: np.ndarray, first: np.ndarray, last: np.ndarray, tokens: int
) -> np.ndarray:
    """1 for words that only occur together, and 0 for independent ones."""
    return np.log(together / first * tokens / last) / np.log((tokens + 1) / together)


def _ends(joints: np.ndarray, span: np.ndarray) -> np.ndarray:
    """Whether no hyphen leads into the run or out of it."""
    return (joints[span[0] - 1] != HYPHEN) & (joints[span[-1]] != HYPHEN)


def _without_overlaps(
    starts: np.ndarray, which: np.ndarray, phrases: np.ndarray, tokens: int
) -> tuple[np.ndarray, np.ndarray]:
    span = covered(starts, lengths(phrases)[which])
    rank = np.empty(len(starts), np.int32)
    rank[np.lexsort((starts, which))] = np.arange(len(starts))
    stands, waiting = np.zeros(len(starts), bool), np.arange(len(starts))
    best, taken = np.empty(tokens, np.int32), np.zeros(tokens, bool)
    # Chains of overlaps are short, unless a word is repeated, and then its rest stays single.
    for _ in range(LONGEST):
        best[span[:, waiting]] = len(starts)
        for places in span[:, waiting]:
            np.minimum.at(best, places, rank[waiting])
        first = waiting[(best[span[:, waiting]] == rank[waiting]).all(axis=0)]
        stands[first], taken[span[:, first]] = True, True
        waiting = waiting[~taken[span[:, waiting]].any(axis=0)]
    return starts[stands], which[stands]
