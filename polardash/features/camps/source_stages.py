"""Stages for the sources of a score that do not come from the graph: follows and links."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import NONE, REPOST, Dataset, account_key
from polardash.core.privacy import fixed_terms
from polardash.core.settings import Settings
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.label_stages import GivenLabels, given_labels
from polardash.features.camps.methods.followership import Followership, followership
from polardash.features.text.methods.links import LinkSums, link_sums
from polardash.features.text.stages import TextSites


@dataclass(frozen=True)
class SharedLinks:
    """Political ratings of all the links that each account shared, and of those it wrote."""

    shared: LinkSums
    own: LinkSums


@stage("Scoring follows", text=fixed_terms)
def follow_scores(data: Dataset, outlets: tuple[str, ...]) -> Followership:
    follower, followed = data.follows
    if outlets:
        listed = np.isin(followed, find_accounts(data, outlets, "Outlets"))
        follower, followed = follower[listed], followed[listed]
    if not len(follower):
        raise Unavailable("This needs to know who follows whom. Add follows on the Data page.")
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


def find_accounts(data: Dataset, names: tuple[str, ...], option: str) -> list[int]:
    rows = [data.find(name) for name in names]
    if None in rows:
        raise InputError(f"{option}: “{names[rows.index(None)]}” is not in the data.")
    return [row for row in rows if row is not None]


def is_hashtag(data: Dataset, name: str) -> bool:
    return name.startswith("#") and data.find(name) is None


def named_poles(
    data: Dataset, left: tuple[str, ...], right: tuple[str, ...], labels: GivenLabels | None
) -> np.ndarray:
    """−1 and +1 for the accounts that the user calls Left and Right, and NaN for the rest."""
    label_values = data.attributes[labels.column].dictionary.to_pylist() if labels else []
    taken = {value.lower() for value in label_values}
    poles = np.full(data.account_count, np.nan)
    for pole, names, option in ((-1, left, "Anchors for Left"), (1, right, "Anchors for Right")):
        accounts = tuple(
            name for name in names if name.lower() not in taken and not is_hashtag(data, name)
        )
        unknown = [name for name in accounts if data.find(name) is None]
        if labels and unknown:
            raise InputError(
                f"{option}: “{unknown[0]}” is neither an account nor a value of “{labels.column}”, "
                f"which has: {_some_of(label_values)}."
            )
        poles[find_accounts(data, accounts, option)] = pole
    return poles


def _some_of(values: list[str], most: int = 12) -> str:
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(sorted(values)[:most]) + more


def check_names(data: Dataset, settings: Settings) -> None:
    """Refuse settings that name accounts or columns that are not there."""
    try:
        labels = given_labels.run(data, settings.labels, settings.left, settings.right)
    except Unavailable:
        labels = None
    sides = ({account_key(name) for name in names} for names in (settings.left, settings.right))
    if both := set.intersection(*sides):
        raise InputError(f"“{min(both)}” is named as both Left and Right. Name it on one side.")
    if settings.left or settings.right:
        named_poles(data, settings.left, settings.right, labels)
    find_accounts(data, settings.outlets, "Outlets")
