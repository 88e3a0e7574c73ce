"""The posts behind a number."""

import re

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Post, PostList
from polardash.charts.wording import counted, listing, number, percent
from polardash.core.dataset import NO_TIME, NONE, REPOST
from polardash.core.dates import spell
from polardash.core.grids import Paging
from polardash.core.panel import Answer, Search, panel
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.text.stages import terms
from polardash.methods import counting

_LONGEST_SHOWN = 1200
_LONG_LINK = re.compile(r"https?://(?:www\.)?([^/\s]+)/\S{12,}")


@panel(
    "Most shared posts",
    "The texts that the selected accounts posted or reposted most, each shown once, "
    "under its author.",
    wide=True,
)
def top_posts(study: Study) -> Answer:
    return text_list(study, accounts.selected_copies(study), "posts", KEYWORDS.of(study))


@panel(
    "The posts behind a word",
    "The most shared posts that contain the word, within the current filter.",
    wide=True,
)
def word_posts(study: Study) -> Answer:
    study.get(terms)
    search = Search("word", "Type a word")
    word, posts = study.selection.get(search.name), selected_posts(study)
    posts = posts.compress(KEYWORDS.mask(study, [word])[posts]) if word else posts[:0]
    if not len(posts):
        finding = (
            f"No selected post contains “{word}”." if word else "Click any word to read its posts."
        )
        return Answer(pd.DataFrame(columns=["text"]), PostList([]), finding, "", (search,))
    answer, sides = post_list(study, posts, "word", word, 6), sides_of(study)
    everyone, using = (
        counting.occurrences(side + 1, 3)
        for side in (accounts.selected_sides(study), accounts.post_sides(study)[posts])
    )
    rates = [
        f"{percent(using[p + 1] / everyone[p + 1])} of posts on {sides.phrase(p)}"
        for p in (-1, 1)
        if everyone[p + 1]
    ]
    finding = f"“{word}” is in {listing(rates) or counted(len(posts), 'post')}."
    return Answer(answer.table, answer.drawing, finding, answer.basis, (search,), answer.all_rows)


def post_list(study: Study, posts: np.ndarray, name: str, highlight: str, size: int = 12) -> Answer:
    """The distinct texts among these posts, by how often they were posted."""
    data = study.data
    copies = counting.by_side(
        data.posts.text[posts], accounts.post_sides(study)[posts], len(data.texts)
    )
    return text_list(study, copies, name, highlight, size)


def text_list(
    study: Study, by_side: np.ndarray, name: str, highlight: str, size: int = 12
) -> Answer:
    """The same, from each text's posts by side −1, by no side, and by side +1."""
    study.get(terms)
    if study.mask:
        raise Unavailable(
            "Accounts are pseudonymous, so posts are left out: their words would find them."
        )
    data, sides = study.data, sides_of(study)
    copies = by_side[:, 0] + by_side[:, 1] + by_side[:, 2]
    if not (posts := int(copies.sum())):
        raise Unavailable("None of these posts has any text.")
    texts = np.flatnonzero(copies > 0)
    paging = Paging(study, name, size=size)

    def table(chosen: np.ndarray) -> pd.DataFrame:
        author, time = _first_posted(study, chosen)
        stamps = pd.to_datetime(time.astype("datetime64[s]"), utc=True).tz_convert(
            data.facts.timezone
        )
        columns = {
            "author": data.handles.take(np.ma.masked_equal(author, NONE)).to_pylist(),
            "time": stamps,
        }
        columns |= {"text": data.texts.take(chosen).to_pylist(), "posts": copies[chosen]}
        return pd.DataFrame(columns | dict(zip(sides.names, by_side[chosen].T[::2], strict=True)))

    shown = texts[paging.rows(copies[texts])]
    page, marker = table(shown), _highlighter(highlight)
    cards = []
    for (author, time, text, count), (first, _, second) in zip(
        page.iloc[:, :4].itertuples(index=False), by_side[shown], strict=True
    ):
        row = None if pd.isna(author) else data.find(author)
        shares = [
            f"{number(n)} on {sides.phrase(pole)}"
            for pole, n in zip((-1, 1), (first, second), strict=True)
            if n
        ]
        text = _LONG_LINK.sub(r"\1/…", text)
        text = text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
        cards.append(
            Post(
                Cell("Unknown author") if row is None else accounts.account_cell(study, row),
                "" if pd.isna(time) else f"{spell(time.date())}, {time:%H:%M}",
                marker.split(text) if marker else [text],
                f"Shared {count:,} times{': ' if shares else ''}{', '.join(shares)}"
                if count > 1
                else "",
            )
        )
    finding = f"{counted(posts, 'post')} here carry {counted(len(texts), 'distinct text')}."
    drawing = PostList(cards, paging.pager(len(texts)))
    basis = counted(posts, "post")
    return Answer(
        page, drawing, finding, basis, all_rows=lambda: table(texts[paging.ranked(copies[texts])])
    )


def _first_posted(study: Study, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each text's author and time: the original's, or else what its first repost tells."""
    posts = study.data.posts
    wanted = np.zeros(len(study.data.texts) + 1, bool)
    wanted[texts] = True
    rows = np.flatnonzero(wanted[posts.text])
    is_repost = posts.kind[rows] == REPOST
    rows = rows[
        np.lexsort((posts.time[rows], posts.time[rows] == NO_TIME, is_repost, posts.text[rows]))
    ]
    first = rows[np.searchsorted(posts.text[rows], texts)]
    return np.where(
        posts.kind[first] == REPOST, posts.target[first], posts.author[first]
    ), posts.time[first]


def _highlighter(keywords: str) -> re.Pattern[str] | None:
    words = [word.strip() for word in keywords.split(",") if word.strip("* ")]
    patterns = [
        re.escape(w.rstrip("*")) + (r"\w*" if w.endswith("*") else r"(?![a-z\d])") for w in words
    ]
    return re.compile(rf"(?<![a-z\d])({'|'.join(patterns)})", re.IGNORECASE) if patterns else None
