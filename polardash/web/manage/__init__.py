"""Adding, changing and removing data sets in the browser. assets/manage.js calls the routes."""

from dataclasses import replace
from typing import Any

import flask

from polardash.core.settings import RELATIONS
from polardash.errors import InputError, PolardashError
from polardash.importing.examples import EXAMPLES
from polardash.importing.settings import change_settings
from polardash.store.workspace import Entry, Workspace
from polardash.web.library import Library
from polardash.web.manage.uploads import add_upload_routes
from polardash.web.markup import render

# Each setting's label, and a hint at what it takes.
_FIELDS = {
    "left": ("Anchors for Left", "Accounts or label values: a, b"),
    "right": ("Anchors for Right", "Accounts or label values: c, d"),
    "labels": ("Column that gives sides", "party"),
    "outlets": ("Outlets", "Accounts whose followers are scored"),
    "language": ("Language", "Detected, or codes: de, en"),
    "stop_words": ("Extra stop words", "rt, via"),
    "seed": ("Seed", "0"),
}


def add_routes(server: flask.Flask, library: Library) -> None:
    """None is a GET: even a preview shows uploaded posts, which viewers may not see."""
    routes = flask.Blueprint("manage", __name__, url_prefix="/manage")

    @routes.errorhandler(PolardashError)
    @routes.errorhandler(OSError)
    def explain(error: Exception) -> tuple[dict[str, str], int]:
        return {"problem": getattr(error, "strerror", None) or str(error)}, 400

    add_upload_routes(routes, library.workspace)
    _add_data_set_routes(routes, library.workspace)
    server.register_blueprint(routes)


def controls(library: Library, entry: Entry | None) -> str:
    """The HTML at the top of the Data page."""
    values = {name: getattr(entry.settings, name) if entry else "" for name in _FIELDS}
    return render(
        "manage",
        entry=entry,
        examples=EXAMPLES,
        relations=RELATIONS,
        fields=_FIELDS,
        values={n: ", ".join(v) if isinstance(v, tuple) else v for n, v in values.items()},
    )


def _add_data_set_routes(routes: flask.Blueprint, workspace: Workspace) -> None:
    @routes.post("/settings")
    def settings() -> dict[str, str]:
        entry = workspace.entry(flask.request.form["dataset"])
        given: dict[str, Any] = {
            name: flask.request.form[name].strip() for name in (*_FIELDS, "relation")
        }
        given["seed"] = int(given["seed"] or 0) if (given["seed"] or "0").isdecimal() else -1
        change_settings(workspace, entry, replace(entry.settings, **given))
        return {"dataset": entry.name, "said": "Saved."}

    @routes.post("/rename")
    def rename() -> dict[str, str]:
        workspace.rename(flask.request.form["dataset"], name := flask.request.form["name"].strip())
        return {"dataset": name}

    @routes.post("/remove")
    def remove() -> dict[str, str]:
        if flask.request.form.get("confirmed") != "yes":
            raise InputError("Confirm that the data set is to be removed.")
        workspace.remove(flask.request.form["dataset"])
        return {"dataset": ""}
