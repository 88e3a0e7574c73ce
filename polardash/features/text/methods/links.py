"""Which rated site a link leads to, and an account's mean rating over its links (Rao et al.)."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

if TYPE_CHECKING:
    from tldextract import TLDExtract

MINIMUM_LINKS = 3
# Anyone can publish here, so a rating of the bare domain is really of one page on it.
PLATFORMS = frozenset(
    {"twitter.com", "x.com", "t.co", "twimg.com", "facebook.com", "instagram.com", "youtube.com"}
    | {"youtu.be", "tiktok.com", "reddit.com", "medium.com", "substack.com", "wordpress.com"}
    | {"blogspot.com", "tumblr.com", "linkedin.com", "google.com", "t.me", "bsky.app", "bit.ly"}
)
_HOST = re.compile(r"(?:[^?#@]*@)?(?:www\.)?([\w.-]*\w)?")


@dataclass(frozen=True)
class LinkSums:
    """Per account: how many rated links it shared, their sum and their sum of squares."""

    count: np.ndarray
    total: np.ndarray
    squares: np.ndarray

    def mean(self, minimum: int = MINIMUM_LINKS) -> np.ndarray:
        return self.total / np.where(self.count >= minimum, self.count, np.nan)


def resolve(links: pa.Array, domains: list[str]) -> np.ndarray:
    """The row in `domains` of each link's most specific listed site, or −1."""
    addresses = pc.replace_substring_regex(pc.utf8_lower(links), r"^https?://", "")
    hosts = pc.list_element(pc.split_pattern(addresses, "/", max_splits=1), 0).dictionary_encode()
    host = hosts.indices.to_numpy()
    rows = {domain: row for row, domain in enumerate(domains) if domain not in PLATFORMS}
    sections: dict[str, list[str]] = {}
    for domain in sorted(rows, key=len):
        if "/" in domain:
            sections.setdefault(domain.partition("/")[0], []).append(domain)

    names = [(m and m[1]) or "" for m in map(_HOST.match, hosts.dictionary.to_pylist())]
    whole_site = [next((rows[p] for p in _parents(name) if p in rows), -1) for name in names]
    site = np.array(whole_site, np.int32)[host]
    for number, name in enumerate(names if sections else ()):
        for domain in (domain for parent in _parents(name) for domain in sections.get(parent, [])):
            if name in rows and name != domain.partition("/")[0]:
                continue
            here = np.flatnonzero(host == number)
            section = re.compile(rf"[^/]*/{re.escape(domain.partition('/')[2])}($|[/?#])")
            inside = [bool(section.match(link)) for link in addresses.take(here).to_pylist()]
            site[here[inside]] = rows[domain]
    return site


def _parents(host: str) -> list[str]:
    """edition.cnn.com, then cnn.com."""
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels) - 1)]


def link_sums(
    text_sites: sparse.csr_array,
    rating: np.ndarray,
    author: np.ndarray,
    text: np.ndarray,
    count: int,
) -> LinkSums:
    """`text_sites` counts each text's links per site; `author` and `text` list the posts."""
    rated = ~np.isnan(rating)
    value = np.where(rated, rating, 0)
    per_text = (text_sites @ column for column in (rated.astype(float), value, value**2))
    return LinkSums(*(np.bincount(author, sums[text], count) for sums in per_text))


def site_name(domain: str) -> str:
    """The name that an outlet goes by: `foxnews` for foxnews.com, `bbc` for bbc.co.uk.

    Empty for a section or a subdomain, which is not the outlet itself.
    """
    site = _suffixes()(domain)
    # An ending that the list does not know is one label long.
    name, above = (site.domain, site.subdomain) if site.suffix else (site.subdomain, "")
    if above or "." in name or "/" in domain or domain in PLATFORMS:
        return ""
    return name.replace("-", "")


@cache
def _suffixes() -> "TLDExtract":
    """By the Public Suffix List that comes with the library: nothing is fetched or written."""
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=())
