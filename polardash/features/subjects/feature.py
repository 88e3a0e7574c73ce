"""The Subjects page."""

from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.features.subjects.panels.dividing import divisive_subjects, subject_voices
from polardash.features.subjects.panels.networks import subject_networks
from polardash.features.subjects.panels.related import related_hashtags
from polardash.features.subjects.panels.sentiment import sentiment_spread

FEATURE = Feature(
    pages=(
        Page(
            "subjects",
            ABOUT_WHAT,
            (divisive_subjects, subject_voices),
            more=(subject_networks, related_hashtags, sentiment_spread),
            order=3,
        ),
    ),
    options=("subjects",),
)
