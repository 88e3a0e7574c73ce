"""What a reader is looking at. Its query string is both the link and the cache key."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from urllib.parse import parse_qsl, urlencode

from polardash.errors import InputError

FILTERS = ("community", "side", "group", "topic", "q", "from", "to")
ATTRIBUTE_PREFIX = "attr."
# These choose how every page is computed, so they follow the reader from page to page.
SHARED_OPTIONS = (
    "relation",
    "method",
    "resolution",
    "topic_model",
    "topic_count",
    "topic_keywords",
    "leaders",
    "embedding",
)
_SIDES = {"left": -1, "a": -1, "right": 1, "b": 1}
_ORDER = ("dataset", *FILTERS)

Value = str | int | float | date | Iterable[str | int] | None


@dataclass(frozen=True)
class Selection:
    """A data set, the filters on it and the options of the view, as sorted name–value pairs."""

    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, query: str) -> "Selection":
        return cls._of(parse_qsl(query.removeprefix("?")))

    @classmethod
    def _of(cls, pairs: Iterable[tuple[str, str]]) -> "Selection":
        def place(pair: tuple[str, str]) -> tuple[int, tuple[str, str]]:
            return _ORDER.index(pair[0]) if pair[0] in _ORDER else len(_ORDER), pair

        stripped = {(name, value.strip()) for name, value in pairs}
        return cls(tuple(sorted((pair for pair in stripped if pair[1]), key=place)))

    @property
    def query(self) -> str:
        return urlencode(self.pairs)

    def values(self, name: str) -> list[str]:
        return [value for key, value in self.pairs if key == name]

    def get(self, name: str, default: str = "") -> str:
        return next(iter(self.values(name)), default)

    def change(self, changes: Mapping[str, Value]) -> "Selection":
        """Replace the named values. None removes one."""
        pairs = [pair for pair in self.pairs if pair[0] not in changes]
        for name, given in changes.items():
            many = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
            pairs += [(name, str(value)) for value in many if value is not None]
        return self._of(pairs)

    def link(self, page: str | None = None, /, **changes: Value) -> str:
        """A link that changes this view, or that takes the filter along to another page."""
        start = self if page is None else self.shared()
        return f"{page or ''}?{start.change(changes).query}"

    def filters(self) -> "Selection":
        return self._of(pair for pair in self.pairs if _is_filter(pair[0]))

    def unfiltered(self) -> "Selection":
        return self._of(pair for pair in self.pairs if not _is_filter(pair[0]))

    def shared(self) -> "Selection":
        kept = ("dataset", *SHARED_OPTIONS)
        return self._of(pair for pair in self.pairs if pair[0] in kept or _is_filter(pair[0]))

    @property
    def communities(self) -> list[int]:
        return self._numbers("community")

    @property
    def topics(self) -> list[int]:
        """0 stands for the posts that fit no topic."""
        return self._numbers("topic")

    @property
    def groups(self) -> list[str]:
        """Ideology groups, spelled like `anti-science-right`."""
        return sorted({"-".join(value.lower().split()) for value in self.values("group")})

    def _numbers(self, name: str) -> list[int]:
        values = self.values(name)
        for value in values:
            if not (value.isdecimal() and len(value) < 10):
                raise InputError(f"A {name} is chosen by its number, not by “{value}”.")
        return sorted(map(int, values))

    @property
    def side(self) -> int:
        """−1 for Left or Side A, +1 for Right or Side B, 0 for any."""
        value = " and ".join(self.values("side"))
        if value and value.lower() not in _SIDES:
            raise InputError(f"The side must be left, right, a or b, not “{value}”.")
        return _SIDES.get(value.lower(), 0)

    @property
    def keywords(self) -> str:
        return ", ".join(self.values("q"))

    @property
    def dates(self) -> tuple[date | None, date | None]:
        """The first and the last day, both included."""
        first, last = (_day(self.get(name)) for name in ("from", "to"))
        if first and last and first > last:
            raise InputError(f"The dates end ({last}) before they start ({first}).")
        return first, last

    @property
    def attributes(self) -> dict[str, list[str]]:
        names = (name for name, _ in self.pairs if name.startswith(ATTRIBUTE_PREFIX))
        return {name.removeprefix(ATTRIBUTE_PREFIX): self.values(name) for name in names}

    def describe(self, side_names: tuple[str, str]) -> str:
        """The filter in words, for subtitles. Empty when nothing is filtered."""
        parts = []
        if numbers := self.communities:
            noun = "community" if len(numbers) == 1 else "communities"
            parts.append(f"{noun} {', '.join(map(str, numbers))}")
        if self.side:
            parts.append(side_names[self.side > 0])
        if groups := self.groups:
            parts.append(f"{' or '.join(groups).replace('science-', 'science ')} group")
        if numbers := self.topics:
            parts.append(" or ".join(f"topic {n}" if n else "no topic" for n in numbers))
        parts += [f"{name} {' or '.join(values)}" for name, values in self.attributes.items()]
        if self.keywords:
            parts.append(f"posts with “{self.keywords}”")
        first, last = self.dates
        if first and last:
            parts.append(spell(first) if first == last else f"{spell(first)} to {spell(last)}")
        elif first:
            parts.append(f"from {spell(first)}")
        elif last:
            parts.append(f"until {spell(last)}")
        return " · ".join(parts)


def spell(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _is_filter(name: str) -> bool:
    return name in FILTERS or name.startswith(ATTRIBUTE_PREFIX)


def _day(value: str) -> date | None:
    try:
        return date.fromisoformat(value) if value else None
    except ValueError:
        raise InputError(f"Write dates as 2020-11-03, not as “{value}”.") from None
