"""Any signal crossed with any other, or with time."""
