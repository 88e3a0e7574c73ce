"""Each account's community."""

from polardash.core.memoize import per_dataset
from polardash.core.signal import Category, Naming
from polardash.core.study import Study
from polardash.features.communities.stages import community_names, diversity, membership
from polardash.features.communities.summary import community_key


@per_dataset
def _tones(study: Study) -> list[str]:
    found, count = study.optional(diversity), len(study.get(community_names))
    camps = found.majority.tolist() if found else [0] * count
    return [community_key(study, number, camp).tone for number, camp in enumerate(camps)]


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
