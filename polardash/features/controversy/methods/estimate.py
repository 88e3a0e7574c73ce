"""A score that may come from a sample."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """`error` is the standard error due to sampling: zero for an exact score."""

    value: float
    error: float = 0.0
