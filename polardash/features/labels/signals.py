"""Each post's label: the user's, or else the classifier's."""

from polardash.core.signal import Category
from polardash.core.study import Study
from polardash.features.labels.questions import WORK, key_of
from polardash.features.labels.stages import extended_labels


def _is_offered(study: Study) -> bool:
    is_asked = study.settings.post_labels or WORK in study.work.digests
    return bool(is_asked and study.optional(extended_labels))


POST_LABEL = Category(
    name="post_label",
    title="Label",
    level="post",
    stage=extended_labels,
    identifying=True,
    values=lambda found: found.label,
    keys=lambda found: ["", *map(key_of, found.categories)],
    labels=lambda study: ["", *study.get(extended_labels).categories],
    export_as="label",
    offered=_is_offered,
)
