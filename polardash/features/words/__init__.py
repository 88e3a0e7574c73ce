"""The words that each side uses."""
