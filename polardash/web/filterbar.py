"""The filter bar, drawn from the URL. Its controls only ever write the URL."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from polardash.charts.palette import POLES, Sides
from polardash.core.dataset import Dataset
from polardash.core.selection import ATTRIBUTE_PREFIX, Selection
from polardash.core.settings import (
    COMMUNITY_METHODS,
    EMBEDDINGS,
    RELATIONS,
    RESOLUTION_RANGE,
    TOPIC_COUNT_RANGE,
    TOPIC_MODELS,
)
from polardash.core.study import Pending, Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.communities.stages import community_leanings, community_names
from polardash.features.ideology.stages import ideology_groups
from polardash.features.ideology.titles import group_tone
from polardash.features.topics.stages import text_topics, topic_sizes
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
    """Until the data set is `analysed`, the bar offers those filters whose results are ready."""
    data, selection, settings = study.data, study.selection, study.settings
    missing = (Unavailable,) if analysed else (Unavailable, Pending)
    sides, communities, topics, groups = None, [], [], []
    with suppress(*missing):
        study.get(scores)
        sides = sides_of(study)
        communities = _community_options(study, sides)
    with suppress(*missing):
        topics = _topic_options(study) if len(data.texts) else []
    rated = bool(len(data.texts) and len(data.domains))
    # The pretrained model takes minutes, so only a page that shows its results waits for it.
    if rated and (settings.embedding != "pretrained" or study.has(ideology_groups)):
        with suppress(*missing):
            groups = _group_options(study)
    return render(
        "filterbar",
        selection=selection,
        settings=settings,
        has_text=len(data.texts) > 0,
        days=[study.data.local(moment).date() for moment in data.time_span or ()],
        sides=[_side_option(sides, pole) for pole in POLES] if sides else [],
        side=_chosen_side(selection, sides),
        communities=communities,
        topics=topics,
        topic_models=TOPIC_MODELS,
        topic_counts=TOPIC_COUNT_RANGE,
        groups=groups,
        rated=rated,
        embeddings=EMBEDDINGS,
        attributes=_attribute_options(data),
        prefix=ATTRIBUTE_PREFIX,
        chips=_chips(selection, sides or Sides(False), topics),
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
    names, leanings = study.get(community_names), study.get(community_leanings)
    listed = set(range(1, _MOST_OPTIONS + 1))
    with suppress(InputError):
        listed.update(study.selection.communities)
    return [
        Option(str(n), f"{n}. {names[n]}", int(leanings.size[n]), sides.tone(leanings.side[n]))
        for n in sorted(listed)
        if 0 < n < len(names) and leanings.size[n] >= study.smallest_group
    ]


def _topic_options(study: Study) -> list[Option]:
    topics, posts = study.get(text_topics), study.get(topic_sizes)
    numbers = [*range(1, len(posts)), *([0] if posts[0] else [])]
    return [Option(str(n), topics.label(n), int(posts[n])) for n in numbers]


def _group_options(study: Study) -> list[Option]:
    groups = study.get(ideology_groups)
    sizes = np.bincount(groups.group, minlength=len(groups.names))
    return [
        Option(slug, name, int(size), group_tone(name))
        for slug, name, size in zip(groups.slugs, groups.names, sizes, strict=True)
        if name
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


def _chips(selection: Selection, sides: Sides, topics: list[Option]) -> list[tuple[str, str]]:
    """Each active filter in words, with the link that removes it."""
    chips = []
    for name, value in selection.filters().pairs:
        try:
            label = Selection(((name, value),)).describe(sides.names)
        except InputError:
            label = f"{name}={value}"
        if name == "topic":
            label = next((f"topic {o.label}" for o in topics if o.value == value != "0"), label)
        others = [other for other in selection.values(name) if other != value]
        chips.append((label, selection.change({name: others}).link()))
    return chips
