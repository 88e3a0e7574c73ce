"""Adding, changing and removing data sets in the browser. assets/manage.js calls the routes."""

from datetime import datetime
from zoneinfo import ZoneInfo

import flask
from flask import request

from polardash.errors import InputError, PolardashError, for_the_browser
from polardash.importing import summary
from polardash.importing.background import BackgroundImport
from polardash.importing.examples import EXAMPLES
from polardash.importing.files import undo_addition
from polardash.store.history import Step
from polardash.store.workspace import Entry, Workspace
from polardash.web.library import Library
from polardash.web.manage import settings
from polardash.web.manage.news import add_news_routes
from polardash.web.manage.uploads import add_upload_routes
from polardash.web.markup import render


def add_routes(server: flask.Flask, library: Library) -> None:
    """None is a GET: even a preview shows uploaded posts, which viewers may not see."""
    routes = flask.Blueprint("manage", __name__, url_prefix="/manage")

    @routes.errorhandler(PolardashError)
    @routes.errorhandler(OSError)
    def explain(error: Exception) -> tuple[dict[str, str], int]:
        return {"problem": for_the_browser(error)}, 400

    job = BackgroundImport(library.workspace)
    add_upload_routes(routes, job)
    add_news_routes(routes, job)
    _add_data_set_routes(routes, library.workspace)
    server.register_blueprint(routes)


def controls(library: Library, entry: Entry | None, asked_for: str = "") -> str:
    """The HTML at the top of the Data page. A data set that does not open can still be removed."""
    names = library.workspace.names()
    name = asked_for or next(iter(names), "")
    return render(
        "manage",
        entry=entry,
        name=name if name in names else "",
        may_create=not library.workspace.only,
        examples=EXAMPLES,
        fields=settings.FIELDS,
        values=settings.shown_values(entry.settings) if entry else {},
        set_aside=settings.set_aside_note(entry) if entry else "",
        history=[(step, _when(entry, step)) for step in entry.history] if entry else [],
        summary=summary,
    )


def _when(entry: Entry, step: Step) -> str:
    moment = datetime.fromtimestamp(step.time, ZoneInfo(entry.facts.timezone))
    return f"{moment.day} {moment:%b %Y, %H:%M %Z}"


def _add_data_set_routes(routes: flask.Blueprint, workspace: Workspace) -> None:
    """Each answers with the data set to show next, and with what to tell the user."""

    @routes.post("/settings")
    def save_settings() -> dict[str, str]:
        entry = workspace.entry(request.form["dataset"])
        settings.save(workspace, entry, request.form)
        return {"dataset": entry.name, "said": "Saved."}

    @routes.post("/undo")
    def undo() -> dict[str, str]:
        entry = workspace.entry(request.form["dataset"])
        step = entry.history[-1]
        if request.form["step"] != step.id:
            raise InputError("That is no longer the last addition. Reload the page to see what is.")
        after = undo_addition(workspace, entry)
        news = f"Took back {summary.source(step)}: {summary.brought(step)}."
        return {"dataset": entry.name, "news": f"{news} {settings.set_aside_note(after)}".strip()}

    @routes.post("/rename")
    def rename() -> dict[str, str]:
        workspace.rename(request.form["dataset"], name := request.form["name"].strip())
        return {"dataset": name, "said": "Renamed."}

    @routes.post("/remove")
    def remove() -> dict[str, str]:
        if request.form.get("confirmed") != "yes":
            raise InputError("Confirm that the data set is to be removed.")
        workspace.remove(name := request.form["dataset"])
        return {"dataset": "", "news": f"Removed “{name}”."}
