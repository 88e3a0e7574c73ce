"""Adding, changing and removing data sets in the browser."""

import flask

from polardash.store.workspace import Entry
from polardash.web.library import Library


def add_routes(server: flask.Flask, library: Library) -> None:
    """Routes that change anything must not be GET."""


def controls(library: Library, entry: Entry | None) -> str:
    """The HTML at the top of the Data page."""
    return ""
