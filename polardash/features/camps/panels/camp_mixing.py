"""How much does each camp endorse each?"""

import numpy as np
import pandas as pd

from polardash.charts.wording import number, percent
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import tie_counts
from polardash.features.camps.camp_names import camps_of, in_words
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.shares_grid import camp_cells, shares_grid
from polardash.features.ties.degrees import tie_noun


@panel(
    "Ties within and between camps",
    "A row shares out what one camp sends, by the camp that receives it. The camps usually come "
    "from these very ties, so this describes the divide, and the verdict tests it. Click a row to "
    "see that camp's leaders.",
)
def camp_mixing(study: Study) -> Answer:
    count, camps, noun = study.get(account_camps).count, camps_of(study), tie_noun(study)
    found, names = tie_counts.crossing(study), camps.names[1:]
    if not found.ties:
        raise Unavailable(f"No {noun} in this selection have a camp at both ends.")
    sent = found.flows.sum(axis=1)
    shares = found.flows / np.where(sent > 0, sent, np.nan)[:, None]
    table = pd.DataFrame(
        {
            "from": np.repeat(names, count),
            "to": np.tile(names, count),
            "ties": found.flows.ravel(),
            "share_of_sent": shares.ravel(),
        }
    )
    drawing = shares_grid(camp_cells(study), noun.capitalize(), sent, shares)
    finding = f"{percent(found.share)} of {noun} cross between the {in_words(count)} camps."
    return Answer(table, drawing, finding, f"{number(found.ties)} {noun}")
