"""Stages that compare two periods: who changed side, and who changed community."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from polardash.core.dataset import NONE, Dataset, Ties
from polardash.core.settings import RELATIONS
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.stages import Scores
from polardash.features.debates.agreement import AgreeingTies
from polardash.features.switchers.methods.consensus import consensus
from polardash.features.switchers.methods.moves import Moves, Placement, moves, placement
from polardash.features.switchers.methods.switching import Switching, find_switching
from polardash.features.timeline.methods.structure import shuffled_within
from polardash.features.timeline.span import time_span, timed_ties
from polardash.methods.graph import Graph, adjacency, sizeable_components
from polardash.methods.layout import layout
from polardash.methods.windows import DAY, day_start

PERIOD_OPTIONS = ("before_from", "before_to", "after_from", "after_to")
# A shorter conversation is divided by the clock.
DAYS_FOR_DATES = 7
# Each draw finds both periods' communities again, so large graphs get one.
_TIES_ACROSS_DRAWS, _MOST_DRAWS = 60_000, 3


@dataclass(frozen=True)
class Periods:
    """The first and the last second of each, both included."""

    before: tuple[int, int]
    after: tuple[int, int]

    def of(self, times: np.ndarray) -> np.ndarray:
        """0 for the first period, 1 for the second, and −1 outside them."""
        inside = [(times >= first) & (times <= last) for first, last in (self.before, self.after)]
        return np.select(inside, [0, 1], -1)


@dataclass(frozen=True)
class PeriodNetwork:
    graph: Graph
    placed: Placement


@dataclass(frozen=True)
class CommunityMoves:
    """`leaders` has a row per community, from 1: its two most endorsed accounts, or NONE."""

    moves: Moves
    leaders: np.ndarray


def read_periods(data: Dataset, *days: str, within: tuple[int, int] | None = None) -> Periods:
    """From the values of PERIOD_OPTIONS. What is not given makes two halves of the time span.

    `within` is the first and the last second that the periods may hold.
    """
    first, last = within or time_span(data)
    if first == last:
        raise Unavailable("All the posts have the same time, so there are no periods to compare.")
    start, early_end, late_start, end = (
        _instant(data, day, closing=place % 2 == 1) for place, day in enumerate(days)
    )
    start, end = first if start is None else start, last if end is None else end
    if within:
        start, end = max(start, first), min(end, last)
    if early_end is None:
        early_end = (_middle(data, start, end) if late_start is None else late_start) - 1
    late_start = early_end + 1 if late_start is None else late_start
    if not start <= early_end < late_start <= end:
        raise InputError(
            "Each period must start before it ends, and the first must end before the second."
            + (" Both must reach into the filter's dates." if within else "")
        )
    return Periods((start, early_end), (late_start, end))


def _middle(data: Dataset, start: int, end: int) -> int:
    """The midnight nearest to it, or in a short span the minute, so that a picker can show it."""
    middle = (start + end + 1) // 2
    if end - start >= DAYS_FOR_DATES * DAY:
        return day_start(data.local(middle + DAY // 2).date(), data.facts.timezone)
    minute = (middle + 30) // 60 * 60
    return minute if start < minute <= end else middle


def _instant(data: Dataset, given: str, closing: bool) -> int | None:
    """The first second of a day or of a minute, or its last."""
    if not given:
        return None
    try:
        moment = datetime.fromisoformat(given)
    except ValueError:
        raise InputError(
            f"Write a period's ends as 2020-11-03 or 2020-11-03T18:30, not as “{given}”."
        ) from None
    if closing and len(given) <= len("2020-11-03"):
        moment = moment.replace(hour=23, minute=59)
    if closing and len(given) <= len("2020-11-03T18:30"):
        moment = moment.replace(second=59)
    return int(moment.replace(tzinfo=moment.tzinfo or ZoneInfo(data.facts.timezone)).timestamp())


@stage("Choosing the periods")
def periods(
    data: Dataset,
    option_before_from: str,
    option_before_to: str,
    option_after_from: str,
    option_after_to: str,
) -> Periods:
    return read_periods(
        data, option_before_from, option_before_to, option_after_from, option_after_to
    )


def period_ties(data: Dataset, periods: Periods, relation: str) -> tuple[Ties, np.ndarray]:
    """The ties within the periods, and each one's period."""
    ties = timed_ties(data, relation)
    period = periods.of(data.posts.time[ties.post])
    for place, name in enumerate(("first", "second")):
        if not (period == place).any():
            raise Unavailable(f"The {name} period has no {RELATIONS[relation]} between accounts.")
    return ties.where(period >= 0), period[period >= 0]


