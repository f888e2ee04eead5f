"""Whether a lead in F1 would hold on other sentences."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from zhspell.evaluation.counts import Counts, scores
from zhspell.reports.runs import Run

RESAMPLES = 1000
CONFIDENCE = 0.95


class Difference(NamedTuple):
    observed: float
    low: float
    high: float

    def __str__(self) -> str:
        verdict = "more than" if self.low > 0 else "within"
        return (
            f"The first leads the second by {100 * self.observed:.2f} points "
            f"({CONFIDENCE:.0%} paired bootstrap interval {100 * self.low:+.2f} to "
            f"{100 * self.high:+.2f}): {verdict} what the choice of sentences can explain."
        )


def paired_difference(first: Sequence[Run], second: Sequence[Run], task: str) -> Difference:
    """Mean F1 of `first` less that of `second`, with the same sentences drawn for every run."""
    # (runs, sentences, counts)
    counts = np.array([[s.counts for s in run.sentences] for run in (*first, *second)], float)
    size = counts.shape[1]

    def difference(times_drawn: np.ndarray) -> float:
        f1 = [scores(Counts(*totals))[f"{task}_f1"] for totals in (times_drawn @ counts).tolist()]
        return fmean(f1[: len(first)]) - fmean(f1[len(first) :])

    rng = np.random.default_rng(0)
    draws = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(list(map(difference, draws)), [tail, 1 - tail])
    return Difference(difference(np.ones(size)), float(low), float(high))
