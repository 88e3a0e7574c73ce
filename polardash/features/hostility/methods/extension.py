"""A slow model's scores, extended from the texts that it read to all by a linear model of words."""

import numpy as np
from scipy import sparse

from polardash.methods.logistic import fit_logistic

_FOLDS = 10


def extend(
    features: sparse.csr_array, read: np.ndarray, log_odds: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Per row, the predicted log-odds, and the chance that the model's own would be above 0.

    `read` lists the rows that have `log_odds`. Theirs come from fits that left them out.
    """
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import KFold, cross_val_predict

    used = np.unique(features[read].indices)
    known, folds = features[read][:, used], KFold(_FOLDS, shuffle=True, random_state=seed)
    predicted = Ridge().fit(known, log_odds).predict(features[:, used])
    predicted[read] = cross_val_predict(Ridge(), known, log_odds, cv=folds)
    above = log_odds >= 0
    if above.all() or not above.any():
        return predicted, np.full(len(predicted), above.mean())
    calibration = fit_logistic(predicted[read, None], above)
    return predicted, calibration.predict_proba(predicted[:, None])[:, 1]
