"""Stages that cut the conversation into windows and measure each one."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.core.dataset import NONE, REPOST, Dataset, Ties
from polardash.core.privacy import fixed_terms
from polardash.core.scope import Scope
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.camp_stages import AccountCamps
from polardash.features.camps.stages import Scores
from polardash.features.controversy.methods.nulls import TIES_ACROSS_DRAWS
from polardash.features.debates.agreement import AgreeingTies
from polardash.features.ideology.rating_stages import LinkRatings
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import WordKinds
from polardash.features.text.word_kinds import HASHTAG, WORD
from polardash.features.timeline.methods import structure
from polardash.features.timeline.methods import window_controversy as divide
from polardash.features.timeline.methods.drift import Drift, drift
from polardash.features.timeline.methods.lexicon import Lexicon, lexicon_by_window
from polardash.features.timeline.span import time_span, timed_ties, window_units
from polardash.methods.counting import marked
from polardash.methods.windows import Windows, calendar_windows, suitable_unit
from polardash.parallel import spread

DRIFT_WINDOWS = 20
TIME_SHUFFLES = 4
FEWEST_NULLS, MOST_NULLS = 4, 8


@dataclass(frozen=True)
class WindowMeasures:
    """Per measure, a value per window, and what chance would give there."""

    observed: dict[str, np.ndarray]
    expected: dict[str, np.ndarray]
    core_accounts: int
    sampled_words: int


@dataclass(frozen=True)
class RewiredConversations:
    """A row per draw: the two ends of each timed tie, and each account's side."""

    source: np.ndarray
    target: np.ndarray
    side: np.ndarray


@dataclass(frozen=True)
class ScoreDrift:
    windows: Windows
    dimensions: dict[str, Drift]


def _windows(data: Dataset, unit: str) -> Windows:
    if unit not in (units := window_units(data)):
        raise Unavailable(f"For this span of time, the window must be one of {', '.join(units)}.")
    return calendar_windows(*time_span(data), unit, data.facts.timezone)


@stage("Cutting time into windows", text=fixed_terms)
def timeline(data: Dataset, option_window: str) -> Windows:
    return _windows(data, option_window or window_units(data)[0])


def _selected(scope: Scope, window: np.ndarray) -> np.ndarray:
    return marked(scope.posts, len(window)) & (window >= 0)


@stage("Measuring each window", text=fixed_terms)
def window_measures(
    data: Dataset,
    scope: Scope,
    timeline: Windows,
    relation: str,
    seed: int,
    scores: Scores | None = None,
    account_camps: AccountCamps | None = None,
    terms: Terms | None = None,
    word_kinds: WordKinds | None = None,
) -> WindowMeasures:
    posts, count, actual = data.posts, len(timeline), timeline.of_sorted(data.posts.time)
    chosen = _selected(scope, actual)
    rows, timed = np.flatnonzero(chosen), np.flatnonzero(actual >= 0)
    camp = account_camps.camp if account_camps else np.zeros(data.account_count, np.int8)
    side = scores.side if scores else np.zeros(data.account_count, np.int8)
    everyone = timed_ties(data, relation)
    core = structure.core_accounts(
        posts.time[np.r_[timed, everyone.post]],
        np.r_[posts.author[timed], everyone.target],
        data.account_count,
    )
    ties, replies = (t.where(chosen[t.post]) for t in (everyone, timed_ties(data, "reply")))
    ties = ties if data.facts.directed else ties.both_ways()

    visits = structure.visits(actual[rows], posts.author[rows], count)

    def measure(window: np.ndarray, visits: tuple[np.ndarray, np.ndarray]) -> dict[str, np.ndarray]:
        found = structure.participation(*visits, core, count)
        for name, t in (("crossing", ties), ("reply_crossing", replies)):
            ends = camp[t.source], camp[t.target]
            found[name] = structure.crossing(window[t.post], *ends, t.weight, count)
        return found | structure.core_and_periphery(
            window[ties.post], ties.source, ties.target, ties.weight, core, count
        )

    def shuffled(random: np.random.Generator) -> np.ndarray:
        window = actual.copy()
        window[rows] = window[rows[structure.shuffled_within(posts.kind[rows], random)]]
        return window

    observed, random = measure(actual, visits), np.random.default_rng(seed)
    draws = [
        measure(shuffled(random), structure.traded_visits(*visits, count, random))
        for _ in range(TIME_SHUFFLES)
    ]
    expected = {name: np.mean([draw[name] for draw in draws], axis=0) for name in observed}
    if terms is None or word_kinds is None:
        return WindowMeasures(observed, expected, int(core.sum()), 0)
    content = terms.by_word[:, np.isin(word_kinds.kind, (WORD, HASHTAG))]
    found = _lexicon(data, rows, timeline, side, content, seed)
    observed |= {"vocabulary": found.distance}
    observed |= dict(zip(("entropy_first_side", "entropy_second_side"), found.entropy, strict=True))
    expected |= {"vocabulary": found.floor}
    return WindowMeasures(observed, expected, int(core.sum()), found.words)


