"""Who takes part in each window and whom they address (Garimella et al., collective attention).

Every function gives one value per window, and NaN where the window holds too little.
"""

import numpy as np

from polardash.methods.counting import distinct

# Core accounts appear in three of four stretches of the whole span.
CORE_STRETCHES, CORE_SHARE = 12, 0.75
FEWEST_CASES = 10
MOST_TRADED = 40_000


def share(
    window: np.ndarray, hit: np.ndarray, count: int, weight: np.ndarray | None = None
) -> np.ndarray:
    """The (weighted) share of each window's cases that are hits."""
    weight = np.ones(len(window)) if weight is None else weight
    total = np.bincount(window, weight, count)
    enough = (np.bincount(window, minlength=count) >= FEWEST_CASES) & (total > 0)
    return np.bincount(window, weight * hit, count) / np.where(enough, total, np.nan)


def visits(window: np.ndarray, account: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct pairs of window and account, ordered by account and then by window.

    >>> [part.tolist() for part in visits(np.array([0, 0, 1]), np.array([7, 7, 3]), 2)]
    [[1, 0], [3, 7]]
    """
    # Short integers sort twice as fast.
    short = (int(account.max(initial=0)) + 1) * count <= np.iinfo(np.int32).max
    pairs: np.ndarray = account.astype(np.int32 if short else np.int64)
    pairs *= count
    pairs += window
    account, window = np.divmod(distinct(pairs), count)
    return window, account


def core_accounts(time: np.ndarray, account: np.ndarray, accounts: int) -> np.ndarray:
    """A mask of the accounts that keep appearing. Stretches with no posts at all do not count."""
    stretch = (time - time.min()) * CORE_STRETCHES // (np.ptp(time) + 1)
    stretch, account = visits(stretch, account, CORE_STRETCHES)
    needed = max(CORE_SHARE * len(distinct(stretch)), 2)
    return np.bincount(account, minlength=accounts) >= needed


def participation(
    window: np.ndarray, author: np.ndarray, core: np.ndarray, count: int
) -> dict[str, np.ndarray]:
    """Of each window's authors, the share posting for the first time and the share in the core."""
    window, author = visits(window, author, count)
    newcomers = share(window, np.diff(author, prepend=-1) != 0, count)
    newcomers[window.min(initial=count - 1)] = np.nan  # At the start everyone is new.
    in_core = share(window, core[author], count) if core.any() else np.full(count, np.nan)
    return {"newcomers": newcomers, "core_users": in_core}


def crossing(
    window: np.ndarray,
    source_camp: np.ndarray,
    target_camp: np.ndarray,
    weight: np.ndarray,
    count: int,
) -> np.ndarray:
    """Of the ties with a camp at both ends, the share that cross."""
    placed = np.flatnonzero((source_camp != 0) & (target_camp != 0))
    return share(window[placed], (source_camp != target_camp)[placed], count, weight[placed])


def core_and_periphery(
    window: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    weight: np.ndarray,
    core: np.ndarray,
    count: int,
) -> dict[str, np.ndarray]:
    """The shares of the four kinds of tie, openness, and the Gini index of ties received.

    Openness is the share of ties between core and periphery, over that share among all pairs.
    """
    at, account = visits(np.tile(window, 2), np.r_[source, target], count)
    present, inner = np.bincount(at, minlength=count), np.bincount(at, core[account], count)
    layers = {"core": True, "periphery": False}
    found = {
        f"{start}_to_{end}": share(window, (core[source] == a) & (core[target] == b), count, weight)
        * (1 if core.any() else np.nan)
        for start, a in layers.items()
        for end, b in layers.items()
    }
    mixed_pairs = inner * (present - inner)
    by_chance = 2 * mixed_pairs / np.where(mixed_pairs > 0, present * (present - 1), np.nan)
    found["openness"] = (found["core_to_periphery"] + found["periphery_to_core"]) / by_chance
    found["gini"] = _gini_received(window, target, weight, present)
    return found


def _gini_received(
    window: np.ndarray, target: np.ndarray, weight: np.ndarray, present: np.ndarray
) -> np.ndarray:
    count = len(present)
    keys, pair = np.unique(target.astype(np.int64) * count + window, return_inverse=True)
    received = np.bincount(pair, weight)
    order = np.lexsort((-received, keys % count))
    at, received = keys[order] % count, received[order]
    # Those who received nothing rank last and add nothing to the sum.
    ahead = np.arange(len(at)) - np.searchsorted(at, at)
    spread = np.bincount(at, (present[at] - 1 - 2 * ahead) * received, count)
    total = present * np.bincount(at, received, count)
    enough = (np.bincount(window, minlength=count) >= FEWEST_CASES) & (total > 0)
    return spread / np.where(enough, total, np.nan)


def rows_by_window(window: np.ndarray, count: int) -> list[np.ndarray]:
    order = np.argsort(window, kind="stable")
    return np.split(order, np.searchsorted(window[order], np.arange(1, count)))


def shuffled_within(group: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A permutation of the rows that moves each only within its group."""
    order = np.empty(len(group), np.intp)
    order[np.argsort(group, kind="stable")] = np.argsort(group + random.random(len(group)))
    return order


def traded_visits(
    window: np.ndarray, account: np.ndarray, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Visits at random, with as many per account and per window; of a sample, if they are many.

    Windows are paired off again and again, and share out the accounts that only one of them has.
    Shuffling posts would not do: people post in sittings, and would seem to come more often.
    """
    kept = (random.random(account.max(initial=0) + 1) * len(account) <= MOST_TRADED)[account]
    window, account, used = window[kept], account[kept].astype(np.int64), distinct(window)
    pair = np.zeros(count, np.int16)
    for _ in range(2 * len(used).bit_length() + 4):
        pair[random.permutation(used)] = np.arange(len(used)) // 2
        _, key, copies = np.unique(account * count + pair[window], False, True, True)
        free = np.flatnonzero(copies[key] == 1)
        window[free] = window[free[shuffled_within(pair[window[free]], random)]]
    return window, account
