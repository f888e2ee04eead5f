"""Whether a lead in F1 would hold on other validation examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zhspell.reports.focus import Focus
from zhspell.reports.runs import Run

RESAMPLES = 1000
CONFIDENCE = 0.95


class Difference(NamedTuple):
    observed: float
    low: float
    high: float

    def in_words(self, unit: str) -> str:
        verdict = "more than" if self.low > 0 else "within"
        return (
            f"The first leads the second by {100 * self.observed:.2f} points "
            f"({CONFIDENCE:.0%} paired bootstrap interval {100 * self.low:+.2f} to "
            f"{100 * self.high:+.2f}): {verdict} what the choice of {unit}s can explain."
        )


def paired_difference(first: Sequence[Run], second: Sequence[Run], focus: Focus) -> Difference:
    """Mean F1 of `first` less that of `second`, with the same examples drawn for every run."""
    size, rng = len(first[0].answers), np.random.default_rng(0)
    draws = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    times_drawn = np.array([np.ones(size), *draws])

    def mean_f1(runs: Sequence[Run]) -> np.ndarray:
        return np.mean([list(map(focus.f1, times_drawn @ focus.counts(run))) for run in runs], 0)

    observed, *resampled = mean_f1(first) - mean_f1(second)
    tail = (1 - CONFIDENCE) / 2
    return Difference(float(observed), *np.quantile(resampled, [tail, 1 - tail]).tolist())
