"""The tone of English texts, from a lexicon of words with a valence.

The lexicon, and the rule that a negation reverses and weakens the next three words, are those of
VADER (Hutto and Gilbert, ICWSM 2014). Here a negation ends with its clause.
"""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.features.text.methods.breaking import APART, as_mask
from polardash.features.text.methods.tokens import Terms

_NEGATION = (
    r"^(?:not|no|never|none|nobody|nothing|neither|nor|without|hardly|rarely|seldom|cannot|\pL+n't"
    r"|(?:ai|are|ca|could|did|does|do|had|has|have|is|should|was|were|wo|would)nt)$"
)
# “Not only cruel”, “no doubt” and “can't thank you enough” negate nothing.
_IDIOM = r"^(?:only|just|doubt|wait|thank)$"
_NEGATED_WORDS, _NEGATED_FACTOR = 3, -0.74


def valences(terms: Terms, lexicon: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray]:
    """Per text, the size of its negative valences together, and of its positive ones.

    >>> from polardash.features.text.methods.tokens import tokenise
    >>> terms = tokenise(pa.array(["Not good", "No, good"], pa.large_string()))
    >>> np.round(valences(terms, {"good": 2}), 2).tolist()
    [[1.48, 0.0], [0.0, 2.0]]
    """
    listed = pc.index_in(terms.words, pa.array(list(lexicon), terms.words.type)).fill_null(-1)
    valence = np.array([*lexicon.values(), 0.0])[listed.to_numpy()]
    negates, is_idiom = (
        as_mask(pc.match_substring_regex(terms.words, pattern))[terms.word]
        for pattern in (_NEGATION, _IDIOM)
    )
    valence = np.where(negates, 0, valence[terms.word])

    ends_clause = terms.joints == APART
    ends_clause[terms.starts[1:][np.diff(terms.starts) > 0] - 1] = True
    negated, reached = np.zeros(len(terms.sequence), bool), np.flatnonzero(negates[terms.sequence])
    for _ in range(_NEGATED_WORDS):
        reached = reached[~ends_clause[reached]] + 1
        reached = reached[~is_idiom[terms.sequence[reached]]]
        negated[reached] = True

    places = np.flatnonzero((valence != 0)[terms.sequence])
    values = valence[terms.sequence[places]] * np.where(negated[places], _NEGATED_FACTOR, 1)
    text = terms.starts.searchsorted(places, side="right") - 1
    return (
        np.bincount(text, np.maximum(-values, 0), terms.text_count),
        np.bincount(text, np.maximum(values, 0), terms.text_count),
    )
