"""How widely the tone of the posts is spread."""

import numpy as np
import pandas as pd

from polardash.charts.palette import POLES
from polardash.charts.plots import Chart, axis, hover
from polardash.charts.wording import counted, decimal, percent
from polardash.core.memoize import per_dataset
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.hostility.tone_stages import text_tone
from polardash.methods.counting import occurrences

_TONES = ("Very negative", "Negative", "Neutral", "Positive", "Very positive")
_TONE_EDGES = (-0.5, -0.05, 0.05, 0.5)


@panel(
    "Spread of sentiment",
    "Each English post is scored from −1 to +1 by VADER's word list, which follows negation but "
    "misses irony. Garimella et al. found that controversial subjects have a higher "
    "variance. There is no fixed threshold for this scorer, so compare a selection with the whole "
    "data set.",
)
def sentiment_spread(study: Study) -> Answer:
    tone, sides = study.get(text_tone).sentiment, sides_of(study)
    copies = accounts.selected_copies(study)
    texts = np.flatnonzero(copies.any(axis=1) & ~np.isnan(tone))
    if not len(texts):
        raise Unavailable("None of these posts has any text in English.")
    tone, (first, neither, second) = (
        tone[texts],
        copies.take(texts, axis=0).T.astype(float, order="C"),
    )
    groups = {
        pole: posts for pole, posts in zip(POLES, (first, second), strict=True) if posts.any()
    }
    records, traces, band = [], [], np.digitize(tone, _TONE_EDGES)
    for pole, posts in (groups or {0: neither}).items():
        name = sides.name(pole) or "All"
        shares = np.bincount(band, posts, len(_TONES)) / posts.sum()
        mean, variance = _moments(tone, posts)
        records.append(
            {"side": name, "posts": int(posts.sum()), "mean": mean, "variance": variance}
            | dict(zip(_TONES, shares, strict=True))
        )
        traces.append(
            {
                "type": "bar",
                "name": f"{name} (variance {decimal(variance)})",
                "x": [label.replace(" ", "<br>") for label in _TONES],
                "y": shares.tolist(),
                "marker": {"color": sides.color(pole)},
                **hover([f"{name}: {percent(share)} of posts" for share in shares]),
            }
        )
    posts = first + neither + second
    finding = f"The variance of sentiment is {decimal(_moments(tone, posts)[1])}"
    if not study.scope.is_everything:
        finding += f", against {decimal(_whole_variance(study))} in the whole data set"
    layout = {
        "xaxis": axis(),
        "yaxis": axis("Share of posts", tickformat=".0%"),
        "showlegend": True,
    }
    return Answer(
        pd.DataFrame(records),
        Chart(traces, layout),
        f"{finding}.",
        f"{counted(int(posts.sum()), 'post')} in English",
    )


def _moments(tone: np.ndarray, posts: np.ndarray) -> tuple[float, float]:
    """The mean and variance over posts, from each text's tone and posts."""
    mean = np.average(tone, weights=posts)
    return float(mean), float(np.average((tone - mean) ** 2, weights=posts))


@per_dataset
def _whole_variance(study: Study) -> float:
    posts = occurrences(study.data.posts.text, len(study.data.texts))
    tone = study.get(text_tone).sentiment
    return _moments(tone[~np.isnan(tone)], posts[~np.isnan(tone)])[1]
