"""What is known of each account under the current filter, and how one is shown."""

from urllib.parse import quote_plus

import numpy as np

from polardash.charts.drawings import Cell
from polardash.core.grids import Column, text_column
from polardash.core.memoize import per_dataset, per_view
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.features.camps.camp_counts import shown_camps, standing
from polardash.features.camps.stages import scores
from polardash.methods.counting import by_side


@per_view
def side(study: Study) -> np.ndarray:
    """−1, 0 or +1 per account. All 0 where the data gives no sides."""
    found = study.optional(scores)
    return found.side if found else np.zeros(study.data.account_count, np.int8)


@per_dataset
def post_sides(study: Study) -> np.ndarray:
    """The side of each post's author."""
    return side(study)[study.data.posts.author]


@per_view
def selected_sides(study: Study) -> np.ndarray:
    selected_posts(study)
    return study.scope.of_posts(post_sides(study))


@per_view
def selected_copies(study: Study) -> np.ndarray:
    """Per text, the selected posts that carry it: by side −1, by no side, and by side +1."""
    texts = study.scope.of_posts(study.data.posts.text)
    return by_side(texts, selected_sides(study), len(study.data.texts))


def account_cell(study: Study, row: int) -> Cell:
    name, camp = study.data.names(np.array([row]))[0], standing(study, row)
    link = study.selection.link("account", account=name)
    return Cell(name, link, camp.tone, camp.name) if shown_camps(study) else Cell(name, link)


def profile_links(study: Study, names: list[str]) -> list[str]:
    start = study.selection.link("account")
    return [f"{start}&account={quote_plus(name)}" for name in names]


def account_column(study: Study, label: str = "Account") -> Column:
    return text_column(
        "account", label, lambda name: account_cell(study, study.data.find(name) or 0)
    )
