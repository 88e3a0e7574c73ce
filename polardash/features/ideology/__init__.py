"""Accounts on the dimensions of a list of rated news domains."""
