"""Numbers and lists as they stand in a sentence."""

import math
import re
from collections.abc import Sequence

DASH = "–"
_FROM_THE_RIGHT = re.compile("[\u0590-\u08ff]")
# What the target of each relation has been.
PARTICIPLES = {
    "repost": "reposted",
    "reply": "replied to",
    "quote": "quoted",
    "mention": "mentioned",
}
SOURCES = {
    "network": "the network",
    "follows": "follows",
    "links": "shared links",
    "own links": "links in own posts",
    "labels": "given labels",
    "text": "the accounts' words",
}


def number(value: float) -> str:
    """A count, or a weight, which may have a fraction."""
    if math.isnan(value):
        return DASH
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}"


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def decimal(value: float, places: int = 2, signed: bool = False) -> str:
    if math.isnan(value):
        return DASH
    rounded = round(value, places) + 0.0
    sign = "+" if signed and rounded else ""
    return f"{rounded:{sign},.{places}f}".replace("-", "−")


def signed(value: float) -> str:
    return decimal(value, signed=True)


def small(value: float) -> str:
    """A share of a whole, such as PageRank, which can be very small."""
    return "<0.00001" if 0 < value < 5e-6 else decimal(value, 5)


def percent(share: float) -> str:
    """Never rounds to 0% or 100% what is not."""
    if math.isnan(share):
        return DASH
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def share_of(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def listing(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(words: Sequence[str]) -> str:
    """A left-to-right mark after an Arabic or Hebrew word keeps the list in its order."""
    return listing([f"“{w}”\u200e" if _FROM_THE_RIGHT.search(w) else f"“{w}”" for w in words])


def without_small(smallest: int) -> str:
    """What a subtitle adds where small groups are left out."""
    return f", without those under {smallest} accounts" if smallest > 1 else ""


def short_name(name: str) -> str:
    """A community's first leader, or the start of the name that the user gave it."""
    return name.partition(", ")[0] if re.fullmatch(r"\S+, \S+", name) else shortened(name, 26)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1].rstrip()}…"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
