"""The report's focus on spelling runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zhspell.evaluation.counts import Counts, scores
from zhspell.reports.focus import Focus
from zhspell.reports.mistakes import confusions, corrects, mistakes_by_kind, sentences_of
from zhspell.reports.runs import Run

CONFUSIONS_SHOWN = 15
MISTAKES_SHOWN = 100  # of each kind


def focus_on(runs: Sequence[Run]) -> Focus:
    all_correct = all(map(corrects, runs))
    score = "correction" if all_correct else "detection"
    reason = "" if all_correct else ", as a detector is among the runs"
    return Focus(
        score=score,
        rates=score,
        basis=f"Ranked by {score} F1 on validation{reason}. Scores are strict and by sentence, "
        "in percent: the mean ± the standard deviation over seeds.",
        unit="sentence",
        other_f1=[] if all_correct else ["correction"],
        beside={
            f"{score}_precision": "precision",
            f"{score}_recall": "recall",
            "false_positive_rate": "FPR",
        },
        counts=lambda run: np.array([sentence.counts for sentence in sentences_of(run)]),
        f1=lambda totals: scores(Counts(*totals.tolist()))[f"{score}_f1"],
        template="reports/spelling.html",
        details=_details,
    )


def _details(run: Run) -> dict[str, Any]:
    return {
        "confusions": confusions(run).most_common(CONFUSIONS_SHOWN),
        "mistakes": mistakes_by_kind(run),
        "mistakes_shown": MISTAKES_SHOWN,
    }
