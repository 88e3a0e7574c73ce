"""The network has no page of its own: the features above it show it."""

from polardash.core.feature import Feature

FEATURE = Feature()
