"""The published controversy measures, each beside its null."""
