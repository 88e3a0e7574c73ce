"""Between whom: the communities as a list."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from polardash.charts import wording
from polardash.charts.drawings import Cell, Grid
from polardash.charts.wording import counted, decimal, percent
from polardash.core.dataset import NONE
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.camps.camp_counts import camp_noun, shown_camps
from polardash.features.communities import stages as community_stages
from polardash.features.communities.evidence import diversity_table
from polardash.features.communities.summary import (
    community_cell,
    community_key,
    method_note,
    size_measure,
)
from polardash.features.text.hashtag_stages import hashtags
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.text.stages import terms
from polardash.features.ties.degrees import in_degree

_TOP_ACCOUNTS, _SHOWN_ACCOUNTS = 5, 2
_SORTABLE = ("accounts", "posts", "scored", "mean_score", "diversity")


@panel(
    "The communities",
    "A community is a group of accounts with more ties among themselves than chance would give, "
    "named by its two most reposted members. Its accounts include those that were only reposted, "
    "so under a filter the list goes by posts. It belongs to a camp that has two in three of its "
    "members. Modularity measures how well the whole network divides this way. The top hashtag "
    "leaves out any tag that most of the data set's posts carry.",
    wide=True,
)
def communities(study: Study) -> Answer:
    table, measure = diversity_table(study), size_measure(study)
    paging = Paging(study, "communities", list(dict.fromkeys([measure, *_SORTABLE])))
    values = table[paging.order[0]].to_numpy()

    def described(rows: np.ndarray) -> pd.DataFrame:
        chosen = table.iloc[rows].reset_index(drop=True)
        classes = ["up to 100", "up to 1,000", "larger"]
        return chosen.assign(
            camp=chosen.camp.astype("Int64").mask(chosen.camp == 0),
            size_class=pd.cut(chosen.accounts, [0, 100, 1000, np.inf], labels=classes),
            top_accounts=_top_accounts(study, chosen.community.to_numpy()),
            top_hashtag=_top_hashtags(study, chosen.community.to_numpy()),
        )

    page = described(paging.rows(values))
    modularity = study.get(community_stages.communities).modularity
    return Answer(
        page,
        _grid(study, page, table, paging),
        _finding(study, table),
        f"{method_note(study)} · modularity {decimal(modularity, 3)}",
        all_rows=lambda: described(paging.ranked(values)),
    )


def _grid(study: Study, page: pd.DataFrame, table: pd.DataFrame, paging: Paging) -> Grid:
    measure, rows = size_measure(study), {row.community: row for row in page.itertuples()}
    camps = page.camp.fillna(0).astype(int)
    keys = {n: community_key(study, n, camp) for n, camp in zip(rows, camps, strict=True)}

    def name(number: int) -> Cell:
        return replace(
            community_cell(study, number), tone=keys[number].tone, note=keys[number].text
        )

    def size(key: str) -> Column:
        if key != measure:
            return Column(key, key.capitalize(), minor=True)
        largest = max(table[key].max(), 1)
        return Column(
            key, key.capitalize(), lambda n: Cell(wording.number(n), bar=n / largest, value=n)
        )

    def top_hashtag(number: int) -> Cell | str:
        if pd.isna(tag := rows[number].top_hashtag):
            return wording.DASH
        return Cell(tag, keyword_link(study, tag, community=number))

    def further_accounts(number: int) -> str:
        named = rows[number].name.split(", ")
        others = [name for name in rows[number].top_accounts.split(", ") if name not in named]
        return ", ".join(others[:_SHOWN_ACCOUNTS])

    columns = [text_column("community", "Community", name), size("accounts"), size("posts")]
    if shown_camps(study):
        title = camp_noun(study).capitalize()
        columns.append(text_column("community", title, lambda n: keys[n].text, minor=True))
        columns.append(Column("diversity", "Diversity", decimal, minor=True))
    columns.append(text_column("community", "Other top accounts", further_accounts, minor=True))
    if page.top_hashtag.notna().any():
        columns.append(text_column("community", "Top hashtag", top_hashtag, minor=True))
    return grid(page, columns, paging, len(table))


def _finding(study: Study, table: pd.DataFrame) -> str:
    everyone = counted(len(table), "community", "communities")
    if len(table) == 1:
        return f"This is one community, with {counted(table.accounts[0], 'account')}."
    if size_measure(study) == "posts":
        first = table[:2].query("posts > 0")
        names = wording.listing([wording.short_name(name) for name in first.name])
        share = percent(first.posts.sum() / len(study.scope.posts))
        if first.empty:
            return "None of these posts comes from a community that can be shown."
        which = "community" if len(first) == 1 else "communities"
        return f"The {which} of {names} wrote {share} of these posts."
    cumulative = table.accounts.to_numpy().cumsum()
    few = int(np.searchsorted(cumulative, cumulative[-1] / 2)) + 1
    largest = f"largest of {everyone} holds" if few == 1 else f"{few} largest of {everyone} hold"
    return f"The {largest} {percent(cumulative[few - 1] / cumulative[-1])} of the accounts."


def keyword_link(study: Study, word: str, **filters: str | int) -> str:
    """To the posts with this word. A keyword that is in the filter already stays there."""
    if KEYWORDS.of(study):
        return study.selection.link("words", word=word, **filters) + "#word_posts"
    return study.selection.link("posts", q=word, **filters)


def _top_accounts(study: Study, numbers: np.ndarray) -> list[str]:
    membership, received = study.get(community_stages.membership), in_degree(study)
    rows = np.flatnonzero(study.scope.accounts & (received > 0))
    rows = rows[np.lexsort((-received[rows], membership[rows]))]
    starts, ends = (np.searchsorted(membership[rows], numbers, edge) for edge in ("left", "right"))
    groups = (rows[start:end][:_TOP_ACCOUNTS] for start, end in zip(starts, ends, strict=True))
    return [", ".join(study.data.names(group)) for group in groups]


def _top_hashtags(study: Study, numbers: np.ndarray) -> list[str | None]:
    tags = study.optional(hashtags)
    if tags is None or not len(tags.word):
        return [None] * len(numbers)
    posts, membership = study.data.posts, study.get(community_stages.membership)
    place = np.full(membership.max() + 1, NONE, np.int32)
    place[numbers] = np.arange(len(numbers))
    author, text = map(study.scope.of_posts, (posts.author, posts.text))
    tagged = np.flatnonzero(np.append(np.diff(tags.used.indptr) > 0, False)[text])
    row, text = place[membership][author[tagged]], text[tagged]
    keep = np.flatnonzero(row != NONE)
    used = tags.used[text[keep]].tocoo()
    counts = sparse.csr_array(
        (used.data, (row[keep][used.row], used.col)), (len(numbers), len(tags.word))
    )
    best = study.get(terms).usual_spelling.take(tags.word[counts.argmax(axis=1)]).to_pylist()
    return [tag if count else None for tag, count in zip(best, np.diff(counts.indptr), strict=True)]
