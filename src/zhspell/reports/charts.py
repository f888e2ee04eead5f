"""The page's charts as points. The templates draw them."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from zhspell.reports.axes import Axis
from zhspell.reports.comparison import Comparison, Variant
from zhspell.reports.runs import Run

_LOSSES_AVERAGED = 5
_LOWEST_LOSS = 1e-6  # a logarithmic axis has no place for 0

type Points = Sequence[Sequence[float]]


class Line(NamedTuple):
    variant: Variant
    points: Points
    dots: Points


class Chart(NamedTuple):
    title: str
    x_title: str
    x: Axis
    y: Axis
    lines: list[Line]


def learning_curves(comparison: Comparison) -> list[Chart]:
    """The axis is logarithmic, as a detector reads many times the text that a corrector does."""

    def f1(run: Run) -> Points:
        return [(x, 100 * y) for x, y in _logged(run, comparison.metric)]

    scores = [Line(v, points, points) for v in comparison.variants if (points := _mean(v, f1))]
    losses = [Line(v, points, []) for v in comparison.variants if (points := _mean(v, _loss))]
    title = f"Validation {comparison.focus.score} F1{comparison.marks('val')}"
    return [
        Chart(name, "characters trained on", Axis.log(_xs(lines)), y_axis(_ys(lines)), lines)
        for name, lines, y_axis in (
            (title, scores, Axis.linear),
            ("Training loss, smoothed", losses, Axis.log),
        )
        if lines
    ]


def threshold_curves(comparison: Comparison) -> list[Chart]:
    charts = []
    for name in ("precision", "recall"):
        lines = [_against_threshold(v, comparison.focus.rates, name) for v in comparison.variants]
        title = f"Validation {comparison.focus.rates} {name}{comparison.marks('val')}"
        charts.append(
            Chart(title, "threshold", Axis.linear([0, 1]), Axis.linear(_ys(lines)), lines)
        )
    return charts


def _against_threshold(variant: Variant, rates: str, name: str) -> Line:
    def curve(run: Run) -> Points:
        # Where nothing is found, a precision of 0 is only a convention.
        return [
            (at["threshold"], 100 * at[f"{rates}_{name}"] if at[f"{rates}_recall"] else math.nan)
            for at in run.curve
        ]

    points, chosen = _mean(variant, curve), fmean(variant.values("val/threshold"))
    nearest = sorted(points, key=lambda point: abs(point[0] - chosen))[:1]
    return Line(variant, points, nearest)


def _loss(run: Run) -> Points:
    logged = _logged(run, "train/loss")
    losses = [max(loss, _LOWEST_LOSS) for _, loss in logged]
    return [
        (characters, fmean(losses[max(0, end - _LOSSES_AVERAGED) : end]))
        for end, (characters, _) in enumerate(logged, 1)
    ]


def _logged(run: Run, metric: str) -> Points:
    return [(point["characters"], point[metric]) for point in run.history if metric in point]


def _mean(variant: Variant, points_of: Callable[[Run], Points]) -> Points:
    """Over the seeds, as far as the shortest run goes."""
    by_step = zip(*map(points_of, variant.runs), strict=False)
    means = (np.mean(seeds, axis=0).tolist() for seeds in by_step)
    return [(x, y) for x, y in means if not math.isnan(y)]


def _xs(lines: list[Line]) -> list[float]:
    return [x for line in lines for x, _ in line.points]


def _ys(lines: list[Line]) -> list[float]:
    return [y for line in lines for _, y in line.points]
