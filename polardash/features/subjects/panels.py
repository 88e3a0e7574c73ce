"""Which subjects divide, and how heated they are."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.palette import POLES
from polardash.charts.plots import Chart, axis, hover
from polardash.charts.wording import counted, decimal, percent
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.memoize import per_dataset
from polardash.core.panel import Answer, Choice, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.subjects.stages import (
    hashtag_controversy,
    hashtag_kin,
    sentiment,
    topic_controversy,
)
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.ties.degrees import tie_noun
from polardash.features.topics.stages import text_topics
from polardash.features.verdict.methods.judgement import POLARIZED
from polardash.features.verdict.panels import separation
from polardash.features.verdict.stages import verdict
from polardash.methods.counting import occurrences

_TONES = ("Very negative", "Negative", "Neutral", "Positive", "Very positive")
_TONE_EDGES = (-0.5, -0.05, 0.05, 0.5)
_SUBJECTS = Choice("subjects", "Subjects", {"hashtags": "Hashtags", "topics": "Topics"})
_LISTED_KIN, _DIVIDES_FROM = 8, 0.5


@panel(
    "Which subjects divide",
    "A subject divides when both sides take it up and neither passes on the other's posts. The "
    "score is 1 if they use it equally and no tie crosses, and 0 if one side has it to itself or "
    "if ties cross as by chance. That is separation, not proof of dispute. Accounts are placed by "
    "their other ties. “On its own” is the verdict on the subject's own network, which needs more "
    "ties; it ranks the list when the whole data set has no camps. Click a subject to run the "
    "page on it.",
    wide=True,
    obeys_filter=False,
)
def divisive_subjects(study: Study) -> Answer:
    sides = sides_of(study)
    if _SUBJECTS.of(study) == "topics":
        found, topics = study.get(topic_controversy), study.get(text_topics)
        links = {
            topics.label(n): study.selection.link(topic=n) for n in range(1, len(topics.names))
        }
        names = list(links)
    else:
        found = study.get(hashtag_controversy)
        names, links = found.names, {name: study.selection.link(q=name) for name in found.names}
    table = pd.DataFrame(
        {
            "subject": names,
            "ties": found.ties,
            "divides": [one.divide for one in found.divides],
            sides.names[0]: [1 - one.positive_share for one in found.divides],
            sides.names[1]: [one.positive_share for one in found.divides],
            "crossing": [one.crossing for one in found.divides],
            "verdict": [one.verdict for one in found.verdicts],
            **{
                n: [getattr(one, n) for one in found.verdicts]
                for n in ("polarization", "low", "high")
            },
        }
    )
    table = table[table.subject != HIDDEN]
    same_ties = study.view(study.selection.shared())
    has_sides = same_ties.get(verdict).reason in ("camps", "weak")
    by_sides = [
        Column("divides", "Divides", lambda value: Cell(decimal(value), bar=max(value, 0))),
        *(Column(name, f"By {name}", percent) for name in sides.names),
        Column("crossing", "Crossing", percent),
    ]
    columns = [
        text_column("subject", "Subject", lambda name: Cell(name, links[name])),
        *(by_sides if has_sides else []),
        Column("polarization", "Camp separation", separation),
        text_column("verdict", "On its own", wording.sentence),
        Column("ties", tie_noun(study).capitalize()),
    ]
    paging = Paging(
        study, "subjects", [column.key for column in columns if column.numeric], size=10
    )
    values = table[paging.order[0]].to_numpy()
    dividing = table[table.divides >= _DIVIDES_FROM if has_sides else table.verdict == POLARIZED]
    most = dividing.nlargest(3, paging.sortable[0]).subject.tolist()
    finding = f"{wording.quoted(most)} {'divides' if len(most) == 1 else 'divide'} most"
    finding += ": both sides take part, each among itself." if has_sides else "."
    if not most:
        judged = table[paging.sortable[0]].notna().any()
        finding = (
            "No subject clearly divides." if judged else "No subject has enough ties to be judged."
        )
    drawing = grid(table.iloc[paging.rows(values)], columns, paging, len(table))
    basis = f"the {counted(len(table), 'subject')} with the most {tie_noun(study)}"
    return Answer(table.iloc[paging.ranked(values)], drawing, finding, basis, (_SUBJECTS,))


@panel(
    "Related hashtags",
    "Opposed camps often use different hashtags for one subject, so a single hashtag can show only "
    "one camp. These occur with the same words and hashtags as the one in the keyword filter, or "
    "else as the commonest one. Very common hashtags are marked down (Garimella et al.).",
)
def related_hashtags(study: Study) -> Answer:
    kin = study.get(hashtag_kin)
    chosen = [word.strip() for word in KEYWORDS.of(study).split(",") if word.strip()]
    places = {name.lower(): place for place, name in enumerate(kin.names)}
    known = (places.get("#" + word.lower().removeprefix("#")) for word in chosen)
    seed = next((place for place in known if place is not None), None)
    if seed is None and chosen:
        raise Unavailable(f"“{chosen[0]}” is not one of the {len(kin.names):,} commonest hashtags.")
    shown = np.array(kin.names) != HIDDEN
    seed = int(shown.argmax()) if seed is None else seed
    near = (kin.similarity[seed] > 0) & shown[kin.nearest[seed]]
    rows, chosen = kin.nearest[seed][near], chosen or [kin.names[seed]]
    if not len(rows):
        raise Unavailable(f"No hashtag has words in common with {kin.names[seed]}.")
    table = pd.DataFrame(
        {
            "hashtag": [kin.names[row] for row in rows],
            "similarity": kin.similarity[seed][near],
            "texts": kin.texts[rows].astype(int),
        }
    )

    def adding(*tags: str) -> str:
        return study.selection.link(q=", ".join(dict.fromkeys([*chosen, *tags])))

    columns = [
        text_column("hashtag", "Add to the filter", lambda tag: Cell(f"+ {tag}", adding(tag))),
        Column(
            "similarity",
            "Similarity",
            lambda value: Cell(decimal(value), bar=value / table.similarity.max()),
        ),
        Column("texts", "Texts"),
    ]
    drawing = grid(table.head(_LISTED_KIN), columns)
    drawing.rows.append(
        [Cell(f"+ all {len(table)} related", adding(*table.hashtag)), Cell(""), Cell("")]
    )
    finding = f"{kin.names[seed]} goes with {wording.listing(table.hashtag[:2].tolist())}."
    return Answer(table, drawing, finding, "similarity is from the whole data set")


@panel(
    "Spread of sentiment",
    "Each post is scored from −1 to +1 by the words of VADER's English lexicon, which misses "
    "irony and negation. Garimella et al. found that controversial subjects have a higher "
    "variance. There is no fixed threshold for this scorer, so compare a selection with the whole "
    "data set.",
)
def sentiment_spread(study: Study) -> Answer:
    tone, sides = study.get(sentiment), sides_of(study)
    copies = accounts.selected_copies(study)
    texts = np.flatnonzero(copies[:, 0] | copies[:, 1] | copies[:, 2])
    if not len(texts):
        raise Unavailable("None of these posts has any text.")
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
        counted(int(posts.sum()), "post"),
    )


def _moments(tone: np.ndarray, posts: np.ndarray) -> tuple[float, float]:
    """The mean and variance over posts, from each text's tone and posts."""
    mean = np.average(tone, weights=posts)
    return float(mean), float(np.average((tone - mean) ** 2, weights=posts))


@per_dataset
def _whole_variance(study: Study) -> float:
    posts = occurrences(study.data.posts.text, len(study.data.texts))
    return _moments(study.get(sentiment), posts)[1]
