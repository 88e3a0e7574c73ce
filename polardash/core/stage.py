"""A stage is a function whose parameters name what it needs.

| Parameter     | Is given                                                    |
|---------------|-------------------------------------------------------------|
| `data`        | the data set                                                |
| `scope`       | what the current filter selects                             |
| a setting     | that field of Settings                                      |
| `option_NAME` | the URL's value of NAME, or ""                              |
| `work_NAME`   | what the user has stored under NAME, as a dictionary        |
| a stage       | its result; import the result's type from the stage's file  |

A stage that the data cannot give raises Unavailable, and so do those that need it, unless their
parameter has the default None. Nothing else reaches a stage, so its key covers all that its result
rests on.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Generic, TypeVar

from polardash.core.privacy import TextRule, refuse_text
from polardash.core.provenance import code_digest
from polardash.core.settings import Settings

T = TypeVar("T")
OPTION, WORK = "option_", "work_"
STAGES: dict[str, "Stage[Any]"] = {}
_GIVEN = {"data", "scope", *(field.name for field in fields(Settings))}


@dataclass(frozen=True)
class Stage(Generic[T]):
    name: str
    activity: str
    run: Callable[..., T]
    inputs: tuple[str, ...]
    optional: frozenset[str]
    code: str
    text: TextRule

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_name, (self.run.__module__, self.name)


def stage(activity: str, text: TextRule = refuse_text) -> Callable[[Callable[..., T]], Stage[T]]:
    """`activity` is shown as progress. `text` says what pseudonyms leave of the result's text."""

    def register(run: Callable[..., T]) -> Stage[T]:
        name, parameters = run.__name__, inspect.signature(run).parameters
        if name in STAGES or name in _GIVEN:
            raise ValueError(f"There is a stage or setting named “{name}” already.")
        for needed in parameters:
            if not (needed in _GIVEN or needed in STAGES or needed.startswith((OPTION, WORK))):
                raise ValueError(
                    f"The stage “{name}” needs “{needed}”, which is no setting and no stage that "
                    "has been imported."
                )
        optional = frozenset(n for n, parameter in parameters.items() if parameter.default is None)
        code = code_digest(Path(inspect.getfile(run)))
        STAGES[name] = Stage(name, activity, run, tuple(parameters), optional, code, text)
        return STAGES[name]

    return register


def _by_name(module: str, name: str) -> Stage[Any]:
    """How a stage is handed to a worker process."""
    __import__(module)
    return STAGES[name]
