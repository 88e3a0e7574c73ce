"""Who may read the dashboard, and what may change the workspace."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

import flask
from dash import Dash
from werkzeug.wrappers import Response

from polardash.errors import InputError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SHORTEST_TOKEN = 8
_READS = ("GET", "HEAD", "OPTIONS")
# Dash asks for a page with a POST.
_PAGE_ROUTE = "/_dash-update-component"
_HEALTH_ROUTE = "/health"


@dataclass(frozen=True)
class Access:
    """Without a token, only requests addressed to this machine's loopback are answered."""

    token: str = ""
    prefix: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "prefix", f"/{self.prefix.strip('/')}".rstrip("/"))
        if not re.fullmatch(r"(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*", self.prefix):
            raise InputError(f"“{self.prefix}” is no URL prefix. Write one like /polardash.")
        if 0 < len(self.token) < _SHORTEST_TOKEN:
            raise InputError(f"A token needs at least {_SHORTEST_TOKEN} characters.")

    @property
    def entrance(self) -> str:
        """The path that lets a browser in."""
        return f"{self.prefix}/" + (f"?{urlencode({'token': self.token})}" if self.token else "")


def guard(app: Dash, access: Access, editable: bool) -> None:
    # Cookies are not kept apart by port, so each token has a cookie of its own.
    digest = hashlib.sha256(access.token.encode()).hexdigest()
    cookie, session = f"polardash-{hashlib.sha256(digest.encode()).hexdigest()[:8]}", digest

    def admit() -> Response | None:
        request = flask.request
        if request.path == _HEALTH_ROUTE:
            return _plain("ok", 200)
        if not access.token:
            # Another name can only be a web page's own, rebound to this machine.
            if urlsplit(f"//{request.host}").hostname not in LOOPBACK:
                return _plain("This host name is not served. Behind a proxy, set a token.", 400)
        elif _same(request.args.get("token", ""), access.token) and request.method == "GET":
            return _sign_in(cookie, session, access.prefix)
        elif not (
            _same(request.cookies.get(cookie, ""), session)
            or _same(request.headers.get("Authorization", ""), f"Bearer {access.token}")
        ):
            return _plain("This dashboard needs its token. Open the link that it printed.", 401)
        if request.method not in _READS:
            if _is_cross_site(request):
                return _plain("Requests from other sites are refused.", 403)
            if not editable and request.path != _PAGE_ROUTE:
                return _plain("This dashboard cannot be changed.", 403)
        if not request.environ.get("PATH_INFO"):
            # Pages link relatively, so the prefix must end in a slash.
            return flask.redirect(f"{access.prefix}/")
        return None

    # First of all, so that not even Dash's own set-up runs for a stranger.
    app.server.before_request_funcs.setdefault(None, []).insert(0, admit)

    @app.server.after_request
    def confine(response: flask.Response) -> flask.Response:
        """The browser itself refuses any outside request, and any script that is not ours."""
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self' data: blob:; script-src 'self' {' '.join(app.csp_hashes())}; "
            "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
        )
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response


def _sign_in(cookie: str, session: str, prefix: str) -> Response:
    """Trade the token for a cookie, and take it out of the address."""
    request = flask.request
    query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    page = request.path.rpartition("/")[2]
    response = flask.redirect(f"{prefix}/{quote(page)}{'?' * bool(query)}{query}")
    response.set_cookie(cookie, session, httponly=True, samesite="Lax", path=f"{prefix}/")
    return response


def _is_cross_site(request: flask.Request) -> bool:
    """Browsers say where a request comes from. Other programs say nothing, and cannot be lured."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and urlsplit(origin).netloc != request.host


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _plain(message: str, status: int) -> flask.Response:
    return flask.Response(message, status, mimetype="text/plain")
