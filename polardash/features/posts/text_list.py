"""A list of the most shared texts: each once, under the account that wrote it."""

import re

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Post, PostList
from polardash.charts.wording import counted, number
from polardash.core.dataset import NO_TIME, NONE, REPOST, Dataset
from polardash.core.dates import spell
from polardash.core.grids import Paging
from polardash.core.panel import Answer
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_cell
from polardash.features.camps.camp_counts import count_by_camp, post_camps, shown_camps
from polardash.features.posts.cards import require_texts_shown, shown_text, writers
from polardash.features.text.stages import terms
from polardash.methods.counting import marked, occurrences

_COLUMNS = ["author", "time", "text", "posts"]


def post_list(study: Study, posts: np.ndarray, name: str, highlight: str, size: int = 12) -> Answer:
    """The distinct texts among these posts, by how often they were posted."""
    study.get(terms)
    require_texts_shown(study)
    data, paging = study.data, Paging(study, name, size=size)
    text = data.posts.text[posts]
    copies = occurrences(text, len(data.texts))
    if not len(texts := np.flatnonzero(copies > 0)):
        raise Unavailable("None of these posts has any text.")

    def table(places: np.ndarray) -> pd.DataFrame:
        chosen = texts[places]
        rows = posts.compress(np.append(marked(chosen, len(copies)), False)[text])
        return _credited(study, rows).loc[chosen].reset_index(drop=True)

    def exported(credited: pd.DataFrame) -> pd.DataFrame:
        return credited[[*_COLUMNS, *(camp.name for camp in shown_camps(study)), "writers"]]

    page, marker = table(paging.rows(copies[texts])), _highlighter(highlight)
    cards = [_card(study, row, marker) for _, row in page.iterrows()]
    total = counted(int(copies.sum()), "post")
    return Answer(
        exported(page),
        PostList(cards, paging.pager(len(texts))),
        f"The {total} here hold {counted(len(texts), 'different text')}.",
        total,
        all_rows=lambda: exported(table(paging.ranked(copies[texts]))),
    )


def _credited(study: Study, rows: np.ndarray) -> pd.DataFrame:
    """By text. Of several that typed it, its author is the account behind most of its posts."""
    data, posts = study.data, study.data.posts
    each = pd.DataFrame({"text": posts.text[rows], "writer": writers(data, rows), "row": rows})
    each["repost"] = posts.kind[rows] == REPOST
    pairs = each.groupby(["text", "writer"], as_index=False).agg(
        own=("row", "size"), reposts=("repost", "sum"), first=("row", "min")
    )
    pairs["known"] = pairs.writer != NONE
    pairs = pairs.sort_values(["text", "known", "own", "first"], ascending=[1, 0, 0, 1])
    table = pairs.drop_duplicates("text").set_index("text")
    table["writers"] = pairs.groupby("text").known.sum()
    table["posts"] = pairs.groupby("text").own.sum()

    texts, writer = table.index.to_numpy(), table.writer.to_numpy()
    dated = _originals(data, texts, writer, table["first"].to_numpy())
    time = posts.time[dated].astype("datetime64[s]")
    table["time"] = pd.to_datetime(time, utc=True).tz_convert(data.facts.timezone)
    table["time_of_repost"] = posts.kind[dated] == REPOST
    table["author"] = data.handles.take(np.ma.masked_equal(writer, NONE)).to_pylist()
    table["text"] = data.texts.take(texts).to_pylist()

    place, camp = texts.searchsorted(posts.text[rows]), post_camps(study)[rows]
    credited = each.repost.to_numpy() & (each.writer.to_numpy() == writer[place])
    everyone = count_by_camp(study, place, camp, len(texts))
    reposting = count_by_camp(study, place[credited], camp[credited], len(texts))
    for one in shown_camps(study):
        table[one.name] = everyone[:, one.number]
        table[f"reposts_{one.number}"] = reposting[:, one.number]
    return table


def _originals(
    data: Dataset, texts: np.ndarray, writer: np.ndarray, first: np.ndarray
) -> np.ndarray:
    """Each text's `first` post, or if that is a repost, the writer's own where the data has it."""
    posts, sought = data.posts, np.full(len(data.texts) + 1, NONE, np.int32)
    reposted = posts.kind[first] == REPOST
    sought[texts[reposted]] = writer[reposted]
    own = np.flatnonzero(sought[posts.text] == posts.author)
    own = own[(posts.kind[own] != REPOST) & (posts.time[own] != NO_TIME)]
    found, earliest = np.unique(posts.text[own], return_index=True)
    dated = first.copy()
    dated[texts.searchsorted(found)] = own[earliest]
    return dated


def _card(study: Study, row: pd.Series, marker: re.Pattern[str] | None) -> Post:
    text = shown_text(row.text)
    when = "" if pd.isna(row.time) else f"{spell(row.time.date())}, {row.time:%H:%M}"
    return Post(
        account_cell(study, row.writer) if row.known else Cell("Unknown author"),
        f"first seen {when}" if when and row.time_of_repost else when,
        marker.split(text) if marker else [text],
        _reach(study, row),
    )


def _reach(study: Study, row: pd.Series) -> str:
    parts = []
    if row.own - row.reposts > 1:
        parts.append(f"Posted {number(row.own - row.reposts)} times")
    if row.reposts:
        counts = {camp.phrase: row[f"reposts_{camp.number}"] for camp in shown_camps(study)}
        shares = ", ".join(f"{number(n)} by {phrase}" for phrase, n in counts.items() if n)
        often = "once" if row.reposts == 1 else f"{number(row.reposts)} times"
        only = [phrase for phrase, n in counts.items() if n == row.reposts]
        by = f" by {only[0]}" if only else f": {shares}"
        parts.append(f"Reposted {often}{by if shares else ''}")
    if row.writers > 1:
        others = counted(row.writers - 1, "other account")
        parts.append(f"{others} wrote the same ({counted(row.posts, 'post')} in all)")
    elif row.posts > row.own:
        parts.append(f"{counted(row.posts - row.own, 'repost')} of it name no author")
    return " · ".join(parts)


def _highlighter(keywords: str) -> re.Pattern[str] | None:
    words = [word.strip() for word in keywords.split(",") if word.strip("* ")]
    patterns = [
        re.escape(w.rstrip("*")) + (r"\w*" if w.endswith("*") else r"(?![a-z\d])") for w in words
    ]
    return re.compile(rf"(?<![a-z\d])({'|'.join(patterns)})", re.IGNORECASE) if patterns else None
