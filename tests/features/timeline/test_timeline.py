"""The Timeline page on planted, real and awkward data."""

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash import PolardashError
from polardash.catalog import PAGES
from tests.answers import answer, following
from tests.support import plant, reference, two_camps


def posts_at(*times):
    return pd.DataFrame({"author": [f"a{n}" for n in range(len(times))], "time": times})


def debate(crossing):
    """Two camps, one day for each crossing share."""
    days = [
        two_camps(day, (60, 50), 3, share).assign(
            time=pd.Timestamp("2024-03-01") + pd.Timedelta(days=day)
        )
        for day, share in enumerate(crossing)
    ]
    return pd.concat(days, ignore_index=True)


def test_the_planted_spike_is_found_and_no_other(planted):
    spikes = planted.table("spikes")
    assert spikes[["start", "end", "words"]].values.tolist() == [
        ["2024-02-10T00:00:00+00:00", "2024-02-14T23:59:59+00:00", ""]
    ]
    assert "10 to 14 Feb 2024" in planted.finding("attention")
    assert not planted.table("spike_effects").real.any()


def test_the_demos_spikes_come_with_their_words_and_posts(demo):
    storm, vote = demo.table("spikes").words
    assert "storm" in storm and "House" in vote
    later = demo.filter(start="2025-03-01").table("spike_posts")
    assert later.text[:3].str.contains("House|Act|vote").all()


def test_a_word_that_comes_from_nowhere_is_a_spike(demo):
    assert "29 Jan to 1 Feb 2025" in demo.filter(keyword="Quillon").finding("attention")


def test_zooming_in_on_a_spike_keeps_it_and_its_measures(planted):
    zoomed = planted.filter(start="2024-02-11", end="2024-02-13").table("windows")
    pd.testing.assert_frame_equal(zoomed, planted.table("windows")[41:44].reset_index(drop=True))
    assert zoomed.spike.all()


def test_volume_and_crossing_agree_with_pandas_under_a_filter(planted):
    left, side = planted.filter(side="left"), planted.table("accounts").set_index("account").side
    posts = left.table("posts").assign(day=lambda posts: posts.time.dt.date)
    table = left.table("windows").set_index("day")
    assert table.posts.to_dict() == posts.groupby("day").size().to_dict()
    assert table.accounts.to_dict() == posts.groupby("day").author.nunique().to_dict()
    reposts = posts[(posts.kind == "repost") & (posts.author != posts.target_author)]
    to = reposts.target_author.map(side).dropna()
    np.testing.assert_allclose(table.crossing, (to == "Right").groupby(reposts.day).mean())


def test_controversy_clears_its_band_only_where_there_are_camps(planted, tmp_path):
    def share_above(conversation):
        table = conversation.table("controversy_over_time")
        return (table.controversy > table.null_high).mean()

    posts = plant(tmp_path, "--crossing", 0.5, "--communities", 2) / "posts.csv"
    mixed = polardash.load(posts, camps=2)
    assert share_above(planted) > 0.95 and share_above(mixed) < 0.12


def test_a_trend_is_told_from_none():
    steady, parting = (polardash.load(debate(c)) for c in ([0.1] * 30, np.linspace(0.3, 0.02, 30)))
    assert steady.finding("trends") == "No measure shows a long-term trend."
    trend = parting.table("trends").set_index("measure").query("real").rho
    assert trend.crossing < -0.9 and trend.controversy > 0.5


def test_group_shares_agree_with_pandas(demo):
    group = demo.table("ideology").set_index("account").group
    active = demo.filter(start="2025-01-30", end="2025-01-30").table("posts").author.unique()
    expected = group.reindex(active).value_counts(normalize=True)
    found = demo.table("groups_over_time").set_index("day").loc[pd.Timestamp("2025-01-30").date()]
    assert found[expected.index].tolist() == pytest.approx(expected.tolist())


