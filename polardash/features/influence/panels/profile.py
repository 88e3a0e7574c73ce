"""One account."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Rankings, Tile, Tiles
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, number, percent
from polardash.core.dataset import REPOST
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import (
    SHARED,
    camp_noun,
    received_by_camp,
    shown_camps,
    standing,
)
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.communities.account_table import (
    account_measure,
    account_table,
    ranked_accounts,
)
from polardash.features.communities.stages import community_names
from polardash.features.influence.finding_accounts import chosen_account
from polardash.features.influence.panels.distributions import high_hubs
from polardash.features.posts.cards import writers
from polardash.features.posts.text_list import post_list
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.ties.degrees import tie_noun, tie_verb
from polardash.features.ties.stages import centralities, graph
from polardash.methods.counting import distinct


def _basis(study: Study) -> str:
    return (
        "the filters on posts apply; those on accounts do not"
        if study.scope.narrows_accounts
        else ""
    )


@panel(
    "Profile",
    "Counts follow the filters on posts, such as keywords and dates. Camp, community and PageRank "
    "are from the whole data set. An account that several camps turn to is shown as shared.",
    wide=True,
)
def profile(study: Study) -> Answer:
    data, row = study.data, chosen_account(study)
    table = account_table(study, np.array([row]))
    facts, verb, link = table.iloc[0], tie_verb(study), study.selection.link
    kinds = data.posts.kind[study.scope.matching & (data.posts.author == row)]
    posts, reposts = len(kinds), int(np.count_nonzero(kinds == REPOST))
    made = f"{posts - reposts:,} written, {reposts:,} passed on"
    if not data.authors[row]:
        made = "none of its own are in this data set"
    tiles = [
        *_camp_tile(study, row, facts.score),
        Tile(number(posts), "Posts", made),
        Tile(
            number(facts.in_degree),
            f"Times {verb}",
            _audience(study, row),
            link("network", around=facts.account),
        ),
    ]
    if not pd.isna(facts.community):
        rank = 1 + np.count_nonzero(study.get(centralities).pagerank > facts.pagerank)
        name = study.get(community_names)[facts.community]
        tiles.append(
            Tile(
                f"No. {rank:,}",
                "By PageRank",
                f"of {counted(study.get(graph).nodes, 'account')}",
            )
        )
        tiles.append(
            Tile(
                str(facts.community),
                "Community",
                name,
                link("network", community=int(facts.community)),
            )
        )
        sources = distinct(study.scope.ties.source[study.scope.ties.target == row])
        if len(sources):
            table["high_hub_share"] = high_hubs(study)[sources].mean()
    camp, received = standing(study, row), f"was {verb} {counted(facts.in_degree, 'time')}"
    finding = f"{facts.account} {received}."
    if shown_camps(study):
        place = f"shared between {camp_noun(study)}s" if camp is SHARED else camp.place
        finding = f"{facts.account} is {place} and {received}."
    given = [
        f"{name.replace('_', ' ')}: {value}"
        for name, column in data.attributes.items()
        if (value := column[row].as_py())
    ]
    return Answer(
        table.assign(posts=posts),
        Tiles(tiles),
        finding,
        " · ".join(filter(None, [*given, _basis(study)])),
    )


def _camp_tile(study: Study, row: int, score: float) -> list[Tile]:
    if not shown_camps(study):
        return []
    camp, note = standing(study, row), ""
    if len(shown_camps(study)) == 2 and not np.isnan(score):
        note = f"leaning {wording.signed(score)}"
    name = camp.name if camp.number else "None"
    return [Tile(name, camp_noun(study).capitalize(), note, tone=camp.tone)]


def _audience(study: Study, row: int) -> str:
    received = received_by_camp(study)[row]
    camps = sorted(shown_camps(study), key=lambda camp: -received[camp.number])
    return ", ".join(
        f"{percent(received[camp.number] / received[1:].sum())} by {camp.phrase}"
        for camp in camps
        if received[camp.number]
    )


@panel(
    "Why this side",
    "The account's score from each source. The combined score is their weighted mean, after each "
    "is brought to the range −1 to +1. The last two rows do not count towards it: they say which "
    "side's leaders random walks from this account reach, and how soon.",
    wide=True,
    obeys_filter=False,
)
def profile_scores(study: Study) -> Answer:
    row, found = chosen_account(study), study.get(scores)
    sources = [source for source in found.sources if source.covered[row]]
    if not sources:
        raise Unavailable("No ties, follows or rated links place this account.")
    table = pd.DataFrame(
        {
            "source": [wording.sentence(wording.SOURCES[source.name]) for source in sources],
            "score": [source.values[row] for source in sources],
            "side": [sides_of(study, source).name(source.values[row]) for source in sources],
            "weight": [source.weight for source in sources],
        }
    )
    walks = {"rwc": "Random walks (RWC)", "hitting_time": "Hitting time"}
    agreeing = table.side.nunique() == 1
    for name, title in walks.items():
        if not np.isnan(value := account_measure(study, name)[row]):
            table.loc[len(table)] = (title, value, sides_of(study).name(value), np.nan)
    namings = (sides_of(study), *(sides_of(study, source) for source in sources))
    tones = {sides.name(pole): sides.tone(pole) for sides in namings for pole in POLES}
    columns = [
        text_column("source", "Source"),
        text_column("side", "Side", lambda name: Cell(name, tone=tones.get(name, ""))),
        Column("score", "Score", wording.signed),
        Column("weight", "Weight", lambda weight: f"{weight:.1f}" if weight else "not used"),
    ]
    verdict = (
        "The sources of its score agree."
        if agreeing
        else "The sources of its score disagree, so its side is uncertain."
    )
    return Answer(
        table, grid(table, columns), verdict if len(sources) > 1 else "One source places it.", ""
    )


@panel(
    "Closest ties",
    "The accounts that it turned to most, and those that turned to it most.",
    wide=True,
)
def profile_ties(study: Study) -> Answer:
    row, ties = chosen_account(study), study.scope.ties
    verb, lists, parts = tie_verb(study), [], []
    for title, own, other in (
        (f"{verb.capitalize()} by", ties.target, ties.source),
        (f"Has {verb}", ties.source, ties.target),
    ):
        ranked, table = ranked_accounts(study, other[own == row], ties.weight[own == row])
        if ranked:
            lists.append((Cell(title), ranked))
            parts.append(table.assign(tie=title))
    if not lists:
        raise Unavailable(f"This account has no {tie_noun(study)} under this filter.")
    return Answer(pd.concat(parts, ignore_index=True), Rankings(lists), "", _basis(study))


@panel(
    "Posts",
    "What the account wrote, by how often each text was posted or reposted here. If it wrote "
    "nothing, what it reposted.",
    wide=True,
)
def profile_posts(study: Study) -> Answer:
    row, posts, matching = chosen_account(study), study.data.posts, study.scope.matching
    made = matching & (posts.author == row)
    own = made & (posts.kind != REPOST)
    by_others = matching & (writers(study.data) == row) & (posts.author != row)
    rows = np.flatnonzero(own | by_others if (own | by_others).any() else made)
    if not len(rows):
        raise Unavailable("This account has no posts here, and nobody reposted it.")
    listed = post_list(study, rows, "posts", KEYWORDS.of(study), 6)
    reposts = counted(int(by_others.sum()), "repost")
    basis = f"it wrote nothing here; these are its {counted(len(rows), 'repost')}"
    if own.any():
        basis = f"{counted(int(own.sum()), 'post')} written, and {reposts} by others"
    elif by_others.any():
        basis = f"its words are known only from {reposts} by others"
    return replace(listed, finding="", basis=basis)
