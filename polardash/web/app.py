"""The Dash application. The browser reports the address; the server answers with the page at it."""

from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, dcc, html, no_update
from flask_compress import Compress

from polardash.core.selection import Selection
from polardash.resources import ASSETS
from polardash.web import downloads, labelling, manage
from polardash.web.access import Access, guard
from polardash.web.cache import PageCache
from polardash.web.library import Library
from polardash.web.markup import Markup, render
from polardash.web.page import progress_of, render_page
from polardash.web.present import editing


def create_app(library: Library, access: Access | None = None, redis_url: str = "") -> Dash:
    access = access or Access()
    app = Dash(
        __name__,
        assets_folder=str(ASSETS),
        title="polardash",
        update_title="",
        index_string=render("index"),
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{access.prefix}/",
        suppress_callback_exceptions=True,
    )
    # Brotli at this level brings a first visit from 7 MB to under 2, in a fifth of a second.
    app.server.config.update(COMPRESS_ALGORITHM=["br", "gzip"], COMPRESS_BR_LEVEL=7)
    Compress(app.server)
    guard(app, access, library.editable)
    app.layout = _shell(library.editable)
    cache = PageCache(app.server, redis_url)
    _add_page_callback(app, library, cache)
    _add_browser_callbacks(app)
    downloads.add_routes(app.server, library)
    editing.add_routes(app.server, library)
    labelling.add_routes(app.server, library)
    manage.add_routes(app.server, library)
    return app


def _shell(editable: bool) -> html.Div:
    # assets/news.js fills this with how an import is going.
    news = [html.Div(id="news", className="manage", role="status")] if editable else []
    return html.Div(
        [
            Markup(id="navigation", html="", className="sidebar"),
            html.Div(
                [
                    html.Div(
                        [*news, Markup(id="filters", html=""), Markup(id="progress", html="")],
                        className="top",
                    ),
                    html.Main(id="content", tabIndex=-1),
                ],
                className="body",
            ),
            dcc.Store(id="address"),
            dcc.Store(id="shown"),
            dcc.Store(id="theme"),
        ],
        className="shell",
    )


def _add_page_callback(app: Dash, library: Library, cache: PageCache) -> None:
    @app.callback(
        Output("navigation", "html"),
        Output("filters", "html"),
        Output("content", "children"),
        Output("progress", "html"),
        Output("shown", "data"),
        Input("address", "data"),
        prevent_initial_call=True,
    )
    def show(address: dict[str, Any]) -> tuple[Any, ...]:
        selection = Selection.parse(address["query"])
        shown = {"turn": address.get("turn"), "waiting": address.get("waiting")}
        # While the browser waits for the same work, only the progress bar moves.
        if progress := progress_of(library, selection, address.get("waiting") or []):
            return no_update, no_update, no_update, progress, shown
        page = render_page(library, cache, address["page"], selection, bool(address.get("narrow")))
        shown |= {"title": page.title, "dataset": page.dataset, "waiting": page.waiting}
        shown["filter"] = selection.filters().query
        return page.navigation, page.filters, page.content, page.progress, shown


def _add_browser_callbacks(app: Dash) -> None:
    """Their functions are in assets/callbacks.js."""
    charts, networks = {"chart": ALL}, {"network": ALL}
    wiring: dict[str, list[Any]] = {
        "start": [Input("theme", "id")],
        "settle": [Input("shown", "data")],
        "followChart": [Input(charts, "clickData")],
        "followNode": [Input(networks, "tapNodeData")],
        "describeNode": [Input(networks, "mouseoverNodeData")],
        "styleNetworks": [
            Output(networks, "stylesheet"),
            Input("theme", "data"),
            Input(networks, "id"),
            Input("shown", "data"),
            State(networks, "stylesheet"),
        ],
    }
    for name, wires in wiring.items():
        app.clientside_callback(ClientsideFunction("polardash", name), *wires)
