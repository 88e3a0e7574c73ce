"""The report: one HTML file that holds its own charts, fonts and script, and makes no request."""

import re
from typing import Any

import orjson
from plotly.offline import get_plotlyjs

from polardash.charts.drawings import Network
from polardash.charts.figures import without_links
from polardash.charts.markup import drawing_html, environment
from polardash.charts.plots import Chart
from polardash.core.signal import Category, Option
from polardash.errors import Unavailable
from polardash.features.camps.evidence_notes import circular_words_note
from polardash.features.communities.signals import COMMUNITY
from polardash.features.topics.signals import TOPIC
from polardash.presenting.presentation import Presentation
from polardash.report import methods
from polardash.report.findings import Finding, answer_slide, story_findings
from polardash.report.fonts import with_fonts
from polardash.resources import ASSETS
from polardash.store.story import Slide

_LARGEST = 5
_CLOSE_UP = ("glance", "activity", "side_leaders", "word_clouds")
_SUMMARY_SENTENCES = 8
_TEMPLATES = environment("polardash.report")
# A panel's reading also tells where to click, which a file does not offer.
_TEMPLATES.filters["unclickable"] = lambda text: re.sub(
    r"[^.]*\b([Cc]lick|Drag)\b[^.]*\.", "", text
)

_STYLES = "/* styles */"


def html_report(shown: Presentation, everything: bool = False) -> bytes:
    figures: dict[str, Any] = {}

    def drawn(finding: Finding) -> dict[str, Any]:
        name, markup, height = f"figure{len(figures)}", "", 0
        figures[name] = None
        if finding.answer:
            drawing = without_links(finding.answer.drawing)
            markup = drawing_html(drawing, name)
            if isinstance(drawing, Chart | Network):
                figures[name] = drawing.figure()
                height = figures[name]["layout"]["height"]
        return {"finding": finding, "name": name, "markup": markup, "height": height}

    findings = story_findings(shown, everything)
    sections = [drawn(finding) for finding in findings]
    close_ups = [
        (label, [drawn(finding) for finding in found if finding.answer])
        for label, query in _close_ups(shown)
        for found in [[answer_slide(shown, Slide(name, query)) for name in _CLOSE_UP]]
    ]
    leading = story_findings(shown) if everything else findings
    stated = [f for f in leading if f.answer and f.answer.finding]
    page = _TEMPLATES.get_template("report.html").render(
        shown=shown,
        overview=methods.overview_line(shown),
        summary=stated[:_SUMMARY_SENTENCES],
        caveat=circular_words_note(shown.study),
        sections=sections,
        close_ups=[(label, parts) for label, parts in close_ups if parts],
        files=shown.study.data.facts.receipt["files"],
        settings=methods.settings_used(shown),
        commands=methods.reproduction(shown, everything),
        methods=methods,
        sides_found=methods.how_sides_were_found(shown),
        limits=methods.limits(shown),
        styles=_STYLES,
        plotly=get_plotlyjs(),
        # No text in a figure can then close the script element that holds it.
        figures=orjson.dumps(figures, option=orjson.OPT_SERIALIZE_NUMPY)
        .decode()
        .replace("<", "\\u003c"),
    )
    # Plotly's own source has letters of many scripts.
    written = page.replace(get_plotlyjs(), "")
    return page.replace(_STYLES, with_fonts(_styles(), written), 1).encode()


def _close_ups(shown: Presentation) -> list[tuple[str, str]]:
    """The largest communities and topics: a label and a query for each."""
    return [
        (f"{signal.title} {option.label}", f"{signal.name}={option.key}")
        for signal in (COMMUNITY, TOPIC)
        for option in _largest(shown, signal)
    ]


def _largest(shown: Presentation, signal: Category) -> list[Option]:
    try:
        return [option for option in signal.options(shown.study, _LARGEST) if option.key != "0"]
    except Unavailable:
        return []


def _styles() -> str:
    sheets = ("theme", "writing", "controls", "panels", "time", "topics")
    return "".join((ASSETS / f"{name}.css").read_text("utf-8") for name in sheets)
