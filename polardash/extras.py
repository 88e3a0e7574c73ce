"""Libraries that the default install leaves out. pyproject.toml lists them by extra."""

from importlib.util import find_spec

from polardash.errors import InputError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Not an Unavailable: that would be stored, and outlast the installation."""
    if not all(map(find_spec, modules)):
        raise InputError(
            f"{purpose} is not installed. To get it, run this in polardash's folder and start "
            f'polardash again: pip install ".[{extra}]"'
        )
