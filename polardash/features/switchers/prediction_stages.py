"""Stages that predict switching. The features see nothing but the first period's posts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.switchers.methods.boosting import FEWEST_CASES, Skill, cross_validate
from polardash.features.switchers.methods.graph_features import graph_features
from polardash.features.switchers.methods.moves import CHANGED
from polardash.features.switchers.methods.switching import Switching
from polardash.features.switchers.stages import CommunityMoves, PeriodNetwork, Periods, period_ties
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import WordKinds
from polardash.features.text.word_kinds import HASHTAG, WORD
from polardash.features.timeline.methods.structure import visits
from polardash.features.topics.methods import model
from polardash.methods.windows import DAY

RANKS = ("pagerank", "reverse_pagerank")
USUAL_TOPICS = 10
_FEWEST_TO_COMPARE = 5

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class EarlyTopics:
    """Each account's posts on each topic, and the places of its top words among the Terms'."""

    posts: Features
    words: list[np.ndarray]


@dataclass(frozen=True)
class Forecast:
    """Of the judged accounts. `features` names the columns of the fullest model.

    `skills` is empty with too few switchers. A rank test is Kolmogorov and Smirnov's D, its p, and
    +1 where the switchers rank lower.
    """

    outcome: np.ndarray
    skills: dict[str, Skill]
    features: list[str]
    ranks: Features
    rank_tests: dict[str, tuple[float, float, int]]


def first_period_posts(data: Dataset, periods: Periods) -> np.ndarray:
    return np.flatnonzero(periods.of(data.posts.time) == 0)


def activity_features(data: Dataset, periods: Periods) -> Features:
    rows, posts, count = first_period_posts(data, periods), data.posts, data.account_count
    author, day = posts.author[rows], (posts.time[rows] - periods.before[0]) // DAY
    return {
        "posts": np.bincount(author, posts.weight[rows], count),
        "reposts": np.bincount(author, posts.weight[rows] * (posts.kind[rows] == REPOST), count),
        "active days": np.bincount(visits(day, author, day.max() + 1)[1], minlength=count),
    }


@stage("Describing the first period's network", text=fixed_terms)
def first_period_graph_features(
    data: Dataset, periods: Periods, period_networks: list[PeriodNetwork], relation: str, seed: int
) -> Features:
    """A value per account. The PageRanks are in multiples of the mean."""
    ties, period = period_ties(data, periods, relation)
    ties = ties.where(period == 0) if data.facts.directed else ties.where(period == 0).both_ways()
    present, ends = np.unique(np.r_[ties.source, ties.target], return_inverse=True)
    weights = sparse.csr_array(
        (ties.weight.astype(float), tuple(ends.reshape(2, -1))), (len(present),) * 2
    )
    features = {}
    for name, values in graph_features(weights, seed).items():
        features[name] = np.zeros(data.account_count, np.float32)
        features[name][present] = values * (len(present) if name in RANKS else 1)
    # Numbered by size within the first period, so that trees can part the large ones.
    return features | {"community": period_networks[0].placed.label}


@stage("Finding the first period's topics", text=fixed_terms)
def first_period_topics(
    data: Dataset,
    periods: Periods,
    terms: Terms,
    word_kinds: WordKinds,
    topic_model: str,
    topic_count: int,
    seed: int,
) -> EarlyTopics:
    """Fitted afresh, because the Topics page has also read the second period."""
    rows = first_period_posts(data, periods)
    rows = rows[data.posts.text[rows] != NONE]
    texts, text = np.unique(data.posts.text[rows], return_inverse=True)
    words = np.flatnonzero(np.isin(word_kinds.kind, (WORD, HASHTAG)))
    counts = terms.by_word[texts][:, words].sign()
    columns = model.modelled_words(counts)
    counts = counts[:, columns].sorted_indices()
    if (count := min(topic_count or USUAL_TOPICS, model.most_topics(counts))) < 2:
        raise Unavailable("The first period has too little text to find topics.")
    found = model.fit(counts, topic_model, count, seed)
    author, topic = data.posts.author[rows], found.topic[text]
    posts = {
        f"topic {n + 1}": np.bincount(author[topic == n], minlength=data.account_count).astype(
            np.int32
        )
        for n in range(len(found.words))
    }
    return EarlyTopics(posts, [words[columns[top[:2]]] for top in found.words])


@stage("Predicting who switches", text=fixed_terms)
def switch_forecast(
    data: Dataset,
    periods: Periods,
    first_period_graph_features: Features,
    community_moves: CommunityMoves,
    option_predict: str,
    seed: int,
    side_switching: Switching | None = None,
    first_period_topics: EarlyTopics | None = None,
) -> Forecast:
    if option_predict == "community" or not (option_predict or side_switching):
        rows = np.flatnonzero(community_moves.moves.fate)
        outcome = community_moves.moves.fate[rows] == CHANGED
    elif side_switching is None:
        raise Unavailable("Changes of side cannot be told here, so none can be predicted.")
    else:
        rows, outcome = side_switching.accounts, side_switching.switched
    graph = first_period_graph_features
    sets = {"activity": activity_features(data, periods), "graph": graph}
    if first_period_topics:
        sets |= {"topics": first_period_topics.posts, "both": graph | first_period_topics.posts}
    fullest, rarer = list(sets)[-1], min(outcome.sum(), (~outcome).sum())
    skills = {
        name: cross_validate(
            np.column_stack([v[rows] for v in f.values()]), outcome, seed, name == fullest
        )
        for name, f in sets.items()
        if rarer >= FEWEST_CASES
    }
    ranks = {name: graph[name][rows] for name in RANKS}
    tests = {n: _rank_test(v, outcome) for n, v in ranks.items() if rarer >= _FEWEST_TO_COMPARE}
    return Forecast(outcome, skills, list(sets[fullest]), ranks, tests)


def _rank_test(rank: np.ndarray, outcome: np.ndarray) -> tuple[float, float, int]:
    from scipy.stats import ks_2samp

    test = ks_2samp(rank[outcome], rank[~outcome], method="asymp")
    return float(test.statistic), float(test.pvalue), int(test.statistic_sign)
