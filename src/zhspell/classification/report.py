"""The report's focus on labelling runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zhspell.classification.scores import averages, count_by_text, indicators
from zhspell.reports.focus import Focus
from zhspell.reports.runs import Run
from zhspell.training.run_folder import read_json

LABELS_FILE = "labels.json"
MISTAKES_SHOWN = 100


def focus_on(runs: Sequence[Run]) -> Focus:
    answers = (answer for run in runs for answer in run.answers)
    labels = sorted({label for a in answers for label in a["target"] + a["output"]})

    def counts(run: Run) -> np.ndarray:
        sides = (
            indicators([a[side] for a in run.answers], labels) for side in ("output", "target")
        )
        return count_by_text(*sides).reshape(len(run.answers), -1)

    return Focus(
        score="mean",
        rates="micro",
        basis="Ranked by the mean of micro and macro F1 on validation. Scores are in percent: "
        "the mean ± the standard deviation over seeds and folds.",
        unit="text",
        other_f1=["micro", "macro"],
        beside={},
        counts=counts,
        f1=lambda totals: averages(totals.reshape(3, -1))["mean_f1"],
        template="classification/labels.html",
        details=_details,
    )


def _details(run: Run) -> dict[str, Any]:
    return {
        "labels": read_json(run.path / LABELS_FILE),
        "shaded": [answer for answer in run.answers if "attention" in answer],
        "mistakes": [answer for answer in run.answers if answer["output"] != answer["target"]],
        "mistakes_shown": MISTAKES_SHOWN,
    }
