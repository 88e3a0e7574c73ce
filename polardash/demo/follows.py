"""Who follows whom: a few outlets each, and people mostly from one's own community."""

from collections import defaultdict
from math import exp, sqrt
from random import Random

from .accounts import Account
from .urn import Urn
from .vocabulary import Community

FOLLOWER_SHARE = 0.6
OWN_COMMUNITY_SHARE = 0.75
STRAY_SHARE = 0.03


def make_follows(accounts: list[Account], random: Random) -> list[tuple[Account, Account]]:
    """Pairs of follower and followed, as they stood before anyone changed camp."""
    outlets = [(one, one.site.political) for one in accounts if one.site]
    groups: dict[Community | int, list[Account]] = defaultdict(list)
    for account in accounts:
        if not account.site:
            groups[account.community].append(account)
            groups[account.camp].append(account)
    circles = {key: Urn(group, (one.fame for one in group)) for key, group in groups.items()}

    follows = []
    for account in accounts:
        if account.site or random.random() >= FOLLOWER_SHARE:
            continue
        followed = _outlets(account, outlets, random) + _people(account, circles, random)
        follows += [(account, one) for one in dict.fromkeys(followed) if one is not account]
    return follows


def _open_minded(account: Account) -> bool:
    return account.gatekeeper or account.bipartisan


def _outlets(
    account: Account, outlets: list[tuple[Account, float]], random: Random
) -> list[Account]:
    pull = 0.7 if _open_minded(account) else 3.0
    # Capped, so that all of a camp's outlets appeal alike and not only its most extreme.
    weights = (exp(pull * min(account.camp * political, 0.5)) for _, political in outlets)
    urn = Urn([outlet for outlet, _ in outlets], weights)
    return [urn.draw(random) for _ in range(random.randint(3, 7))]


def _people(
    account: Account, circles: dict[Community | int, Urn[Account]], random: Random
) -> list[Account]:
    stray = 0.45 if _open_minded(account) else STRAY_SHARE
    people = []
    for _ in range(3 + int(random.uniform(2, 7) * sqrt(account.activity))):
        if random.random() < stray:
            circle = circles[-account.camp]
        elif random.random() < OWN_COMMUNITY_SHARE:
            circle = circles[account.community]
        else:
            circle = circles[account.camp]
        people.append(circle.draw(random))
    return people
