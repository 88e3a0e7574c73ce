"""Which subjects divide is shown under Controversy."""

from polardash.core.feature import Feature

FEATURE = Feature(options=("subjects",))
