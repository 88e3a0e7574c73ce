"""Pins that remember no members. Story format 1 began with such pins on sides."""

from contextlib import suppress

from polardash.core.selection import Selection
from polardash.errors import PolardashError
from polardash.store.story import Slide, editing_story, read_story
from polardash.store.workspace import Entry


def secure_pins(entry: Entry) -> None:
    """Remember their members now, before a change to the data set can swap the sides."""
    with suppress(PolardashError):  # A damaged story says so where it is shown.
        if any(map(_is_loose, read_story(entry.folder).slides)):
            _remember_members(entry)


def _is_loose(slide: Slide) -> bool:
    return bool(Selection.parse(slide.query).get("side")) and not any(
        group.kind == "side" for group in slide.groups
    )


def _remember_members(entry: Entry) -> None:
    # Few stories need this, and an import should not wait for the features to load.
    from polardash.presenting.naming import remember_filter
    from polardash.store.studies import open_study

    study = open_study(entry)
    with editing_story(entry.folder) as story:
        for slide in filter(_is_loose, story.slides):
            pinned = Selection.parse(slide.query)
            side_only = pinned.unfiltered().change({"side": pinned.values("side")})
            with suppress(PolardashError):
                slide.groups += remember_filter(study.view(side_only))
