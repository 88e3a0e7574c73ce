"""The tables that other tools export: a column map for each, and one reader for them all."""
