"""The stage that gives each post its hostility, from the source that the user chose."""

from dataclasses import dataclass, field

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.camp_stages import AccountCamps
from polardash.features.hostility.address_stages import Addresses
from polardash.features.hostility.given_column import given_scores
from polardash.features.hostility.model_scores import model_scores, text_strata
from polardash.features.hostility.tone_stages import Tone
from polardash.features.text.methods.tokens import Terms
from polardash.methods.shares import Checks

LEXICON, MODEL = "lexicon", "model"
HOSTILE = 0.5


@dataclass(frozen=True)
class PostHostility:
    """`score` is per post, from 0 to 1, or NaN. A post is hostile from HOSTILE, which a column of
    the user's spells as `cut`. With the model, `predicted` and `chance` are per text, as in Checks.
    """

    source: str
    score: np.ndarray
    cut: float = HOSTILE
    predicted: np.ndarray = field(default_factory=lambda: np.zeros(0))
    chance: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def checks(self, data: Dataset, posts: np.ndarray) -> Checks:
        answer, text = self.score[posts] >= HOSTILE, data.posts.text[posts]
        if self.source != MODEL:
            return Checks.complete(answer)
        return Checks(self.predicted[text], answer, self.chance[text], text)


@stage("Scoring hostility", text=fixed_terms)
def post_hostility(
    data: Dataset,
    hostility: str,
    seed: int,
    addresses: Addresses,
    terms: Terms | None = None,
    text_tone: Tone | None = None,
    account_camps: AccountCamps | None = None,
) -> PostHostility:
    if hostility not in (LEXICON, MODEL):
        score, cut = given_scores(data, hostility)
        return PostHostility(hostility, score.astype(np.float32), cut)
    if terms is None:
        raise Unavailable("This data set has no text, so hostility cannot be measured.")
    if text_tone is None:
        raise Unavailable(
            "Hostility could not be measured: the word list and the model read only English, and "
            "few or none of these posts are. Add scores of your own as a column of the posts, and "
            "choose it in Settings on the Data page. Or label some posts on the Labels page."
        )

    def per_post(values: np.ndarray) -> np.ndarray:
        return np.append(values, np.float32(np.nan))[data.posts.text]

    if hostility == LEXICON:
        return PostHostility(LEXICON, per_post(text_tone.negativity))
    camp = account_camps.camp if account_camps else np.zeros(data.account_count, int)
    stratum = text_strata(data, addresses, camp)
    score, predicted, chance = model_scores(data, terms, text_tone, stratum, seed)
    return PostHostility(MODEL, per_post(score), HOSTILE, predicted, chance)
