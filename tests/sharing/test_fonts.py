"""Scripts that the machine may have no font for."""

from polardash.report.fonts import with_fonts
from polardash.report.pictures import paint
from polardash.resources import ASSETS


def test_a_report_carries_only_the_scripts_that_it_shows():
    css = "".join((ASSETS / f"{name}.css").read_text("utf-8") for name in ("theme", "writing"))
    latin, thai = with_fonts(css, "tax"), with_fonts(css, "tax ภาษี")
    assert [sheet.count("@font-face") for sheet in (latin, thai)] == [2, 4]
    assert "U+E00-E7F" in thai and 'url("fonts' not in thai


def test_painted_words_are_no_empty_boxes():
    """Without a font, any two words of one length would look the same."""
    words = ["政府", "投票", "การ", "งาน"]
    figures = [{"data": [], "layout": {"title": {"text": word}, "height": 120}} for word in words]
    assert len(set(paint(figures))) == len(words)
