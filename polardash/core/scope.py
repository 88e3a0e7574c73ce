"""What the filter selects: masks over accounts, posts and ties."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from polardash.core.columns import find_filter
from polardash.core.dataset import Ties
from polardash.core.dates import Dates
from polardash.core.filter import Filter
from polardash.core.selection import DATES
from polardash.methods.counting import marked

if TYPE_CHECKING:
    from polardash.core.study import Study


class Scope:
    """Some filters choose accounts, and the others posts."""

    def __init__(self, study: "Study") -> None:
        self._study, self._data = study, study.data

    @property
    def is_everything(self) -> bool:
        return not self._study.selection.filters().pairs

    @cached_property
    def filters(self) -> list[tuple[Filter, list[str]]]:
        """All but the dates, each with the values that it is asked for."""
        asked = self._study.selection.filters()
        names = [name for name in asked.names if name not in DATES]
        return [(find_filter(self._data, name), asked.values(name)) for name in names]

    @cached_property
    def dates(self) -> Dates:
        return Dates.of(self._study.selection, self._data)

    @property
    def narrows_accounts(self) -> bool:
        return any(one.level == "account" for one, _ in self.filters)

    @property
    def narrows_posts(self) -> bool:
        return bool(self.dates) or any(one.level != "account" for one, _ in self.filters)

    @cached_property
    def members(self) -> np.ndarray:
        """The accounts that pass the account filters."""
        chosen = np.ones(self._data.account_count, bool)
        for one, asked in self.filters:
            if one.level == "account":
                chosen &= one.mask(self._study, asked)
        return chosen

    @cached_property
    def matching(self) -> np.ndarray:
        """The posts that pass the other filters, whoever wrote them."""
        chosen = np.zeros(len(self._data.posts), bool)
        chosen[self.dates.rows(self._data) if self.dates else slice(None)] = True
        for one, asked in self.filters:
            if one.level != "account":
                chosen &= one.mask(self._study, asked)
        return chosen

    @cached_property
    def posts(self) -> np.ndarray:
        """The numbers of the matching posts that the members wrote."""
        if not self.narrows_accounts:
            return np.flatnonzero(self.matching)
        return np.flatnonzero(self.matching & self.members[self._data.posts.author])

    def of_posts(self, column: np.ndarray) -> np.ndarray:
        """The entries of `posts` in a column that has one for every post."""
        rows = self.posts
        unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        return column[rows[0] : rows[-1] + 1] if unbroken else column[rows]

    @cached_property
    def authors(self) -> np.ndarray:
        """The members that wrote a matching post."""
        if not self.narrows_posts:
            return self._data.authors & self.members
        return marked(self.of_posts(self._data.posts.author), self._data.account_count)

    @cached_property
    def ties(self) -> Ties:
        """The ties in the matching posts, whoever is at their ends.

        In undirected data each is there in both directions.
        """
        ties = self._data.ties(self._study.settings.relation)
        ties = ties.where(self.matching[ties.post]) if self.narrows_posts else ties
        return ties if self._data.facts.directed else ties.both_ways()

    @cached_property
    def accounts(self) -> np.ndarray:
        """The members that wrote a matching post, or that one is addressed to."""
        if not self.narrows_posts:
            return self._data.taking_part(self._study.settings.relation) & self.members
        return self.authors | (marked(self.ties.target, self._data.account_count) & self.members)
