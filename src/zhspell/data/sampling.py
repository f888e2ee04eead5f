"""Which sentences each training step sees. The whole run is planned from the seed."""

from collections.abc import Callable
from itertools import count

import numpy as np

from zhspell.data.grouping import group_by_length
from zhspell.data.settings import SamplingSettings
from zhspell.errors import require


def sample_epoch(
    weights: np.ndarray,
    errors: np.ndarray,
    settings: SamplingSettings,
    rng: np.random.Generator,
    hardness: np.ndarray | None = None,
) -> np.ndarray:
    """Shuffled indices of sentences, each as often as its weight and its kind say.

    `hardness` has a value for each clean sentence; without it, they are kept at random.
    """
    expected = np.where(errors > 0, settings.errors * weights, weights)
    clean = np.flatnonzero(errors == 0)
    order = rng.permutation(len(clean)) if hardness is None else np.argsort(-hardness)
    expected[clean[order[round(settings.clean * len(clean)) :]]] = 0
    return draw_rows(expected, rng)


def draw_rows(expected: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shuffled indices, each as often on average as `expected` says."""
    repeats = expected.astype(np.int32)
    repeats += rng.random(len(expected), np.float32) < expected % 1  # 1.5 is once or twice
    indices = np.arange(len(expected), dtype=np.int32).repeat(repeats)
    rng.shuffle(indices)
    return indices


def count_characters(batches: list[np.ndarray], lengths: np.ndarray) -> list[int]:
    """The unpadded characters in each batch."""
    if not batches:
        return []
    starts = np.cumsum([0, *map(len, batches[:-1])])
    return np.add.reduceat(lengths.take(np.concatenate(batches)), starts, dtype=np.int32).tolist()


def plan_batches(
    lengths: np.ndarray,
    draw_epoch: Callable[[], np.ndarray],
    rng: np.random.Generator,
    tokens: int,
    budget: int | None,
    epochs: int | None,
) -> list[np.ndarray]:
    """Batches for `epochs` passes or `budget` characters, whichever is less."""
    batches: list[np.ndarray] = []
    left = np.inf if budget is None else budget
    for _ in count() if epochs is None else range(epochs):
        drawn = draw_epoch()
        require(len(drawn), "the sampling settings leave no sentence to train on")
        used = lengths[drawn].cumsum()
        kept = drawn[: used.searchsorted(left, side="right")]
        groups = group_by_length(kept, lengths, tokens)
        batches += [groups[index] for index in rng.permutation(len(groups))]
        left -= used[-1]
        if left <= 0:
            break
    return batches
