"""Whom a study leaves out: `leave_out=SIGNAL:VALUE` in the URL, for any signal of accounts."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.filter import FILTERS, Filter
from polardash.core.privacy import SMALLEST_GROUP
from polardash.core.remainder import Remainder, whole_of
from polardash.core.selection import LEAVE_OUT, Selection
from polardash.errors import InputError, Unavailable

if TYPE_CHECKING:
    from polardash.core.study import Study


def leaving_out(selection: Selection) -> list[tuple[Filter, list[str]]]:
    """The signals that say whom to leave out, each with its values."""
    asked = defaultdict(list)
    for written in selection.values(LEAVE_OUT):
        name, _, value = written.partition(":")
        known = [one.name for one in FILTERS.values() if one.level == "account"]
        if name not in known or not value:
            raise InputError(
                f"To leave accounts out, write one of {', '.join(known)}, then a colon and a "
                f"value, not “{written}”."
            )
        asked[name].append(value)
    return [(FILTERS[name], values) for name, values in asked.items()]


def what_remains(study: "Study", data: Dataset) -> Dataset:
    """`data` is the study's whole data set, or the real one behind its mask."""
    if not (signals := leaving_out(study.selection)):
        return data
    chooser, is_masked = _chooser(study), study.mask is not None and data is not study.mask.real
    if study.mask:
        for one, asked in signals:
            one.check_private(study.mask.veil(study), asked)

    def choose() -> np.ndarray:
        chosen = np.any([one.mask(chooser, asked) for one, asked in signals], axis=0)
        if is_masked and 0 < chosen.sum() < SMALLEST_GROUP:
            raise Unavailable(
                f"Fewer than {SMALLEST_GROUP} accounts are too few to stay anonymous."
            )
        return np.asarray(chosen)

    key = f"remainder {id(data)} {study.computes} {study.left_out_key}"
    return study.memory.get(key, partial(Remainder, data, choose))


def key_of_left_out(study: "Study") -> list[object]:
    """What the choice rests on. It is part of every result's key."""
    return [
        (one.name, asked, one.code, one.stage and _chooser(study).key(one.stage))
        for one, asked in leaving_out(study.selection)
    ]


def _chooser(study: "Study") -> "Study":
    """Whom to leave out is decided on the whole, real data."""
    real = whole_of(study.mask.real if study.mask else study.data)
    selection = study.selection.unfiltered().change({LEAVE_OUT: None})
    return replace(study, data=real, selection=selection, mask=None, names=None)
