"""A stage is a function whose parameters name what it needs.

A parameter is `data`, `scope` (the current filter), a field of Settings, `option_NAME` (the URL's
value of NAME, or ""), or another stage. A stage that the data cannot give raises Unavailable, and
so do those that need it, unless their parameter has the default None. Nothing else reaches a stage,
so its key covers all that its result rests on.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")
STAGES: dict[str, "Stage[Any]"] = {}


@dataclass(frozen=True)
class Stage(Generic[T]):
    name: str
    activity: str
    version: int
    run: Callable[..., T]
    inputs: tuple[str, ...]
    optional: frozenset[str]

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_name, (self.run.__module__, self.name)


def stage(activity: str, version: int = 1) -> Callable[[Callable[..., T]], Stage[T]]:
    """`activity` is shown as progress. Raise `version` when a change alters the result."""

    def register(run: Callable[..., T]) -> Stage[T]:
        parameters = inspect.signature(run).parameters
        optional = frozenset(name for name, p in parameters.items() if p.default is None)
        name = run.__name__
        STAGES[name] = Stage(name, activity, version, run, tuple(parameters), optional)
        return STAGES[name]

    return register


def _by_name(module: str, name: str) -> Stage[Any]:
    """How a stage is handed to a worker process."""
    __import__(module)
    return STAGES[name]
