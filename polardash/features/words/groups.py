"""Whose words are compared: sides, camps, communities, or two selections."""

from dataclasses import dataclass, field, replace

import numpy as np

from polardash.charts.palette import POLES, category_tone
from polardash.charts.wording import shortened
from polardash.core.captions import describe
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.selected import selected_posts
from polardash.core.selection import Selection, Value
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.communities.signals import COMMUNITY
from polardash.features.communities.stages import membership
from polardash.methods.counting import marked

BETWEEN, VERSUS = "between", "versus"
_LONGEST_NAME = 60
_WAYS = {
    "sides": "Sides",
    "camps": "Camps",
    "communities": "Communities",
    "rest": "Selected and the rest",
    "nobody": "No comparison",
}


@dataclass(frozen=True)
class Group:
    """`phrase` is the name as it stands in a sentence, and `filters` lead to the group's posts.

    A group that is not `shown` only counts among the others.
    """

    name: str
    phrase: str
    tone: str
    posts: np.ndarray
    filters: dict[str, Value] = field(default_factory=dict)
    shown: bool = True


def comparisons(study: Study) -> Choice:
    """The ways to compare that this view has, the most telling first."""
    ways = ["camps"] if camps_of(study).count > 2 else []
    ways += ["sides"] if study.optional(scores) else []
    ways += ["communities"] if len(study.data.ties(study.settings.relation).post) else []
    if not study.optional(scores):
        ways.insert(0, "nobody")
    if not study.scope.is_everything:
        ways.insert(0 if study.scope.narrows_accounts else len(ways), "rest")
    return Choice(BETWEEN, "Compare", {way: _WAYS[way] for way in [*ways, "nobody"]}, strict=False)


def controls(study: Study) -> tuple[Choice, ...]:
    """To compare two selections, the reader holds one and then filters for the other."""
    held, present = study.selection.get(VERSUS), study.selection.filters().query
    options = {"": "No held selection"}
    if held:
        options[held] = f"Against {_name(_held(study))}"
    if present and present != held:
        options[present] = "Hold this one, then filter again"
    holding = (Choice(VERSUS, "Against", options),) if len(options) > 1 else ()
    return holding if held and held != present else (comparisons(study), *holding)


def way_of(study: Study) -> str:
    held = study.selection.get(VERSUS)
    if held and _held(study).selection.filters() != study.selection.filters():
        return VERSUS
    if (asked := study.selection.get(BETWEEN)) and asked not in _WAYS:
        raise InputError(f"“{BETWEEN}” must be one of {', '.join(_WAYS)}.")
    return comparisons(study).of(study)


@per_view
def groups_of(study: Study) -> list[Group]:
    way, posts = way_of(study), selected_posts(study)
    if way == VERSUS:
        found = _two_selections(study)
    elif way == "rest":
        found = _and_the_rest(study)
    elif way == "nobody":
        found = [
            Group(
                "Selected posts" if study.selection.filters().pairs else "All posts",
                "these posts",
                "measure",
                posts,
            )
        ]
    else:
        found = {"sides": side_groups, "camps": camp_groups, "communities": community_groups}[way](
            study
        )
    return crowds(study, found)


def crowds(study: Study, groups: list[Group]) -> list[Group]:
    """Under pseudonyms, a group of a few authors is given no posts."""
    return [g if _is_crowd(study, g) else replace(g, posts=g.posts[:0]) for g in groups]


def side_groups(study: Study) -> list[Group]:
    sides, posts = sides_of(study), selected_posts(study)
    side = study.get(scores).side[study.data.posts.author[posts]]
    return [
        Group(
            sides.name(pole),
            sides.phrase(pole),
            sides.tone(pole),
            posts[side == pole],
            {"side": sides.tone(pole)},
        )
        for pole in POLES
    ]


def camp_groups(study: Study) -> list[Group]:
    """Two camps are the two sides."""
    camp, named, posts = study.get(account_camps).camp, camps_of(study), selected_posts(study)
    if named.count == 2:
        return side_groups(study)
    camp = camp[study.data.posts.author[posts]]
    return [
        Group(named.names[n], named.names[n], named.tones[n], posts[camp == n], {"camp": n})
        for n in range(1, named.count + 1)
    ]


def community_groups(study: Study, most: int = 6) -> list[Group]:
    """Those with most of the selected posts."""
    posts, names = selected_posts(study), COMMUNITY.labels(study)
    community = study.get(membership)[study.data.posts.author[posts]]
    sizes = np.bincount(community)
    order = 1 + np.argsort(-sizes[1:], kind="stable")[: np.count_nonzero(sizes[1:])]
    numbers = order[:most].tolist()
    if not numbers:
        raise Unavailable("No account in a community wrote any of the selected posts.")
    assert COMMUNITY.tones
    tones = COMMUNITY.tones(study)
    shown = [
        Group(
            f"{n}. {names[n]}",
            f"community {n}",
            tones[n],
            posts[community == n],
            {"community": n},
        )
        for n in numbers
    ]
    return [
        *shown,
        Group("Others", "the others", "none", posts[~np.isin(community, numbers)], shown=False),
    ]


def _and_the_rest(study: Study) -> list[Group]:
    """Other accounts' posts under the same dates and keywords, or else all other posts."""
    scope, posts = study.scope, selected_posts(study)
    others, given_up = ~marked(posts, len(study.data.posts)), study.selection.filters().names
    if scope.narrows_accounts:
        others &= scope.matching
        given_up = [one.name for one, _ in scope.filters if one.level == "account"]
    return [
        Group("Selected", "this selection", "measure", posts),
        Group("The rest", "the rest", "none", np.flatnonzero(others), dict.fromkeys(given_up)),
    ]


def _two_selections(study: Study) -> list[Group]:
    held = _held(study)
    filters: dict[str, Value] = dict.fromkeys(study.selection.filters().names)
    filters |= {name: held.selection.values(name) for name in held.selection.filters().names}
    first, second = _name(held), _name(study)
    if first == second:
        first, second = "Held", "Present"
    return [
        Group(first, f"the selection “{first}”", category_tone(1), selected_posts(held), filters),
        Group(second, f"the selection “{second}”", category_tone(2), selected_posts(study)),
    ]


def _held(study: Study) -> Study:
    asked = Selection.parse(study.selection.get(VERSUS))
    if not asked.pairs or asked.unfiltered().pairs:
        raise InputError(f"“{VERSUS}” takes a filter, such as community=2 or to=2020-10-31.")
    changes = {name: asked.values(name) for name in asked.names}
    return study.view(study.selection.unfiltered().change(changes))


def _name(study: Study) -> str:
    return shortened(describe(study), _LONGEST_NAME) or "all posts"


def _is_crowd(study: Study, group: Group) -> bool:
    if study.smallest_group == 1:
        return True
    authors = marked(study.data.posts.author[group.posts], study.data.account_count)
    return int(authors.sum()) >= study.smallest_group
