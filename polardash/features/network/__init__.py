"""The network drawn: whole, and up close."""
