"""The Data page."""

from polardash.core.feature import Feature
from polardash.core.panel import FROM_WHAT_DATA, Page
from polardash.features.data.panels import imported, inputs, rows_read

FEATURE = Feature(pages=(Page("data", FROM_WHAT_DATA, (imported, rows_read, inputs)),))
