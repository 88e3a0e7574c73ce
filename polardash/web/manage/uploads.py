"""The routes of an import before it starts: upload in slices, preview, choose columns."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import flask
from flask import request

from polardash.errors import InputError
from polardash.importing import corrections, summary
from polardash.importing.background import BackgroundImport
from polardash.importing.corrections import Correction, Upload
from polardash.readers import limits
from polardash.readers.columns import PARTS
from polardash.readers.preview import Preview
from polardash.store.names import check_name, free_name
from polardash.web.markup import render

_KINDS = {
    "posts": "Posts",
    "edges": "Edge list",
    "accounts": "Accounts",
    "follows": "Follows",
    "domains": "Rated domains",
    "post_columns": "More about posts",
}
_DATE_ORDERS = {
    "day-first": "Day first: 3/4 is 3 April",
    "month-first": "Month first: 3/4 is 4 March",
}
# A part that is not here goes by its own name.
_PART_LABELS = {
    "id": "Post's id",
    "kind": "Kind of post",
    "target_author": "Account addressed",
    "target_id": "Addressed post's id",
    "reposted": "Account reposted",
    "replied_to": "Account replied to",
    "quoted": "Account quoted",
    "reposted_id": "Reposted post's id",
    "replied_to_id": "Answered post's id",
    "quoted_id": "Quoted post's id",
    "author_id": "Author's id",
}
_PREVIEWED_FILES = 60


@dataclass
class Group:
    """Files that read alike share one preview, and one choice of columns."""

    look: Preview
    correction: Correction
    is_remembered: bool
    uploads: list[Upload] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(summary.warnings(self.look.notes)))

    @property
    def columns(self) -> list[tuple[str, str]]:
        return [(name, name) for name in self.look.header]


def add_upload_routes(routes: flask.Blueprint, job: BackgroundImport) -> None:
    draft, workspace = job.draft, job.workspace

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
        if name == "holds" and value not in _KINDS:
            value = ""
        if keys := request.form["keys"].split():
            corrections.correct(draft, keys, name, value)
        else:
            with draft.changing() as state:
                state["options"][name] = value
        return {}

    @routes.post("/import")
    def start() -> dict[str, str]:
        uploads, into = corrections.uploads_of(draft), request.form.get("into", "")
        if not uploads or not all(one.is_whole for one in uploads):
            raise InputError("Not every file has arrived yet.")
        name = workspace.entry(into).name if into else request.form["name"].strip()
        check_name(name)
        if not into and name in workspace.names():
            raise InputError(f"There is already a data set named “{name}”. Choose another name.")
        corrections.remember(draft)
        job.start(
            name,
            adding=bool(into),
            undirected=bool(request.form.get("undirected")),
            timezone=request.form.get("timezone", "").strip() or None,
            dates=draft.read()["options"].get("dates") or None,
        )
        return {}

    @routes.post("/draft")
    def show() -> dict[str, str]:
        if job.status().is_running:
            return {"html": ""}
        return {"html": _draft(job, request.form.get("dataset", ""))}


def _draft(job: BackgroundImport, current: str) -> str:
    workspace, uploads = job.workspace, corrections.uploads_of(job.draft)
    options = {"timezone": "", "undirected": "", "dates": ""} | job.draft.read()["options"]
    if workspace.only:
        options["into"] = current
    elif options.get("into") not in ("", current):
        options.pop("into", None)
    usual_zone = workspace.entry(current).facts.timezone if options.get("into") else None
    groups = _groups(uploads, options["timezone"].strip() or usual_zone, options["dates"] or None)
    has_posts = any(group.look.kind in ("", "posts", "edges") for group in groups)
    first = PurePosixPath(uploads[0].name).parts[:1] if uploads else ()
    defaults = {
        "name": free_name("".join(first).partition(".")[0], workspace.names()),
        "into": "" if has_posts else current,
    }
    return render(
        "draft",
        groups=groups,
        options=defaults | options,
        current=current,
        may_create=not workspace.only,
        usual_zone=usual_zone,
        kinds=_KINDS,
        parts=PARTS,
        part_labels=_PART_LABELS,
        date_orders=_DATE_ORDERS,
        asks_for_dates=_asking_for_dates(groups),
    )


def _asking_for_dates(groups: list[Group]) -> Group | None:
    """One order holds for all files. Its menu stands by the first file that needs it, if any."""
    for group in groups:
        if group.look.header and group.uploads[0].look(None, None).needs_dates:
            return group
    return None


def _groups(uploads: list[Upload], timezone: str | None, dates: str | None) -> list[Group]:
    groups: dict[str, Group] = {}
    for number, one in enumerate(uploads):
        correction = Correction()
        if not one.is_whole:
            share = f"{one.draft.received(one.key) / one.size:.0%}"
            look = Preview(problem=f"Only {share} has arrived. Drop the file again to go on.")
        elif number < _PREVIEWED_FILES:
            look, correction = one.look(timezone, dates), one.correction
        else:
            look = Preview("Not previewed. Files with the same columns as one above are read alike")
        problem = look.problem.replace(one.name, "")
        alike = repr((look.format, look.header, look.parts, problem, correction))
        group = Group(look, correction, bool(correction) and one.own is None)
        groups.setdefault(alike, group).uploads.append(one)
    return list(groups.values())
