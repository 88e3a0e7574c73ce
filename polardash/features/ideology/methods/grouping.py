"""Rao et al.'s six groups: pro- or anti-science, by left, moderate or right.

>>> group, names = groups({"science": np.array([1, -1]), "political": np.array([-1, 1])}, 2)
>>> [names[number] for number in group]
['Pro-science left', 'Anti-science right']
"""

from itertools import product

import numpy as np


def groups(score: dict[str, np.ndarray], count: int) -> tuple[np.ndarray, list[str]]:
    """Each account's group, from 1, and the groups' names, with "" for 0: no group.

    Left and right are for hardliners only. A dimension on which no one has a score is left out,
    which gives fewer groups.
    """
    known = {name: values for name, values in score.items() if not np.isnan(values).all()}
    splits: list[dict[str, np.ndarray]] = []
    if "science" in known:
        splits.append({"pro-science": known["science"] > 0, "anti-science": known["science"] < 0})
    political, moderacy = known.get("political"), known.get("moderacy")
    if political is not None and moderacy is not None:
        left, right = ((moderacy < 0) & (pole * political > 0) for pole in (-1, 1))
        splits.append({"left": left, "moderate": moderacy > 0, "right": right})
    elif political is not None:
        splits.append({"left": political < 0, "right": political > 0})
    elif moderacy is not None:
        splits.append({"moderate": moderacy > 0, "hardline": moderacy < 0})

    group, names = np.zeros(count, np.int8), [""]
    for parts in product(*(split.items() for split in splits)) if splits else ():
        group[np.all([members for _, members in parts], axis=0)] = len(names)
        names.append(" ".join(name for name, _ in parts).capitalize())
    return group, names
