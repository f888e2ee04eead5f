"""Batches of like length under a token budget, for training and for inference."""

from bisect import bisect_right
from itertools import pairwise

import numpy as np

# Fewer padded tokens than this cost less than another pass through the weights.
_FREE_PADDING = 4


def group_by_length(
    rows: np.ndarray, lengths: np.ndarray, tokens: int, max_padding: float = 1.0
) -> list[np.ndarray]:
    """`rows`, longest first by `lengths[rows]`, in groups that fill `tokens` at most once padded.

    No row is padded by much more than the share `max_padding`.
    """
    rows = rows[np.argsort(-lengths[rows], kind="stable")]

    def count_as_long_as(length: float) -> int:
        return bisect_right(rows, -length, key=lambda row: -lengths[row])

    bounds = [0]
    while bounds[-1] < len(rows):  # once for each length, since the groups may be millions
        longest = int(lengths[rows[bounds[-1]]])
        size = max(1, tokens // (longest + 2))
        bounds += range(bounds[-1] + size, count_as_long_as(longest), size)
        shortest = (1 - max_padding) * longest - _FREE_PADDING
        bounds.append(min(bounds[-1] + size, count_as_long_as(shortest)))
    return [rows[start:end] for start, end in pairwise(bounds)]
