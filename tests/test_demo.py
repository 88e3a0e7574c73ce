"""The demo is repeatable and consistent, and its planted structure shows in the files."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import pytest

from polardash.demo import ABOUT, TITLE, write_demo
from polardash.demo.accounts import Account, make_accounts
from polardash.demo.campaign import campaigners
from polardash.demo.vocabulary import load_vocabulary
from polardash.features.camps.methods.lean import network_lean
from polardash.methods.graph import adjacency, largest_component

Row = dict[str, str]
LINK = re.compile(r"https://([^/]+)/")
HALF_WAY = "2025-02-17T05:00:00Z"


@dataclass
class Demo:
    folder: Path
    seed: int
    truth: dict[str, Account]
    posts: list[Row]

    def of_kind(self, kind: str) -> list[Row]:
        return [post for post in self.posts if post["kind"] == kind]

    def camp(self, post: Row, role: str) -> int:
        return self.truth[post[role]].camp_in(post["time"] >= HALF_WAY)

    def crossing(self, posts: Iterable[Row]) -> float:
        crossed = [self.camp(post, "author") != self.camp(post, "target_author") for post in posts]
        return sum(crossed) / len(crossed)

    def link_scores(self, dimension: str) -> dict[str, list[float]]:
        score = {row["domain"]: float(row[dimension]) for row in read(self.folder, "domains")}
        scores: dict[str, list[float]] = defaultdict(list)
        for post in self.posts:
            if post["kind"] != "repost":
                scores[post["author"]] += [score[site] for site in LINK.findall(post["text"])]
        return scores


def read(folder: Path, table: str) -> list[Row]:
    with (folder / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module", params=[0, 1])
def demo(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Demo:
    folder = tmp_path_factory.mktemp("demo") / "new"
    write_demo(folder, request.param)
    # Accounts are drawn first, so the same seed gives their hidden traits.
    accounts = make_accounts(load_vocabulary(), Random(request.param))
    return Demo(folder, request.param, {one.handle: one for one in accounts}, read(folder, "posts"))


def test_it_says_that_it_is_fiction() -> None:
    assert "fictional" in TITLE
    assert "invented" in ABOUT


def test_the_seed_decides_every_byte(demo: Demo, tmp_path: Path) -> None:
    write_demo(tmp_path)
    for table in ("posts.csv", "accounts.csv", "follows.csv"):
        same = (tmp_path / table).read_bytes() == (demo.folder / table).read_bytes()
        assert same == (demo.seed == 0)


def test_every_reference_resolves(demo: Demo) -> None:
    accounts = {row["account"] for row in read(demo.folder, "accounts")}
    domains = {row["domain"] for row in read(demo.folder, "domains")}
    posts = {post["id"]: post for post in demo.posts}
    assert len(accounts) == 3000
    assert 28_000 < len(posts) == len(demo.posts) < 32_000
    assert all(domain.endswith(".example") for domain in domains)
    for post in demo.posts:
        assert {post["author"], *re.findall(r"@(\w+)", post["text"])} <= accounts
        assert set(LINK.findall(post["text"])) <= domains
        if post["kind"] == "post":
            assert post["target_id"] == post["target_author"] == ""
            continue
        target = posts[post["target_id"]]
        assert target["author"] == post["target_author"] != post["author"]
        assert target["time"] < post["time"]
        assert post["kind"] != "repost" or post["text"] == target["text"]
    follows = [(row["follower"], row["followed"]) for row in read(demo.folder, "follows")]
    assert len(set(follows)) == len(follows)
    assert all(one != other and {one, other} <= accounts for one, other in follows)


def test_texts_are_finished_and_varied(demo: Demo) -> None:
    texts = {post["text"] for post in demo.posts}
    assert not [text for text in texts if re.search(r"[{}|]|  ", text)]
    assert len({re.sub(r" ?([#@]|https:)\S+", "", text) for text in texts}) > 7000


def test_the_repost_network_reveals_two_unequal_camps(demo: Demo) -> None:
    number = {handle: index for index, handle in enumerate(demo.truth)}
    reposts = demo.of_kind("repost")
    ties = np.array([(number[post["author"]], number[post["target_author"]]) for post in reposts])
    graph = largest_component(ties[:, 0], ties[:, 1], np.ones(len(ties)))
    side = np.sign(network_lean(adjacency(graph.weights), seed=0))
    camp = np.array([one.camp for one in demo.truth.values()])[graph.accounts]
    assert graph.nodes > 2700
    assert 0.55 < np.mean(camp == -1) < 0.62
    assert np.mean(side == camp) > 0.92
    received = np.sort(graph.weights.sum(axis=0))
    assert received[-30:].sum() > 0.4 * received.sum()


def test_replies_and_quotes_cross_far_more_than_reposts(demo: Demo) -> None:
    assert 0.04 < demo.crossing(demo.of_kind("repost")) < 0.06
    assert demo.crossing(demo.of_kind("reply")) > 0.35
    assert demo.crossing(demo.of_kind("quote")) > 0.3


@pytest.mark.parametrize(
    ("tag", "bridges"),
    [
        ("#ThankALineworker", True),
        ("#FixPermitting", True),
        ("#CleanGridAct", False),
        ("#HouseVote", False),
    ],
)
def test_only_bridging_hashtags_cross_freely(demo: Demo, tag: str, bridges: bool) -> None:
    crossing = demo.crossing(post for post in demo.of_kind("repost") if tag in post["text"])
    assert crossing > 0.4 if bridges else crossing < 0.1


def test_attention_spikes_at_the_storm_and_the_vote_only(demo: Demo) -> None:
    volume = Counter(post["time"][:10] for post in demo.posts)
    usual = np.median(list(volume.values()))
    busy = {day for day, count in volume.items() if count > 1.6 * usual}
    assert {"2025-01-30", "2025-03-12"} <= busy
    assert all("01-29" <= day[5:] <= "02-02" or "03-11" <= day[5:] <= "03-14" for day in busy)


def test_switchers_show_in_their_reposts_and_are_peripheral(demo: Demo) -> None:
    lean: dict[tuple[str, bool], int] = defaultdict(int)
    for post in demo.of_kind("repost"):
        lean[post["author"], post["time"] >= HALF_WAY] += demo.camp(post, "target_author")
    switchers = [one for one in demo.truth.values() if one.joins]
    assert 40 < len(switchers) < 70
    assert (
        np.mean([lean[one.handle, False] * lean[one.handle, True] < 0 for one in switchers]) > 0.8
    )
    usual_fame = np.median([one.fame for one in demo.truth.values()])
    assert np.median([one.fame for one in switchers]) < usual_fame / 2


@pytest.mark.parametrize(
    ("dimension", "trait"),
    [("political", "camp"), ("science", "science"), ("moderacy", "moderacy")],
)
def test_links_show_each_stance(demo: Demo, dimension: str, trait: str) -> None:
    agrees = [
        np.sign(sum(scores)) == getattr(demo.truth[handle], trait)
        for handle, scores in demo.link_scores(dimension).items()
        if len(scores) >= 3
    ]
    assert len(agrees) > 500
    assert np.mean(agrees) > 0.85


def test_follows_make_echo_chambers_with_bipartisans_and_gatekeepers(demo: Demo) -> None:
    shared = demo.link_scores("political")
    seen: dict[str, list[float]] = defaultdict(list)
    for row in read(demo.folder, "follows"):
        seen[row["follower"]] += shared[row["followed"]]
    assert 0.55 < len(seen) / len(demo.truth) < 0.65
    judged = [handle for handle in seen if len(shared[handle]) >= 3]
    production = np.array([np.mean(shared[handle]) for handle in judged])
    consumption = np.array([np.mean(seen[handle]) for handle in judged])
    partisan = abs(production) >= 0.4
    assert np.corrcoef(production, consumption)[0, 1] > 0.75
    assert np.sum(~partisan) > 25
    assert np.sum(partisan & (abs(consumption) < 0.4)) > 25


def test_states_lean_and_locations_agree_with_them(demo: Demo) -> None:
    camps = defaultdict(list)
    accounts = read(demo.folder, "accounts")
    for row in accounts:
        camps[row["state"]].append(demo.truth[row["account"]].camp)
        assert "," not in row["location"] or row["location"].endswith(row["state"])
    assert len(camps) == 51
    assert np.mean(camps["CA"]) < -0.5 < 0.3 < np.mean(camps["TN"])
    assert any(not row["location"] for row in accounts)


def test_a_campaign_of_quiet_accounts_promotes_one_other(demo: Demo) -> None:
    vocabulary = load_vocabulary()
    members = {one.handle for one in campaigners(list(demo.truth.values()), vocabulary)}
    scheduled = [post for post in demo.posts if post["client"] == vocabulary.campaign.client]
    assert len(members) == 24
    assert {post["author"] for post in scheduled} == members
    assert {post["target_author"] for post in scheduled} == {"", vocabulary.campaign.promotes}
