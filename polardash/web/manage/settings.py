"""The Settings form of the Data page."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from polardash.core.settings import Settings
from polardash.errors import InputError
from polardash.importing.settings import change_settings, describe_set_aside
from polardash.store.workspace import Entry, Workspace


@dataclass(frozen=True)
class Field:
    """Text to type, with a hint at what it takes, or else one of `choices`."""

    label: str
    hint: str = ""
    choices: Mapping[str, str] | None = None


def _as_in_the_filter_bar(name: str, label: str = "") -> Field:
    control = next(one for one in fields(Settings) if one.name == name).metadata["control"]
    choices = {str(key): text for key, text in control.choices.items()}
    return Field(label or control.label, choices=choices)


FIELDS = {
    "relation": _as_in_the_filter_bar("relation"),
    "sides_from": _as_in_the_filter_bar("sides_from"),
    "axis": _as_in_the_filter_bar("axis"),
    "method": _as_in_the_filter_bar("method"),
    "camps": _as_in_the_filter_bar("camps"),
    "topic_model": _as_in_the_filter_bar("topic_model", "Topics by"),
    "left": Field("Anchors for Left", "Accounts or label values: a, b"),
    "right": Field("Anchors for Right", "Accounts or label values: c, d"),
    "labels": Field("Column that gives sides", "party"),
    "outlets": Field("Outlets", "Their followers are scored"),
    "language": Field("Language", "Detected, or codes: de, en"),
    "stop_words": Field("Extra stop words", "rt, via"),
    "hostility": Field("Hostility from", "lexicon, model (a 440 MB download) or a column"),
    "post_labels": Field("Column that labels posts", "stance"),
    "seed": Field("Seed", "0"),
}


def shown_values(settings: Settings) -> dict[str, str]:
    values = {name: getattr(settings, name) for name in FIELDS}
    return {n: ", ".join(v) if isinstance(v, tuple) else str(v) for n, v in values.items()}


def save(workspace: Workspace, entry: Entry, form: Mapping[str, str]) -> None:
    """Only the fields that this tab changed: `was.NAME` is what it was given."""
    changes = {
        name: _value(name, form[name].strip())
        for name in FIELDS
        if name in form and form[name] != form.get(f"was.{name}")
    }
    change_settings(workspace, entry, replace(entry.settings, **changes))


def set_aside_note(entry: Entry) -> str:
    return describe_set_aside(entry, {name: field.label for name, field in FIELDS.items()})


def _value(name: str, text: str) -> Any:
    default = getattr(Settings, name)
    if not text:
        return default
    if not isinstance(default, int):
        return text
    if not text.isdecimal():
        raise InputError(f"{FIELDS[name].label} must be a whole number, not “{text}”.")
    return int(text)
