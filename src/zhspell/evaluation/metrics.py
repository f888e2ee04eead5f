"""The scores as a torchmetrics metric, which sums its counts across devices."""

from collections.abc import Sequence

import numpy as np
import torch
from torchmetrics import Metric

from zhspell.evaluation.counts import Counts, count_by_threshold, scores
from zhspell.text.edits import Correction

# Characters are binned by the logit of their score, which keeps the tiny scores apart.
_RANK_EDGES = 1 / (1 + np.exp(-np.linspace(-20, 12, 2000)))


class SpellingScores(Metric):
    """Every score at every threshold, from edits proposed at the lowest one."""

    full_state_update = False
    counts: torch.Tensor
    histogram: torch.Tensor

    def __init__(self, thresholds: Sequence[float], corrects: bool) -> None:
        super().__init__()
        self.thresholds = np.array(thresholds)
        self.corrects = corrects
        shapes = {
            "counts": (len(thresholds), len(Counts._fields)),
            "histogram": (2, len(_RANK_EDGES) + 1),  # right and wrong characters, by score
        }
        for name, shape in shapes.items():
            self.add_state(name, torch.zeros(shape, dtype=torch.long), dist_reduce_fx="sum")

    def update(self, proposal: Correction, target: str, character_scores: np.ndarray) -> None:
        """`character_scores` has the best edit's score for each character, or -1 for none."""
        counts = count_by_threshold(proposal.source, target, proposal.edits, self.thresholds)
        self.counts += torch.from_numpy(counts).to(self.device)
        if len(target) == len(proposal.source):
            wrong = np.array([a != b for a, b in zip(proposal.source, target, strict=True)], int)
            kept = (character_scores >= 0) | (wrong > 0)
            bins = np.stack([wrong[kept], _RANK_EDGES.searchsorted(character_scores[kept])])
            indices = tuple(torch.from_numpy(bins).to(self.device))
            self.histogram.index_put_(indices, self.histogram.new_ones(()), accumulate=True)

    def compute(self) -> dict[float, dict[str, float]]:
        ranking = self._ranking_scores()
        return {
            float(threshold): scores(Counts(*counts), self.corrects) | ranking
            for threshold, counts in zip(self.thresholds, self.counts.tolist(), strict=True)
        }

    def _ranking_scores(self) -> dict[str, float]:
        right, wrong = self.histogram.flip(1).cpu().numpy()
        if not (right.any() and wrong.any()):
            return {}
        hits, alarms = wrong.cumsum(), right.cumsum()
        precision = hits / np.maximum(hits + alarms, 1)
        return {
            "char_detection_roc_auc": float(right @ (hits - wrong / 2) / hits[-1] / alarms[-1]),
            "char_detection_average_precision": float(wrong @ precision / hits[-1]),
        }
