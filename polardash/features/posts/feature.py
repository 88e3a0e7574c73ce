"""The Posts page, and the filter by parent post."""

from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.features.posts.panels import top_posts
from polardash.features.posts.signals import PARENT

FEATURE = Feature(
    pages=(Page("posts", ABOUT_WHAT, (top_posts,), order=9),), signals=(PARENT,), options=("word",)
)
