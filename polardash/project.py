"""polardash's own version and requirements. A checkout runs without being installed."""

import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

_PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"


def own_version() -> str:
    return _checkout()["version"] if _checkout() else metadata.version("polardash")


def requirements() -> list[str]:
    """With those of the extras."""
    if not (project := _checkout()):
        return metadata.requires("polardash") or []
    extras = project["optional-dependencies"].values()
    return [*project["dependencies"], *(one for extra in extras for one in extra)]


@cache
def _checkout() -> dict[str, Any]:
    if not _PYPROJECT.is_file():
        return {}
    project = tomllib.loads(_PYPROJECT.read_text("utf-8")).get("project", {})
    return project if project.get("name") == "polardash" else {}
