"""Short lists of terms that do not say the same thing twice."""

import re

_SHARED_START = 5


def without_repeats(terms: list[str]) -> list[str]:
    """The terms that add something to those before. A phrase takes the place of its word.

    >>> without_repeats(["Barrett", "ballot", "Amy Coney Barrett", "ballots", "#AmyConeyBarrett"])
    ['Amy Coney Barrett', 'ballot']
    """
    kept: list[str] = []
    for term in terms:
        like = [place for place, other in enumerate(kept) if _overlap(term, other)]
        if not like:
            kept.append(term)
        elif len(like) == 1 and _words(kept[like[0]]) < _words(term):
            kept[like[0]] = term
    return kept


def _words(term: str) -> set[str]:
    return set(re.split(r"[\s-]+", term.lower()))


def _overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((re.sub(r"\W", "", term.lower()) for term in (one, other)), key=len)
    if shorter in longer and (len(shorter) > 3 or not shorter.isascii() or "#" in one + other):
        return True
    if _words(one) <= _words(other) or _words(other) <= _words(one):
        return True
    if one == _initials(other) or other == _initials(one):
        return True
    starts = [{_stem(w) for w in _words(term) if len(w) > 3} for term in (one, other)]
    shared, (fewer, more) = len(starts[0] & starts[1]), sorted(len(_words(t)) for t in (one, other))
    return shared > 0 and (fewer == 1 or 2 * shared >= more)


def _initials(term: str) -> str:
    """ACA for Affordable Care Act."""
    return "".join(word[0] for word in term.split() if word[0].isupper())


def _stem(word: str) -> str:
    return re.sub("(?:ing|ers?|ed|e?s|e)$", "", word)[:_SHARED_START]
