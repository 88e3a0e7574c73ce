"""Sides from text: from a few named accounts, from labels, or from an axis that a reader picks."""
