"""Windows, spikes and the measures of a window, against hand-worked cases and other libraries."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from scipy.spatial.distance import jensenshannon

from polardash.features.timeline.methods import structure
from polardash.features.timeline.methods.association import association, beyond_chance
from polardash.features.timeline.methods.drift import drift
from polardash.features.timeline.methods.lexicon import divergence, lexicon_by_window
from polardash.features.timeline.methods.spikes import find_spikes, is_crowded
from polardash.features.timeline.methods.window_controversy import rewired_in_time
from polardash.methods.significance import discoveries
from polardash.methods.windows import DAY, HOUR, UNITS, calendar_windows, main_span, suitable_unit

ZONES = ["UTC", "America/New_York", "Asia/Kathmandu", "America/Sao_Paulo"]


def at(text, zone="America/New_York"):
    return int(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp())


def test_the_day_that_the_clocks_go_back_has_25_hours():
    days = calendar_windows(at("2020-10-31T12:00"), at("2020-11-02T00:00"), "day", ZONES[1])
    assert (np.diff(days.edges) / HOUR).tolist() == [24, 25, 24]
    assert days.of(np.array([at("2020-11-01T23:59:59"), at("2020-11-03"), 0])).tolist() == [
        1,
        -1,
        -1,
    ]


@given(st.integers(0, 2 * 10**9), st.sampled_from(list(UNITS)), st.sampled_from(ZONES))
def test_windows_group_times_as_pandas_does(first, unit, zone):
    times = first + np.sort(np.random.default_rng(first).integers(9 * UNITS[unit], size=40))
    windows = calendar_windows(int(times[0]), int(times[-1]), unit, zone)
    local = pd.to_datetime(times, unit="s", utc=True).tz_convert(zone).tz_localize(None)
    frequency = {"minute": "min", "hour": "h"}.get(unit, unit[0].upper())
    found = windows.of(times)
    assert (found[0], found[-1]) == (0, len(windows) - 1)
    assert (np.diff(found) == 0).tolist() == (
        np.diff(local.to_period(frequency).asi8) == 0
    ).tolist()


@pytest.mark.parametrize(
    ("span", "unit"), [(HOUR, "minute"), (3 * DAY, "hour"), (100 * DAY, "day"), (900 * DAY, "week")]
)
def test_the_unit_suits_the_span(span, unit):
    assert suitable_unit(0, span, 200) == unit


def test_a_spike_is_found_despite_growth_a_weekly_rhythm_and_a_gap():
    expected = np.linspace(200, 900, 120) * np.where(np.arange(120) % 7 == 2, 3, 1)
    expected[60:63] *= 4
    expected[80:105] = 0
    counts = np.random.default_rng(0).poisson(expected)
    assert find_spikes(counts, expected > 0, weekday=np.arange(120) % 7).runs == [(60, 63)]


@pytest.mark.parametrize("mean", [0.3, 2, 500])
def test_counting_noise_makes_no_spike(mean):
    series = np.random.default_rng(0).poisson(mean, (30, 100))
    weekday = np.arange(100) % 7
    assert not any(find_spikes(counts, counts >= 0, weekday=weekday).runs for counts in series)


def test_a_collection_may_open_with_a_long_burst_but_a_lasting_rise_is_none():
    counts = np.random.default_rng(0).poisson(np.r_[[2000] * 40, [15] * 160])
    assert find_spikes(counts, counts > 0).runs == [(0, 40)]
    assert find_spikes(counts[::-1], counts > 0).runs == []


@pytest.mark.parametrize("days", [1, 2, 4, 5, 20])
def test_the_daytime_is_no_spike_but_an_evening_is(days):
    hour = np.arange(24 * days) % 24
    expected = np.where((hour >= 9) & (hour < 19), 300, 10)
    counts = np.random.default_rng(days).poisson(expected)
    assert find_spikes(counts, counts > 0, hour).runs == []
    counts[20:22] = 900
    assert find_spikes(counts, counts > 0, hour).runs == [(20, 22)]


def test_a_few_busy_accounts_are_no_crowd():
    usual = np.arange(100)
    assert not is_crowded(np.r_[usual, np.arange(900) % 3], normal=100)
    assert is_crowded(np.tile(usual, 3), normal=100)


@pytest.mark.parametrize("strays", [[0], [-365], [-365, 400], np.arange(-3000, -20, 100)])
def test_stray_dates_are_outside_the_main_span(strays):
    times = np.arange(0, 30 * DAY, 600) + 18_000 * DAY
    far = np.array([(18_000 + day) * DAY if day else 0 for day in strays])
    assert main_span(np.sort(np.r_[times, far])) == (times[0], times[-1])


def test_a_steady_trickle_after_a_burst_is_no_stray():
    times = np.r_[np.arange(0, 2 * DAY, 5), np.arange(2 * DAY, 100 * DAY, DAY)]
    assert main_span(times) == (0, 99 * DAY)


def test_the_rank_correlation_is_spearmans():
    x, y = np.random.default_rng(0).integers(9, size=(2, 60)).astype(float)
    assert association(y + x, x).rho == pytest.approx(stats.spearmanr(y + x, x).statistic)


def test_a_wandering_series_is_rarely_called_a_trend():
    noise = np.random.default_rng(0).normal(size=(100, 200))
    wandering, time = pd.DataFrame(noise).ewm(alpha=0.3).mean().to_numpy().T, np.arange(100.0)
    assert np.mean([stats.spearmanr(s, time).pvalue < 0.05 for s in wandering]) > 0.3
    assert np.mean([association(s, time).p < 0.05 for s in wandering]) < 0.08
    assert np.mean([association(s + time / 50, time).p < 0.05 for s in wandering]) > 0.9


def test_what_chance_explains_is_no_association():
    size, noise = np.random.default_rng(0).normal(size=(2, 80))
    assert (
        association(size + noise / 9, size).p
        < 1e-6
        < 0.05
        < beyond_chance(size + noise / 9, size, size).p
    )


def test_a_rare_thing_does_not_seem_to_rise_with_the_size_of_the_window():
    random = np.random.default_rng(0)
    size = random.integers(10, 150, 2000)
    share = random.binomial(size, 0.02) / size
    assert (
        association(share, size).p < 1e-6 < 0.05 < beyond_chance(share, np.full(2000, 0.02), size).p
    )


@given(st.lists(st.floats(1e-4, 0.2), min_size=1, max_size=9))
def test_the_correction_is_benjamini_and_hochbergs(p):
    adjusted = stats.false_discovery_control(p)
    clear = ~np.isclose(adjusted, 0.05)
    assert (discoveries(np.array(p), 0.05) == (adjusted <= 0.05))[clear].all()


def test_newcomers_and_core_users():
    window, author = np.repeat([0, 2], 10), np.r_[0:10, 7:17]
    found = structure.participation(window, author, np.arange(17) < 8, 3)
    np.testing.assert_equal(found["newcomers"], [np.nan, np.nan, 0.7])
    np.testing.assert_equal(found["core_users"], [0.8, np.nan, 0.1])


def test_the_core_appears_in_three_of_four_stretches():
    time, account = np.r_[0:12, 0:9, 0:8, [3] * 50], np.repeat([0, 1, 2, 3], [12, 9, 8, 50])
    assert structure.core_accounts(time, account, 4).tolist() == [True, True, False, False]


def test_traded_visits_keep_both_margins():
    random = np.random.default_rng(0)
    before = structure.visits(random.integers(9, size=900) ** 2, random.integers(200, size=900), 99)
    after = structure.visits(*structure.traded_visits(*before, 99, random), 99)
    assert all(sorted(old) == sorted(new) for old, new in zip(before, after, strict=True))
    assert (before[0] != after[0]).mean() > 0.5


def test_openness_and_hierarchy():
    # Eight of the periphery repost core account 0, which reposts core account 1; and 2 reposts 3.
    source, target = np.r_[2:10, 0, 2], np.r_[[0] * 8, 1, 3]
    found = structure.core_and_periphery(
        np.zeros(10, int), source, target, np.ones(10), np.arange(10) < 2, 1
    )
    received = np.bincount(target, minlength=10)
    gini = np.abs(received[:, None] - received).mean() / 2 / received.mean()
    assert {name: values[0] for name, values in found.items()} == pytest.approx(
        {
            "core_to_core": 0.1,
            "core_to_periphery": 0,
            "periphery_to_core": 0.8,
            "periphery_to_periphery": 0.1,
            "openness": 8 / (10 * 2 * 8 / 45),
            "gini": gini,
        }
    )


def test_rewiring_keeps_each_windows_degrees_and_repeats_ties_together():
    pairs = np.random.default_rng(0).permutation(2500)[:300]
    window = np.r_[np.arange(300) % 3, [3] * 20]
    source, target = np.divmod(np.r_[pairs, pairs[:20]], 50)
    new_source, new_target = rewired_in_time(window, source, target, True, 0)
    assert (new_source == source).all() and (new_target != target).mean() > 0.8
    assert all(sorted(new_target[window == w]) == sorted(target[window == w]) for w in range(3))
    assert (new_target[300:] == new_target[:20]).all()


def test_the_divergence_is_jensen_and_shannons():
    first, second = np.random.default_rng(0).integers(30, size=(2, 200))
    p, q = (np.bincount(words, minlength=30) for words in (first, second))
    expected = jensenshannon(p, q, 2) ** 2, stats.entropy(p, base=2), stats.entropy(q, base=2)
    assert divergence(first, second) == pytest.approx(expected)


def test_vocabularies_converge_only_where_they_really_do():
    random, window = np.random.default_rng(0), np.repeat([0, 1, 2], [200, 6000, 200])
    side = np.tile([-1, 1], 3200)
    words = random.integers(300, size=(6400, 8)) + 150 * ((side > 0) & (window < 2))[:, None]
    counts = sparse.csr_array((np.ones(words.size), (np.repeat(np.arange(6400), 8), words.ravel())))
    found = lexicon_by_window(counts, window, side, 4, 0)
    quiet, busy, converged, empty = found.distance
    assert busy == pytest.approx(quiet, abs=0.04) and quiet > found.floor[0] + 0.25
    assert converged == pytest.approx(found.floor[2], abs=0.03) and np.isnan(empty)


def test_drift_by_hand():
    # Ten accounts each share two links rated −1, then one rated +1, then two rated +1.
    window, author = np.tile([0, 1, 2], 10), np.repeat(np.arange(10), 3)
    found = drift(window, author, np.tile([2.0, 1, 2], 10), np.tile([-2.0, 1, 2], 10), 3, 0)
    np.testing.assert_allclose(found.per_window[0], [np.nan, 2, 0])
    np.testing.assert_allclose(found.cumulative[0], [np.nan, 2 / 3, 1 / 3 + 1 / 5])
    assert found.accounts.tolist() == [0, 10, 10] and found.per_window[1:, 1].mean() < 1.7
