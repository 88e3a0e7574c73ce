"""A data set without some accounts' posts, so that every result can be computed as if they had
never taken part. A filter, in contrast, only chooses among results of the whole.
"""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import pyarrow as pa

from polardash.core.dataset import NONE, Dataset
from polardash.errors import Unavailable
from polardash.methods.counting import marked

_BYTES_PER_POST = 150


class Remainder(Dataset):
    """Accounts keep their row numbers; posts and texts are numbered anew.

    Others' reposts of, and replies to, those left out remain. Nothing is read until it is needed.
    """

    def __init__(self, whole: Dataset, choose: Callable[[], np.ndarray]) -> None:
        self.whole, self._choose = whole, choose
        super().__init__(cache(self._table), whole.facts)

    @cached_property
    def left_out(self) -> np.ndarray:
        """A mask of the accounts."""
        chosen = self._choose()
        if chosen[self.whole.authors].all():
            raise Unavailable("Nothing is left without these accounts.")
        return chosen

    @property
    def nbytes(self) -> int:
        """Roughly, for the cache that holds it."""
        return _BYTES_PER_POST * len(self.whole.posts)

    def find(self, name: str) -> int | None:
        return self.whole.find(name)

    @cached_property
    def _kept_posts(self) -> np.ndarray:
        return ~self.left_out[self.whole.posts.author]

    @cached_property
    def _kept_texts(self) -> np.ndarray:
        return marked(self.whole.posts.text[self._kept_posts], len(self.whole.texts))

    def _table(self, name: str) -> pa.Table:
        table = self.whole.table(name)
        if not len(table):
            return table
        if name in ("posts", "post_ids", "post_columns", "parents"):
            table = table.filter(self._kept_posts)
        if name == "posts":
            return _renumbered(table, "text", self._kept_texts)
        if name == "parents":
            return _renumbered(table, "row", self._kept_posts)
        if name == "texts":
            return table.filter(self._kept_texts)
        if name == "mentions":
            return _still_there(table, "text", self._kept_texts)
        if name == "mutual":
            return _still_there(table, "post", self._kept_posts)
        if name == "follows":
            return table.filter(~self.left_out[table["follower"].to_numpy()])
        return table


def whole_of(data: Dataset) -> Dataset:
    return data.whole if isinstance(data, Remainder) else data


def _renumbered(table: pa.Table, column: str, kept: np.ndarray) -> pa.Table:
    """A column of row numbers, once only the `kept` rows are left. The others become NONE."""
    number = np.append(np.where(kept, np.cumsum(kept) - 1, NONE), NONE)
    old = table[column].to_numpy()
    new = pa.array(number[old].astype(old.dtype))
    return table.set_column(table.column_names.index(column), column, new)


def _still_there(table: pa.Table, column: str, kept: np.ndarray) -> pa.Table:
    return _renumbered(table.filter(kept[table[column].to_numpy()]), column, kept)