def _lexicon(
    data: Dataset,
    rows: np.ndarray,
    timeline: Windows,
    side: np.ndarray,
    content: sparse.csr_array,
    seed: int,
) -> Lexicon:
    """A text counts once in a window, for the side of the account that wrote it."""
    posts, count = data.posts, len(timeline)
    writer = np.where(posts.kind[rows] == REPOST, posts.target[rows], posts.author[rows])
    usable = (posts.text[rows] != NONE) & (writer != NONE) & (side[writer] != 0)
    rows, right = rows[usable], side[writer[usable]] > 0
    window = timeline.of_sorted(posts.time[rows])
    window, key = structure.visits(window, 2 * posts.text[rows] + right, count)
    return lexicon_by_window(content[key // 2], window, 2 * (key % 2) - 1, count, seed)


@stage("Rewiring the conversation for the null")
def rewired_conversations(
    agreeing_ties: AgreeingTies,
    data: Dataset,
    timeline: Windows,
    scores: Scores,
    relation: str,
    seed: int,
) -> RewiredConversations:
    ties = timed_ties(data, relation)
    if len(ties.post) < 2 * divide.FEWEST_TIES_PER_SIDE:
        raise Unavailable("Too few ties between accounts have a time to measure controversy.")
    count = int(np.clip(TIES_ACROSS_DRAWS // len(ties.post), FEWEST_NULLS, MOST_NULLS))
    # Sides that were fitted to the network flatter it, so each draw gets sides fitted to itself.
    fitted = any(source.name == "network" and source.weight for source in scores.sources)

    window = timeline.of(data.posts.time[ties.post])
    directed, accounts = data.facts.directed, data.account_count
    fixed = None if fitted else scores.side

    def draw(draw_seed: int) -> tuple[np.ndarray, ...]:
        ends = divide.rewired_in_time(window, ties.source, ties.target, directed, draw_seed)
        return (*ends, divide.sides_afresh(*ends, accounts, draw_seed) if fixed is None else fixed)

    draws = spread(draw, np.random.default_rng(seed).integers(2**31, size=count).tolist())
    return RewiredConversations(*map(np.array, zip(*draws, strict=True)))


@stage("Measuring controversy in each window")
def window_controversy(
    data: Dataset,
    scope: Scope,
    timeline: Windows,
    scores: Scores,
    rewired_conversations: RewiredConversations,
    relation: str,
) -> np.ndarray:
    """A column per window. Row 0 is observed, and the others are the null's draws."""
    ties, null = timed_ties(data, relation), rewired_conversations
    window = timeline.of_sorted(data.posts.time)
    keep, count, directed = _selected(scope, window)[ties.post], len(timeline), data.facts.directed

    def score(conversation: tuple[np.ndarray, np.ndarray, np.ndarray]) -> np.ndarray:
        source, target, side = conversation
        these = Ties(ties.post, source, target, ties.weight).where(keep)
        these = these if directed else these.both_ways()
        return divide.controversy_by_window(
            window[these.post], these.source, these.target, side, count
        )

    draws = zip(null.source, null.target, null.side, strict=True)
    return np.array(spread(score, [(ties.source, ties.target, scores.side), *draws]))


@stage("Following the scores' drift", text=fixed_terms)
def window_drift(
    data: Dataset, link_ratings: LinkRatings, option_window: str, seed: int
) -> ScoreDrift:
    """By default in coarse windows, because a score needs several links."""
    units = window_units(data)
    coarse = suitable_unit(*time_span(data), DRIFT_WINDOWS, units[0])
    windows = _windows(data, option_window or (coarse if coarse in units else units[0]))
    rows = np.arange(*data.posts.time.searchsorted(windows.edges[[0, -1]]))
    window, author = windows.of_sorted(data.posts.time[rows]), data.posts.author[rows]
    dimensions = {}
    for name in link_ratings.rating:
        links, total = link_ratings.per_post(data, name)
        dimensions[name] = drift(window, author, links[rows], total[rows], len(windows), seed)
    return ScoreDrift(windows, dimensions)
