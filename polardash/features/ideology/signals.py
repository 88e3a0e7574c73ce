"""Each account's ideology group."""

from polardash.core.signal import Category
from polardash.core.study import Study
from polardash.features.ideology.stages import ideology_groups
from polardash.features.ideology.titles import group_tone


def _offered(study: Study) -> bool:
    # The pretrained model takes minutes, so only a page that shows its results waits for it.
    ready = study.settings.embedding != "pretrained" or study.has(ideology_groups)
    return bool(ready and len(study.data.texts) and len(study.data.domains))


GROUP = Category(
    name="group",
    title="Group",
    level="account",
    stage=ideology_groups,
    identifying=False,
    values=lambda groups: groups.group,
    keys=lambda groups: groups.slugs,
    labels=lambda study: study.get(ideology_groups).names,
    tones=lambda study: list(map(group_tone, study.get(ideology_groups).names)),
    export_as="label",
    # It takes seconds to find, so it is in the table `ideology` and not in `accounts`.
    exported=False,
    offered=_offered,
    prominent=True,
)
