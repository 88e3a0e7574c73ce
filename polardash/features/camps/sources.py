"""Stages for the sources of a score that do not come from the graph: follows, links, labels."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.settings import Settings
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.methods.followership import Followership, followership
from polardash.features.text.methods.links import LinkSums, link_sums
from polardash.features.text.stages import TextSites

LABEL_COLUMNS = ("side", "label", "leaning")
_POLE_WORDS = {"left": -1, "liberal": -1, "progressive": -1, "right": 1, "conservative": 1}


@dataclass(frozen=True)
class SharedLinks:
    """Political ratings of all the links that each account shared, and of those it wrote."""

    shared: LinkSums
    own: LinkSums


@dataclass(frozen=True)
class GivenLabels:
    """±1 per labelled account, from the two values of an account attribute."""

    column: str
    values: np.ndarray
    anchored: bool


@stage("Scoring follows", text=fixed_terms)
def follow_scores(data: Dataset, outlets: tuple[str, ...]) -> Followership:
    follower, followed = data.follows
    if outlets:
        listed = np.isin(followed, find_accounts(data, outlets, "--outlets"))
        follower, followed = follower[listed], followed[listed]
    if not len(follower):
        raise Unavailable("This needs to know who follows whom. Import with --follows FILE.")
    found = followership(follower, followed, data.account_count, bool(outlets))
    if not np.nan_to_num(found.score).any():
        raise Unavailable("All the accounts follow the same ones, so follows tell no one apart.")
    return found


@stage("Scoring links")
def shared_links(data: Dataset, text_sites: TextSites) -> SharedLinks:
    if "political" not in data.domains.column_names:
        raise Unavailable("The domain list has no “political” column.")
    posts, rating = data.posts, data.domains["political"].to_numpy()
    written = posts.text != NONE
    shared, own = (
        link_sums(text_sites, rating, posts.author[rows], posts.text[rows], data.account_count)
        for rows in (written, written & (posts.kind != REPOST))
    )
    if not shared.count.any():
        raise Unavailable("No post links to a rated domain. Shortened links cannot be rated.")
    return SharedLinks(shared, own)


@stage("Reading given labels", text=fixed_terms)
def given_labels(
    data: Dataset, labels: str, left: tuple[str, ...], right: tuple[str, ...]
) -> GivenLabels:
    names = data.table("attributes").column_names
    column = labels.lower() or next((name for name in LABEL_COLUMNS if name in names), "")
    if not column:
        raise Unavailable("No column of the accounts table gives sides. Name one with --labels.")
    if column not in names:
        known = f"It has: {', '.join(names)}." if names else "Import with --accounts FILE."
        raise InputError(f"The accounts table has no column “{labels}”. {known}")
    attribute = data.attributes[column]
    values = pc.utf8_lower(attribute.dictionary).to_pylist()
    named = {name.lower(): pole for pole, group in ((-1, left), (1, right)) for name in group}
    poles = [(_POLE_WORDS | named).get(value, np.nan) for value in values]
    anchored = -1 in poles and 1 in poles
    if not anchored:
        if len(values) != 2:
            raise (InputError if labels else Unavailable)(
                f"“{column}” has {len(values)} values. Say which are the sides with "
                "--left and --right."
            )
        poles = [-1, 1] if values[0] < values[1] else [1, -1]
    per_account = np.array([*poles, np.nan])[attribute.indices.fill_null(NONE).to_numpy()]
    return GivenLabels(column, per_account, anchored)


def find_accounts(data: Dataset, names: tuple[str, ...], option: str) -> list[int]:
    rows = [data.find(name) for name in names]
    if None in rows:
        raise InputError(f"{option} names “{names[rows.index(None)]}”, which is not in the data.")
    return [row for row in rows if row is not None]


def named_poles(
    data: Dataset, left: tuple[str, ...], right: tuple[str, ...], labels: GivenLabels | None
) -> np.ndarray:
    """−1 and +1 for the accounts that the user calls Left and Right, and NaN for the rest."""
    label_values = data.attributes[labels.column].dictionary.to_pylist() if labels else []
    taken = {value.lower() for value in label_values}
    poles = np.full(data.account_count, np.nan)
    for pole, names, option in ((-1, left, "--left"), (1, right, "--right")):
        accounts = tuple(name for name in names if name.lower() not in taken)
        poles[find_accounts(data, accounts, option)] = pole
    return poles


def check_names(data: Dataset, settings: Settings) -> None:
    """Refuse settings that name accounts or columns that are not there."""
    try:
        labels = given_labels.run(data, settings.labels, settings.left, settings.right)
    except Unavailable:
        labels = None
    if settings.left or settings.right:
        named_poles(data, settings.left, settings.right, labels)
    find_accounts(data, settings.outlets, "--outlets")
