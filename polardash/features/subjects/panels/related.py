"""The hashtags that go with one."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.wording import decimal
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.subjects.stages import (
    hashtag_kin,
)
from polardash.features.text.keyword_filter import KEYWORDS

_LISTED_KIN = 8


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
            lambda value: Cell(decimal(value), bar=value / table.similarity.max(), value=value),
        ),
        Column("texts", "Texts"),
    ]
    drawing = grid(table.head(_LISTED_KIN), columns)
    drawing.rows.append(
        [Cell(f"+ all {len(table)} related", adding(*table.hashtag)), Cell(""), Cell("")]
    )
    finding = f"{kin.names[seed]} goes with {wording.listing(table.hashtag[:2].tolist())}."
    return Answer(table, drawing, finding, "similarity is from the whole data set")
