"""What a reader is looking at. Its query string is both the link and the cache key."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from urllib.parse import parse_qsl, urlencode

from polardash.core.settings import SHARED_SETTINGS

ATTRIBUTE_PREFIX, POST_PREFIX = "attr.", "post."
DATES = ("from", "to")
# No filter: it has every result computed again without some accounts. See leaving_out.py.
LEAVE_OUT = "leave_out"
# A feature's filters join these when it is registered.
FILTER_NAMES = {*DATES}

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
        def place(pair: tuple[str, str]) -> tuple[bool, bool, bool, tuple[str, str]]:
            return pair[0] != "dataset", not _is_filter(pair[0]), pair[0] in DATES, pair

        stripped = {(name, value.strip()) for name, value in pairs}
        return cls(tuple(sorted((pair for pair in stripped if pair[1]), key=place)))

    @property
    def query(self) -> str:
        return urlencode(self.pairs)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.pairs))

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
        """What follows the reader from page to page."""
        kept = ("dataset", LEAVE_OUT, *SHARED_SETTINGS)
        return self._of(pair for pair in self.pairs if pair[0] in kept or _is_filter(pair[0]))


def _is_filter(name: str) -> bool:
    return name in FILTER_NAMES or name.startswith((ATTRIBUTE_PREFIX, POST_PREFIX))
