"""Stages for ties that need not mean agreement: replies, quotes, and ties with a sign."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.core.dataset import NO_TIME, NONE, REPLY, REPOST, Dataset, Ties
from polardash.core.privacy import fixed_terms
from polardash.core.settings import RELATIONS
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.debates.methods import pattern as patterns
from polardash.features.debates.methods.hidden import Hidden
from polardash.features.debates.methods.pairs import Pairs, Replies, pair_up
from polardash.features.debates.methods.pattern import Pattern
from polardash.features.debates.methods.reply_sides import (
    DebateSides,
    opposing,
    reply_sides,
    telling_words,
)
from polardash.features.debates.methods.voices import Voices
from polardash.features.debates.threads import Threads, threads_of
from polardash.features.text.stages import Terms

_PERIODS = 20


@dataclass(frozen=True)
class Exchanges:
    """The ties to be tested. `sign` is ±1 where the data gives it, and 0 elsewhere.

    With `positive_only`, the negative ones are no part of the network that other pages show.
    """

    ties: Ties
    sign: np.ndarray
    signed: bool
    positive_only: bool = False


@dataclass(frozen=True)
class Debate:
    """How the ties run, and the sides if opponents meet in them."""

    pattern: Pattern
    hidden: Hidden
    sides: DebateSides | None
    positive_only: bool = False

    @property
    def ties_agree(self) -> bool:
        """Whether the network's ties may be taken for agreement, as reposts are."""
        return self.positive_only or self.pattern.kind == patterns.WITHIN


@stage("Collecting replies")
def exchanges(data: Dataset, relation: str) -> Exchanges:
    """Unavailable at once for plain reposts, so that what follows costs them nothing."""
    if relation == "repost" and data.opposes is not None:
        ties = data.ties_of_any_sign(relation)
        return Exchanges(ties, np.where(data.opposes[ties.post], -1, 1), True, positive_only=True)
    if relation in ("repost", "mention"):
        raise Unavailable(
            f"Only replies and quotes are tested for a debate, not {RELATIONS[relation]}."
        )
    ties = data.ties(relation)
    if not len(ties.post):
        raise Unavailable(f"This data set has no {RELATIONS[relation]} between accounts.")
    sign = np.zeros(len(ties.post))
    if data.opposes is not None:
        sign = data.post_columns["sign"].fill_null(0).to_numpy()[ties.post]
    return Exchanges(ties, sign, signed=bool(np.mean(sign != 0) > 0.5))


@stage("Following threads")
def threads(data: Dataset) -> Threads:
    return threads_of(data)


@stage("Testing for a debate", text=fixed_terms)
def debate(
    exchanges: Exchanges,
    data: Dataset,
    threads: Threads,
    sides_from: str,
    seed: int,
    terms: Terms | None = None,
) -> Debate:
    return judge_exchanges(exchanges, data, threads, None if sides_from == "ties" else terms, seed)


def on_known_sides(
    exchanges: Exchanges, data: Dataset, threads: Threads, side: np.ndarray, seed: int
) -> tuple[Pattern, Hidden]:
    return patterns.known_pattern(_pairs(exchanges, data, threads, seed), side)


def judge_exchanges(
    exchanges: Exchanges, data: Dataset, threads: Threads, terms: Terms | None, seed: int
) -> Debate:
    pairs, accounts = _pairs(exchanges, data, threads, seed), data.account_count
    if exchanges.signed:
        found, hidden = patterns.signed_pattern(pairs, accounts, seed)
        sides = reply_sides(pairs, accounts, seed, None) if found.opposed else None
        return Debate(found, hidden, sides, exchanges.positive_only)
    wording = None
    if terms and len(pairs) >= patterns.FEWEST_PAIRS:
        wording = telling_words(pairs, accounts, _voices(data, threads, terms), seed)
    found, hidden = patterns.reply_pattern(pairs, accounts, seed, wording)
    sides = reply_sides(opposing(pairs), accounts, seed, wording) if found.opposed else None
    return Debate(found, hidden, sides)


def _pairs(exchanges: Exchanges, data: Dataset, threads: Threads, seed: int) -> Pairs:
    ties = exchanges.ties
    time, thread = data.posts.time[ties.post], threads.thread[ties.post]
    # Accounts also meet because they are there at one time, so periods stand in for threads.
    period = np.where(time == NO_TIME, 0, ties.post.astype(np.int64) * _PERIODS // len(data.posts))
    meeting = np.where(thread == NONE, len(threads.starter) + period, thread)
    starter = threads.starter_of(ties.post)
    replies = Replies(ties.source, ties.target, ties.weight, exchanges.sign, time, meeting, starter)
    return pair_up(replies, seed)


def _voices(data: Dataset, threads: Threads, terms: Terms) -> Voices:
    posts = data.posts
    written = np.flatnonzero((posts.kind != REPOST) & (posts.text != NONE))
    row = np.full(len(posts) + 1, NONE)
    row[written] = np.arange(len(written))
    author = posts.author[written]
    role = 2 * (author == threads.starter_of(written)) + (posts.kind[written] & REPLY > 0)
    # A reply's mention of its target would give the hidden tie away.
    by_word, mentions = terms.by_word, terms.starting_with("@")
    kept = (by_word.indices < mentions.start) | (by_word.indices >= mentions.stop)
    words = sparse.csr_array((kept, by_word.indices, by_word.indptr), by_word.shape)
    words = words[posts.text[written]]
    words.eliminate_zeros()
    return Voices(words, author, row[data.parents[written]], threads.thread[written], role)
