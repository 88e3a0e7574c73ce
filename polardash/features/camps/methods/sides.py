"""From several sources of an account's position to one score, on one sign."""

from dataclasses import dataclass, replace

import numpy as np

from polardash.methods.mixing import correlation

# Two sources speak of the same divide if they correlate this much, and beyond chance.
MINIMUM_CORRELATION, MINIMUM_T = 0.3, 3.0
# It takes this many accounts in common to conclude that two sources do not.
MINIMUM_OVERLAP = 30
# The share of named accounts or known outlets that must fall on their own side.
ANCHOR_MAJORITY = 2 / 3
# Follows or links overrule an unrelated network split only if they cover this share of it.
MINIMUM_COVERAGE = 0.1
HIGHEST_RELIABILITY = 0.95
# Text is called on only where ties are weak, so it stands wherever it leans this far.
CLEAR_TEXT = 0.4


@dataclass(frozen=True)
class Source:
    """One kind of evidence: a value per account, NaN where it is silent.

    If `anchored`, negative is Left and positive is Right. `weight` is its say in the combined
    score, and is 0 for a source that is left out.
    """

    name: str
    values: np.ndarray
    anchored: bool = False
    weight: float = 0.0

    @property
    def covered(self) -> np.ndarray:
        return ~np.isnan(self.values)

    def oriented(self, sign: int, anchored: bool) -> "Source":
        return replace(self, values=sign * self.values, anchored=anchored) if sign else self


def agreement(first: np.ndarray, second: np.ndarray) -> tuple[float, int]:
    """Of the accounts that both put on a side, the share on the same one, and their number."""
    product = np.nan_to_num(first * second)
    count = int(np.count_nonzero(product))
    return (float(np.count_nonzero(product > 0) / count) if count else np.nan), count


def direction(values: np.ndarray, reference: np.ndarray) -> int:
    """+1 if they rise together, −1 if they oppose, and 0 if neither is clear."""
    both = ~np.isnan(values + reference)
    r, count = correlation(values[both], reference[both]), both.sum()
    clear = count > 3 and r**2 * (count - 2) >= MINIMUM_T**2 * (1 - r**2)
    return int(np.sign(r)) if clear and abs(r) >= MINIMUM_CORRELATION else 0


def direction_of_poles(values: np.ndarray, poles: np.ndarray) -> int:
    """Like `direction`, against a few accounts that are known to be −1 or +1."""
    share, _ = agreement(values, poles)
    return int(share >= ANCHOR_MAJORITY) - int(1 - share >= ANCHOR_MAJORITY)


def direction_of_ratings(values: np.ndarray, ratings: np.ndarray) -> int:
    """Like `direction`, if the sides' mean ratings also differ in sign.

    Two wings of one party differ in their links too, but they are not Left and Right.
    """
    sides = [ratings[(sign * values > 0) & ~np.isnan(ratings)] for sign in (-1, 1)]
    opposed = all(map(len, sides)) and sides[0].mean() * sides[1].mean() < 0
    return direction(values, ratings) if opposed else 0


def align(sources: list[Source]) -> list[Source]:
    """Put the sources on one sign. One that follows an anchored source is anchored too."""
    sources = list(sources)
    # Links pass their anchor on through `direction_of_ratings` alone.
    for _ in sources:
        anchors = [s for s in sources if s.anchored and s.name != "links"]
        for place, source in enumerate(sources):
            for anchor in anchors if not source.anchored else []:
                if sign := direction(source.values, anchor.values):
                    sources[place] = source.oriented(sign, True)
                    break
    lead = next((source for source in sources if not source.anchored), None)
    return [
        s if s.anchored or lead is None else s.oriented(direction(s.values, lead.values), False)
        for s in sources
    ]


def weigh(sources: list[Source], within_share: float, own_links: np.ndarray) -> list[Source]:
    """Choose the sources that measure one divide, and weigh each by the log-odds that it is right.

    `within_share`, the share of ties that stay within the network's sides, is the network's
    reliability. Another source's follows from how often it agrees with the network.
    """
    lead = _lead(sources, own_links)
    weights = {}
    for source in sources:
        share, overlap = agreement(source.values, lead.values)
        if source is lead:
            reliability = within_share if source.name == "network" else HIGHEST_RELIABILITY
        elif not _same_divide(source, lead, own_links):
            continue
        elif source.name == "network":
            reliability = within_share
        else:
            # Few accounts in common say little, so the share starts from two in three.
            share = (np.nan_to_num(share) * overlap + 2) / (overlap + 3)
            lead_skill = 2 * within_share - 1 if lead.name == "network" else 1
            reliability = 0.5 + (share - 0.5) / max(lead_skill, 0.5)
        reliability = np.clip(reliability, 0.55, HIGHEST_RELIABILITY)
        weights[source.name] = float(np.log(reliability / (1 - reliability)))
    return [replace(source, weight=weights.get(source.name, 0.0)) for source in sources]


def _lead(sources: list[Source], own_links: np.ndarray) -> Source:
    """Labels or examples, else the network, unless it is plainly not about what others measure."""
    by_name = {source.name: source for source in sources}
    others = [by_name[name] for name in ("labels", "text", "follows", "links") if name in by_name]
    network = by_name.get("network")
    if network is None or "labels" in by_name or "text" in by_name:
        return others[0]
    evidence = [own_links if source.name == "links" else source.values for source in others]
    if any(direction(network.values, values) for values in evidence):
        return network
    for source, values in zip(others, evidence, strict=True):
        wide = source.covered.sum() >= MINIMUM_COVERAGE * network.covered.sum()
        if source.anchored and wide and agreement(network.values, values)[1] >= MINIMUM_OVERLAP:
            return source
    return network


def _same_divide(source: Source, lead: Source, own_links: np.ndarray) -> bool:
    if source.anchored != lead.anchored:
        return False
    first, second = (own_links if s.name == "links" else s.values for s in (source, lead))
    if source.anchored and agreement(first, second)[1] < MINIMUM_OVERLAP:
        return direction(first, second) >= 0
    return direction(first, second) > 0


def combine(sources: list[Source]) -> np.ndarray:
    """The weighted mean, in [−1, 1], of the sources that speak of an account. Labels stand."""
    total, weight = np.zeros((2, len(sources[0].values)))
    for source in sources:
        if source.weight:
            total += source.weight * np.nan_to_num(_on_unit_scale(source))
            weight += source.weight * source.covered
    score = total / np.where(weight > 0, weight, np.nan)
    for source in sources:
        if source.name == "text" and source.weight:
            score = np.where(np.abs(source.values) >= CLEAR_TEXT, source.values, score)
    for source in sources:
        if source.name == "labels":
            score = np.where(source.covered, source.values, score)
    return score


def _on_unit_scale(source: Source) -> np.ndarray:
    if source.name in ("network", "labels", "text"):
        return source.values
    scale = np.percentile(np.abs(source.values[source.covered]), 95)
    return np.clip(source.values / (scale or 1), -1, 1)
