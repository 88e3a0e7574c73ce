"""The names that a view's options may have, so that a misspelt one is not passed over."""

from difflib import get_close_matches

from polardash.core.selection import FILTERS, SHARED_OPTIONS, Selection
from polardash.errors import InputError
from polardash.features.switchers.stages import PERIOD_OPTIONS

OPTIONS = (
    *("dataset", *SHARED_OPTIONS, *PERIOD_OPTIONS),
    *("account", "aggregate", "around", "axes", "case", "colour", "consumption", "count", "delta"),
    *("drift", "evidence", "find", "groups", "ideology_from", "least", "measures", "predict"),
    *("rank", "region", "role", "share_of", "size", "spike", "split", "subjects", "terms", "ties"),
    *("window", "word"),
)
_OF_TABLES = (".sort", ".page")


def check_options(selection: Selection) -> None:
    for name, _ in selection.unfiltered().pairs:
        if name not in OPTIONS and not name.endswith(_OF_TABLES):
            known = (*FILTERS, *OPTIONS)
            near = get_close_matches(name.lower(), known, 1)
            hint = (
                f"Do you mean “{near[0]}”?"
                if near
                else f"There are: attr.NAME, {', '.join(known)}."
            )
            raise InputError(f"There is no filter or option “{name}”. {hint}")
