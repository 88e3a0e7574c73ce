"""Hostility by the toxicity model: read for a sample of the texts, and predicted for the rest."""

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from polardash.core.dataset import Dataset
from polardash.features.hostility.address_stages import Addresses
from polardash.features.hostility.methods.extension import extend
from polardash.features.hostility.methods.sample import balanced_sample
from polardash.features.hostility.tone_stages import Tone
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.methods.word_weights import weighted_words
from polardash.models.toxicity import ToxicityModel

# Up to READ_WHOLE texts, sampling would save little.
SAMPLE, READ_WHOLE = 3300, 4000
# The model learnt from open abuse, and gives a civil accusation only a few percent.
HOSTILE_FROM = 0.02
_USUAL_PIECES = 32


def hostile_log_odds(toxic: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """Above 0 for a hostile text. The model judges a text as a whole, so civil sentences dilute a
    hostile one. The odds that there is one grow with the length.
    """
    return toxic + np.log(pieces / _USUAL_PIECES) - logit(HOSTILE_FROM)


def model_scores(
    data: Dataset, terms: Terms, tone: Tone, stratum: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per text: its score, the predicted chance that it is hostile, and its chance to be read."""
    english = np.flatnonzero(~np.isnan(tone.negative))
    score, predicted, chance = np.full((3, len(data.texts)), [[np.nan], [0], [0]], np.float32)
    is_sampled = len(english) > READ_WHOLE
    chance[english] = balanced_sample(stratum[english], SAMPLE, seed) if is_sampled else 1
    read = np.flatnonzero(chance)
    log_odds = hostile_log_odds(*ToxicityModel().read(data.texts.take(read).to_pylist()))
    if is_sampled:
        features = _features(terms, tone, english)
        guess, predicted[english] = extend(features, english.searchsorted(read), log_odds, seed)
        score[english] = expit(guess)
    score[read] = expit(log_odds)
    return score, predicted, chance


def text_strata(data: Dataset, addresses: Addresses, camp: np.ndarray) -> np.ndarray:
    """Per text: a number for each camp's words to itself and to others, and 0 for the rest."""
    posts, stratum = data.posts, np.zeros(len(data.texts), int)
    source, target = camp[posts.author[addresses.post]].astype(int), camp[addresses.target]
    known = (source > 0) & (target > 0)
    within_camp = 2 * source - 1 + (source != target)
    np.maximum.at(stratum, posts.text[addresses.post[known]], within_camp[known])
    return stratum


def _features(terms: Terms, tone: Tone, texts: np.ndarray) -> sparse.csr_array:
    amounts = np.column_stack([tone.negative, tone.positive, np.diff(terms.starts)])[texts]
    return sparse.hstack([weighted_words(terms, texts), np.log1p(amounts)], format="csr")
