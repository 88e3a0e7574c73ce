"""Text on slides and in images stays whole and inside its box."""

import io
import subprocess

import pytest
from PIL import ImageFont
from pptx import Presentation as Deck

from polardash.catalog import PANELS
from polardash.charts.common_scale import on_one_scale
from polardash.charts.drawings import Cell, Grid, Heading, Rankings
from polardash.presenting.presentation import Presentation
from polardash.report.slides import slide_deck
from polardash.store.story import Slide, editing_story
from polardash.store.studies import open_study
from tests.support import require

NOTE = "Whoever wonders why MOMENTUM matters should compare the two weeks. "


def font(serif, size):
    """Liberation Sans has Arial's widths, and its bold is about as wide as bold Georgia."""
    pattern = "Liberation Sans:bold" if serif else "Liberation Sans"
    path = subprocess.run(["fc-match", "-f%{file}", pattern], capture_output=True, text=True).stdout
    require("Liberation" in path, "Liberation Sans")
    return ImageFont.truetype(path, size)


def height_needed(shape):
    height = 0
    for paragraph in shape.text_frame.paragraphs:
        size, line = paragraph.font.size.pt, ""
        measure = font(paragraph.font.bold, size).getlength
        height += 1.15 * size + paragraph.space_after.pt
        for word in paragraph.text.split():
            if line and measure(f"{line} {word}") > shape.width.pt - 14.4:
                height, line = height + 1.15 * size, ""
            line = f"{line} {word}"
    return height - paragraph.space_after.pt + 7.2


def test_text_fits_its_box(copy_demo, tmp_path):
    entry = copy_demo(tmp_path).entry("demo")
    with editing_story(entry.folder) as story:
        story.title = NOTE * 2
        panels = ("polarization", "glance", "top_posts", "communities")
        story.slides = [Slide(p, "q=storm", NOTE * n) for p in panels for n in (0, 4, 29)]
    deck = Deck(io.BytesIO(slide_deck(Presentation.of(entry, open_study(entry)))))
    boxes = [shape for slide in deck.slides for shape in slide.shapes if shape.has_text_frame]
    boxes = [box for box in boxes if box.text_frame.text]
    assert len(deck.slides) == 13 and sum(box.text == NOTE * 29 for box in boxes) == 4
    assert [box.text for box in boxes if height_needed(box) > box.height.pt] == []
    assert all(box.top + box.height <= deck.slide_height for box in boxes)


def ranking(side, count):
    return Cell(side, tone=side), [(Cell("#vote"), Cell(str(count), bar=1, value=count))]


def test_a_name_in_two_lists_gets_two_bars():
    first, second = Rankings([ranking("left", 412), ranking("right", 475)]).figure()["data"]
    assert first["y"] != second["y"]


def test_compared_bars_share_one_scale():
    grids = [Grid([Heading("n")], [[Cell(str(n), bar=1, value=n)]]) for n in (163, 1205)]
    assert [grid.rows[0][0].bar for grid in on_one_scale(grids)] == pytest.approx([163 / 1205, 1])


@pytest.mark.parametrize("panel", ["communities", "community_diversity", "network_graph"])
def test_a_smaller_view_is_drawn_smaller(demo, panel):
    views = [demo.filter(start="2025-01-02", end=end)._study for end in ("2025-01-20", None)]
    drawings = [PANELS[panel].answer(view).drawing for view in views]
    smaller, larger = on_one_scale(drawings)
    assert smaller != drawings[0] and larger.figure() == drawings[1].figure()
