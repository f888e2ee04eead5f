"""The scores as a torchmetrics metric, which sums its counts across devices."""

from collections.abc import Sequence

import numpy as np
import torch
from torchmetrics import Metric

from zhspell.evaluation.counts import Counts, count_by_threshold, scores
from zhspell.evaluation.ranking import HISTOGRAM_SHAPE, ranking_scores, score_histogram
from zhspell.text.edits import Correction


class SpellingScores(Metric):
    """Every score at every threshold, from edits proposed at the lowest one."""

    full_state_update = False
    counts: torch.Tensor
    histogram: torch.Tensor

    def __init__(self, thresholds: Sequence[float], corrects: bool) -> None:
        super().__init__()
        self.thresholds = np.array(thresholds)
        self.corrects = corrects
        shapes = {"counts": (len(thresholds), len(Counts._fields)), "histogram": HISTOGRAM_SHAPE}
        for name, shape in shapes.items():
            self.add_state(name, torch.zeros(shape, dtype=torch.long), dist_reduce_fx="sum")

    def update(self, proposal: Correction, target: str, character_scores: np.ndarray) -> None:
        """`character_scores` has the best edit's score for each character, or -1 for none."""
        counts = count_by_threshold(proposal.source, target, proposal.edits, self.thresholds)
        histogram = score_histogram(proposal.source, target, character_scores)
        self.counts += torch.from_numpy(counts).to(self.device)
        self.histogram += torch.from_numpy(histogram).to(self.device)

    def compute(self) -> dict[float, dict[str, float]]:
        ranking = ranking_scores(self.histogram.cpu().numpy())
        return {
            float(threshold): scores(Counts(*counts), self.corrects) | ranking
            for threshold, counts in zip(self.thresholds, self.counts.tolist(), strict=True)
        }
