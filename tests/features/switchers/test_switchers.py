"""The Switchers page on planted and real data."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import polardash
from polardash import PolardashError
from polardash.features.switchers.periods import periods_of, pickers
from polardash.features.switchers.prediction_stages import (
    activity_features,
    first_period_graph_features,
    first_period_topics,
)
from polardash.features.switchers.stages import periods
from tests.answers import answer, following
from tests.support import plant, two_camps

SWITCH_DAY = "2024-02-20"


def read_posts(folder):
    return pd.read_csv(folder / "posts.csv", dtype=str)


def two_months(choose, blocks=2, size=400):
    """Everyone reposts its block, mostly its first accounts. Those chosen move on to the next."""
    random, everyone = np.random.default_rng(0), np.arange(blocks * size)
    fame = 1 / np.arange(10, size + 10)

    def month(block, time):
        source = everyone.repeat(5)
        target = size * block[source] + random.choice(size, len(source), p=fame / fame.sum())
        crossing = random.random(len(source)) < 0.02
        target[crossing] = random.integers(len(everyone), size=crossing.sum())
        return pd.DataFrame({"source": source, "target": target, "time": time})

    first = month(everyone // size, "2024-01-15")
    moved = choose(first, random)
    edges = pd.concat([first, month((everyone // size + moved) % blocks, "2024-02-15")])
    return polardash.load(edges.astype(str)), set(everyone[moved].astype(str))


def test_precision_and_recall_over_ten_seeds(tmp_path):
    scores = []
    for seed in range(10):
        folder = plant(tmp_path / str(seed), "--seed", seed)
        found = set(polardash.load(folder).table("switchers").account)
        truth = set(pd.read_csv(folder / "truth/accounts.csv").query("switcher").account)
        reposts = read_posts(folder).query("kind == 'repost'")
        halves = pd.crosstab(reposts.author, reposts.time >= SWITCH_DAY)
        visible = truth & set(halves.index[halves.min(axis=1) >= 2])
        scores.append((len(found & truth) / len(found), len(found & visible) / len(visible)))
    assert (np.mean(scores, axis=0) >= 0.9).all(), scores


def test_the_evidence_is_the_accounts_own_reposts(planted):
    periods = {"before_to": "2024-02-09", "after_from": "2024-02-25", "after_to": "2024-04-01"}
    table, side = (
        planted.table("switchers", **periods),
        planted.table("accounts").set_index("account").side,
    )
    assert list(table)[:3] == ["account", "from", "to"] and len(table) > 10
    early, late = (
        planted.filter(**days).table("posts").query("kind == 'repost' and author != target_author")
        for days in ({"end": "2024-02-09"}, {"start": "2024-02-25", "end": "2024-04-01"})
    )
    for _, row in table.iterrows():
        before, after = (p.target_author[p.author == row.account].map(side) for p in (early, late))
        counts = [(sides == row[end]).sum() for sides in (before, after) for end in ("from", "to")]
        assert counts == row.iloc[3:].tolist()


def test_shuffled_times_show_no_switching_beyond_noise(planted, planted_folder):
    assert "changed side, where chance alone" in planted.finding("switching")
    posts = read_posts(planted_folder)
    shuffled = polardash.load(posts.assign(time=np.random.default_rng(0).permutation(posts.time)))
    for panel in ("switching", "community_switchers"):
        assert shuffled.finding(panel).endswith("which chance alone could explain.")


def test_two_periods_before_the_switch_show_none(planted):
    finding = planted.finding("switching", before_to="2024-02-09", after_to="2024-02-19")
    assert finding.endswith("which chance alone could explain.")


def test_the_date_filter_bounds_the_periods(planted):
    early = planted.filter(end="2024-02-19")
    assert answer(early, "switching").basis == "1 to 25 Jan 2024 against 26 Jan to 19 Feb 2024"
    assert early.finding("switching") == planted.finding("switching", after_to="2024-02-19")
    assert "reach into the filter's dates" in early.finding("switching", after_from="2024-03-01")


@pytest.mark.parametrize("stray", ["1970-01-01T00:00:00Z", "2023-01-05T00:00:00Z"])
def test_a_stray_date_changes_no_switcher(stray):
    days = [two_camps(day).assign(time=f"2024-01-0{day}T12:00:00Z") for day in (1, 9)]
    days[1] = days[1].replace({"source": {"l0": "r0", "r0": "l0"}})
    edges = pd.concat([*days, pd.DataFrame([{"source": "l5", "target": "l6", "time": stray}])])
    assert set(polardash.load(edges).table("switchers").account) == {"l0", "r0"}


def test_a_switchers_profile_shows_its_reposts_before_and_after(planted):
    listed = answer(planted, "side_switchers", before_to="2024-02-09")
    first, profile = listed.table.iloc[0], following(planted, listed.drawing.rows[0][0].link)
    assert profile.finding("profile_periods").startswith(
        f"It changed side: {first.before_old_side} of"
    )
    side = planted.table("accounts").set_index("account").side
    for panel, end in (("reposts_before", "from"), ("reposts_after", "to")):
        assert profile.table(panel).author.map(side).mode()[0] == first[end]


def test_random_switchers_cannot_be_predicted(planted):
    aucs = planted.table("switch_prediction").groupby("features").auc.first()
    assert set(aucs.index) == {"activity", "graph", "topics", "both"} and aucs.max() < 0.65
    assert "does not foretell" in planted.finding("switch_prediction")


def test_the_features_do_not_change_when_the_second_period_does(planted_folder):
    posts = read_posts(planted_folder)
    late = posts.time >= SWITCH_DAY
    altered = posts.assign(
        author=posts.author.mask(late, posts.author[::-1].to_numpy()),
        text=posts.text.mask(late, posts.text.str[:30]),
    )
    features = []
    for table in (posts, altered):
        conversation = polardash.load(table.drop(columns="target_id")).using(after_from=SWITCH_DAY)
        study = conversation._study
        found = study.get(first_period_graph_features) | study.get(first_period_topics).posts
        found |= activity_features(study.data, study.get(periods))
        features.append(
            pd.DataFrame(found, study.data.handles.to_pylist()).loc[posts.author[~late].unique()]
        )
    pd.testing.assert_frame_equal(*features)


def test_switching_that_depends_on_pagerank_is_found():
    def low_ranking(edges, random):
        rank = pd.Series(
            nx.pagerank(nx.MultiDiGraph(list(zip(edges.source, edges.target, strict=True))))
        )
        rank = rank.sort_index().rank(pct=True).to_numpy()
        return random.random(len(rank)) < np.where(rank < 0.3, 0.4, 0.01)

    conversation, _ = two_months(low_ranking)
    aucs = conversation.table("switch_prediction").groupby("features").auc.first()
    assert aucs.graph > 0.8 and aucs.activity < 0.55
    assert conversation.finding("switch_prediction").startswith("Ties foretell")
    assert conversation.table("switch_importance").feature[0] == "pagerank"
    assert "less central" in conversation.finding("switcher_pagerank")


def test_community_changers_are_found_with_the_communities_matched():
    conversation, moved = two_months(
        lambda edges, random: (np.arange(1000) % 250 > 100) & (random.random(1000) < 0.15), 4, 250
    )
    changers = conversation.table("community_changers")
    assert set(changers.account) <= moved and len(changers) > 0.5 * len(moved)
    assert changers.groupby("from_name").to_name.nunique().tolist() == [1] * 4
    assert "where chance alone" in conversation.finding("community_switchers")
    colors = [
        {trace.name: trace.marker.color for trace in conversation.figure(name).data if trace.name}
        for name in ("first_period_map", "second_period_map")
    ]
    assert colors[0] == colors[1] and len(set(colors[0].values())) == 4


def test_few_switch_in_congress_so_nothing_is_fitted(congress):
    figures = congress.table("switching").set_index("figure").value
    assert figures.judged > 500 and figures.rate < 0.02
    assert congress.finding("switch_prediction").endswith("none was fitted.")


def test_a_filter_chooses_the_accounts(planted):
    whole, members = (
        planted.table("switchers"),
        planted.filter(side="left").table("accounts").account,
    )
    left = planted.filter(side="left").table("switchers")
    assert 0 < len(left) < len(whole) and set(left.account) == set(whole.account) & set(members)
    flows = planted.filter(side="left").table("side_flows")
    assert flows.accounts[flows.fate == "changed"].sum() == len(left)


def test_row_order_changes_nothing(planted, planted_folder):
    tables = {name: planted_folder / f"{name}.csv" for name in ("accounts", "follows", "domains")}
    backwards = polardash.load(read_posts(planted_folder)[::-1], **tables)
    for name in ("switchers", "community_changers", "windows"):
        pd.testing.assert_frame_equal(backwards.table(name), planted.table(name))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"before_to": "March"}, "Write a period's ends as"),
        ({"before_to": "2024-03-01", "after_from": "2024-03-01"}, "first must end before"),
        ({"after_from": "2030-01-01", "after_to": "9999-12-31"}, "second period has no reposts"),
    ],
)
def test_bad_periods_are_explained(planted, options, message):
    assert message in planted.finding("switching", **options)
    with pytest.raises(PolardashError, match=message):
        planted.table("switchers", **options)


@pytest.mark.parametrize(("zone", "hours"), [("UTC", 1001), ("Asia/Tokyo", 777), ("UTC", 7.3)])
def test_the_pickers_as_first_shown_give_the_default_periods(zone, hours):
    times = pd.Timestamp("2024-03-01 05:17:09") + pd.to_timedelta(np.linspace(0, hours, 9), "h")
    edges = pd.DataFrame({"source": "a", "target": "b", "time": times.floor("s")})
    study = polardash.load(edges, timezone=zone)._study
    default = periods_of(study)
    first, second = pickers(study, default).ranges.values()
    again = periods_of(study.view(study.selection.change({**first, **second})))
    assert (again.before[1], again.after[0]) == (default.before[1], default.after[0])
