"""Single posts, in a given order, as a table and as cards."""

import re

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Post
from polardash.charts.wording import shortened
from polardash.core.dataset import NO_TIME, NONE, REPOST, Dataset
from polardash.core.dates import spell
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_cell

_LONGEST_SHOWN = 1000
_LONG_LINK = re.compile(r"https?://(?:www\.)?([^/\s]+)/\S{12,}")


def require_texts_shown(study: Study) -> None:
    if study.mask:
        raise Unavailable(
            "Accounts are pseudonymous, so posts are left out: their words would find them."
        )


def writers(data: Dataset, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Whose words these posts are: a repost's are those of the account reposted, if it is known."""
    posts = data.posts
    return np.where(posts.kind[rows] == REPOST, posts.target[rows], posts.author[rows])


def shown_text(text: str) -> str:
    return shortened(_LONG_LINK.sub(r"\1/…", text), _LONGEST_SHOWN)


def post_table(study: Study, posts: np.ndarray) -> pd.DataFrame:
    """Of posts that have a text."""
    require_texts_shown(study)
    data = study.data
    stamps = pd.to_datetime(data.posts.time[posts].astype("datetime64[s]"), utc=True)
    return pd.DataFrame(
        {
            "id": data.post_ids.take(posts).to_pylist(),
            "author": data.names(data.posts.author[posts]),
            "time": stamps.tz_convert(data.facts.timezone),
            "text": data.texts.take(data.posts.text[posts]).to_pylist(),
        }
    )


def post_card(study: Study, post: int, footer: str) -> Post:
    require_texts_shown(study)
    data, time = study.data, study.data.posts.time[post]
    writer = writers(data, np.array([post]))[0]
    return Post(
        Cell("Unknown author") if writer == NONE else account_cell(study, writer),
        "" if time == NO_TIME else spell(data.local(time).replace(second=0)),
        [shown_text(data.texts[int(data.posts.text[post])].as_py())],
        footer,
    )
