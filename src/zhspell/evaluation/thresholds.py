"""Choosing the score that an edit must reach."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from zhspell.errors import require, require_share
from zhspell.evaluation.counts import f_beta

GRID = (*(step / 100 for step in range(1, 100)), 0.995, 0.998, 0.999, 0.9999, 1.0)

# Threshold -> the scores at it.
type Curve = Mapping[float, Mapping[str, float]]


@dataclass
class ThresholdSettings:
    value: Any = "f_beta"  # a number, or the rule that tunes one: f_beta or max_fpr
    beta: float = 1.0
    max_fpr: float = 0.05

    def __post_init__(self) -> None:
        require(
            self.value in ("f_beta", "max_fpr") or type(self.value) in (int, float),
            f"threshold is f_beta, max_fpr or a number from 0 to 1, not {self.value}",
        )
        require_share("threshold", 0 if isinstance(self.value, str) else self.value)
        require_share("threshold.max_fpr", self.max_fpr)
        require(self.beta > 0, "beta must be above 0")

    @property
    def grid(self) -> list[float]:
        """The thresholds to count at."""
        return sorted({*GRID} if isinstance(self.value, str) else {*GRID, float(self.value)})

    def choose(self, curve: Curve) -> float:
        if self.value == "f_beta":
            return best_threshold({t: objective(scores, self.beta) for t, scores in curve.items()})
        if self.value == "max_fpr":
            allowed = [t for t in curve if curve[t]["false_positive_rate"] <= self.max_fpr]
            return best_threshold(
                {t: headline(curve[t], "recall") for t in allowed or [max(curve)]}
            )
        return float(self.value)


def objective(scores: Mapping[str, float], beta: float) -> float:
    """Strict sentence-level F-beta: of correction, or of detection for a detector."""
    return f_beta(headline(scores, "precision"), headline(scores, "recall"), beta)


def headline(scores: Mapping[str, float], name: str) -> float:
    return scores.get(f"correction_{name}", scores[f"detection_{name}"])


def best_threshold(merit: Mapping[float, float]) -> float:
    """The middle one of the best thresholds, which is the furthest from a cliff."""
    values = np.array(list(merit.values()))
    tied = list(compress(merit, np.isclose(values, values.max())))
    return tied[len(tied) // 2]
