"""The network's close-knit groups."""
