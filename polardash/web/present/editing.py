"""The routes that change names, the story and other work. Each changes what is stored now."""

from collections.abc import Callable, Mapping
from typing import Any

import flask

from polardash.catalog import EDITS, find_panel
from polardash.core.selection import Selection
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.presenting.naming import NAMEABLE, recognise, remember, remember_filter
from polardash.store.story import Slide, Story, editing_story
from polardash.store.work import editing_work
from polardash.web.library import Library, View
from polardash.web.present.story import drafted

LONGEST_NAME, LONGEST_NOTE, MOST_SLIDES = 60, 2000, 60
# A side's or camp's name heads a column of several tables, beside these.
_TAKEN_COLUMNS = {
    "word",
    "z",
    "side",
    "posts",
    "text",
    "time",
    "author",
    "ties",
    "account",
    "topic",
}

Form = Mapping[str, str]


class Conflict(InputError):
    """Another tab changed the same text first."""

    def __init__(self, now: str) -> None:
        super().__init__(f"Another tab has changed this to “{now}”. Save again to replace that.")
        self.now = now


def add_routes(server: flask.Flask, library: Library) -> None:
    @server.post("/story/<action>")
    def edit(action: str) -> tuple[dict[str, Any], int]:
        if action not in _ACTIONS:
            flask.abort(404)
        try:
            view = library.view(
                Selection.parse(flask.request.query_string.decode(errors="replace"))
            )
            with editing_story(view.entry.folder) as story:
                return {"message": _ACTIONS[action](story, view, flask.request.form)}, 200
        except Conflict as conflict:
            return {"message": str(conflict), "now": conflict.now}, 409

    @server.post("/work/<name>")
    def work(name: str) -> dict[str, str]:
        if name not in EDITS:
            flask.abort(404)
        view = library.view(Selection.parse(flask.request.query_string.decode(errors="replace")))

        def edited(study: Study) -> str:
            with editing_work(view.entry.folder, name) as content:
                return EDITS[name](content, study, flask.request.form)

        return {"message": view.ask(edited, wait=True)}


def _pin(story: Story, view: View, form: Form) -> str:
    panel, selection = find_panel(form["panel"]), view.study.selection
    if len(story.slides) >= MOST_SLIDES:
        raise InputError(f"A story holds {MOST_SLIDES} slides. Remove one first.")
    selection = selection if panel.obeys_filter else selection.unfiltered()
    query = selection.change({"dataset": None, "open": None}).query
    if any((slide.panel, slide.query) == (panel.name, query) for slide in story.slides):
        return "This is in the story already."
    groups = view.ask(lambda study: remember_filter(study.view(selection)), wait=True)
    story.slides.append(Slide(panel.name, query, groups=groups))
    return f"Pinned as slide {len(story.slides)} in the story of “{view.entry.name}”."


def _slide(story: Story, view: View, form: Form) -> Slide:
    """The slide that the form is about. The first change to the draft makes it the user's own."""
    if not story.slides and form["slide"].startswith("draft-"):
        story.slides = [slide for slide, _ in drafted(view)]
    for slide in story.slides:
        if slide.id == form["slide"]:
            return slide
    raise InputError("Another tab has removed this slide, or replaced the draft.")


def _note(story: Story, view: View, form: Form) -> str:
    slide = _slide(story, view, form)
    slide.note = _new_text(form, slide.note, LONGEST_NOTE)
    return "Note saved."


def _move(story: Story, view: View, form: Form) -> str:
    slide = _slide(story, view, form)
    place = story.slides.index(slide) + (-1 if form.get("way") == "up" else 1)
    story.slides.remove(slide)
    story.slides.insert(max(place, 0), slide)
    return f"Moved to slide {story.slides.index(slide) + 1}."


def _remove(story: Story, view: View, form: Form) -> str:
    slide = _slide(story, view, form)
    story.slides.remove(slide)
    return "Slide removed."


def _title(story: Story, view: View, form: Form) -> str:
    story.title = _new_text(form, story.title, 2 * LONGEST_NAME)
    return "Title saved."


def _name(story: Story, view: View, form: Form) -> str:
    kind, number = form["kind"], int(form["number"]) if form["number"].isdecimal() else 0
    if kind not in NAMEABLE:
        raise InputError(f"Only these can be named: {', '.join(NAMEABLE)}.")
    group = view.ask(lambda study: remember(study, kind, number), wait=True)
    named = [one for one in story.names if one.kind == kind]
    numbers = view.ask(lambda study: recognise(study, named), wait=True)
    old = next((one for one, n in zip(named, numbers, strict=True) if n == number), None)
    group.name = _new_text(form, old.name if old else "", LONGEST_NAME)
    labels = view.ask(NAMEABLE[kind][0].labels, wait=True)
    others = [label for code, label in enumerate(labels) if code != number]
    if group.name and group.name in (*_TAKEN_COLUMNS, f"No {kind}", *others):
        raise InputError(f"“{group.name}” is in use. Choose another name for this {kind}.")
    story.names = [one for one in story.names if one is not old]
    if group.name:
        story.names.append(group)
    return "Name saved." if group.name else "Name removed."


def _new_text(form: Form, stored: str, longest: int) -> str:
    """The form's `text`, if what is stored is still what it `was` when the form was drawn."""
    text, was = (form.get(field, "").replace("\r\n", "\n").strip() for field in ("text", "was"))
    if "was" in form and stored not in (was, text):
        raise Conflict(stored)
    if len(text) > longest:
        raise InputError(f"This can have {longest:,} characters, and has {len(text):,}.")
    return text


_ACTIONS: dict[str, Callable[[Story, View, Form], str]] = {
    "pin": _pin,
    "note": _note,
    "move": _move,
    "remove": _remove,
    "title": _title,
    "name": _name,
}
