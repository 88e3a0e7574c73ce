"""The filters by keyword and by language."""

from polardash.core.feature import Feature
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.text.signals import LANGUAGE
from polardash.features.text.stop_words import parse_languages

FEATURE = Feature(
    signals=(KEYWORDS, LANGUAGE), check=lambda data, settings: parse_languages(settings.language)
)
