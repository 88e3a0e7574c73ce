"""The Words page."""

from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.features.posts.panels import word_posts
from polardash.features.words.panels import clouds, contrast

FEATURE = Feature(
    pages=(
        Page(
            "words",
            ABOUT_WHAT,
            (clouds.word_clouds, word_posts, contrast.word_contrast, clouds.top_hashtags),
            more=(contrast.word_table, clouds.unique_text),
        ),
    ),
    options=("terms", "case", "size", "between", "versus", "whose"),
)
