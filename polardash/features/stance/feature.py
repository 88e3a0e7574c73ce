"""It has no page of its own: the sides that it finds are shown by the features above it."""

from polardash.core.feature import Feature

FEATURE = Feature()
