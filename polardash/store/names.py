"""What a data set may be called. Its name is also its folder's."""

import unicodedata
from itertools import count

from polardash.errors import InputError

_LONGEST, _LONGEST_BYTES = 64, 255
# Persian and the Indic scripts spell words with these two invisible joiners.
_INSIDE = ". -\u200c\u200d"


def is_name(name: str) -> bool:
    return (
        0 < len(name) <= _LONGEST
        and all(_is_letter(character) or character in _INSIDE for character in name)
        and _is_letter(name[0])
        and _is_letter(name[-1])
        and len(name.encode()) <= _LONGEST_BYTES
    )


def check_name(name: str) -> None:
    if not is_name(name):
        raise InputError(
            f"“{name}” cannot name a data set. Use up to {_LONGEST} letters, digits, dots, dashes "
            "and spaces, with a letter or digit at each end."
        )


def free_name(wish: str, taken: list[str]) -> str:
    """A name like `wish` that no data set has."""
    spaced = "".join(c if _is_letter(c) else " " for c in unicodedata.normalize("NFC", wish))
    stem = "-".join(spaced.split())[:50].strip("-") or "data"
    if stem not in taken:
        return stem
    return next(name for number in count(2) if (name := f"{stem}-{number}") not in taken)


def _is_letter(character: str) -> bool:
    """Marks count: Hindi and Thai write their vowels with them."""
    return character == "_" or unicodedata.category(character)[0] in "LMN"
