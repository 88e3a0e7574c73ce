"""Do replies run across a divide, within one, or along threads? Judged on hidden ties."""

from dataclasses import dataclass, replace

import numpy as np

from polardash.features.debates.methods.hidden import (
    Hidden,
    against,
    by_role,
    by_thread,
    hide_in_turn,
    well_known,
)
from polardash.features.debates.methods.pairs import Pairs
from polardash.features.debates.methods.reply_sides import Wording, opposing
from polardash.methods.significance import Z_95

ACROSS, WITHIN, THREADS, SIGNED = "across", "within", "threads", "signed"
NO_PATTERN, UNTESTED = "none", "untested"

FEWEST_PAIRS = 50
# A pattern must explain this share of the replies that chance leaves unexplained,
PATTERN_FROM = 0.1
# and stand this many standard errors above chance: alone, or where words bear it out too.
_CLEAR, _CLEAR_TOGETHER = 3.0, 2.5
# Known signs leave less to guess, so more is asked of them.
SIGNED_FROM = 0.3
# There is none if its interval ends below this.
RULED_OUT_BELOW = 0.15


@dataclass(frozen=True)
class Pattern:
    """`value` is 0 by chance, and 1 when every hidden tie runs as the pattern says.

    `crossing` and `expected` are shares of the replies between the `tested` pairs. Of signed ties
    they cover the negative ones, and the two `friendly` shares cover the positive ones.
    """

    kind: str
    tested: int
    value: float = np.nan
    error: float = np.nan
    crossing: float = np.nan
    expected: float = np.nan
    friendly_crossing: float = np.nan
    friendly_expected: float = np.nan
    words_differ: bool = False

    @property
    def low(self) -> float:
        return max(self.value - Z_95 * self.error, -1.0)

    @property
    def high(self) -> float:
        return min(self.value + Z_95 * self.error, 1.0)

    @property
    def opposed(self) -> bool:
        """Whether the ties show two sides that are against each other."""
        return self.kind in (ACROSS, SIGNED)

    @property
    def holds(self) -> bool:
        return self.value >= max(PATTERN_FROM, _CLEAR * self.error)


def reply_pattern(
    pairs: Pairs, accounts: int, seed: int, wording: Wording | None = None
) -> tuple[Pattern, Hidden]:
    """Of ties whose signs are not known. Where no pattern holds, the figures are for ACROSS."""
    likeness = wording.likeness if wording else None
    hidden = against(by_role, hide_in_turn(opposing(pairs), accounts, seed, likeness))
    # Two audiences that each answer their own hosts can be cut as if each answered the other's.
    # Only accounts that both approach and are approached can tell the two apart.
    hidden = hidden.where(np.isin(hidden.pairs.source, pairs.target))
    across = replace(score(ACROSS, hidden), words_differ=bool(wording))
    if across.holds or (wording and _hold_together(across, wording)):
        return across, hidden
    folds = hide_in_turn(replace(pairs, sign=np.ones(len(pairs))), accounts, seed)
    within = score(WITHIN, against(by_role, folds))
    if not within.holds:
        return _without_pattern(across, pairs), hidden
    beyond = score(WITHIN, against(by_thread(pairs, accounts), folds))
    explained = not beyond.holds or beyond.value < within.value / 2
    return replace(within, kind=THREADS if explained else WITHIN), hidden


def signed_pattern(pairs: Pairs, accounts: int, seed: int) -> tuple[Pattern, Hidden]:
    """Of ties that are known to be friendly or hostile."""
    hidden = against(by_role, hide_in_turn(pairs.where(pairs.sign != 0), accounts, seed))
    # Friendly ties alone would pass any two separate groups for opponents.
    found, hostile = score(SIGNED, hidden), score(SIGNED, hidden.where(hidden.pairs.sign < 0))
    holds = hostile.holds and found.holds and found.value >= SIGNED_FROM
    return found if holds else _without_pattern(found, pairs), hidden


def known_pattern(pairs: Pairs, side: np.ndarray) -> tuple[Pattern, Hidden]:
    """On sides that owe nothing to the ties, so that none has to be hidden."""
    known = opposing(pairs).where(side[pairs.source] * side[pairs.target] != 0)
    counted = against(by_role, [(known, side)])
    found = score(ACROSS, counted)
    return found if found.holds else _without_pattern(found, pairs), counted


def in_part(whole: Pattern, hidden: Hidden) -> Pattern:
    """On some of the pairs of a pattern that holds. Nothing is sought, so less will do."""
    found = score(whole.kind, hidden)
    if found.low > 0 and found.value >= (SIGNED_FROM if whole.kind == SIGNED else PATTERN_FROM):
        return found
    absent = found.low <= 0 and found.high < RULED_OUT_BELOW and whole.kind == ACROSS
    return replace(found, kind=NO_PATTERN if absent else UNTESTED)


def _hold_together(across: Pattern, wording: Wording) -> bool:
    """A small debate has few ties to hide, so their evidence is added to that of the words."""
    by_ties, by_words = across.value / across.error, wording.agreement / wording.error
    return by_ties >= 1 and (by_ties + by_words) / np.sqrt(2) >= _CLEAR_TOGETHER


def _without_pattern(found: Pattern, pairs: Pairs) -> Pattern:
    """There is none only if the test could have seen one."""
    could = found.high < RULED_OUT_BELOW and well_known(pairs).sum() >= 4 * FEWEST_PAIRS
    return replace(found, kind=NO_PATTERN if could else UNTESTED)


def score(kind: str, hidden: Hidden) -> Pattern:
    """The share of what chance leaves open that falls as the pairs' signs ask."""
    pairs, crossed, expected = hidden.pairs, hidden.crossed, hidden.expected
    weight, hostile, tested = pairs.weight.astype(float), pairs.sign < 0, len(pairs)
    excess = weight * np.where(hostile, crossed - expected, expected - crossed)
    room = weight * np.where(hostile, 1 - expected, expected)
    # With no room left, as when everyone answers a host, the roles explain every tie.
    if tested < FEWEST_PAIRS or room.sum() < FEWEST_PAIRS / 10:
        return Pattern(kind, tested)
    value = excess.sum() / room.sum()
    # An account's pairs share its side, so their errors are summed by account first.
    residual = excess - value * room
    by_account = np.bincount(np.r_[pairs.source, pairs.target], np.tile(residual, 2))
    variance = max(by_account @ by_account - residual @ residual, residual @ residual)

    error = max(np.sqrt(variance) / room.sum(), 1 / tested)

    def share(values: np.ndarray, rows: np.ndarray) -> float:
        return float(np.average(values[rows], weights=weight[rows])) if rows.any() else np.nan

    main = hostile | (kind != SIGNED)
    return Pattern(
        kind,
        tested,
        value=float(max(value, -1)),
        error=float(error),
        crossing=share(crossed, main),
        expected=share(expected, main),
        friendly_crossing=share(crossed, ~main),
        friendly_expected=share(expected, ~main),
    )
