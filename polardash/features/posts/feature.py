"""The Posts page."""

from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.features.posts.panels import top_posts

FEATURE = Feature(pages=(Page("posts", ABOUT_WHAT, (top_posts,), order=9),), options=("word",))