@pytest.mark.parametrize(("turning", "verdict"), [(True, "more than"), (False, "no more than")])
def test_drift_is_told_from_noise(turning, verdict):
    random, (account, day) = np.random.default_rng(0), np.divmod(np.arange(1600), 8)
    right = (
        (account % 2 == 0)
        ^ (random.random(1600) < 0.1)
        ^ (turning & (random.random(800) < 0.5).repeat(2))
    )
    time = pd.Timestamp("2024-01-01") + pd.to_timedelta(day // 2, "D")
    links = np.where(right, "https://r.example.com/a", "https://l.example.com/a")
    posts = pd.DataFrame(
        {"id": range(1600), "author": account.astype(str), "time": time, "text": links}
    )
    domains = pd.DataFrame({"domain": ["l.example.com", "r.example.com"], "political": [-1, 1]})
    assert f"to day, {verdict}" in polardash.load(posts, domains=domains).finding("score_drift")


def test_congress_has_its_debates_and_election_night_in_the_default_view(congress):
    spikes = congress.table("spikes").set_index("start")
    assert "#VPDebate" in spikes.words["2020-10-07T21:00:00-04:00"]
    assert "#Debates2020" in spikes.words["2020-10-22T21:00:00-04:00"]
    assert spikes.end["2020-11-03T21:00:00-05:00"].startswith("2020-11-04")
    assert len(spikes) < 10


@pytest.mark.parametrize(
    ("path", "when"),
    [
        ("events/russian-reposts-2021", "with its peak on 31 Jan 2021"),
        ("congress-2020/tweets/2020-10-07.json", "7 Oct 2020, 21:00 to 23:00"),
    ],
)
def test_a_collection_that_is_mostly_its_burst_has_a_spike(path, when):
    finding = polardash.load(reference(f"data/{path}")).finding("attention")
    assert finding.startswith("Attention spiked") and when in finding


def steady(start, end, every="20min", zone="UTC"):
    return posts_at(*pd.date_range(start, end, freq=every, tz=zone, inclusive="left"))


def with_a_burst():
    """Six weeks of three posts an hour, and 120 more in two hours."""
    burst = steady("2024-03-20 21:00", "2024-03-20 23:00", "1min")
    return pd.concat([steady("2024-03-04", "2024-04-15"), burst], ignore_index=True)


@pytest.mark.parametrize("stray", ["1970-01-01", "2023-03-20", "2031-01-01"])
def test_a_stray_date_changes_no_window_and_no_spike(stray):
    posts = with_a_burst()
    clean = polardash.load(posts)
    strayed = polardash.load(pd.concat([posts, posts_at(pd.Timestamp(stray, tz="UTC"))]))
    for name in ("attention", "activity", "spikes"):
        pd.testing.assert_frame_equal(strayed.table(name), clean.table(name))
    assert len(clean.table("spikes")) == 1
    assert strayed.filter(start=stray, end=stray).table("attention").posts.tolist() == [1]


@pytest.mark.parametrize("window", ["hour", "day", "week"])
def test_every_bar_links_to_just_its_posts_when_the_clocks_change(window):
    zone = "America/New_York"
    conversation = polardash.load(steady("2020-10-20", "2020-11-12", zone=zone), timezone=zone)
    shown = conversation.filter(start="2020-10-31T22:10", end="2020-11-02T03:00")
    bars = answer(shown, "attention", window=window).drawing.traces[0]
    assert sum(bars["y"]) == len(shown.table("posts")) == 89
    for posts, link in list(zip(bars["y"], bars["customdata"], strict=True))[:6]:
        assert len(following(conversation, link).table("posts")) == posts


def test_a_part_of_a_week_is_named_as_that_part_and_not_measured():
    conversation = polardash.load(with_a_burst()).filter(start="2024-03-05", end="2024-03-06")
    assert conversation.finding("activity", window="week") == (
        "The busiest week was 5 to 6 Mar 2024, with 144 posts."
    )
    windows = conversation.table("windows", window="week")
    assert windows.posts.tolist() == [144] and windows.newcomers.isna().all()


def test_crossing_over_time_adds_up_to_the_overviews_figure(planted):
    for part in (planted, planted.filter(side="left", start="2024-02-01")):
        table = part.table("crossing_over_time").dropna()
        overall = part.table("glance").set_index("figure").value["crossing share"]
        assert np.average(table.crossing, weights=table.ties) == pytest.approx(overall, abs=1e-3)


@pytest.mark.parametrize(
    ("zone", "counts"), [("UTC", [2, 0, 0, 1]), ("America/New_York", [1, 1, 0, 0, 1])]
)
def test_days_are_local_and_empty_ones_stay(zone, counts):
    posts = posts_at("2024-03-09T04:30Z", "2024-03-09T05:30Z", "2024-03-12T04:30Z", None)
    conversation = polardash.load(posts, timezone=zone)
    assert conversation.table("attention", window="day").posts.tolist() == counts
    assert conversation.table("activity")["All accounts"].tolist() == counts


def test_a_gap_in_the_collection_is_no_measurement():
    edges = debate([0.1] * 20)
    table = polardash.load(edges[~edges.time.dt.day.between(5, 14)]).table("windows")
    assert not table.spike.any() and (table.controversy.isna() == (table.posts == 0)).all()
    assert table.crossing.isna().sum() == 10


def test_two_accounts_that_only_repost_each_other_get_a_reason():
    edges = pd.DataFrame({"source": ["a", "b"] * 40, "target": ["b", "a"] * 40})
    conversation = polardash.load(edges.assign(time=pd.date_range("2024-01-01", periods=80)))
    with pytest.raises(PolardashError, match="too few"):
        conversation.table("controversy_over_time")


def test_dates_alone_are_not_cut_into_hours():
    conversation = polardash.load(posts_at("2024-03-09", "2024-03-11"), timezone="America/New_York")
    assert conversation.table("attention").posts.tolist() == [1, 0, 1]
    with pytest.raises(PolardashError, match="must be one of day"):
        conversation.table("attention", window="hour")


@pytest.mark.parametrize("page", ["timeline", "switchers"])
def test_data_without_times_gets_a_reason(page):
    conversation = polardash.load(two_camps())
    for panel in PAGES[page].every_panel:
        with pytest.raises(PolardashError, match="have no times"):
            conversation.table(panel.name)
