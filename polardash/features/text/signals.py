"""Each post's language."""

from polardash.core.signal import Category
from polardash.features.text.stages import text_languages
from polardash.features.text.stop_words import name_of

LANGUAGE = Category(
    name="language",
    title="Language",
    level="text",
    stage=text_languages,
    identifying=False,
    values=lambda found: found.language,
    keys=lambda found: found.codes,
    labels=lambda study: [name_of(code) for code in study.get(text_languages).codes],
    export_as="key",
    offered=lambda study: len(study.data.texts) > 0,
)
