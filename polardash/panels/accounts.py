"""What is known of each account under the current filter, and how one is shown."""

from collections.abc import Callable
from urllib.parse import quote_plus

import numpy as np
import pandas as pd

from polardash.analysis.counting import by_side
from polardash.errors import Unavailable
from polardash.panels.kit import wording
from polardash.panels.kit.drawings import Cell
from polardash.panels.kit.grids import Column, text_column
from polardash.panels.kit.palette import sides_of
from polardash.pipeline import network
from polardash.pipeline.controversy import account_controversy
from polardash.pipeline.remembering import per_dataset, per_post_filter, per_view
from polardash.pipeline.scores import scores
from polardash.pipeline.study import Study
from polardash.settings import RELATIONS

NOTHING_SELECTED = "Nothing matches this filter. Widen or clear it."
CENTRALITIES = ("pagerank", "hub", "authority")
CONTROVERSY = ("rwc", "hitting_time")
MEASURES = ("in_degree", "out_degree", *CENTRALITIES, "score", *CONTROVERSY)


@per_view
def selected_accounts(study: Study) -> np.ndarray:
    rows = np.flatnonzero(study.scope.accounts)
    if not len(rows):
        raise Unavailable(NOTHING_SELECTED)
    return rows


def selected_posts(study: Study) -> np.ndarray:
    if not len(study.scope.posts):
        raise Unavailable(NOTHING_SELECTED)
    return study.scope.posts


def tie_noun(study: Study) -> str:
    return RELATIONS[study.settings.relation]


def tie_verb(study: Study) -> str:
    return wording.PARTICIPLES[study.settings.relation]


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


@per_post_filter
def in_degree(study: Study) -> np.ndarray:
    ties = study.scope.ties
    return np.bincount(ties.target, ties.weight, study.data.account_count)


@per_post_filter
def out_degree(study: Study) -> np.ndarray:
    ties = study.scope.ties
    return np.bincount(ties.source, ties.weight, study.data.account_count)


@per_post_filter
def received_by_side(study: Study) -> np.ndarray:
    """Per account, the ties received from side −1, from no side, and from side +1."""
    ties = study.scope.ties
    return weight_by_side(study, ties.target, ties.source, ties.weight)


def weight_by_side(
    study: Study, own: np.ndarray, other: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """Per account at one end of some ties, their weight by the side of the other end."""
    cell = np.multiply(own, 3, dtype=np.intp)
    cell += (side(study) + 1)[other]
    return np.bincount(cell, weight, 3 * study.data.account_count).reshape(-1, 3)


def measure(study: Study, name: str) -> np.ndarray:
    """One of MEASURES per account. Degrees count the matching posts; the others are fixed."""
    if name in ("in_degree", "out_degree"):
        return (in_degree if name == "in_degree" else out_degree)(study)
    count = study.data.account_count
    if name == "score":
        found = study.optional(scores)
        return found.score if found else np.full(count, np.nan)
    if name in CONTROVERSY:
        walks = study.optional(account_controversy)
        return getattr(walks, name) if walks else np.full(count, np.nan)
    return _centralities(study)[name]


@per_dataset
def _centralities(study: Study) -> dict[str, np.ndarray]:
    ranks, count = study.optional(network.centralities), study.data.account_count
    if ranks is None:
        return dict.fromkeys(CENTRALITIES, np.full(count, np.nan))
    graph = study.get(network.graph)
    return {name: graph.per_account(getattr(ranks, name), count) for name in CENTRALITIES}


def account_table(
    study: Study, rows: np.ndarray, measures: tuple[str, ...] = MEASURES
) -> pd.DataFrame:
    names = sides_of(study).names
    membership = study.optional(network.membership)
    community = membership[rows] if membership is not None else np.zeros(len(rows), int)
    columns = {
        "account": pd.Series(study.data.handles.take(rows), dtype="str"),
        "side": pd.Series(np.array([names[0], None, names[1]])[side(study)[rows] + 1], dtype="str"),
        "community": pd.arrays.IntegerArray(community.astype(np.int64), community == 0),
    }
    return pd.DataFrame(columns | {name: whole(measure(study, name)[rows]) for name in measures})


def whole(values: np.ndarray) -> np.ndarray:
    """Sums of weights as integers, when that is what they are."""
    return values.astype(np.int64) if (values == np.rint(values)).all() else values


def account_cell(study: Study, row: int) -> Cell:
    name, sides = study.data.names(np.array([row]))[0], sides_of(study)
    pole = side(study)[row]
    link = study.selection.link("account", account=name)
    return Cell(name, link, sides.tone(pole), sides.name(pole) or "No side")


def profile_links(study: Study, names: list[str]) -> list[str]:
    start = study.selection.link("account")
    return [f"{start}&account={quote_plus(name)}" for name in names]


def account_column(study: Study, label: str = "Account") -> Column:
    return text_column(
        "account", label, lambda name: account_cell(study, study.data.find(name) or 0)
    )


def community_cell(study: Study) -> Callable[[int], Cell]:
    def show(number: int) -> Cell:
        name = study.get(network.community_names)[number]
        return Cell(f"{number}. {name}", study.selection.link("posts", community=number))

    return show
