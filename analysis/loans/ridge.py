"""Ridge regression on sparse features, in which no row is predicted from its own fold."""

import numpy as np
from scipy import sparse

from loanscope.analysis.arrays import Floats, Ints
from loanscope.analysis.loans.parameters import SoundParameters

_TINY = 1e-30  # a fit that is already exact takes no step


def cross_fitted(
    features: sparse.csr_array,  # (rows, features), each 0 or 1
    target: Floats,  # (rows,)
    weight: Floats,  # (rows,)
    fold: Ints,  # (rows,)
    parameters: SoundParameters,
) -> Floats:
    """By conjugate gradients, with a column for each fold's fit."""
    teaches = weight[:, None] * (fold[:, None] != np.arange(parameters.folds))  # (rows, folds)
    # These have the shape (features, folds).
    diagonal = features.T @ teaches + parameters.penalty
    residual = features.T @ (teaches * target[:, None])
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    predicted = np.zeros(teaches.shape)
    for _ in range(parameters.steps):
        along = features @ direction
        change = features.T @ (teaches * along) + parameters.penalty * direction
        step = size / ((direction * change).sum(axis=0) + _TINY)
        predicted += step * along
        residual -= step * change
        scaled, earlier = residual / diagonal, size
        size = (residual * scaled).sum(axis=0)
        direction = scaled + size / (earlier + _TINY) * direction
    return np.asarray(predicted[np.arange(len(fold)), fold])
