"""The rules by which a stage's text may reach a panel under pseudonyms. Without one, none does."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
import pyarrow as pa
from scipy import sparse

from polardash.core.settings import Settings
from polardash.errors import Unavailable

T = TypeVar("T")
HIDDEN = "[hidden]"
SMALLEST_GROUP = 10


class Veil(Protocol):
    """What a rule has to work with."""

    @property
    def settings(self) -> Settings: ...

    def account(self, name: str) -> str:
        """An account's pseudonym, or HIDDEN for a name that is no account's."""

    def word(self, word: str) -> str:
        """A word, hashtag or phrase if many use it and it names no one, and else HIDDEN."""

    def text(self, written: str) -> str:
        """What the user wrote, or HIDDEN while it may name someone. Never for a post."""

    def message(self, message: str) -> str:
        """An error's message, without handles and with no name in what it quotes."""

    def remade(self) -> Any:
        """The stage's result for the pseudonymous data and inputs."""


TextRule = Callable[[Veil, Any], Any]


def refuse_text(veil: Veil, result: T) -> T:
    """The rule of a stage that declares none: numbers pass, and nothing else."""
    if not _is_numbers(result):
        raise Unavailable("Accounts are pseudonymous, so this is left out: it could name them.")
    return result


def fixed_terms(veil: Veil, result: T) -> T:
    """For a result whose text is polardash's own terms or a column's name, never a cell or post."""
    return result


def remade(veil: Veil, result: Any) -> Any:
    """For a quick stage that only looks names up."""
    return veil.remade()


def _is_numbers(value: Any) -> bool:
    if isinstance(value, str):
        return not value
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biufmM"
    if isinstance(value, pa.Array):
        return bool(pa.types.is_primitive(value.type))
    if is_dataclass(value):
        return all(_is_numbers(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, dict | list | tuple):
        return all(map(_is_numbers, value.items() if isinstance(value, dict) else value))
    return value is None or isinstance(value, int | float | sparse.sparray)
