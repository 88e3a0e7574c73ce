"""One account."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Rankings, Tile, Tiles
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, number, percent
from polardash.core.dataset import REPOST
from polardash.core.grids import Column, grid, text_column, top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.communities.account_table import account_measure, account_table, as_integers
from polardash.features.communities.stages import community_names
from polardash.features.influence.panels.distributions import high_hubs
from polardash.features.posts.panels import post_list
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.ties.degrees import tie_noun, tie_verb
from polardash.features.ties.stages import centralities, graph
from polardash.methods.counting import distinct

_NEIGHBOURS = 8


def chosen_account(study: Study, option: str = "account") -> int:
    name = study.selection.get(option)
    row = study.data.find(name)
    if row is None:
        problem = (
            f"There is no account “{name}” in this data set." if name else "No account is chosen."
        )
        raise InputError(f"{problem} Find one on the Influence page.")
    return row


def _basis(study: Study) -> str:
    return (
        "keywords and dates apply; the account filters do not"
        if study.scope.narrows_accounts
        else ""
    )


@panel(
    "Profile",
    "Counts follow the keyword and date filters; side, community and PageRank are from the whole "
    "data set. High hubs are the accounts with a hub score above the mean.",
    wide=True,
)
def profile(study: Study) -> Answer:
    data, row, sides = study.data, chosen_account(study), sides_of(study)
    table = account_table(study, np.array([row]))
    facts, verb, link = table.iloc[0], tie_verb(study), study.selection.link
    posts = int(np.count_nonzero(study.scope.matching & (data.posts.author == row)))
    by_side = accounts.received_by_side(study)[row, ::2]
    audience = ", ".join(
        f"{percent(count / by_side.sum())} {sides.name(pole)}"
        for pole, count in zip(POLES, by_side, strict=True)
        if count
    )
    score_note = "" if np.isnan(facts.score) else f"score {wording.signed(facts.score)}"
    tiles = [
        Tile(sides.name(facts.score) or "None", "Side", score_note, tone=sides.tone(facts.score)),
        Tile(number(posts), "Posts", f"{tie_noun(study)} made: {number(facts.out_degree)}"),
        Tile(
            number(facts.in_degree),
            f"Times {verb}",
            audience,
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
            table["high_hub_share"] = share = high_hubs(study)[sources].mean()
            tiles.append(
                Tile(percent(share), "High hubs", f"of the {len(sources):,} that {verb} it")
            )
    standing = f"is on {sides.phrase(facts.score)}" if sides.name(facts.score) else "has no side"
    finding = f"{facts.account} {standing} and was {verb} {counted(facts.in_degree, 'time')}."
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


@panel(
    "Why this side",
    "The account's score from each source. The combined score is their weighted mean, after each "
    "is brought to the range −1 to +1. The last two rows do not count towards it: they say which "
    "side's leaders random walks from this account reach, and how soon.",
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


@panel("Closest ties", "The accounts that it turned to most, and those that turned to it most.")
def profile_ties(study: Study) -> Answer:
    row, ties, sides = chosen_account(study), study.scope.ties, sides_of(study)
    verb, lists, parts = tie_verb(study), [], []
    for title, own, other in (
        (f"{verb.capitalize()} by", ties.target, ties.source),
        (f"Has {verb}", ties.source, ties.target),
    ):
        weight = np.bincount(other[own == row], ties.weight[own == row])
        rows = top(weight, min(_NEIGHBOURS, int(np.count_nonzero(weight))))
        tones = [sides.tone(pole) for pole in accounts.side(study)[rows]]
        ranked = [
            (
                accounts.account_cell(study, r),
                Cell(number(weight[r]), bar=weight[r] / weight.max(), bar_tone=tone),
            )
            for r, tone in zip(rows, tones, strict=True)
        ]
        if ranked:
            lists.append((Cell(title), ranked))
            parts.append(
                account_table(study, rows, ()).assign(tie=title, count=as_integers(weight[rows]))
            )
    if not lists:
        raise Unavailable(f"This account has no {tie_noun(study)} under this filter.")
    return Answer(pd.concat(parts, ignore_index=True), Rankings(lists), "", _basis(study))


@panel(
    "Posts",
    "What the account wrote, by how often each text was posted or reposted here.",
    wide=True,
)
def profile_posts(study: Study) -> Answer:
    row, posts = chosen_account(study), study.data.posts
    written = np.where(posts.kind == REPOST, posts.target, posts.author) == row
    if not (written & study.scope.matching).any():
        written = posts.author == row
    rows = np.flatnonzero(written & study.scope.matching)
    return replace(post_list(study, rows, "posts", KEYWORDS.of(study), 6), finding="")
