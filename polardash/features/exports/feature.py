"""The exports that describe the whole data set."""

from polardash.core.feature import Feature
from polardash.features.exports.tables import account_rows, edge_rows, post_rows, summary

FEATURE = Feature(
    tables={"accounts": account_rows, "posts": post_rows, "edges": edge_rows},
    records={"summary": summary},
)
