"""Pairs the chunks of two texts, one to one."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

LEAST_COSINE = 0.6


def match(cosines: NDArray[np.float32]) -> dict[int, int]:
    """Map rows to columns: as many pairs as possible, and among those the highest total."""
    allowed = cosines >= LEAST_COSINE
    columns = np.flatnonzero(allowed.any(axis=0))
    # Each pair is worth more than all cosines together, so their number comes first.
    worth = np.where(allowed, cosines.astype(float) + len(cosines), 0)[:, columns]
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return {int(row): int(columns[at]) for row, at in pairs if worth[row, at]}
