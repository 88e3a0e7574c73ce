"""Format 1 pinned a side by its letter alone. Its last result still says who was on that side."""

import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs

import numpy as np

from polardash.core.dataset import Dataset
from polardash.errors import PolardashError
from polardash.store.story import Group, Slide, editing_story, read_story

_SIGNS = {"left": -1, "a": -1, "right": 1, "b": 1}
_REMEMBERED_ACCOUNTS = 200


def keep_pinned_sides(folder: Path, data: Dataset, results: Path, relation: str) -> None:
    """Fresh results may order the sides the other way. A pin that is left follows today's."""
    stored = list(results.glob("scores-*.npz"))
    if len(stored) != 1:  # Of several, it cannot be told which one a slide showed.
        return
    with suppress(PolardashError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        if not any(map(_loose_side, read_story(folder).slides)):
            return
        with np.load(stored[0], allow_pickle=False) as arrays:
            side = np.sign(np.nan_to_num(arrays["array0"]))
        ties = data.ties(relation)
        activity = np.bincount(np.r_[ties.source, ties.target], minlength=data.account_count)
        with editing_story(folder) as story:
            for slide in filter(_loose_side, story.slides):
                rows = np.flatnonzero(side == _loose_side(slide))
                leading = rows[np.argsort(-activity[rows], kind="stable")[:_REMEMBERED_ACCOUNTS]]
                if members := data.keys.take(leading).to_pylist():
                    slide.groups.append(Group("side", members, len(rows) / int(abs(side).sum())))


def _loose_side(slide: Slide) -> int:
    """−1 or +1 if the slide is pinned on a side whose members it does not know, or else 0."""
    if any(group.kind == "side" for group in slide.groups):
        return 0
    return _SIGNS.get(parse_qs(slide.query).get("side", [""])[0].lower(), 0)
