"""Each account's community."""

from polardash.core.memoize import per_dataset
from polardash.core.signal import Category, Naming
from polardash.core.study import Study
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.stages import community_leanings, community_names, membership


@per_dataset
def _tones(study: Study) -> list[str]:
    leanings, count = study.optional(community_leanings), len(study.get(community_names))
    return list(map(sides_of(study).tone, leanings.side)) if leanings else ["none"] * count


COMMUNITY = Category(
    name="community",
    title="Community",
    level="account",
    stage=membership,
    identifying=False,
    labels=lambda study: study.get(community_names),
    tones=_tones,
    naming=Naming(
        "Communities",
        community_names,
        lambda names, given: [given.get(number, name) for number, name in enumerate(names)],
        most_growth=4,
    ),
    prominent=True,
)
