"""Who takes part: each account's public profile, and the hidden traits that drive its posts."""

from dataclasses import dataclass
from itertools import product
from math import exp, sqrt
from random import Random

from .urn import Urn, pick
from .vocabulary import LEFT, RIGHT, Community, Site, State, Vocabulary

LEADER_FAME = 45.0
OUTLET_FAME = 10.0
MAX_RESIDENT_FAME = 15.0
MAX_ACTIVITY = 20.0
HOME_STATE_BOOST = 3.0
BIPARTISAN_SHARE = 0.07
GATEKEEPER_SHARE = 0.08
SWITCHER_SHARE = 0.033
# Below this activity an account leaves too few reposts in each half for a switch to show.
ACTIVE = 0.9


@dataclass(slots=True, eq=False)
class Account:
    handle: str
    name: str
    type: str
    state: str
    location: str
    community: Community
    camp: int
    science: int
    moderacy: int
    fame: float
    activity: float
    site: Site | None = None
    # Shares links from both camps.
    bipartisan: bool = False
    # Follows both camps but shares links from one.
    gatekeeper: bool = False
    # The community of the other camp that a switcher joins half-way.
    joins: Community | None = None

    @property
    def neutral(self) -> bool:
        """Newsrooms and analysts of mixed communities report without arguing."""
        return self.community.mixed and self.type != "resident"

    def camp_in(self, late: bool) -> int:
        return -self.camp if late and self.joins else self.camp

    def community_in(self, late: bool) -> Community:
        return self.joins if late and self.joins else self.community


def make_accounts(vocabulary: Vocabulary, random: Random) -> list[Account]:
    names = list(product(vocabulary.adjectives, vocabulary.nouns))
    random.shuffle(names)
    accounts: list[Account] = []
    for community in vocabulary.communities:
        public = _leaders(community, vocabulary) + _outlets(community, vocabulary)
        homes = {camp: _homes(community, camp, vocabulary) for camp in (LEFT, RIGHT)}
        accounts += public
        for _ in range(community.size - len(public)):
            accounts.append(_resident(names.pop(), community, homes, vocabulary, random))
    _plant_switchers(accounts, vocabulary.communities, random)
    return accounts


def _sign(positive: bool) -> int:
    return 1 if positive else -1


def _leaders(community: Community, vocabulary: Vocabulary) -> list[Account]:
    return [
        Account(
            handle,
            name,
            kind,
            state,
            f"{vocabulary.states[state].cities[0]}, {state}",
            community,
            camp=_sign(rank % 2 == 0 if community.mixed else community.right > 0.5),
            science=_sign(community.science > 0.5),
            moderacy=_sign(community.moderate > 0.5),
            fame=LEADER_FAME / sqrt(rank + 1),
            activity=3.0,
            bipartisan=community.mixed,
        )
        for rank, (handle, name, kind, state) in enumerate(community.leaders)
    ]


def _outlets(community: Community, vocabulary: Vocabulary) -> list[Account]:
    outlets = []
    for site in vocabulary.sites:
        if not site.account or site.account[2] != community.name:
            continue
        handle, name, _, state = site.account
        outlets.append(
            Account(
                handle,
                name,
                "media",
                state,
                f"{vocabulary.states[state].cities[0]}, {state}",
                community,
                camp=_sign(site.political > 0),
                science=_sign(site.science > 0),
                moderacy=_sign(site.moderacy > 0),
                fame=OUTLET_FAME,
                activity=3.0,
                site=site,
            )
        )
    return outlets


def _homes(community: Community, camp: int, vocabulary: Vocabulary) -> Urn[State]:
    states = list(vocabulary.states.values())
    boost = dict.fromkeys(community.states, HOME_STATE_BOOST)
    return Urn(states, (one.size * exp(camp * one.skew) * boost.get(one.code, 1) for one in states))


def _resident(
    words: tuple[str, str],
    community: Community,
    homes: dict[int, Urn[State]],
    vocabulary: Vocabulary,
    random: Random,
) -> Account:
    camp = _sign(random.random() < community.right)
    state = homes[camp].draw(random)
    bipartisan = random.random() < (0.7 if community.mixed else BIPARTISAN_SHARE)
    gatekeeper = not bipartisan and random.random() < GATEKEEPER_SHARE
    # As in the echo-chamber literature, bipartisans are heard less and gatekeepers more.
    reach = 0.5 if bipartisan else 2.0 if gatekeeper else 1.0
    return Account(
        "_".join(words),
        " ".join(words).title(),
        "resident",
        state.code,
        _location(state, vocabulary, random),
        community,
        camp,
        science=_sign(random.random() < community.science),
        moderacy=_sign(random.random() < community.moderate),
        fame=min(reach * random.lognormvariate(-0.7, 1.2), MAX_RESIDENT_FAME),
        activity=min(random.lognormvariate(0, 0.95), MAX_ACTIVITY),
        bipartisan=bipartisan,
        gatekeeper=gatekeeper,
    )


def _location(state: State, vocabulary: Vocabulary, random: Random) -> str:
    roll = random.random()
    if roll < 0.7:
        return f"{pick(state.cities, random)}, {state.code}"
    return pick(vocabulary.vague_locations, random) if roll < 0.82 else ""


def _plant_switchers(accounts: list[Account], communities: list[Community], random: Random) -> None:
    """Send some active residents to the other camp, the little-heard ones more often."""
    active = [one for one in accounts if one.activity >= ACTIVE]
    candidates = [one for one in active if one.type == "resident" and not one.community.mixed]
    candidates.sort(key=lambda one: random.expovariate(1) * one.fame**1.5)
    for account in candidates[: round(SWITCHER_SHARE * len(active))]:
        others = [one for one in communities if one.right == 1 - account.community.right]
        account.joins = Urn(others, (one.size for one in others)).draw(random)
