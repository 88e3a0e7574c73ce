"""The page, the signal, the user's marks, and results with and without."""

import io
import json
import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.catalog import EDITS, PAGES
from polardash.core.work import Work
from polardash.errors import InputError, NothingToSay, PolardashError
from polardash.presenting.mask import Mask
from polardash.presenting.presentation import Presentation
from polardash.report.downloads import export_file
from polardash.report.methods import overview_line
from polardash.store.studies import open_study
from tests.features.coordination.planting import DAY, campaign, crowd, load
from tests.support import two_camps, written


def marked(conversation, **form):
    study = conversation._study
    work = study.work.get("explained")
    EDITS["explained"](work, study, form)
    return with_work(conversation, work)


def with_work(conversation, work):
    stored = Work({"explained": json.dumps(work).encode()})
    return polardash.Conversation(replace(conversation._study, work=stored))


@pytest.fixture(scope="module")
def parts():
    return crowd(), campaign("boost", "repost", members=20), campaign("paste", "text", 12, seed=2)


@pytest.fixture(scope="module")
def town(parts):
    return load(*parts)


def test_the_demos_campaign_lifts_an_account_into_the_top_ten(demo):
    groups = demo.table("coordinated_groups").set_index("group")
    assert tuple(groups.loc[1, ["accounts", "pushed"]]) == (24, "Posts by FencelineAlliance")
    assert "Megaphone Scheduler, against 0%" in demo.finding("group_posts")
    before, after = (
        view.table("accounts").set_index("account").in_degree.rank(ascending=False, method="min")
        for view in (demo, demo.using(leave_out="coordinated:only"))
    )
    assert (before["FencelineAlliance"], after["FencelineAlliance"]) == (3, 25)
    assert "FencelineAlliance goes from 3rd to 25th" in demo.finding("coordination_effect")


def test_the_overview_is_silent_when_nothing_moves():
    with pytest.raises(NothingToSay):
        polardash.load(two_camps()).finding("coordination_effect")


def test_the_filter_parts_the_posts(town, parts):
    only, without = (town.filter(coordinated=one).table("posts") for one in ("only", "without"))
    assert len(only) == len(parts[1]) + len(parts[2])
    assert len(only) + len(without) == len(town.table("posts"))
    accounts = town.table("accounts")
    assert accounts.coordinated.sum() == accounts.coordinated_group.count() == 32


def test_the_switch_leaves_out_the_chosen_groups(town, parts):
    everyone = len(town.table("posts"))
    for asked, gone in (("coordinated_group:2", parts[2:]), ("coordinated:only", parts[1:])):
        rest = town.using(leave_out=asked)
        assert len(rest.table("posts")) == everyone - sum(map(len, gone))
        assert len(rest.table("coordinated")) == 32


def test_a_mark_follows_its_members_until_it_is_taken_back(town, parts):
    explained = marked(town, member="paste3", note="Our newsroom")
    assert len(explained.filter(coordinated="only").table("posts")) == len(parts[1])
    assert "20 accounts in one group" in explained.finding("coordinated_groups")

    grown = load(*parts, campaign("new", "link", members=30, seed=3))
    table = with_work(grown, explained._study.work.get("explained")).table("coordinated")
    assert set(table[table.explained].group) == {3}
    assert set(table[table.explained].note) == {"Our newsroom"}
    assert not marked(explained, member="paste0", undo="yes").table("coordinated").explained.any()


def test_a_bad_mark_is_refused(town):
    with pytest.raises(InputError, match="in no group"):
        marked(town, member="user1")
    with pytest.raises(InputError, match="at most 200"):
        marked(town, member="paste0", note="x" * 201)
    with pytest.raises(PolardashError, match="damaged"):
        with_work(town, {"marks": [3]}).table("coordinated")


def test_a_group_is_chosen_by_any_member(town, parts):
    table = town.table("group_timeline", member="PASTE5")
    assert sorted(table.account) == sorted(parts[2].author)
    assert f"{len(parts[2])} of the members' {len(parts[2])} texts" in town.finding(
        "group_timeline", member="paste5"
    )


