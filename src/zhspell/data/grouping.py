"""Batches of like length under a token budget, for training and for inference."""

from collections.abc import Iterator

import numpy as np

# Fewer padded tokens than this cost less than another pass through the weights.
_FREE_PADDING = 4


def group_by_length(
    lengths: np.ndarray, tokens: int, max_padding: float = 1.0
) -> Iterator[np.ndarray]:
    """Indices into `lengths`, longest first, in groups that fill `tokens` at most once padded.

    No row is padded by much more than the share `max_padding`.
    """
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order):
        longest = int(lengths[order[start]])
        group = order[start : start + max(1, tokens // (longest + 2))]
        group = group[lengths[group] + _FREE_PADDING >= (1 - max_padding) * longest]
        yield group
        start += len(group)
