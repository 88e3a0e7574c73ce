"""Hostility over time, and by topic."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.intervals import Series, banded_lines, dot_rows
from polardash.charts.palette import MEASURE, NEUTRAL
from polardash.charts.wording import percent, shortened
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_noun
from polardash.features.hostility.gaps import gap_sentence
from polardash.features.hostility.hostile_counts import (
    adjective,
    basis,
    exchanges,
    hostile_shares,
    measured,
    posts_link,
    written_posts,
)
from polardash.features.hostility.stages import post_hostility
from polardash.features.posts.periods import periods_of
from polardash.features.topics.signals import TOPIC
from polardash.methods.shares import Shares

_POSTS_PER_PERIOD, _MOST_PERIODS, _MOST_TOPICS = 120, 24, 8


@dataclass(frozen=True)
class _Strand:
    """Posts that are drawn as one series. `addressed` picks them on the page of posts."""

    name: str
    posts: np.ndarray
    addressed: str = ""

    def series(self, study: Study, found: Shares, rows: np.ndarray, filters: list[dict]) -> Series:
        links = [posts_link(study, addressed=self.addressed, **filters[row]) for row in rows]
        is_own = self.addressed == "own"
        values = found.share[rows], found.low[rows], found.high[rows]
        return Series(self.name, *values, links, [NEUTRAL if is_own else MEASURE], is_own)


def _strands(study: Study) -> list[_Strand]:
    """The last is the one that the finding is about."""
    if not gap_sentence(study):
        return [_Strand("All posts", written_posts(study))]
    pairs, noun = exchanges(study), camp_noun(study)
    return [
        _Strand(f"Within a {noun}", pairs.post[pairs.between_camps & ~pairs.crossing], "own"),
        _Strand(f"Between {noun}s", pairs.post[pairs.between_camps & pairs.crossing], "others"),
    ]


@panel(
    "Over time",
    "The share of each period's posts, with a 95% interval. A period needs ten writing accounts. "
    "Click a point to read its posts.",
)
def hostility_over_time(study: Study) -> Answer:
    study = measured(study)
    strands = _strands(study)
    posts = np.concatenate([strand.posts for strand in strands])
    checks = study.get(post_hostility).checks(study.data, strands[-1].posts)
    most = np.clip(np.count_nonzero(checks.chance) // _POSTS_PER_PERIOD, 3, _MOST_PERIODS)
    periods = periods_of(study, posts, int(most))
    rows = np.arange(len(periods.names))
    groups = np.split(periods.period, [len(strands[0].posts)])
    found = [
        hostile_shares(study, s.posts, g, len(rows)) for s, g in zip(strands, groups, strict=False)
    ]
    series = [
        s.series(study, f, rows, periods.filters) for s, f in zip(strands, found, strict=True)
    ]
    finding = _extremes(study, strands[-1], found[-1], periods.phrases, "period")
    chart = banded_lines(periods.middles, periods.names, series, _measure(study))
    table = _table("period", periods.starts, strands, found)
    return Answer(table, chart, finding, basis(study, posts))


@panel(
    "By topic",
    "The share of each topic's posts, with a 95% interval. A topic needs ten writing accounts. "
    "Grim subjects sound negative whoever is addressed, so compare the dots within a row. Click a "
    "dot to read its posts.",
)
def hostility_by_topic(study: Study) -> Answer:
    study = measured(study)
    strands, names = _strands(study), list(TOPIC.labels(study)[1:])
    found = [
        hostile_shares(
            study, one.posts, TOPIC.of_posts(study, one.posts).astype(int) - 1, len(names)
        )
        for one in strands
    ]
    finding = _extremes(study, strands[-1], found[-1], [f"on “{n}”" for n in names], "topic")
    share = found[-1].share
    rows = np.argsort(-share, kind="stable")[: min(_MOST_TOPICS, int(np.sum(~np.isnan(share))))]
    filters = [{"topic": number + 1} for number in range(len(names))]
    series = [s.series(study, f, rows, filters) for s, f in zip(strands, found, strict=True)]
    chart = dot_rows([shortened(names[row], 26) for row in rows], series, _measure(study))
    posts = np.concatenate([strand.posts for strand in strands])
    counted_posts = basis(study, posts[TOPIC.of_posts(study, posts) > 0], "with a topic")
    return Answer(_table("topic", names, strands, found), chart, finding, counted_posts)


def _measure(study: Study) -> str:
    return f"Share that are {adjective(study)}"


def _extremes(study: Study, strand: _Strand, found: Shares, names: list[str], noun: str) -> str:
    """Names the highest and lowest only if they differ by more than any pair might by chance."""
    known = int(np.count_nonzero(~np.isnan(found.share)))
    if known < 2:
        raise Unavailable(f"Fewer than two {noun}s have enough of these posts to be compared.")
    high, low = int(np.nanargmax(found.share)), int(np.nanargmin(found.share))
    posts, word = f"Posts {strand.name.lower()}" if strand.addressed else "Posts", adjective(study)
    if not found.gap(high, low, tests=known * (known - 1) // 2)[1] > 0:
        return f"{posts} are not clearly more {word} in one {noun} than in another."
    return (
        f"{posts} are most often {word} {names[high]} ({percent(found.share[high])}), and "
        f"least {names[low]} ({percent(found.share[low])})."
    )


def _table(key: str, names: list[str], strands: list[_Strand], found: list[Shares]) -> pd.DataFrame:
    parts = [
        pd.DataFrame(
            {key: names, "addressed": strand.name, "share": one.share}
            | {"low": one.low, "high": one.high, "posts": one.items}
        )
        for strand, one in zip(strands, found, strict=True)
    ]
    return pd.concat(parts, ignore_index=True)
