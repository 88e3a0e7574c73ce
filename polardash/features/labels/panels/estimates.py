"""Each category's share of the posts, by camp and over time, with its interval."""

from itertools import combinations

import numpy as np
import pandas as pd

from polardash.charts.intervals import Series, banded_lines, dot_rows, with_interval
from polardash.charts.palette import COLORS, MEASURE, category_tone
from polardash.charts.plots import Chart
from polardash.charts.wording import counted, percent, shortened
from polardash.core.dataset import NONE, REPOST
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_noun, camps_by_number, post_camps, shown_camps
from polardash.features.labels.questions import key_of
from polardash.features.labels.signals import POST_LABEL
from polardash.features.labels.stages import ExtendedLabels, extended_labels
from polardash.features.posts.periods import periods_of
from polardash.methods.shares import FEWEST, Checks, Shares, shares

_MEASURE = "Share of posts"
_LABELS_PER_PERIOD, _MOST_PERIODS, _MOST_LINES = 40, 24, 4


@panel(
    "What share of posts is in each category",
    "A classifier gives every post its likeliest label. Its shares are then corrected by its "
    "errors on your random sample, so a weak classifier widens the 95% intervals and does not bias "
    "them. A camp needs ten labelled posts. Click a dot for the posts that were given that label; "
    "they include the classifier's errors.",
    wide=True,
)
def label_shares(study: Study) -> Answer:
    study = study.without(POST_LABEL.name)
    found, posts = study.get(extended_labels), _counted_posts(study)
    overall = _shares(study, posts, np.zeros(len(posts), int), 1)
    if np.isnan(overall[0].share[0]):
        return _uncorrected(study, found, posts)
    series = [_series(study, "All posts", overall, 0, MEASURE)]
    finding = _leading(found, overall)
    if camps := camps_by_number(study)[1:]:
        by_camp = _shares(study, posts, post_camps(study)[posts].astype(int) - 1, len(camps))
        known = [camp for camp in shown_camps(study) if by_camp[0].share[camp.number - 1] >= 0]
        series += [
            _series(study, camp.name, by_camp, camp.number - 1, camp.color, camp=camp.number)
            for camp in known
        ]
        if len(known) > 1:
            places = [f"from {camp.phrase}" for camp in camps]
            finding += f" {_widest_gap(found, by_camp, places, f'{camp_noun(study)}s')}"
    return Answer(_table(found, series), _rows(found, series), finding, _basis(found, posts))


def _uncorrected(study: Study, found: ExtendedLabels, posts: np.ndarray) -> Answer:
    count = len(found.categories)
    share = np.bincount(found.label[posts], minlength=count + 1)[1:] / len(posts)
    unknown = np.full(count, np.nan)
    series = [Series("Uncorrected", share, unknown, unknown, _links(study, found), [MEASURE], True)]
    cause = "too few of these posts are in the random sample"
    if found.is_uneven:
        cause = f"the posts that have a label in “{found.question}” are no random sample"
    finding = f"The shares cannot be estimated yet: {cause}. Label more posts on this page."
    basis = f"the classifier's own labels for {counted(len(posts), 'post')}, which may be far off"
    return Answer(_table(found, series), _rows(found, series), finding, basis)


