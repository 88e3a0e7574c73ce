"""The Split by page."""

from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.features.split.panels import split_by

FEATURE = Feature(
    pages=(Page("split-by", ABOUT_WHAT, (split_by,), order=8),), options=("show", "by")
)
