"""How an import is going and how it ended, shown above every page."""

from typing import Any

import flask
from flask import request

from polardash.importing import summary
from polardash.importing.background import BackgroundImport, Status
from polardash.importing.examples import find_example, name_for
from polardash.web.manage.settings import set_aside_note
from polardash.web.markup import render


def add_news_routes(routes: flask.Blueprint, job: BackgroundImport) -> None:
    @routes.post("/fetch")
    def fetch() -> dict[str, str]:
        key = request.form["example"]
        if find_example(key).has_posts:
            job.start(name_for(job.workspace, key), key)
        else:
            job.start(job.workspace.entry(request.form["dataset"]).name, key)
        return {}

    @routes.post("/cancel")
    def cancel() -> dict[str, str]:
        job.cancel(request.form["id"])
        return {}

    @routes.post("/dismiss")
    def dismiss() -> dict[str, str]:
        job.dismiss()
        return {}

    @routes.post("/status")
    def status() -> dict[str, Any]:
        now = job.status()
        return {
            "id": now.id,
            "state": "running" if now.is_running else now.state,
            "dataset": now.dataset,
            "text": now.text,
            "html": _news(job, now),
        }


def _news(job: BackgroundImport, status: Status) -> str:
    if status.state != "done":
        return render("news", status=status)
    if status.dataset not in job.workspace.names():
        return ""
    entry, step = job.workspace.entry(status.dataset), job.step(status)
    if step is None:
        return ""
    notes = [summary.skipped(step), *summary.warnings(step.notes), set_aside_note(entry)]
    return render(
        "news",
        status=status,
        step=step,
        is_addition=bool(entry.additions),
        brought=summary.brought(step),
        notes=list(filter(None, notes)),
    )
