"""One question each: a study gives a small table, and the table gives a drawing.

The pages, their downloads and the Python API all use these same definitions.
"""
