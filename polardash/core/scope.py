"""What a filter selects: masks over accounts, posts and ties."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from math import floor
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NO_TIME, NONE, Dataset, Ties
from polardash.core.selection import Selection
from polardash.core.settings import Settings
from polardash.core.stage import Stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.stages import scores
from polardash.features.communities.stages import membership
from polardash.features.ideology.stages import ideology_groups
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.stages import terms
from polardash.features.topics.stages import text_topics
from polardash.methods.counting import marked


def stages_behind(selection: Selection) -> Iterator[Stage[Any]]:
    """The stages whose results decide what this selection holds."""
    uses: dict[str, Stage[Any]] = {
        "community": membership,
        "side": scores,
        "group": ideology_groups,
        "topic": text_topics,
        "q": terms,
    }
    return (stage for name, stage in uses.items() if selection.get(name))


@dataclass(frozen=True)
class Scope:
    """Community, side, group and attributes choose accounts. Topic, keywords and dates, posts."""

    data: Dataset
    settings: Settings
    selection: Selection
    get: Callable[[Stage[Any]], Any]

    @property
    def is_everything(self) -> bool:
        return not self.selection.filters().pairs

    @property
    def narrows_accounts(self) -> bool:
        chosen = self.selection
        return bool(chosen.communities or chosen.side or chosen.groups or chosen.attributes)

    @property
    def narrows_posts(self) -> bool:
        return bool(self.selection.topics or self.selection.keywords or any(self.selection.dates))

    @cached_property
    def members(self) -> np.ndarray:
        """The accounts that pass the account filters."""
        chosen = np.ones(self.data.account_count, bool)
        if communities := self.selection.communities:
            chosen &= np.isin(self.get(membership), communities, kind="table")
        if side := self.selection.side:
            chosen &= self.get(scores).side == side
        if groups := self.selection.groups:
            chosen &= self._in_groups(groups)
        for name, values in self.selection.attributes.items():
            chosen &= self._having(name, values)
        return chosen

    @cached_property
    def matching(self) -> np.ndarray:
        """The posts that pass the topics, keywords and dates, whoever wrote them."""
        posts = self.data.posts
        chosen = np.ones(len(posts), bool)
        if topics := self.selection.topics:
            chosen &= self._on_topics(topics)
        if self.selection.keywords:
            chosen &= self.containing(self.selection.keywords)
        first, last = self.selection.dates
        if first or last:
            if self.data.time_span is None:
                raise Unavailable("This data set has no times, so it cannot be filtered by date.")
            start = self._instant(first, time.min) if first else NO_TIME + 1
            chosen[: posts.time.searchsorted(start)] = False
        if last:
            chosen[posts.time.searchsorted(self._instant(last, time.max), "right") :] = False
        return chosen

    @cached_property
    def posts(self) -> np.ndarray:
        """The numbers of the matching posts that the members wrote."""
        if not self.narrows_accounts:
            return np.flatnonzero(self.matching)
        return np.flatnonzero(self.matching & self.members[self.data.posts.author])

    def of_posts(self, column: np.ndarray) -> np.ndarray:
        """The entries of `posts` in a column that has one for every post."""
        rows = self.posts
        unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        return column[rows[0] : rows[-1] + 1] if unbroken else column[rows]

    @cached_property
    def authors(self) -> np.ndarray:
        """The members that wrote a matching post."""
        if not self.narrows_posts:
            return self.data.authors & self.members
        return marked(self.of_posts(self.data.posts.author), self.data.account_count)

    @cached_property
    def ties(self) -> Ties:
        """The ties in the matching posts, whoever is at their ends.

        In undirected data each is there in both directions.
        """
        ties = self.data.ties(self.settings.relation)
        ties = ties.where(self.matching[ties.post]) if self.narrows_posts else ties
        return ties if self.data.facts.directed else ties.both_ways()

    @cached_property
    def accounts(self) -> np.ndarray:
        """The members that wrote a matching post, or that one is addressed to."""
        if not self.narrows_posts:
            return self.data.taking_part(self.settings.relation) & self.members
        return self.authors | (marked(self.ties.target, self.data.account_count) & self.members)

    def containing(self, keywords: str) -> np.ndarray:
        """A mask over all posts."""
        texts = matching_texts(self.get(terms), self.data.texts, keywords)
        return np.append(texts, False)[self.data.posts.text]

    def _on_topics(self, numbers: list[int]) -> np.ndarray:
        topics = self.get(text_topics)
        if (count := len(topics.names) - 1) < numbers[-1]:
            raise InputError(f"There is no topic {numbers[-1]}. They run from 1 to {count}.")
        return np.isin(np.append(topics.topic, np.int8(0)), numbers, kind="table")[
            self.data.posts.text
        ]

    def _in_groups(self, slugs: list[str]) -> np.ndarray:
        groups = self.get(ideology_groups)
        if unknown := [slug for slug in slugs if slug not in groups.slugs]:
            known = ", ".join(groups.slugs[1:])
            raise InputError(f"There is no group “{unknown[0]}”. There are: {known}.")
        return np.isin(groups.slugs, slugs)[groups.group]

    def _having(self, name: str, values: list[str]) -> np.ndarray:
        if name not in self.data.attributes:
            known = ", ".join(self.data.attributes) or "none"
            raise InputError(f"Accounts have no attribute “{name}”. They have: {known}.")
        attribute = self.data.attributes[name]
        wanted = pc.utf8_lower(pa.array(values, attribute.dictionary.type))
        chosen = pc.is_in(pc.utf8_lower(attribute.dictionary), wanted).to_numpy(
            zero_copy_only=False
        )
        return np.append(chosen, False)[attribute.indices.fill_null(NONE).to_numpy()]

    def _instant(self, day: date, moment: time) -> int:
        return floor(datetime.combine(day, moment, ZoneInfo(self.data.facts.timezone)).timestamp())
