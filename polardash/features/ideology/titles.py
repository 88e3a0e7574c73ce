"""How dimensions, groups and methods are called and coloured."""

from polardash.charts.palette import COLORS, MEASURE

METHODS = {
    "outlets": "Propagation from outlets",
    "network": "Propagation from all labels",
    "hashtag_bag": "Hashtag bag-of-words",
    "hashtag_lda": "Hashtag LDA",
    "embedding": "Text embeddings",
    "combined": "Methods combined",
}
_POLES = {
    "political": ("Left", "Right"),
    "science": ("Anti-science", "Pro-science"),
    "moderacy": ("Hardline", "Moderate"),
}


def spoken(dimension: str) -> str:
    return dimension.replace("_", " ")


def pole_name(dimension: str, pole: int) -> str:
    own = f"Low on {spoken(dimension)}", f"High on {spoken(dimension)}"
    return _POLES.get(dimension, own)[pole > 0]


def pole_phrase(dimension: str, pole: int) -> str:
    """As it follows "are"."""
    name = pole_name(dimension, pole)
    return f"{name.lower()}-leaning" if dimension == "political" else name.lower()


def pole_axis(dimension: str) -> str:
    return f"← {pole_name(dimension, -1)}   ·   {pole_name(dimension, 1)} →"


def pole_color(dimension: str, value: float) -> str:
    return COLORS["right" if value > 0 else "left"] if dimension == "political" else MEASURE


def group_tone(name: str) -> str:
    leaning = name.lower().rpartition(" ")[2]
    return leaning if leaning in ("left", "right") else "measure"
