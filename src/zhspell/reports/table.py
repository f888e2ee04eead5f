"""The ranked table: its cells, and its form in a terminal."""

from statistics import fmean, stdev
from typing import NamedTuple

from zhspell.reports.comparison import Comparison, Variant
from zhspell.reports.differences import ABSENT
from zhspell.text.tables import aligned


class Score(NamedTuple):
    mean: str
    spread: str = ""
    marks: str = ""

    def __str__(self) -> str:
        return f"{self.mean}{self.spread}{self.marks}"


class Column(NamedTuple):
    split: str
    title: str
    cells: list[Score]


def score_columns(comparison: Comparison) -> list[Column]:
    """The ranking score first. A column that no run has a figure for is left out."""
    focus = comparison.focus
    first, *others = ((f"{name}_f1", f"{name} F1") for name in (focus.score, *focus.other_f1))
    beside = focus.beside | {"threshold": "threshold"}
    titles = {"val": [first, *beside.items(), *others], "test": [first, *others]}
    return [
        Column(split, title, [_score(variant, split, name) for variant in comparison.variants])
        for split in titles
        for name, title in titles[split]
        if any(variant.values(f"{split}/{name}") for variant in comparison.variants)
    ]


def as_text(comparison: Comparison) -> str:
    variants = comparison.variants
    columns = [
        ["", "#", *(str(variant.rank) for variant in variants)],
        *(["", key, *(v.settings[key] for v in variants)] for key in variants[0].settings),
        ["", "runs", *(str(len(variant.runs)) for variant in variants)],
        *([c.split, c.title, *map(str, c.cells)] for c in score_columns(comparison)),
    ]
    rows = aligned(zip(*columns, strict=True))
    lead = [comparison.lead_in_words] if comparison.lead else []
    best = f"Best run: {comparison.best_run.path}"
    return "\n".join([comparison.focus.basis, "", *rows, "", *lead, *comparison.warnings, best])


def _score(variant: Variant, split: str, name: str) -> Score:
    values = variant.values(f"{split}/{name}")
    if not values:
        return Score(ABSENT)
    if name == "threshold":  # the grid is finer near 1
        return Score(format(fmean(values), ".2f" if fmean(values) <= 0.99 else ".4f"))
    mean = f"{100 * fmean(values):.2f}"
    if not name.endswith("_f1"):
        return Score(mean)
    spread = f" ± {100 * stdev(values):.2f}" if len(values) > 1 else ""
    return Score(mean, spread, variant.marks(split))
