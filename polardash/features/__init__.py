"""A folder per feature. catalog.py lists them, and each imports only those before it."""
