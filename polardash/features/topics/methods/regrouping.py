"""The user's merging and dropping of topics. A topic is remembered by its words, not its number."""

REMEMBERED_WORDS = 10
# A topic is the remembered one if its top twenty words have this share of the remembered ten.
_LEAST_SHARED = 0.4

# {"merge": [WORDS, WORDS, …]} or {"drop": [WORDS, …]}
Change = dict[str, list[list[str]]]


def remembered(words: list[str]) -> list[str]:
    return _plain(words[:REMEMBERED_WORDS])


def regrouped(words: list[list[str]], changes: list[Change]) -> tuple[list[list[int]], int]:
    """The model's topics that make up each shown one, and how many changes miss a topic now.

    >>> regrouped([["a"], ["b"], ["c"]], [{"merge": [["c"], ["a"]]}, {"drop": [["b"], ["z"]]}])
    ([[0, 2]], 1)
    """
    known = [set(_plain(listed)) for listed in words]

    def find(earlier: list[str]) -> int | None:
        shared = [len(listed.intersection(earlier)) for listed in known]
        best = max(shared, default=0)
        return shared.index(best) if best and best >= _LEAST_SHARED * len(earlier) else None

    groups, unmatched = [{number} for number in range(len(words))], 0
    for change in changes:
        merged, dropped = ({*map(find, change.get(kind, []))} for kind in ("merge", "drop"))
        unmatched += None in merged | dropped
        joined = set().union(*(group for group in groups if group & merged))
        groups = [group - dropped for group in groups if not group & merged] + [joined]
    return sorted(sorted(group) for group in groups if group), unmatched


def _plain(words: list[str]) -> list[str]:
    return [word.lower().lstrip("#") for word in words]
