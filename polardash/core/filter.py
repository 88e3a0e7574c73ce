"""A filter has its name in the URL, its test and its wording in one place."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from polardash.core.privacy import Veil
from polardash.core.provenance import code_digest
from polardash.core.stage import Stage

if TYPE_CHECKING:
    from polardash.core.study import Study

# Of the registered features, by their names in the URL.
FILTERS: dict[str, "Filter"] = {}


@dataclass(frozen=True, kw_only=True)
class Filter:
    """It chooses accounts, posts or distinct texts, by the result of `stage`.

    `keyword` is its name in Python, if that differs. Where `offered` is false the filter bar
    leaves it out, and a `prominent` one has a control of its own there.
    """

    name: str
    title: str
    level: Literal["account", "post", "text"]
    stage: Stage[Any] | None
    keyword: str = ""
    offered: Callable[["Study"], bool] = lambda study: True
    prominent: bool = False
    code: str = field(init=False, repr=False)

    def __post_init__(self) -> None:
        functions = [part for part in vars(self).values() if inspect.isfunction(part)]
        files = sorted({inspect.getfile(type(self)), *map(inspect.getfile, functions)})
        object.__setattr__(self, "code", "".join(code_digest(Path(file)) for file in files))

    @property
    def noun(self) -> str:
        return self.title.lower()

    def passing(self, study: "Study", asked: list[str]) -> np.ndarray:
        """A mask at the filter's level, of those that have any of the values asked for."""
        raise NotImplementedError

    def describe(self, study: "Study", asked: list[str]) -> str:
        raise NotImplementedError

    def check_private(self, veil: Veil, asked: list[str]) -> None:
        """Raises Unavailable if this could single someone out under pseudonyms."""
        raise NotImplementedError

    def mask(self, study: "Study", asked: list[str]) -> np.ndarray:
        """Over the accounts if that is the level, and else over the posts."""
        if study.mask:
            self.check_private(study.mask.veil(study), asked)
        passing = self.passing(study, asked)
        return self._per_post(study, passing) if self.level == "text" else passing

    def _per_post(
        self, study: "Study", values: np.ndarray, rows: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        posts = study.data.posts
        if self.level == "text":
            without_text = np.nan if values.dtype.kind == "f" else 0
            return np.append(values, np.array(without_text, values.dtype))[posts.text[rows]]
        return values[posts.author[rows] if self.level == "account" else rows]
