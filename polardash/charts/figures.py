"""An answer away from its page: with its own title and subtitle, larger, or without links."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")
_LINK_FIELDS = {"link": "", "trail": [], "previous": "", "next": ""}


def enlarged(part: T, factor: float, key: str = "") -> T:
    """A figure whose text can be read from the back of a room."""
    if isinstance(part, list) and key in ("data", "annotations", "shapes"):
        return [enlarged(item, factor) for item in part]  # type: ignore[return-value]
    if not isinstance(part, dict):
        return part
    larger = {name: enlarged(value, factor, name) for name, value in part.items()}
    # Labels inside a plot were placed for their size, so they grow less.
    if key.endswith("font") and isinstance(part.get("size"), int | float):
        larger["size"] = part["size"] * (factor**0.5 if key == "textfont" else factor)
    return larger  # type: ignore[return-value]


def without_links(part: Any) -> Any:
    """For a file, where there is no page to go to."""
    if is_dataclass(part) and not isinstance(part, type):
        changes = {
            f.name: _LINK_FIELDS.get(f.name, without_links(getattr(part, f.name)))
            for f in fields(part)
        }
        return replace(part, **changes)
    if isinstance(part, dict):
        return {name: value for name, value in part.items() if name != "customdata"}
    if isinstance(part, list | tuple):
        return type(part)(map(without_links, part))
    return part
