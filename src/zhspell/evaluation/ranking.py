"""How well scores rank wrong characters above right ones, from histograms that add up."""

import numpy as np

# Even steps in the logit keep the many tiny scores apart.
_EDGES = 1 / (1 + np.exp(-np.linspace(-20, 12, 2000)))
HISTOGRAM_SHAPE = (2, len(_EDGES) + 1)


def score_histogram(source: str, target: str, scores: np.ndarray) -> np.ndarray:
    """Right and wrong characters by score. A right one that no edit could touch is left out."""
    histogram = np.zeros(HISTOGRAM_SHAPE, np.int64)
    if len(source) == len(target):
        wrong = np.array([a != b for a, b in zip(source, target, strict=True)], np.int64)
        kept = (scores >= 0) | (wrong > 0)
        np.add.at(histogram, (wrong[kept], _EDGES.searchsorted(scores[kept])), 1)
    return histogram


def ranking_scores(histogram: np.ndarray) -> dict[str, float]:
    right, wrong = histogram[:, ::-1]
    if not (right.any() and wrong.any()):
        return {}
    hits, alarms = wrong.cumsum(), right.cumsum()
    precision = hits / np.maximum(hits + alarms, 1)
    return {
        "char_detection_roc_auc": float(right @ (hits - wrong / 2) / hits[-1] / alarms[-1]),
        "char_detection_average_precision": float(wrong @ precision / hits[-1]),
    }
