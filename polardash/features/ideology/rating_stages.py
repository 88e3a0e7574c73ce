"""Stages for what the domain list says: of sites, of the posts that link to them, of outlets."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.settings import DIMENSIONS, OUTLET_ACCOUNTS
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.ideology.methods.training_labels import on_unit_scale
from polardash.features.text.methods.links import LinkSums, link_sums, site_name
from polardash.features.text.stages import TextSites


@dataclass(frozen=True)
class LinkRatings:
    """`sites` is texts × listed sites. `rating` has each dimension's −1 to +1, or NaN, per site."""

    sites: sparse.csr_array
    rating: dict[str, np.ndarray]

    def per_post(self, data: Dataset, dimension: str) -> tuple[np.ndarray, np.ndarray]:
        """How many rated links each post carries, and the sum of their ratings."""
        rating = self.rating[dimension]
        count, total = (
            np.append(self.sites @ values, 0)[data.posts.text]
            for values in (~np.isnan(rating), np.nan_to_num(rating))
        )
        return count, total

    def per_account(self, data: Dataset, dimension: str, posts: np.ndarray) -> LinkSums:
        """Over the posts in a mask."""
        rows = posts & (data.posts.text != NONE)
        author, text = data.posts.author[rows], data.posts.text[rows]
        return link_sums(self.sites, self.rating[dimension], author, text, data.account_count)


@stage("Rating links", text=fixed_terms)
def link_ratings(data: Dataset, text_sites: TextSites) -> LinkRatings:
    linked, rating = text_sites.sum(axis=0) > 0, {}
    for name in (n for n in data.domains.column_names if n not in ("domain", OUTLET_ACCOUNTS)):
        values = data.domains[name].to_numpy()
        if not np.isnan(values[linked]).all():
            rating[name] = values if name in DIMENSIONS else on_unit_scale(values)
    if not rating:
        raise Unavailable("No post links to a rated domain. Shortened links cannot be rated.")
    return LinkRatings(text_sites, rating)


@stage("Finding the outlets' accounts")
def outlet_sites(data: Dataset) -> np.ndarray:
    """Per account, the row of the domain list whose outlet it speaks for, or NONE.

    Without a list of accounts, it is the site of the same name: @FoxNews for foxnews.com.
    """
    if OUTLET_ACCOUNTS in data.domains.column_names:
        listed = [names.split() for names in data.domains[OUTLET_ACCOUNTS].to_pylist()]
    else:
        listed = [[site_name(domain)] for domain in data.domains["domain"].to_pylist()]
    sites: dict[str, list[int]] = {}
    for row, names in enumerate(listed):
        for name in names:
            sites.setdefault(name.lstrip("@").lower(), []).append(row)
    # Namesakes such as abcnews.com and abcnews.co may be rated as opposites.
    sure = {name: rows[0] for name, rows in sites.items() if name and len(set(rows)) == 1}
    place = pc.index_in(data.keys, pa.array(sure, data.keys.type)).fill_null(NONE).to_numpy()
    return np.array([*sure.values(), NONE], np.int32)[place]
