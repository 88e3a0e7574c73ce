"""Logistic regression with an L2 penalty, alike on every supported scikit-learn."""

from typing import Any

import numpy as np
from scipy import sparse


def fit_logistic(
    features: np.ndarray | sparse.csr_array,
    labels: np.ndarray,
    penalty: float = 1.0,
    weights: np.ndarray | None = None,
    **options: Any,
) -> Any:
    """A fitted LogisticRegression with C = 1 / `penalty`. The options are its own.

    >>> model = fit_logistic(np.array([[-1.0], [1.0]]), np.array([0, 1]), penalty=0.5)
    >>> model.predict([[2.0]]).tolist()
    [1]
    """
    from sklearn.linear_model import LogisticRegression

    # scikit-learn 1.10 replaces C by alpha. To weigh every row by C is the same on both.
    weights = np.ones(len(labels)) if weights is None else weights
    return LogisticRegression(**options).fit(features, labels, sample_weight=weights / penalty)
