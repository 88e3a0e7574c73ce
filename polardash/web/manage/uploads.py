"""The routes of an import: upload in slices, preview, choose columns, start, watch."""

import re
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

import flask
from flask import request

from polardash.errors import InputError
from polardash.importing.background import RUNNING, BackgroundImport
from polardash.readers import limits
from polardash.readers.columns import PARTS
from polardash.readers.files import File
from polardash.readers.preview import Preview, preview
from polardash.store.names import check_name
from polardash.store.workspace import Workspace
from polardash.web.markup import render

_KINDS = {
    "posts": "Posts",
    "edges": "Edge list",
    "accounts": "Accounts",
    "follows": "Follows",
    "domains": "Rated domains",
}
_PREVIEWED_FILES = 60


def add_upload_routes(routes: flask.Blueprint, workspace: Workspace) -> None:
    job = BackgroundImport(workspace)
    draft = job.draft

    @routes.post("/announce")
    def announce() -> dict[str, Any]:
        job.require_idle()
        job.dismiss()
        size, modified = (request.form.get(name, -1, int) for name in ("size", "modified"))
        key = draft.announce(request.form["name"][-300:], size, modified, limits.upload_bytes())
        return {"key": key, "received": draft.received(key)}

    @routes.put("/upload/<key>")
    def upload(key: str) -> dict[str, int]:
        request.max_content_length = 64 * limits.MEGABYTE
        offset = request.args.get("offset", 0, int)
        draft.receive(key, offset, request.content_length or 0, request.stream)
        return {"received": draft.received(key)}

    @routes.post("/discard")
    def discard() -> dict[str, str]:
        job.require_idle()
        job.dismiss()
        draft.discard(request.form["keys"].split())
        return {}

    @routes.post("/choose")
    def choose() -> dict[str, str]:
        """Remember one field of the form: of these files, or without any, of the import."""
        name, value = request.form["name"], request.form["value"]
        keys = request.form["keys"].split()
        with draft.changing() as state:
            if not keys:
                state["options"][name] = value
            for file in (file for key, file in state["files"].items() if key in keys):
                if name == "holds":
                    file.update(kind=value if value in _KINDS else "", columns={})
                else:
                    file["columns"][name] = value
        return {}

    @routes.post("/import")
    def start() -> dict[str, str]:
        files, into = draft.read()["files"], request.form.get("into", "")
        if not files or any(draft.received(key) < file["size"] for key, file in files.items()):
            raise InputError("Not every file has arrived yet.")
        name = into or request.form["name"].strip()
        check_name(name)
        if not into and name in workspace.names():
            raise InputError(f"There is already a data set named “{name}”. Choose another name.")
        undirected, timezone = bool(request.form.get("undirected")), request.form.get("timezone")
        job.start(name, adding=bool(into), undirected=undirected, timezone=timezone or None)
        return {}

    @routes.post("/fetch")
    def fetch() -> dict[str, str]:
        job.start(request.form.get("dataset", ""), request.form["example"])
        return {}

    @routes.post("/dismiss")
    def dismiss() -> dict[str, str]:
        job.dismiss()
        return {}

    @routes.post("/draft")
    def show() -> dict[str, Any]:
        status, state = job.status(), draft.read()
        groups = [] if status.get("state") in RUNNING else _groups(job, state["files"])
        current = request.form.get("dataset", "")
        has_posts = any(group["look"].kind in ("", "posts", "edges") for group in groups)
        defaults = {
            "name": _free_name(state["files"], workspace.names()),
            "into": "" if has_posts else current,
        }
        html = render(
            "draft",
            status=status,
            groups=groups,
            options={"timezone": "", "undirected": ""} | defaults | state["options"],
            current=current,
            kinds=_KINDS,
            parts=PARTS,
        )
        return {"html": html, "state": status.get("state", ""), "dataset": status.get("text")}


def _groups(job: BackgroundImport, files: dict[str, Any]) -> list[dict[str, Any]]:
    """Files that read alike share one preview, and one choice of columns."""
    groups: dict[str, dict[str, Any]] = {}
    for number, (key, file) in enumerate(files.items()):
        if (received := job.draft.received(key)) < file["size"]:
            share = f"{received / file['size']:.0%}"
            look = Preview(problem=f"Only {share} has arrived. Drop the file again to go on.")
        elif number < _PREVIEWED_FILES:
            columns = tuple(file["columns"].items())
            look = _preview(file["name"], job.draft.path(key), file["kind"], columns)
        else:
            look = Preview("Not previewed")
        alike = repr((look.format, look.header, look.parts, look.problem))
        group = groups.setdefault(alike, {"look": look, "file": file, "keys": [], "size": 0})
        group["columns"] = [(name, name) for name in look.header]
        group["keys"].append(key)
        group["size"] += file["size"]
    return list(groups.values())


@lru_cache(maxsize=4 * _PREVIEWED_FILES)
def _preview(name: str, path: Path, kind: str, columns: tuple[tuple[str, str], ...]) -> Preview:
    return preview(File(name, path), kind, dict(columns))


def _free_name(files: dict[str, Any], taken: list[str]) -> str:
    first = next((PurePosixPath(file["name"]).parts for file in files.values()), ()) or ("",)
    stem = re.sub(r"\W+", "-", first[0].partition(".")[0])[:50].strip("-") or "data"
    names = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3))]
    return next(name for name in names if name not in taken)
