"""The communities under the filter, as every page sizes, colours and links them."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.palette import category_tone
from polardash.core.memoize import per_view
from polardash.core.selected import selected_accounts
from polardash.core.settings import COMMUNITY_METHODS
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_of, camps_by_number, shown_camps
from polardash.features.communities import stages
from polardash.features.communities.coverage import coverage_note, require_network
from polardash.features.communities.methods.makeup import Makeup, makeup
from polardash.methods.counting import occurrences


def size_measure(study: Study) -> str:
    """Under a filter, what counts is who wrote the posts, not who was only addressed in them."""
    return "accounts" if study.scope.is_everything or not len(study.scope.posts) else "posts"


@per_view
def camp_makeup(study: Study) -> Makeup:
    """Of the selected accounts."""
    if study.scope.is_everything and shown_camps(study):
        return study.get(stages.diversity)
    membership, rows = study.get(stages.membership), selected_accounts(study)
    return makeup(membership[rows], camp_of(study)[rows], membership.max() + 1)


@per_view
def community_table(study: Study) -> pd.DataFrame:
    """A row per community that has selected accounts, the largest first."""
    require_network(study)
    membership, found = study.get(stages.membership), camp_makeup(study)
    numbers = np.flatnonzero(found.size[1:] >= study.smallest_group) + 1
    if not len(numbers):
        raise Unavailable("The selected accounts are in no community that can be shown.")
    names, authors = (
        study.get(stages.community_names),
        study.scope.of_posts(study.data.posts.author),
    )
    written = occurrences(authors, study.data.account_count)
    columns = {
        "community": numbers,
        "name": [names[number] for number in numbers],
        "accounts": found.size[numbers],
        "posts": np.bincount(membership, written)[numbers].astype(np.int64),
        "camp": found.majority[numbers],
    }
    table = pd.DataFrame(columns)
    return table.sort_values(size_measure(study), ascending=False, kind="stable", ignore_index=True)


def community_key(study: Study, number: int, camp: int) -> Cell:
    """A community's colour and what that stands for: its camp, or without camps itself."""
    if shown_camps(study):
        found = camps_by_number(study)[camp]
        return Cell(found.name if camp else "Mixed", tone=found.tone)
    return Cell("", tone=category_tone(number))


def community_link(study: Study, number: int) -> str:
    """To its posts, or where there are none to read, to its network."""
    readable = len(study.data.texts) and not study.mask
    return study.selection.link("posts" if readable else "network", community=int(number))


def community_cell(study: Study, number: int, short: bool = False) -> Cell:
    name = study.get(stages.community_names)[number]
    return Cell(
        f"{number}. {wording.short_name(name) if short else name}", community_link(study, number)
    )


def method_note(study: Study) -> str:
    settings = study.settings
    resolution = "" if settings.method == "infomap" else f" at resolution {settings.resolution:g}"
    hidden = wording.without_small(study.smallest_group)
    return COMMUNITY_METHODS[settings.method] + resolution + hidden + coverage_note(study)
