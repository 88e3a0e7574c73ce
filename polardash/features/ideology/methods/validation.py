"""How well each method recovers labels that it has not seen, and which to use.

The comparison of Rao et al., with folds of accounts.
"""

from dataclasses import dataclass

import numpy as np

from polardash.features.ideology.methods.classifiers import Method
from polardash.features.ideology.methods.training_labels import cut_offs, labels

FOLDS = 5
# So many tested accounts give an accuracy to about a point, and no further fold is run.
ENOUGH_TESTED = 2000
COMBINED = "combined"
# The two hashtag methods read the same evidence, and "network" includes the outlets' seeds.
SAY = {"network": 0.4, "hashtag_bag": 0.1, "hashtag_lda": 0.1, "embedding": 0.4}
# Several methods are tried, so each has to pass a stricter test than the usual 0.05.
SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class Trial:
    """Of the held-out accounts that a method scored: how many, its hits, and the larger class."""

    tested: int
    right: int
    majority: int

    @property
    def accuracy(self) -> float:
        return self.right / self.tested if self.tested else np.nan

    @property
    def baseline(self) -> float:
        return self.majority / self.tested if self.tested else np.nan

    @property
    def beats_baseline(self) -> bool:
        """By more than luck: a one-sided binomial test."""
        from scipy.special import bdtrc

        better = self.right > self.majority
        return better and bool(bdtrc(self.right - 1, self.tested, self.baseline) < SIGNIFICANCE)


def score_all(
    methods: dict[str, Method], label: np.ndarray, rows: np.ndarray
) -> dict[str, np.ndarray]:
    """Each method's log-odds, and their weighted mean, in which a silent method counts as 0."""
    odds = {name: method(label, rows) for name, method in methods.items()}
    parts = np.array([SAY[name] * values for name, values in odds.items() if name in SAY])
    return odds | {
        COMBINED: np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))
    }


def cross_validate(methods: dict[str, Method], score: np.ndarray, seed: int) -> dict[str, Trial]:
    """Folds are of accounts. Cut-offs, and all that a method fits, come from the other folds."""
    scored = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(score)))
    truths, guesses = [], []
    for fold in np.array_split(scored, FOLDS):
        seen = score.copy()
        seen[fold] = np.nan
        cuts = cut_offs(seen)
        held_out = np.sort(fold[labels(score[fold], cuts) != 0])
        truths.append(labels(score[held_out], cuts))
        guesses.append(score_all(methods, labels(seen, cuts), held_out))
        if sum(map(len, truths)) >= ENOUGH_TESTED:
            break
    truth, trials = np.concatenate(truths), {}
    for name in guesses[0]:
        guess = np.concatenate([fold[name] for fold in guesses])
        asked, answered = truth[~np.isnan(guess)], np.sign(guess[~np.isnan(guess)])
        majority = max(np.count_nonzero(asked == pole) for pole in (-1, 1))
        trials[name] = Trial(len(asked), int(np.sum(asked == answered)), int(majority))
    return trials


def ranked(trials: dict[str, Trial]) -> list[str]:
    """The methods that beat the baseline, the most accurate first.

    The combination leads unless a single method is ahead of it by a standard error.
    """

    def merit(name: str) -> float:
        trial = trials[name]
        error = np.sqrt(trial.accuracy * (1 - trial.accuracy) / trial.tested) + 1e-9
        return trial.accuracy + error * (name == COMBINED)

    return sorted((name for name in trials if trials[name].beats_baseline), key=merit, reverse=True)


def best_scores(scores: dict[str, np.ndarray], used: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each account's score from the first method in `used` that covers it, and that one's place."""
    covered = {name: ~np.isnan(values) for name, values in scores.items()}
    # Where only a part that failed its own test speaks, the combination is just that part.
    vouched = [covered[name] for name in used if name != COMBINED]
    covered[COMBINED] &= np.any([*vouched, covered["network"] & covered["embedding"]], axis=0)
    score, source = (
        np.full(len(covered[COMBINED]), np.nan),
        np.full(len(covered[COMBINED]), -1, np.int8),
    )
    for place, name in enumerate(used):
        rows = covered[name] & (source < 0)
        score[rows], source[rows] = scores[name][rows], place
    return score, source
