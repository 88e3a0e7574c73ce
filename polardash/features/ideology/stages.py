"""Stages that score every account on each dimension of the domain list, and group them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.ideology import pretrained
from polardash.features.ideology.methods import classifiers
from polardash.features.ideology.methods.classifiers import Method
from polardash.features.ideology.methods.grouping import groups
from polardash.features.ideology.methods.training_labels import cut_offs, labels
from polardash.features.ideology.methods.validation import (
    Trial,
    best_scores,
    cross_validate,
    ranked,
    score_all,
)
from polardash.features.ideology.rating_stages import LinkRatings
from polardash.features.text.methods.links import site_name
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import WordKinds
from polardash.features.text.word_kinds import HASHTAG, WORD

# What an account wrote says more about it than what it passed on.
OWN_POST_WEIGHT = 3
_MOST_HIDDEN = 2 / 3


@dataclass(frozen=True)
class Dimension:
    """Scores run from −1 to +1, with NaN for none.

    `score` is from the first method in `used` that covers the account, and `source` is that
    method's place there. `links` is the mean rating of three or more links.
    """

    score: np.ndarray
    source: np.ndarray
    links: np.ndarray
    by_method: dict[str, np.ndarray]
    trials: dict[str, Trial]
    used: list[str]
    labelled: tuple[int, int]
    outlets: tuple[int, int]


@dataclass(frozen=True)
class Groups:
    """Each account's group, from 1, and the groups' names. Entry 0 stands for no group."""

    group: np.ndarray
    names: list[str]

    @property
    def slugs(self) -> list[str]:
        """The names as the filter spells them."""
        return [name.lower().replace(" ", "-") for name in self.names]


@dataclass(frozen=True)
class _Content:
    """What the methods may read: no link, no mention and no outlet's name."""

    data: Dataset
    tags: sparse.csr_array
    embed: Callable[[sparse.csr_array], np.ndarray]
    seed: int

    def methods(self, readable: np.ndarray, asked: np.ndarray) -> dict[str, Method]:
        """The methods, knowing only the posts in a mask, for the accounts in another."""
        data, count = self.data, self.data.account_count
        ties = data.ties("repost")
        ties = ties.where(readable[ties.post]).both_ways()
        graph = sparse.csr_array((ties.weight, (ties.source, ties.target)), (count, count))
        posted, row = classifiers.distinct_rows(_posted(data, readable & asked[data.posts.author]))
        tags, tag_row = classifiers.distinct_rows(posted @ self.tags)
        vectors = self.embed(posted)
        return {
            "network": classifiers.propagation(graph),
            "hashtag_bag": classifiers.hashtag_bag(tags, tag_row[row]),
            "hashtag_lda": classifiers.hashtag_lda(tags, tag_row[row], self.seed),
            "embedding": classifiers.regression(
                vectors, np.count_nonzero(vectors, axis=1) > 0, row
            ),
        }


@stage("Scoring ideology", text=fixed_terms)
def ideology_scores(
    data: Dataset,
    link_ratings: LinkRatings,
    outlet_sites: np.ndarray,
    terms: Terms,
    word_kinds: WordKinds,
    embedding: str,
    seed: int,
) -> dict[str, Dimension]:
    content = _content(data, link_ratings, terms, word_kinds, embedding, seed)
    everything, hidden = np.ones(len(data.posts), bool), _hidden_posts(data, link_ratings, seed)
    tested = {n: link_ratings.per_account(data, n, hidden).mean() for n in link_ratings.rating}
    testable = ~np.isnan(list(tested.values())).all(axis=0)
    # The pretrained model fills the cores by itself.
    with ThreadPoolExecutor(1 if embedding == "pretrained" else 2) as pool:
        blind, informed = pool.map(content.methods, (~hidden, everything), (testable, data.authors))

    def dimension(name: str) -> Dimension:
        outlet_rating = np.append(link_ratings.rating[name], np.nan)[outlet_sites]
        outlets = labels(outlet_rating, cut_offs(outlet_rating))
        trials = cross_validate(_seeded(blind, outlets), tested[name], seed)
        links = link_ratings.per_account(data, name, everything).mean()
        label = labels(links, cut_offs(links))
        odds = score_all(_seeded(informed, outlets), label, np.arange(data.account_count))
        by_method = {method: np.tanh(values / 2) for method, values in odds.items()}
        score, source = best_scores(by_method, used := ranked(trials))
        by_method = {method: values.astype(np.float32) for method, values in by_method.items()}
        return Dimension(
            score, source, links, by_method, trials, used, _per_pole(label), _per_pole(outlets)
        )

    with ThreadPoolExecutor(3) as pool:
        return dict(zip(link_ratings.rating, pool.map(dimension, link_ratings.rating), strict=True))


