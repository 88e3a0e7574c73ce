"""The user's marks on groups that coordinate openly. A mark follows members, not a number."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from polardash.core.dataset import Dataset
from polardash.errors import InputError, PolardashError

WORK = "explained"
_LONGEST_NOTE = 200


def notes_by_group(work: Mapping[str, Any], data: Dataset, group: np.ndarray) -> dict[int, str]:
    """The groups that are explained, each with the user's reason."""
    size = np.bincount(group)
    return {
        number: str(mark.get("note", ""))
        for mark in _marks(work)
        for number in _covered(mark, data, group, size)
    }


def set_mark(
    work: dict[str, Any], data: Dataset, group: np.ndarray, number: int, note: str | None
) -> None:
    """Mark a group with a note, or with None take its mark back."""
    if note and len(note) > _LONGEST_NOTE:
        raise InputError(f"Give the reason in at most {_LONGEST_NOTE} characters.")
    members = data.keys.take(np.flatnonzero(group == number)).to_pylist()
    # A mark may cover other groups too, now or under other settings. It only loses these accounts.
    others = [m | {"accounts": sorted({*m["accounts"]} - {*members})} for m in _marks(work)]
    work["marks"] = [mark for mark in others if mark["accounts"]]
    if note is not None:
        work["marks"].append({"accounts": members, "note": note})


def _covered(
    mark: Mapping[str, Any], data: Dataset, group: np.ndarray, size: np.ndarray
) -> list[int]:
    """The groups with most of their members marked. One that outgrows its mark is open again."""
    rows = [row for row in map(data.find, mark["accounts"]) if row is not None]
    marked = np.bincount(group[np.array(rows, int)], minlength=len(size))
    return [int(number) for number in np.flatnonzero(2 * marked > size) if number]


def _marks(work: Mapping[str, Any]) -> list[dict[str, Any]]:
    marks = work.get("marks", [])
    if not isinstance(marks, list) or not all(map(_is_mark, marks)):
        raise PolardashError(
            f"The data set's file {WORK}.work.json is damaged. Mend it, or move it away."
        )
    return marks


def _is_mark(mark: Any) -> bool:
    accounts = mark.get("accounts") if isinstance(mark, dict) else None
    return isinstance(accounts, list) and all(isinstance(name, str) for name in accounts)
