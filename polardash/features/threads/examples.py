"""The accounts and hashtags that the user gives in the page as examples of each side."""

import re
from collections.abc import Mapping
from typing import Any

from polardash.core.dataset import account_key
from polardash.core.panel import Action, Search
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.source_stages import is_hashtag
from polardash.features.camps.text_stages import EXAMPLE_SIDES
from polardash.features.text.stages import terms

WORK = "examples"
_MOST_NAMES = 200


def shown_examples(study: Study) -> dict[str, list[str]]:
    return {} if study.mask else study.work.get(WORK)


def example_actions(study: Study) -> tuple[Action, ...]:
    if study.mask:
        return ()
    boxes = (
        Search("first", "One side: @account, #hashtag, …"),
        Search("second", "The other side: @account, #hashtag, …"),
    )
    name = Action(WORK, "Place everyone", {"do": "name"}, boxes)
    forget = Action(WORK, "Forget my examples", {"do": "forget"})
    return (name, forget) if study.work.get(WORK) else (name,)


def edit_examples(work: dict[str, Any], study: Study, form: Mapping[str, str]) -> str:
    """A side that is left empty keeps the examples that it had."""
    if form.get("do") == "forget":
        work.clear()
        return "Your examples are forgotten."
    if study.mask:
        raise Unavailable("Accounts are pseudonymous, so they cannot be named.")
    sides = {key: _names(study, form.get(key, "")) or work.get(key, []) for key in EXAMPLE_SIDES}
    if not all(sides.values()):
        raise InputError("Name at least one account or hashtag for each side.")
    if both := set.intersection(*map(set, sides.values())):
        raise InputError(f"“{min(both)}” is named for both sides. Name it for one.")
    work.update(sides)
    return "Your examples are saved. Every page now takes its sides from them."


def _names(study: Study, typed: str) -> list[str]:
    # Names may hold spaces, so a space parts two only before a mark.
    parts = re.split(r"[,;\n]|\s(?=[@#])", typed)
    names = sorted({account_key(part) for part in parts} - {""})
    if len(names) > _MOST_NAMES:
        raise InputError(f"Name at most {_MOST_NAMES} a side. For more, add a column of labels.")
    for name in names:
        if is_hashtag(study.data, name):
            if not study.get(terms).equal_to(name):
                raise InputError(f"No post has the hashtag “{name}”.")
        elif study.data.find(name) is None:
            raise InputError(f"There is no account “{name}”. A hashtag starts with #.")
    return names
