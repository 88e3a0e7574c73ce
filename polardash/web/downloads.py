"""Files from the dashboard: a panel's table or figure, the network, the report and the slides."""

import codecs
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import quote

import flask
import orjson
from plotly.offline import get_plotlyjs

from polardash.catalog import PANELS, find_panel
from polardash.core.captions import titled_figure
from polardash.core.selection import Selection
from polardash.errors import InputError, PolardashError, for_the_browser
from polardash.presenting.presentation import Presentation, mask_for
from polardash.presenting.public import split_entries
from polardash.report.downloads import export_file
from polardash.report.findings import left_out
from polardash.store.studies import open_study
from polardash.web.library import Library, View

_IN_MEMORY_BYTES = 64 << 20
_READ_ONLY = "This dashboard is read-only. Its panels download as CSV and as images."


def add_routes(server: flask.Flask, library: Library) -> None:
    def view() -> View:
        return library.view(Selection.parse(flask.request.query_string.decode(errors="replace")))

    @server.errorhandler(PolardashError)
    def explain(error: PolardashError) -> flask.Response:
        return flask.Response(for_the_browser(error), 400, mimetype="text/plain")

    @server.route("/download/<name>.<ending>")
    def download(name: str, ending: str) -> flask.Response:
        if ending in ("png", "svg"):
            raise InputError("The browser paints images itself. Use a panel's download menu.")
        if library.read_only and not (name in PANELS and ending == "csv"):
            raise InputError(_READ_ONLY)
        here = view()
        file = _new_file()
        # The byte-order mark makes Excel read it as UTF-8.
        file.write(codecs.BOM_UTF8 * (ending == "csv"))
        here.ask(lambda study: export_file(study, name, f".{ending}", file), wait=True)
        return _attachment(file, f"{here.shown.file_name}-{name}.{ending}")

    @server.route("/figure/<name>.json")
    def figure(name: str) -> flask.Response:
        panel = find_panel(name)
        titled = view().ask(lambda study: titled_figure(study, panel, panel.answer(study)), True)
        return flask.Response(
            orjson.dumps(titled, option=orjson.OPT_SERIALIZE_NUMPY), mimetype="application/json"
        )

    @server.route("/figure/plotly.js")
    def plotly() -> flask.Response:
        return flask.Response(get_plotlyjs(), mimetype="text/javascript")

    @server.route("/share/<ending>")
    def share(ending: str) -> flask.Response:
        """Pseudonymous unless it is asked for with `names=real`."""
        if library.read_only:
            raise InputError(_READ_ONLY)
        here, asked = view(), flask.request.args
        study, mask = open_study(here.entry), here.shown.mask
        if mask is None and asked.get("names") != "real":
            mask = mask_for(here.entry, study, split_entries(*asked.getlist("public")))
        shown = Presentation.of(here.entry, study, mask)
        everything, file = asked.get("scope") == "all", _new_file()
        if ending == "html":
            from polardash.report.document import html_report

            file.write(html_report(shown, everything))
        elif ending == "pptx":
            from polardash.report.slides import slide_deck

            file.write(slide_deck(shown, everything))
        else:
            export_file(shown.study, "network", f".{ending}", file)
        response = _attachment(file, f"{shown.file_name}.{ending}")
        if ending in ("html", "pptx") and not everything:
            response.headers["Polardash-Left-Out"] = quote(" ".join(left_out(shown)))
        return response


def _new_file() -> IO[bytes]:
    return SpooledTemporaryFile(_IN_MEMORY_BYTES)


def _attachment(file: IO[bytes], name: str) -> flask.Response:
    file.seek(0)
    return flask.send_file(file, as_attachment=True, download_name=name)
