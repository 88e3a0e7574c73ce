"""One colour means one thing. assets/theme.css gives the same tones to the page."""

from dataclasses import dataclass

COLORS = {
    "left": "#2f74c8",
    "right": "#d8493c",
    "a": "#12948a",
    "b": "#d98a12",
    "none": "#9a9a96",
    "measure": "#6f6a8f",
}
NEUTRAL, MEASURE = COLORS["none"], COLORS["measure"]
# For groups that are not sides. None of these can be taken for a side's colour.
CATEGORIES = (
    "#7b57b5",
    "#5fa83e",
    "#dd74b4",
    "#96694a",
    "#b3a625",
    "#4d6570",
    "#b5a0e6",
    "#2c6e49",
)
COLORS |= {f"kind{number}": color for number, color in enumerate(CATEGORIES, 1)}
POLES = (-1, 1)


def category_tone(number: int) -> str:
    """The tone of a group that is no side, from 1. Past the last colour, groups are grey."""
    return f"kind{number}" if 0 < number <= len(CATEGORIES) else "none"


@dataclass(frozen=True)
class Sides:
    """Left and Right, in blue and red, only when something anchors them."""

    anchored: bool
    given: tuple[str, str] = ("", "")
    exist: bool = True

    @property
    def names(self) -> tuple[str, str]:
        usual = ("Left", "Right") if self.anchored else ("Side A", "Side B")
        return self.given[0] or usual[0], self.given[1] or usual[1]

    def name(self, value: float) -> str:
        """The side of a score. Zero and NaN have none."""
        return self.names[int(value > 0)] if abs(value) > 0 else ""

    def phrase(self, value: float) -> str:
        """The side as it stands in a sentence."""
        name = self.name(value)
        if self.given[int(value > 0)] and name:
            return f"the {name} side" if self.exist else "all sides"
        return f"the {name}" if self.anchored else name

    def tone(self, value: float) -> str:
        tones = ("left", "right") if self.anchored else ("a", "b")
        return tones[int(value > 0)] if abs(value) > 0 and self.exist else "none"

    def color(self, value: float) -> str:
        return COLORS[self.tone(value)]

    def axis(self, measure: str) -> str:
        return f"← {self.names[0]}   ·   {measure}   ·   {self.names[1]} →"


def translucent(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"
