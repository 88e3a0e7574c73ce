"""The verdict is shown on the Overview and under Controversy."""

from polardash.core.feature import Feature

FEATURE = Feature(options=("find", "divide"))
