"""Figures as PNG and SVG files. Kaleido has a Chrome browser on this machine paint them."""

import asyncio
from collections.abc import MutableMapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import kaleido
from choreographer.browsers import Chromium
from choreographer.errors import ChromeNotFoundError

from polardash.charts.plots import Figure
from polardash.errors import PolardashError
from polardash.report.fonts import font_configuration

WIDTH = 1000


class _OfflineChromium(Chromium):
    def get_cli(self) -> Sequence[str]:
        # Chrome calls home on every start unless it is told not to, and cannot find the way.
        return [
            *super().get_cli(),
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]

    def get_env(self) -> MutableMapping[str, str]:
        return {**super().get_env(), **font_configuration(Path(self.tmp_dir.path))}


def paint(figures: list[Figure], format: str = "png") -> list[bytes]:
    async def each() -> list[bytes]:
        async with kaleido.Kaleido(mathjax=False, browser_cls=_OfflineChromium) as painter:
            return [await painter.calc_fig(figure, _options(figure, format)) for figure in figures]

    try:
        # On its own thread, because this one may have an event loop already, as a notebook's does.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, each()).result() if figures else []
    except ChromeNotFoundError:
        raise PolardashError(
            "Painting charts for slides or image files needs Chrome, Chromium or Edge on the "
            "machine that runs polardash. The HTML report and the dashboard's own images do not."
        ) from None


def _options(figure: Figure, format: str) -> dict[str, object]:
    layout = figure["layout"]
    size = {"width": layout.get("width", WIDTH), "height": layout["height"]}
    return {"format": format, "scale": 2 if format == "png" else 1, **size}
