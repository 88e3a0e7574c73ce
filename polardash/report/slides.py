"""The story as PowerPoint slides: text and tables that can be edited, and charts as pictures."""

import io
import re
import unicodedata
from dataclasses import replace
from typing import Any

from pptx import Presentation as Deck
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

from polardash.charts.drawings import Gauge, Grid, Network, PostList, Rankings, Tile, Tiles
from polardash.charts.figures import enlarged, on_a_slide, without_links
from polardash.charts.palette import COLORS
from polardash.charts.plots import INK, MUTED, RULE, Chart
from polardash.charts.wording import shortened
from polardash.presenting.presentation import Presentation
from polardash.report.findings import Finding, story_findings
from polardash.report.methods import overview_line
from polardash.report.pictures import paint
from polardash.report.type_sizes import SMALLEST, fitted, height_of

_WIDTH, _HEIGHT, _MARGIN, _TOP = 13.333, 7.5, 0.6, 1.9
_BOTTOM, _USUAL_NOTE, _TALLEST_NOTE = 7.0, 1.6, 2.6
_INNER = _WIDTH - 2 * _MARGIN
_TITLE_LAYOUT, _HEADLINE_LAYOUT = 0, 5
_PIXELS_PER_INCH, _MOST_ROWS, _MOST_POSTS, _MOST_BARS = 96, 10, 3, 18
_LONGEST_CELL, _LEAST_ROW, _TILE_HEIGHT = 36, 0.33, 2.4
# A table style without fills or borders, by its id in Office.
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


def slide_deck(shown: Presentation, everything: bool = False) -> bytes:
    deck = Deck()
    deck.slide_width, deck.slide_height = Inches(_WIDTH), Inches(_HEIGHT)
    deck.core_properties.title, deck.core_properties.last_modified_by = _clean(shown.title), ""
    deck.core_properties.author = deck.core_properties.comments = ""
    cover = deck.slides.add_slide(deck.slide_layouts[_TITLE_LAYOUT])
    _write(
        _moved(cover.shapes.title, 2.0, 1.8), shown.title, 44, serif=True, anchor=MSO_ANCHOR.BOTTOM
    )
    _write(_moved(cover.placeholders[1], 3.9, 1.6), overview_line(shown), 20, MUTED)

    findings = story_findings(shown, everything)
    charts = {
        place: _figure(f)
        for place, f in enumerate(findings)
        if f.answer and not isinstance(f.answer.drawing, Grid | Tiles | Gauge | PostList)
    }
    pictures = dict(zip(charts, paint(list(charts.values())), strict=True))
    for place, finding in enumerate(findings):
        slide = deck.slides.add_slide(deck.slide_layouts[_HEADLINE_LAYOUT])
        _write(
            _moved(slide.shapes.title, 0.3, 1.1),
            finding.headline,
            28,
            serif=True,
            anchor=MSO_ANCHOR.BOTTOM,
        )
        about = [finding.subtitle]
        if finding.headline != finding.panel.title:
            about.insert(0, finding.panel.title)
        _text(slide, _MARGIN, 1.38, _INNER, 0.5, " · ".join(filter(None, about)), 14, MUTED)
        _text(
            slide, _MARGIN, 7.05, _INNER / 2, 0.3, f"Source: {shown.source} · polardash", 11, MUTED
        )
        height = _body_height(finding)
        if note := finding.slide.note:
            _text(slide, _MARGIN, _TOP + height, _INNER, _BOTTOM - _TOP - height, note, 18)
        if place in pictures:
            width = charts[place]["layout"]["width"] / _PIXELS_PER_INCH
            picture = slide.shapes.add_picture(
                io.BytesIO(pictures[place]),
                Inches((_WIDTH - width) / 2),
                Inches(_TOP),
                Inches(width),
            )
            picture.element.nvPicPr.cNvPr.set("descr", _clean(finding.headline))
        elif finding.answer:
            _native(slide, finding.answer.drawing, height)
        slide.notes_slide.notes_text_frame.text = _clean(
            f"{note}\n\n{finding.panel.reading}".strip()
        )
    content = io.BytesIO()
    deck.save(content)
    return content.getvalue()


def _body_height(finding: Finding) -> float:
    note = finding.slide.note
    if not note:
        return _BOTTOM - _TOP
    # A long note gets smaller type first, and more of the slide only then.
    needed = max(min(height_of(note, 18, _INNER), _USUAL_NOTE), height_of(note, SMALLEST, _INNER))
    return _BOTTOM - _TOP - min(needed, _TALLEST_NOTE) - 0.05