@stage("Grouping accounts by ideology", text=fixed_terms)
def ideology_groups(data: Dataset, ideology_scores: dict[str, Dimension]) -> Groups:
    scores = {name: dimension.score for name, dimension in ideology_scores.items()}
    found = Groups(*groups(scores, data.account_count))
    if not found.group.any():
        raise Unavailable(
            "Groups need a political, science or moderacy score, and no method predicts one better "
            "than the baseline here. More posts with rated links would help."
        )
    return found


def _content(
    data: Dataset, ratings: LinkRatings, terms: Terms, kinds: WordKinds, embedding: str, seed: int
) -> _Content:
    linked = data.domains["domain"].filter(ratings.sites.sum(axis=0) > 0).to_pylist()
    names = sorted({site_name(domain) for domain in linked} - {""})
    naming = pc.is_in(pc.utf8_ltrim(terms.words, "#"), pa.array(names, terms.words.type))
    kind = np.where(naming.to_numpy(zero_copy_only=False), NONE, kinds.kind)
    words, tags = (terms.by_word[:, np.flatnonzero(kind == k)].sign() for k in (WORD, HASHTAG))
    if embedding == "pretrained":
        return _Content(data, tags, pretrained.Embedder(data.texts, names), seed)
    return _Content(
        data, tags, lambda posted: classifiers.learnt_embedding(posted, words, seed), seed
    )


def _posted(data: Dataset, readable: np.ndarray) -> sparse.csr_array:
    """Accounts × texts. Posting a text again adds nothing."""
    posts, shape = data.posts, (data.account_count, len(data.texts))
    readable = readable & (posts.text != NONE)
    own, any_kind = (
        sparse.csr_array((np.ones(r.sum(), np.float32), (posts.author[r], posts.text[r])), shape)
        for r in (readable & (posts.kind != REPOST), readable)
    )
    return any_kind.sign() + (OWN_POST_WEIGHT - 1) * own.sign()


def _hidden_posts(data: Dataset, ratings: LinkRatings, seed: int) -> np.ndarray:
    """The posts that give the test's labels, and that no method under test may read.

    Even without its link, a reposted text would tell a method which link an account shared. Where
    nearly all posts have a link, half of those texts are hidden, so that some are left to read.
    """
    linking = np.append(np.diff(ratings.sites.indptr) > 0, False)
    if linking[data.posts.text].mean() > _MOST_HIDDEN:
        linking &= np.random.default_rng(seed).random(len(linking)) < 0.5
    return linking[data.posts.text]


def _seeded(known: dict[str, Method], outlets: np.ndarray) -> dict[str, Method]:
    """Propagation twice: from the outlets' accounts alone, and from the labelled ones as well."""
    spread = known["network"]
    from_outlets = spread(outlets, np.arange(len(outlets)))
    return {
        "outlets": lambda label, rows: from_outlets[rows],
        **known,
        "network": lambda label, rows: spread(np.where(outlets, outlets, label), rows),
    }


def _per_pole(label: np.ndarray) -> tuple[int, int]:
    return int(np.sum(label < 0)), int(np.sum(label > 0))