@panel(
    "Over time",
    "The commonest categories, each period corrected by the labelled posts in it, with 95% "
    "intervals. More labels give shorter periods.",
)
def labels_over_time(study: Study) -> Answer:
    study = study.without(POST_LABEL.name)
    found, posts = study.get(extended_labels), _counted_posts(study)
    most = np.clip(_labelled(found, posts) // _LABELS_PER_PERIOD, 2, _MOST_PERIODS)
    periods = periods_of(study, posts, int(most))
    by_period = _shares(study, posts, periods.period, len(periods.names))
    if np.count_nonzero(~np.isnan(by_period[0].share)) < 2:
        raise Unavailable(f"Shares over time need two periods with {FEWEST} sampled labels each.")
    series = [
        Series(
            name,
            one.share,
            one.low,
            one.high,
            [_links(study, found, **dates)[place] for dates in periods.filters],
            [COLORS[category_tone(place + 1)]],
        )
        for place, (name, one) in enumerate(zip(found.categories, by_period, strict=True))
    ]
    table = pd.concat(
        pd.DataFrame(
            {"period": periods.starts, "category": one.name}
            | {"share": one.share, "low": one.low, "high": one.high}
        )
        for one in series
    )
    drawn = sorted(series, key=lambda one: -np.nansum(one.share))[:_MOST_LINES]
    chart = banded_lines(periods.middles, periods.names, drawn, _MEASURE)
    finding = _widest_gap(found, by_period, periods.phrases, "periods")
    return Answer(table.reset_index(drop=True), chart, finding, _basis(found, posts))


def _counted_posts(study: Study) -> np.ndarray:
    posts, all_posts = selected_posts(study), study.data.posts
    keep = all_posts.text[posts] != NONE
    if not study.get(extended_labels).sample.has_reposts:
        keep &= all_posts.kind[posts] != REPOST
    if not keep.any():
        raise Unavailable("None of these posts has a text of its own.")
    return posts[keep]


def _shares(study: Study, posts: np.ndarray, group: np.ndarray, groups: int) -> list[Shares]:
    """Per category. Groups below 0 are left out."""
    found = study.get(extended_labels)
    sample, posts, group = found.sample, posts[group >= 0], group[group >= 0]
    _, drawn, place = np.intersect1d(posts, sample.posts, assume_unique=True, return_indices=True)
    (label, unit), chance = np.zeros((2, len(posts)), int), np.zeros(len(posts))
    label[drawn], unit[drawn], chance[drawn] = (
        sample.label[place],
        sample.unit[place],
        sample.chance[place],
    )
    predicted = found.predicted[study.data.posts.text[posts]].T
    return [
        shares(Checks(one, label == number, chance, unit), group, groups)
        for number, one in enumerate(predicted, 1)
    ]


def _links(study: Study, found: ExtendedLabels, **filters: str | int) -> list[str]:
    keys = map(key_of, found.categories)
    return [study.selection.link("posts", post_label=key, **filters) for key in keys]


def _series(
    study: Study, name: str, estimates: list[Shares], group: int, color: str, **filters: int
) -> Series:
    share, low, high = np.array([(s.share, s.low, s.high) for s in estimates])[..., group].T
    return Series(
        name, share, low, high, _links(study, study.get(extended_labels), **filters), [color]
    )


def _rows(found: ExtendedLabels, series: list[Series]) -> Chart:
    return dot_rows([shortened(name, 26) for name in found.categories], series, _MEASURE)


def _table(found: ExtendedLabels, series: list[Series]) -> pd.DataFrame:
    parts = [
        pd.DataFrame(
            {"group": one.name, "category": found.categories}
            | {"share": one.share, "low": one.low, "high": one.high}
        )
        for one in series
    ]
    return pd.concat(parts, ignore_index=True)


def _leading(found: ExtendedLabels, overall: list[Shares]) -> str:
    most = int(np.argmax([one.share[0] for one in overall]))
    figure = with_interval(overall[most].share[0], overall[most].low[0], overall[most].high[0])
    return f"About {figure} of posts fall under “{found.categories[most]}”."


def _widest_gap(
    found: ExtendedLabels, estimates: list[Shares], places: list[str], plural: str
) -> str:
    """The clearest difference between two groups, if it holds among all that could be named."""
    pairs = list(combinations(np.flatnonzero(~np.isnan(estimates[0].share)).tolist(), 2))
    # Two categories mirror each other, and are one test.
    tests = len(pairs) * (len(estimates) if len(estimates) > 2 else 1)
    margin, category, more, less = max(
        (one.gap(more, less, tests)[1], category, more, less)
        for category, one in enumerate(estimates)
        for pair in pairs
        for more, less in (pair, pair[::-1])
    )
    if margin <= 0:
        return f"With the labels so far, no difference between {plural} is clear."
    share = estimates[category].share
    return (
        f"“{found.categories[category]}” fits about {percent(share[more])} of posts "
        f"{places[more]}, and {percent(share[less])} {places[less]}."
    )


def _labelled(found: ExtendedLabels, posts: np.ndarray) -> int:
    return len(np.unique(found.sample.unit[np.isin(found.sample.posts, posts)]))


def _basis(found: ExtendedLabels, posts: np.ndarray) -> str:
    reposts = "" if found.sample.has_reposts else " without reposts"
    return (
        f"{found.question} · {counted(len(posts), 'post')}{reposts}, estimated from "
        f"{counted(_labelled(found, posts), 'label')} · 95% intervals"
    )