def test_the_network_for_gephi_counts_shared_actions(town, parts):
    graph = nx.read_gexf(
        io.BytesIO(written(export_file, town._study, "coordination_network", ".gexf"))
    )
    joined = pd.crosstab(parts[1].author, parts[1].target_id)
    assert graph["boost0"]["boost1"]["weight"] == np.dot(joined.loc["boost0"], joined.loc["boost1"])
    assert sorted(map(len, nx.connected_components(graph))) == [12, 20]
    assert graph.nodes["paste0"]["group"] == 2


def test_pseudonyms_leave_no_name_text_link_or_time_of_day(parts):
    town = load(*parts, campaign("linker", "link", seed=3), campaign("twin", "repost", 2, seed=4))
    town = marked(town, member="paste0", note="Run by @user7")
    masked = polardash.Conversation(Mask(town._study, b"key").over(town._study))
    assert sorted(masked.table("coordinated_groups").accounts) == [12, 15, 20]
    shown = [masked.table("coordinated").to_csv()]
    shown.append(written(export_file, masked._study, "coordination_network", ".graphml").decode())
    members = masked.table("coordinated").groupby("group").account.first()
    for member in members[:3]:
        for panel in PAGES["coordination"].every_panel:
            # Words that ten accounts use may be shown, as on the Words page.
            if panel.name not in ("group_posts", "words_without"):
                answer = panel.answer(masked.using(member=member)._study)
                shown += [answer.finding, answer.basis, answer.whole_table().to_csv()]
                shown.append(repr(answer.drawing))
    text = " ".join(shown)
    assert re.findall(r".{0,40}(?:(?:boost|paste|linker|twin|user|word)\d|\.example)", text) == []
    assert set(re.findall(r"\d\d:\d\d:\d\d", text)) <= {"00:00:00"}
    with pytest.raises(PolardashError, match="pseudonymous"):
        masked.table("group_posts")
    with pytest.raises(PolardashError, match="too few"):
        masked.using(leave_out="coordinated_group:4").table("posts")


def test_a_ring_that_fills_the_top_ten_is_said_to():
    rng = np.random.default_rng(0)
    ring = [(f"ring{a}", f"ring{b}") for a, b in np.argwhere(rng.random((60, 60)) < 0.7)]
    rest = [(f"user{a}", f"user{b}") for a, b in rng.integers(500, size=(4000, 2))]
    town = polardash.load(
        pd.DataFrame([*ring, *rest, ("ring0", "user0")], columns=["source", "target"])
    )
    rows = town.table("with_and_without").set_index("finding")
    verdicts = [
        view.table("verdict").verdict[0]
        for view in (town, town.using(leave_out="coordinated:only"))
    ]
    assert rows.loc["Verdict"].str.lower().tolist() == verdicts
    finding = town.finding("coordination_effect")
    assert (
        finding.startswith("Without the 60 coordinated accounts") and "1st to unranked" in finding
    )
    assert ("verdict changes" in finding) == (verdicts[0] != verdicts[1])


def test_the_report_says_what_the_overview_says(copy_demo, tmp_path):
    entry = copy_demo(tmp_path).entry("demo")
    shown = Presentation.of(entry, open_study(entry))
    assert "FencelineAlliance goes from 3rd to 25th" in overview_line(shown)


def test_a_campaign_that_passes_for_a_camp_moves_the_verdict():
    rng = np.random.default_rng(0)
    others = pd.DataFrame(rng.integers(600, size=(5000, 2)), columns=["author", "target_author"])
    others = others.map("user{}".format).assign(
        kind="repost", time=rng.uniform(0, 20 * DAY, 5000), target_id=[f"p{n}" for n in range(5000)]
    )
    boost = campaign("boost", "repost", members=300, actions=24)
    boost = boost.sample(frac=0.5, random_state=0)
    boost["target_author"] = "boost" + boost.target_id.str.rpartition("-")[2]
    finding = load(others, boost).finding("coordination_effect")
    assert "the verdict changes from “polarized” to “not polarized”" in finding
