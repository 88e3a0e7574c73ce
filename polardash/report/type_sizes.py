"""Type sizes at which text stays inside a box on a slide. PowerPoint only fits it on editing."""

import re

from polardash.charts.labels import text_width
from polardash.charts.wording import shortened

_POINTS_PER_INCH, _LINE_HEIGHT = 72, 1.2
# A text box's own margins, across and down, in inches.
_INSET = 0.2, 0.1
# Against the estimate for the interface's type. Without Georgia, a viewer takes a wider serif.
_SANS, _SERIF = 1.05, 1.22
SMALLEST = 10


def height_of(text: str, size: float, width: float, serif: bool = False) -> float:
    """In inches, for type of `size` points in a box `width` inches wide."""
    room, paragraphs = (width - _INSET[0]) * _POINTS_PER_INCH, text.split("\n")
    lines = sum(
        _lines(paragraph, size * (_SERIF if serif else _SANS), room) for paragraph in paragraphs
    )
    gaps = (len(paragraphs) - 1) / 2
    return (lines * _LINE_HEIGHT + gaps) * size / _POINTS_PER_INCH + _INSET[1]


def fitted(
    text: str, largest: float, width: float, height: float, serif: bool
) -> tuple[str, float]:
    """The text at the largest size that fits, and cut short if none does."""
    size = largest
    while size > SMALLEST and height_of(text, size, width, serif) > height:
        size -= 1
    while len(text) > 10 and height_of(text, size, width, serif) > height:
        text = shortened(text, int(0.9 * len(text)))
    return text, size


def _lines(paragraph: str, size: float, room: float) -> int:
    lines, used = 1, 0.0
    for word in re.findall(r"\S+\s*", paragraph):
        if used and used + text_width(word.rstrip(), size) > room:
            lines, used = lines + 1, 0
        # A word that is longer than a line, as Chinese is, breaks anywhere.
        lines += int(text_width(word.rstrip(), size) // room)
        used += text_width(word, size) % room
    return lines
