"""The conditional logit, with noisy labels: a reading's probability is a softmax of its score."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize


class Choice(NamedTuple):
    """The readings of one word. A reading's score is its offset plus weights times features."""

    features: Sequence[Sequence[float]]
    offsets: Sequence[float]
    agreements: Sequence[float]  # P(the label | this reading was meant): 0 or 1 if it is certain
    weight: float = 1


def fit_logit(
    choices: Iterable[Choice], precision: ArrayLike = 1, start: ArrayLike = 0
) -> np.ndarray:
    """The most probable weights, under normal priors about 0 with this precision."""
    *columns, weights = zip(*choices, strict=True)
    features, offsets, agreements = (np.concatenate(column, dtype=float) for column in columns)
    sizes, weights = np.array([len(rows) for rows in columns[0]]), np.array(weights, float)
    starts, row_weights = np.cumsum(sizes) - sizes, np.repeat(weights, sizes)
    precision = np.broadcast_to(precision, features.shape[1])
    with np.errstate(divide="ignore"):
        labelled_offsets = offsets + np.log(agreements)

    def softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each choice's log of its total, and each reading's share."""
        totals = np.logaddexp.reduceat(scores, starts)
        return totals, np.exp(scores - np.repeat(totals, sizes))

    def loss_and_gradient(theta: np.ndarray) -> tuple[float, np.ndarray]:
        scores = features @ theta
        total, predicted = softmax(scores + offsets)
        labelled_total, labelled = softmax(scores + labelled_offsets)
        loss = weights @ (total - labelled_total) + precision @ theta**2 / 2
        return loss, (row_weights * (predicted - labelled)) @ features + precision * theta

    def covariance(scores: np.ndarray) -> np.ndarray:
        """That of the features within each choice, summed."""
        weighted = softmax(scores)[1][:, None] * features
        means = np.add.reduceat(weighted, starts)
        return (weighted.T * row_weights) @ features - (means.T * weights) @ means

    def hessian(theta: np.ndarray) -> np.ndarray:
        scores = features @ theta
        information = covariance(scores + offsets) - covariance(scores + labelled_offsets)
        return information + np.diag(precision)

    start = np.zeros(features.shape[1]) + start
    result = minimize(loss_and_gradient, start, method="trust-exact", jac=True, hess=hessian)
    if not result.success:
        raise RuntimeError(f"The fit did not converge: {result.message}")
    return result.x
