"""The stage that gives each English text a tone."""

from dataclasses import dataclass

import numpy as np

from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.hostility.methods.tone import valences
from polardash.features.text.stages import Languages, Terms

# With less, the English posts are strays, or other languages taken for English.
LEAST_ENGLISH = 0.25
# VADER's constant, which maps a sum of valences onto −1 to +1.
_VADER_SCALE = 15


@dataclass(frozen=True)
class Tone:
    """Per distinct text, how much negative and positive wording it has. NaN if not in English."""

    negative: np.ndarray
    positive: np.ndarray

    @property
    def sentiment(self) -> np.ndarray:
        """From −1 to +1."""
        total = self.positive - self.negative
        return total / np.sqrt(total**2 + _VADER_SCALE)

    @property
    def negativity(self) -> np.ndarray:
        """From 0 to 1. It is 0.5 where the negative outweighs the positive by one mild word."""
        return self.negative / (self.negative + self.positive + 1)


@stage("Reading the tone of each text")
def text_tone(terms: Terms, text_languages: Languages) -> Tone:
    english = text_languages.texts_in("en")
    if english.mean() < LEAST_ENGLISH:
        raise Unavailable("Tone can be read only in English, and few or none of these posts are.")
    if text_languages.main == "en":
        english |= text_languages.texts_in("")
    parts = valences(terms, _lexicon())
    return Tone(*(np.where(english, part, np.nan).astype(np.float32) for part in parts))


def _lexicon() -> dict[str, float]:
    """VADER's words, and each emoji by the words of its name."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader = SentimentIntensityAnalyzer()
    emoji = {
        picture: sum(vader.lexicon.get(word, 0) for word in name.split())
        for picture, name in vader.emojis.items()
    }
    return vader.lexicon | emoji
