"""Which US state a column's value or a profile's location names, if it names exactly one.

>>> places = Gazetteer([State("TX", "Texas", 0, 0, cities=[], namesakes=[])])
>>> places.location("Austin, TX"), places.location("Texas / Paris")
(0, -1)
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_COUNTRY = re.compile(r"(?i)[\s,-]*\b(usa?|united states( of america)?)$")
_SEVERAL_PLACES = re.compile(r"(?i)[/|&+;•·→➡✈]|->|\b(and|via|to|from|not)\b")
# Also a country, a city, or Los Angeles. Other codes alone are words too: "in", "me", "ok".
_AMBIGUOUS_ALONE = {"georgia", "washington"}
_CLEAR_CODES = {
    "AK",
    "CT",
    "DC",
    "FL",
    "IA",
    "KS",
    "NH",
    "NJ",
    "NM",
    "NV",
    "NY",
    "TX",
    "UT",
    "VT",
    "WI",
    "WV",
    "WY",
}


@dataclass(frozen=True)
class State:
    """`cities` tell the state by themselves. `namesakes` are foreign places with its code."""

    code: str
    name: str
    row: int
    column: int
    cities: list[str]
    namesakes: list[str]


class Gazetteer:
    """Its answers are places in the list of states, or −1."""

    def __init__(self, states: Iterable[State]) -> None:
        self.states = list(states)
        self._codes = {state.code.lower(): n for n, state in enumerate(self.states)}
        self._names = {state.name.lower(): n for n, state in enumerate(self.states)}
        self._cities = {city: n for n, state in enumerate(self.states) for city in state.cities}

    def state(self, value: str) -> int:
        """From a column of states, where GA, US-GA and Georgia can only mean one thing."""
        plain = value.lower().replace(".", "").strip().removeprefix("us-")
        return self._codes.get(plain, self._names.get(plain, self._cities.get(plain, -1)))

    def location(self, text: str) -> int:
        """From free text such as "Austin, TX"."""
        if _SEVERAL_PLACES.search(text):
            return -1
        plain = " ".join(re.sub(r"[^\w,\s-]|\d", "", text).split()).strip(" ,-")
        plain, in_us = _COUNTRY.subn("", plain)
        *before, last = (part.strip() for part in plain.split(","))
        if not before and re.fullmatch(r".*[a-z] [A-Z]{2}", last):
            *before, last = last.rsplit(" ", 1)
        before, name = [part.lower() for part in before], last.lower().removesuffix(" state")
        if not before:
            unclear = last.lower() in _AMBIGUOUS_ALONE or (
                name in self._codes and last not in _CLEAR_CODES
            )
            return (
                -1
                if unclear and (not in_us or last.lower() in ("la", "washington"))
                else self.state(name)
            )
        found = self._codes.get(name, self._names.get(name, self._cities.get(name, -1)))
        if found < 0 or (not in_us and set(before) & set(self.states[found].namesakes)):
            return -1
        # "Washington, DC" is one place, but "Texas, Ohio" and "Chicago, Miami" are two.
        others = {self.state(part) for part in before if part != "washington"}
        return found if others <= {found, -1} else -1
