"""Single posts, in a given order, as a table and as cards."""

import re

import numpy as np
import pandas as pd

from polardash.charts.drawings import Post
from polardash.charts.wording import shortened
from polardash.core.dataset import NO_TIME
from polardash.core.dates import spell
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_cell

_LONGEST_SHOWN = 700
_LONG_LINK = re.compile(r"https?://(?:www\.)?([^/\s]+)/\S{12,}")


def require_texts_shown(study: Study) -> None:
    if study.mask:
        raise Unavailable(
            "Accounts are pseudonymous, so posts are left out: their words would find them."
        )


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
    text = _LONG_LINK.sub(r"\1/…", data.texts[int(data.posts.text[post])].as_py())
    return Post(
        account_cell(study, data.posts.author[post]),
        "" if time == NO_TIME else spell(data.local(time).replace(second=0)),
        [shortened(text, _LONGEST_SHOWN)],
        footer,
    )
