"""What the camps of a study are called, and their colours."""

from dataclasses import dataclass

from polardash.charts.palette import category_tone
from polardash.core.study import Study
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.side_names import sides_of

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True)
class CampNames:
    """An entry per camp, from 1. Entry 0 stands for no camp."""

    names: list[str]
    tones: list[str]

    @property
    def count(self) -> int:
        return len(self.names) - 1


def in_words(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def camps_of(study: Study) -> CampNames:
    """Two camps go by their sides' names and colours."""
    found = study.optional(account_camps)
    if found is None:
        return CampNames([""], ["none"])
    numbers, sides = range(1, len(found.side)), sides_of(study)
    if len(numbers) == 2:
        names, tones = ([show(found.side[n]) for n in numbers] for show in (sides.name, sides.tone))
    else:
        names = [found.given.get(n) or found.labels.get(n, f"Camp {n}") for n in numbers]
        tones = list(map(category_tone, numbers))
    return CampNames(["", *names], ["none", *tones])