@stage("Comparing each account's sides")
def side_switching(
    agreeing_ties: AgreeingTies,
    data: Dataset,
    periods: Periods,
    scores: Scores,
    relation: str,
    seed: int,
) -> Switching:
    ties, period = period_ties(data, periods, relation)
    if not data.facts.directed:
        ties, period = ties.both_ways(), np.tile(period, 2)
    sided = scores.side[ties.target] != 0
    ties = ties.where(sided)
    return find_switching(ties.source, scores.side[ties.target], ties.weight, period[sided], seed)


def _network(data: Dataset, ties: Ties, method: str, resolution: float, seed: int) -> PeriodNetwork:
    graph = sizeable_components(ties.source, ties.target, ties.weight, data.facts.directed)
    found = consensus(graph, method, resolution, seed)
    return PeriodNetwork(graph, placement(graph, found, data.account_count))


@stage("Finding each period's communities")
def period_networks(
    data: Dataset, periods: Periods, relation: str, method: str, resolution: float, seed: int
) -> list[PeriodNetwork]:
    ties, period = period_ties(data, periods, relation)
    return [_network(data, ties.where(period == p), method, resolution, seed) for p in (0, 1)]


@stage("Matching the communities")
def community_moves(period_networks: list[PeriodNetwork]) -> CommunityMoves:
    """A community keeps the leaders of the period in which it first shows."""
    found = moves(*(network.placed for network in period_networks))
    leaders = np.full((found.label.max() + 1, 2), NONE)
    for network, label in zip(period_networks[::-1], found.label[::-1], strict=True):
        graph = network.graph
        ranked = graph.accounts[np.lexsort((-graph.received, label[graph.accounts]))]
        place = np.arange(len(ranked)) - np.searchsorted(label[ranked], label[ranked])
        leaders[label[ranked]] = NONE
        leaders[label[ranked][place < 2], place[place < 2]] = ranked[place < 2]
    return CommunityMoves(found, leaders)


@stage("Finding communities with time shuffled")
def shuffled_fates(
    data: Dataset, periods: Periods, relation: str, method: str, resolution: float, seed: int
) -> np.ndarray:
    """Draws × accounts, after each account's ties are dealt out again between the periods."""
    ties, period = period_ties(data, periods, relation)
    random, fates = np.random.default_rng(seed), []
    for _ in range(int(np.clip(_TIES_ACROSS_DRAWS // len(period), 1, _MOST_DRAWS))):
        dealt = period[shuffled_within(ties.source, random)]
        networks = [
            _network(data, ties.where(dealt == p), method, resolution, seed) for p in (0, 1)
        ]
        fates.append(moves(*(network.placed for network in networks)).fate)
    return np.array(fates)


@stage("Drawing each period's map")
def period_positions(
    period_networks: list[PeriodNetwork], seed: int, scores: Scores | None = None
) -> list[np.ndarray]:
    """The second map is mirrored if that leaves its accounts closer to where they were."""
    graphs = [network.graph for network in period_networks]
    early, late = (
        layout(adjacency(graph.weights), seed, scores.side[graph.accounts] if scores else None)
        for graph in graphs
    )
    _, old, new = np.intersect1d(graphs[0].accounts, graphs[1].accounts, return_indices=True)
    return [
        early,
        late * np.where((early[old] * late[new]).sum(axis=0) < 0, -1, 1).astype(np.float32),
    ]
