"""The Labels page, the label signal, and the export of the user's labels."""

from polardash.core.dataset import Dataset
from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.core.settings import Settings
from polardash.features.labels.edits import edit_labels
from polardash.features.labels.panels.checking import answer_rows, label_accuracy, your_labels
from polardash.features.labels.panels.estimates import label_shares, labels_over_time
from polardash.features.labels.questions import WORK, categories_of, find_question
from polardash.features.labels.signals import POST_LABEL

PAGE = Page(
    "labels",
    ABOUT_WHAT,
    (label_shares, labels_over_time, label_accuracy),
    more=(your_labels,),
    order=7,
)


def _check(data: Dataset, settings: Settings) -> None:
    if settings.post_labels:
        categories_of(data, find_question(data, [], settings.post_labels))


FEATURE = Feature(
    pages=(PAGE,),
    signals=(POST_LABEL,),
    tables={"labels": answer_rows},
    edits={WORK: edit_labels},
    check=_check,
)
