"""The stage that finds which texts repeat one another."""

import numpy as np
import pyarrow.compute as pc

from polardash.core.stage import stage
from polardash.features.text.stages import Terms
from polardash.methods.near_copies import near_copies

Copies = np.ndarray


@stage("Finding copied texts")
def text_copies(terms: Terms) -> Copies:
    """For each text, the first with the same or nearly the same words, whoever it mentions."""
    mention = pc.starts_with(terms.words, "@").to_numpy(zero_copy_only=False)
    return near_copies(terms.by_word[:, np.flatnonzero(~mention)]).astype(np.int32)
