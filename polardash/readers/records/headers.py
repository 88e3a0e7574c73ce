"""Which of a file's first rows is its header."""

import re
from collections.abc import Callable, Sequence
from statistics import mode

SEARCHED_ROWS = 30
Row = Sequence[object]
IsHeader = Callable[[Row], bool]
# Numbers, dates, links and sentences, which name no column.
_VALUE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*$|.*(https?://|\s[@#]\w)|(\S+\s+){8}", re.DOTALL)


def known_header(rows: Sequence[Row], is_header: IsHeader) -> int | None:
    """A title such as "Author, Ann" names fewer columns than the header, and so do data rows."""
    best_first = sorted(range(min(len(rows), SEARCHED_ROWS)), key=lambda n: -name_count(rows[n]))
    return next((number for number in best_first if heads(rows, number, is_header)), None)


def heads(rows: Sequence[Row], number: int, is_header: IsHeader) -> bool:
    # In a read-me, a line may say no more than `Author` or `user_id`.
    if _filled(rows[number]) == 1 and any(
        len(" ".join(map(str, row)).split()) > 3 for row in rows[number:]
    ):
        return False
    return is_header(rows[number]) and not _is_data(rows[number], rows[:number], rows[number + 1 :])


def first_full_row(rows: Sequence[Row]) -> tuple[int, bool] | None:
    """Where a table of unknown columns begins, and whether that row is a header."""
    width = mode(map(len, rows)) if rows else 0
    for number, row in enumerate(rows[:SEARCHED_ROWS]):
        if len(row) == width and _filled(row) > max(1, width / 2):
            return number, not any(_VALUE.match(str(cell).strip()) for cell in row)
    return None


def name_count(row: Row) -> int:
    return sum(bool(re.fullmatch(r"\s*\W?[^\W\d].{0,60}", str(cell))) for cell in row)


def _is_data(row: Row, before: Sequence[Row], after: Sequence[Row]) -> bool:
    """An account may be called `user1`, and a cell may say `author`."""
    values = {str(cell) for other in (*before, *after) if other != row for cell in other[:2]}
    if len(row) > 1 and {str(cell) for cell in row[:2]} <= values - {""}:
        return True
    follows_table = any(_filled(other) >= max(2, _filled(row)) for other in before)
    return follows_table and any(_VALUE.match(str(cell).strip()) for cell in row)


def _filled(row: Row) -> int:
    return sum(bool(str(cell).strip()) for cell in row)
