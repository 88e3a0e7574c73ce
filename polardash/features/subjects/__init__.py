"""Which subjects divide."""