def _figure(finding: Finding) -> dict[str, Any]:
    assert finding.answer
    drawing = without_links(finding.answer.drawing)
    height = round(_body_height(finding) * _PIXELS_PER_INCH)
    if isinstance(drawing, Network):
        drawing = drawing.fitted(round(_INNER * _PIXELS_PER_INCH), height - 50, 16)
    if isinstance(drawing, Rankings) and drawing.lists:
        each = max(_MOST_BARS // len(drawing.lists), 3)
        drawing = Rankings([(title, rows[:each]) for title, rows in drawing.lists])
    if isinstance(drawing, Chart):
        figure = on_a_slide(drawing, 1.4)
    else:
        figure = enlarged(drawing.figure(), 1.4 if isinstance(drawing, Network) else 1)
    width = figure["layout"].get("width", _INNER * _PIXELS_PER_INCH)
    figure["layout"] |= {"width": round(width), "height": height}
    return figure


def _native(slide: Any, drawing: Any, height: float) -> None:
    if isinstance(drawing, Tiles):
        _tiles(slide, drawing.tiles, _TOP + (height - _TILE_HEIGHT) / 3)
    elif isinstance(drawing, Gauge):
        scale = " · ".join(drawing.marks.values())
        measure = replace(drawing.measure, note=f"{drawing.measure.note}\n{scale}".strip())
        _tiles(slide, [Tile(drawing.word, "Verdict"), measure], _TOP + 0.2)
        if (room := height - _TILE_HEIGHT) > _LEAST_ROW:
            reasons = "\n".join(drawing.paragraphs)
            _text(slide, _MARGIN, _TOP + _TILE_HEIGHT, _INNER, room, reasons, 18)
    elif isinstance(drawing, PostList):
        width = _INNER / _MOST_POSTS
        for place, post in enumerate(drawing.posts[:_MOST_POSTS]):
            left, words = _MARGIN + place * width, shortened("".join(post.parts), 340)
            _text(
                slide,
                left,
                _TOP + 0.2,
                width - 0.3,
                1.0,
                f"{post.author.text} · {post.when}\n{post.reach}".strip(),
                14,
                MUTED,
            )
            _text(slide, left, _TOP + 1.2, width - 0.3, height - 1.3, words, 16)
    else:
        _table(slide, drawing, height)


def _tiles(slide: Any, tiles: list[Tile], top: float) -> None:
    width = _INNER / len(tiles)
    for place, tile in enumerate(tiles):
        left = _MARGIN + place * width
        rule = slide.shapes.add_shape(
            MSO_SHAPE.RECTANGLE, *map(Inches, (left + 0.1, top, width - 0.3, 0.025))
        )
        _fill(rule, INK)
        rule.line.fill.background()
        rule.shadow.inherit = False
        _text(slide, left, top + 0.05, width, 0.4, tile.label, 16)
        size = min(48, int(100 * (width - 0.3)) // max(len(one.value) for one in tiles))
        _text(
            slide,
            left,
            top + 0.4,
            width,
            0.12 + size / 60,
            tile.value,
            size,
            COLORS.get(tile.tone, INK),
            serif=True,
        )
        _text(slide, left, top + 0.52 + size / 60, width, 0.85, tile.note, 14, MUTED)


def _table(slide: Any, drawing: Grid, height: float) -> None:
    headings, rows = drawing.headings, drawing.rows[: min(_MOST_ROWS, int(height / _LEAST_ROW) - 1)]
    if drawing.pager or len(rows) < len(drawing.rows):
        excerpt = f"{len(rows)} rows of a longer table"
        _text(slide, _WIDTH / 2, 7.05, _INNER / 2, 0.3, excerpt, 11, MUTED, align=PP_ALIGN.RIGHT)
    cells = [
        [heading.text for heading in headings],
        *([shortened(cell.text, _LONGEST_CELL) for cell in row] for row in rows),
    ]
    box = map(Inches, (_MARGIN, _TOP, _INNER, min(height, 0.6 * len(cells))))
    table = slide.shapes.add_table(len(cells), len(headings), *box).table
    table._tbl.tblPr[0].text = _PLAIN_TABLE
    letters = [4 + max(len(row[column]) for row in cells) for column in range(len(headings))]
    size = min(18, 1650 // sum(letters), 26 * height * 2 // len(cells) - 4)
    for column, heading in enumerate(headings):
        table.columns[column].width = Inches(_INNER * letters[column] / sum(letters))
        for row, texts in enumerate(cells):
            cell = table.cell(row, column)
            tone = rows[row - 1][column].tone if row else ""
            align = PP_ALIGN.RIGHT if heading.numeric else PP_ALIGN.LEFT
            _write(
                cell,
                texts[column],
                size,
                COLORS[tone] if tone not in ("", "none") else INK,
                align=align,
            )
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            if not row:
                _fill(cell, RULE)


def _moved(shape: Any, top: float, height: float) -> Any:
    shape.left, shape.top, shape.width, shape.height = map(Inches, (_MARGIN, top, _INNER, height))
    return shape


def _text(
    slide: Any, left: float, top: float, width: float, height: float, *text: Any, **style: Any
) -> None:
    _write(slide.shapes.add_textbox(*map(Inches, (left, top, width, height))), *text, **style)


def _write(
    shape: Any,
    text: str,
    size: float,
    color: str = INK,
    serif: bool = False,
    anchor: Any = MSO_ANCHOR.TOP,
    align: Any = PP_ALIGN.LEFT,
) -> None:
    frame = shape.text_frame
    if hasattr(shape, "width"):  # A table's cell has no size of its own.
        text, size = fitted(text, size, shape.width.inches, shape.height.inches, serif)
    frame.text, frame.word_wrap, frame.vertical_anchor = _clean(text), True, anchor
    for paragraph in frame.paragraphs:
        paragraph.alignment, paragraph.space_after = (
            align,
            Pt(size / 2 * (len(frame.paragraphs) > 1)),
        )
        if _runs_from_the_right(paragraph.text):
            paragraph._p.get_or_add_pPr().set("rtl", "1")
        for font in (paragraph.font, *(run.font for run in paragraph.runs)):
            font.size, font.name, font.bold = Pt(size), "Georgia" if serif else "Arial", serif
            font.color.rgb = RGBColor.from_string(color[1:])


def _runs_from_the_right(text: str) -> bool:
    """By its first letter, as a browser decides."""
    directions = map(unicodedata.bidirectional, text)
    return next((one for one in directions if one in ("L", "R", "AL")), "L") != "L"


def _fill(shape: Any, color: str) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor.from_string(color[1:])


def _clean(text: str) -> str:
    """XML has no place for control characters."""
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "", text)
