"""Tables on the page: their columns, and sorting and paging through the URL."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Grid, Heading, Pager
from polardash.charts.palette import Sides
from polardash.core.study import Study
from polardash.errors import InputError


@dataclass(frozen=True)
class Column:
    """`show` turns a value into a cell, or into a cell's text. A phone omits `minor` columns."""

    key: str
    label: str
    show: Callable[[Any], Cell | str] = wording.number
    numeric: bool = True
    help: str = ""
    minor: bool = False


def text_column(
    key: str, label: str, show: Callable[[Any], Cell | str] = str, minor: bool = False
) -> Column:
    return Column(key, label, show, numeric=False, minor=minor)


@dataclass(frozen=True)
class Paging:
    """Reads `<name>.sort` (a column, with a leading − for ascending) and `<name>.page`."""

    study: Study
    name: str
    sortable: Sequence[str] = ()
    size: int = 12

    @property
    def order(self) -> tuple[str, bool]:
        """The column to sort by, and whether the smallest come first."""
        asked = self.study.selection.get(f"{self.name}.sort", self.sortable[0])
        if asked.removeprefix("-") not in self.sortable:
            raise InputError(f"This table sorts by {', '.join(self.sortable)}, not by “{asked}”.")
        return asked.removeprefix("-"), asked.startswith("-")

    def _page(self, total: int) -> int:
        asked = self.study.selection.get(f"{self.name}.page", "1")
        wanted = int(asked) if asked.isdecimal() and len(asked) < 10 else 1
        return max(1, min(wanted, -(-total // self.size)))

    def rows(self, values: np.ndarray) -> np.ndarray:
        """This page's places in `values`, the largest value first unless the order is reversed."""
        page = self._page(len(values))
        return self.ranked(values, page * self.size)[(page - 1) * self.size :]

    def ranked(self, values: np.ndarray, count: int | None = None) -> np.ndarray:
        ascending = bool(self.sortable) and self.order[1]
        return top(-values.astype(float) if ascending else values, count or len(values))

    def pager(self, total: int) -> Pager | None:
        if total <= self.size:
            return None
        page = self._page(total)
        last = min(page * self.size, total)
        return Pager(
            f"{(page - 1) * self.size + 1:,}–{last:,} of {total:,}",
            self._link(page=page - 1 if page > 2 else None) if page > 1 else "",
            self._link(page=page + 1) if last < total else "",
        )

    def heading(self, column: Column) -> Heading:
        if column.key not in self.sortable:
            return Heading(column.label, column.numeric, help=column.help)
        key, ascending = self.order
        current = key == column.key
        link = self._link(sort=f"-{key}" if current and not ascending else column.key, page=None)
        state = ("ascending" if ascending else "descending") if current else ""
        return Heading(column.label, column.numeric, link, state, column.help)

    def _link(self, **changes: str | int | None) -> str:
        return self.study.selection.link(**{f"{self.name}.{k}": v for k, v in changes.items()})


def top(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the largest values, in order. Ties go by place, and NaN comes last."""
    keys = np.where(np.isnan(values), np.inf, -values.astype(float))
    places = np.arange(len(keys))
    if 0 < count < len(keys):
        places = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    return places[np.argsort(keys[places], kind="stable")[:count]]


def grid(
    table: pd.DataFrame, columns: Sequence[Column], paging: Paging | None = None, total: int = 0
) -> Grid:
    def cell(column: Column, value: Any) -> Cell:
        shown = wording.DASH if pd.isna(value) else column.show(value)
        return shown if isinstance(shown, Cell) else Cell(shown)

    cells = [[cell(column, value) for value in table[column.key].tolist()] for column in columns]
    headings = [
        paging.heading(c) if paging else Heading(c.label, c.numeric, help=c.help) for c in columns
    ]
    headings = [
        replace(heading, minor=column.minor and not heading.sorted)
        for heading, column in zip(headings, columns, strict=True)
    ]
    rows = [list(row) for row in zip(*cells, strict=True)]
    return Grid(headings, rows, paging.pager(total) if paging else None)


def ranking(
    sides: Sides,
    pole: int,
    names: list[Cell],
    values: np.ndarray,
    largest: float,
    show: Callable[[float], str],
) -> tuple[Cell, list[tuple[Cell, Cell]]]:
    """One side's list for a Rankings drawing. A bar is full at `largest`."""
    bars = [
        Cell(show(value), bar=value / largest, bar_tone=sides.tone(pole), value=value)
        for value in values
    ]
    return Cell(sides.name(pole), tone=sides.tone(pole)), list(zip(names, bars, strict=True))
