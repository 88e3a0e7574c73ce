"""The filter bar, drawn from the URL. Its controls only ever write the URL."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from polardash.dataset import Dataset
from polardash.errors import InputError, Unavailable
from polardash.panels.kit.palette import POLES, Sides
from polardash.pipeline import network
from polardash.pipeline.scores import community_leanings, scores
from polardash.pipeline.study import Study
from polardash.selection import ATTRIBUTE_PREFIX, Selection
from polardash.settings import COMMUNITY_METHODS, RELATIONS, RESOLUTION_RANGE
from polardash.web.markup import render

# Longer lists are typed into, not picked from.
_MOST_OPTIONS = 70


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    count: int = 0
    tone: str = ""


def filter_bar(study: Study, analysed: bool = True) -> str:
    """Until the data set is `analysed`, there are no sides or communities to choose from."""
    data, selection = study.data, study.selection
    sides, communities = None, []
    if analysed:
        with suppress(Unavailable):
            sides = Sides(study.get(scores).anchored)
            communities = _community_options(study, sides)
    return render(
        "filterbar",
        selection=selection,
        settings=study.settings,
        has_text=len(data.texts) > 0,
        days=[study.data.local(moment).date() for moment in data.time_span or ()],
        sides=[_side_option(sides, pole) for pole in POLES] if sides else [],
        side=_chosen_side(selection, sides),
        communities=communities,
        attributes=_attribute_options(data),
        prefix=ATTRIBUTE_PREFIX,
        chips=_chips(selection, sides or Sides(False)),
        clear=selection.unfiltered().link(),
        relations=RELATIONS,
        methods=COMMUNITY_METHODS,
        resolutions=RESOLUTION_RANGE,
    )


def _side_option(sides: Sides, pole: int) -> Option:
    return Option(sides.tone(pole), sides.name(pole), tone=sides.tone(pole))


def _chosen_side(selection: Selection, sides: Sides | None) -> str:
    with suppress(InputError):
        return sides.tone(selection.side) if sides and selection.side else ""
    return ""


def _community_options(study: Study, sides: Sides) -> list[Option]:
    names, leanings = study.get(network.community_names), study.get(community_leanings)
    listed = set(range(1, _MOST_OPTIONS + 1))
    with suppress(InputError):
        listed.update(study.selection.communities)
    return [
        Option(str(n), f"{n}. {names[n]}", int(leanings.size[n]), sides.tone(leanings.side[n]))
        for n in sorted(listed)
        if 0 < n < len(names)
    ]


@lru_cache(maxsize=3)
def _attribute_options(data: Dataset) -> dict[str, list[Option]]:
    """The attributes with few values come first."""
    options = {}
    for name, column in data.attributes.items():
        values = column.dictionary
        counts = np.bincount(column.indices.drop_null().to_numpy(), minlength=len(values))
        order = pc.sort_indices(values).to_pylist() if len(values) <= _MOST_OPTIONS else []
        options[name] = [Option(values[i].as_py(), values[i].as_py(), counts[i]) for i in order]
    return dict(sorted(options.items(), key=lambda item: len(item[1]) or _MOST_OPTIONS + 1))


def _chips(selection: Selection, sides: Sides) -> list[tuple[str, str]]:
    """Each active filter in words, with the link that removes it."""
    chips = []
    for name, value in selection.filters().pairs:
        try:
            label = Selection(((name, value),)).describe(sides.names)
        except InputError:
            label = f"{name}={value}"
        others = [other for other in selection.values(name) if other != value]
        chips.append((label, selection.change({name: others}).link()))
    return chips
