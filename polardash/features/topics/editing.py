"""The forms with which the user renames, merges and drops topics."""

from collections.abc import Mapping
from typing import Any

from polardash.core.panel import Action, Choice, Search
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.features.topics.methods.regrouping import remembered
from polardash.features.topics.stages import text_topics
from polardash.features.topics.topic_counts import short_labels


def actions(study: Study) -> tuple[Action, ...]:
    topics = study.get(text_topics)
    numbers = list(range(1, len(topics.names)))
    options = dict(zip(map(str, numbers), short_labels(study, numbers), strict=True))
    # The page may be older than the topics, whose numbers change with every edit.
    seen = {"seen": study.key(text_topics)}

    def choice(name: str, label: str) -> Choice:
        return Choice(name, label, {"": f"{label}…"} | options)

    merged = (choice("topic", "Merge a topic"), choice("other", "with another"))
    found = [
        Action("topics", "Merge", seen | {"do": "merge"}, merged),
        Action("topics", "Drop", seen | {"do": "drop"}, (choice("topic", "Drop a topic"),)),
    ]
    undo = [Action("topics", "Undo the last change", {"do": "undo"})] if topics.edits else []
    named = (choice("number", "Rename a topic"), Search("text", "Its new name"))
    rename = Action("name", "Rename", {"kind": "topic"}, named, store="story")
    return (rename, *(found if len(numbers) > 1 else []), *undo)


def edit(work: dict[str, Any], study: Study, form: Mapping[str, str]) -> str:
    changes = work.setdefault("changes", [])
    if form.get("do") == "undo":
        if not changes:
            raise InputError("No topic has been merged or dropped.")
        changes.pop()
        return "The last change is undone."
    if form.get("seen", study.key(text_topics)) != study.key(text_topics):
        raise InputError("The topics have changed since this page was drawn. Reload it.")
    parts = study.get(text_topics).parts

    def words_of(field: str) -> list[list[str]]:
        if form.get(field, "") not in map(str, range(1, len(parts))):
            raise InputError("Choose a topic from the list.")
        return [remembered(words) for words in parts[int(form[field])]]

    if form.get("do") == "merge":
        if form.get("topic") == form.get("other"):
            raise InputError("Choose two different topics to merge.")
        changes.append({"merge": words_of("topic") + words_of("other")})
        return "The topics are merged, and all are numbered anew."
    if form.get("do") != "drop":
        raise InputError("A topic can be merged or dropped.")
    if len(parts) <= 2:
        raise InputError("The last topic cannot be dropped.")
    changes.append({"drop": words_of("topic")})
    return "The topic is dropped: its posts now have none."
