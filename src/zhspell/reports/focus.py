"""What a report makes of one task's runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from zhspell.reports.runs import Run


@dataclass
class Focus:
    score: str  # runs are ranked by f"val/{score}_f1"
    rates: str  # and drawn by f"{rates}_precision" and f"{rates}_recall"
    basis: str  # says so to the reader
    unit: str  # what a validation set is made of
    other_f1: list[str]
    beside: dict[str, str]  # further validation scores, with their titles
    counts: Callable[[Run], np.ndarray]  # (units, any), which add up
    f1: Callable[[np.ndarray], float]  # from their sums
    template: str  # of the best run's section: a package, a slash and a file of its templates
    details: Callable[[Run], dict[str, Any]]  # what that shows
