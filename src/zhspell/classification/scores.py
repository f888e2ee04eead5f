"""Scores by label and over all labels, and the thresholds that make the most of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from zhspell.classification.classifier import on_offer
from zhspell.classification.settings import ThresholdSettings
from zhspell.evaluation.thresholds import GRID, best_threshold

_THRESHOLDS = np.array([0.001, 0.002, 0.005, *GRID])  # a rare label's scores may all be low


def indicators(label_sets: Sequence[Sequence[str]], labels: Sequence[str]) -> np.ndarray:
    """(texts, labels): whether the text has the label."""
    columns = {label: index for index, label in enumerate(labels)}
    table = np.zeros((len(label_sets), len(labels)), bool)
    for row, names in zip(table, label_sets, strict=True):
        row[[columns[name] for name in names]] = True
    return table


def rates(counts: np.ndarray, beta: float) -> dict[str, np.ndarray]:
    """From hits, times given and support, which are the first axis of `counts`."""
    hits, given, support = counts
    return {
        "precision": hits / np.maximum(given, 1),
        "recall": hits / np.maximum(support, 1),
        "f1": 2 * hits / np.maximum(given + support, 1),
        "f_beta": (1 + beta**2) * hits / np.maximum(given + beta**2 * support, 1e-12),
    }


def averages(counts: np.ndarray, beta: float = 1.0) -> dict[str, float]:
    """From (3, labels) counts. Macro is over the labels with support, and `mean` is of the two."""
    micro, by_label = rates(counts.sum(1), beta), rates(counts[:, counts[2] > 0], beta)
    scores = {f"micro_{name}": float(value) for name, value in micro.items()}
    scores |= {f"macro_{name}": float(v.sum() / max(1, len(v))) for name, v in by_label.items()}
    for name in ("f1", "f_beta"):
        scores[f"mean_{name}"] = (scores[f"micro_{name}"] + scores[f"macro_{name}"]) / 2
    return scores


def count_by_text(given: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """(texts, 3, labels)"""
    return np.stack([given & truth, given, truth], axis=1)


@dataclass
class Outcome:
    """A model's scores on a set, before thresholds. Both tables are (texts, labels)."""

    scores: np.ndarray
    truth: np.ndarray  # has further columns for labels that the model never saw
    exclusive: bool
    beta: float

    @cached_property
    def curve(self) -> dict[float, dict[str, float]]:
        """The scores at each threshold that all labels might share."""
        by_threshold = zip(_THRESHOLDS.tolist(), self._counts.swapaxes(0, 1), strict=True)
        return {threshold: averages(counts, self.beta) for threshold, counts in by_threshold}

    @property
    def best_objective(self) -> float:
        thresholds = self.thresholds(self.shared_threshold(ThresholdSettings()))
        return self.averages(thresholds)["mean_f_beta"]

    def shared_threshold(self, settings: ThresholdSettings) -> float:
        if not isinstance(settings.value, str):
            return float(settings.value)
        if self.exclusive:
            return 0.0
        return best_threshold({t: scores["mean_f_beta"] for t, scores in self.curve.items()})

    def choose_thresholds(self, settings: ThresholdSettings) -> np.ndarray:
        """One for each label."""
        thresholds = self.thresholds(self.shared_threshold(settings))
        if settings.value == "per_label" and not self.exclusive:
            merits = rates(self._counts, self.beta)["f_beta"]
            support = self.truth.sum(0)[: self.scores.shape[1]]
            for label in np.flatnonzero(support >= settings.min_support):
                if merits[:, label].any():
                    by_threshold = dict(zip(_THRESHOLDS, merits[:, label], strict=True))
                    thresholds[label] = best_threshold(by_threshold)
        return thresholds

    def thresholds(self, shared: float) -> np.ndarray:
        return np.full(self.truth.shape[1], shared)

    def given(self, thresholds: np.ndarray) -> np.ndarray:
        return self._offered >= thresholds

    def averages(self, thresholds: np.ndarray) -> dict[str, float]:
        given = self.given(thresholds)
        scores = averages(count_by_text(given, self.truth).sum(0), self.beta)
        return scores | {"accuracy": float((given == self.truth).all(1).mean())}

    def by_label(self, thresholds: np.ndarray) -> list[dict[str, float | None]]:
        counts = count_by_text(self.given(thresholds), self.truth).sum(0)
        columns = {"support": counts[2], **rates(counts, self.beta)}
        return [
            {name: column[label].item() for name, column in columns.items()} | {"roc_auc": area}
            for label, area in enumerate(self._areas)
        ]

    def ranking_scores(self) -> dict[str, float]:
        """Left out where the set has only one class."""
        areas = [area for area in self._areas if area is not None]
        micro = _roc_auc(self._widened(self.scores).ravel(), self.truth.ravel())
        found = {"micro_roc_auc": micro, "macro_roc_auc": float(np.mean(areas)) if areas else None}
        return {name: value for name, value in found.items() if value is not None}

    @cached_property
    def _areas(self) -> list[float | None]:
        return list(map(_roc_auc, self._widened(self.scores).T, self.truth.T, strict=True))

    @cached_property
    def _offered(self) -> np.ndarray:
        return self._widened(on_offer(self.scores, self.exclusive))

    def _widened(self, scores: np.ndarray) -> np.ndarray:
        unseen = self.truth.shape[1] - scores.shape[1]
        return np.pad(scores, [(0, 0), (0, unseen)], constant_values=-1)

    @cached_property
    def _counts(self) -> np.ndarray:
        """(3, thresholds, labels)"""
        counts = np.empty((3, len(_THRESHOLDS), self.truth.shape[1]), np.int64)
        for label, (scores, truth) in enumerate(zip(self._offered.T, self.truth.T, strict=True)):
            for row, among in enumerate((scores[truth], scores)):
                counts[row, :, label] = len(among) - np.sort(among).searchsorted(_THRESHOLDS)
        counts[2] = self.truth.sum(0)
        return counts


def _roc_auc(scores: np.ndarray, truth: np.ndarray) -> float | None:
    """The chance that a positive outscores a negative, with ties as a half."""
    positives, negatives = scores[truth], np.sort(scores[~truth])
    if not (len(positives) and len(negatives)):
        return None
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean() / 2 / len(negatives))
