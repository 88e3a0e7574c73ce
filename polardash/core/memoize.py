"""Work that panels share, which is too light to be a stage and too heavy to do twice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from typing import Any, TypeVar

from polardash.core.study import Study

T = TypeVar("T")


def per_view(compute: Callable[[Study], T]) -> Callable[[Study], T]:
    """Remember a light result for as long as the view lives, so that a page's panels share it."""

    @wraps(compute)
    def remembered(study: Study) -> T:
        return study.view_memory.get(_name(compute), partial(compute, study))

    return remembered


def per_selection(compute: Callable[[Study], T]) -> Callable[[Study], T]:
    """Remember a small result for all views with the same selection."""

    @wraps(compute)
    def remembered(study: Study) -> T:
        return study.memory.get(_name(compute) + study.view_key, partial(compute, study))

    return remembered


def per_dataset(compute: Callable[[Study], T]) -> Callable[[Study], T]:
    """Remember a light result for all views. It sees the settings, but no filter or option."""
    remembered = per_selection(compute)
    return wraps(compute)(
        lambda study: remembered(replace(study, selection=study.selection.shared().unfiltered()))
    )


def per_post_filter(compute: Callable[[Study], T]) -> Callable[[Study], T]:
    """Remember a result that the account filters, like all options, leave as it is."""
    narrowed, whole = per_view(compute), per_dataset(compute)

    @wraps(compute)
    def remembered(study: Study) -> T:
        return narrowed(study) if study.scope.narrows_posts else whole(study)

    return remembered


def _name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"
