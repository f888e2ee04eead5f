"""Runs gathered over their seeds, and ranked on validation."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from zhspell.data.gold import CAVEATS
from zhspell.files import fingerprint
from zhspell.reports.bootstrap import Difference, paired_difference
from zhspell.reports.differences import ABSENT, differences
from zhspell.reports.runs import Run, find_runs

_SYMBOLS = dict(zip(CAVEATS, "†‡", strict=True))


@dataclass
class Variant:
    """Runs that differ only in their seed."""

    rank: int
    settings: dict[str, str]  # those that differ between variants
    runs: list[Run]

    @property
    def label(self) -> str:
        shown = [f"{key}={value}" for key, value in self.settings.items() if value != ABSENT]
        return " ".join(shown) or f"model={self.runs[0].settings['model']}"

    def values(self, metric: str) -> list[float]:
        return [run.metrics[metric] for run in self.runs if metric in run.metrics]

    def marks(self, split: str) -> str:
        """The symbols of the caveats on its scores."""
        return "".join(_SYMBOLS[mark] for mark in CAVEATS if self.values(f"{split}/{mark}"))


@dataclass
class Comparison:
    variants: list[Variant]  # the best first
    task: str  # detection or correction
    left_out: list[str]

    @property
    def metric(self) -> str:
        return f"val/{self.task}_f1"

    @property
    def best_run(self) -> Run:
        return max(self.variants[0].runs, key=lambda run: run.metrics[self.metric])

    @cached_property
    def shares_validation(self) -> bool:
        return len({variant.runs[0].validation_set for variant in self.variants}) == 1

    @cached_property
    def lead(self) -> Difference | None:
        """Of the first variant over the second, where their sentences can be paired."""
        if len(self.variants) < 2 or not self.shares_validation:
            return None
        return paired_difference(self.variants[0].runs, self.variants[1].runs, self.task)

    def marks(self, split: str) -> str:
        return "".join(sorted({symbol for v in self.variants for symbol in v.marks(split)}))

    @property
    def basis(self) -> str:
        reason = ", as a detector is among the runs" if self.task == "detection" else ""
        return (
            f"Ranked by {self.task} F1 on validation{reason}. Scores are strict and by sentence, "
            "in percent: the mean ± the standard deviation over seeds."
        )

    @property
    def warnings(self) -> list[str]:
        used = self.marks("val") + self.marks("test")
        lines = [
            f"{_SYMBOLS[mark]} Scored on {text}: real text will score otherwise."
            for mark, text in CAVEATS.items()
            if _SYMBOLS[mark] in used
        ]
        if not self.shares_validation:
            lines.append(
                "These runs have different validation sets, so their scores do not compare "
                "and there is no paired interval."
            )
        return lines + [f"Left out: {line}." for line in self.left_out]


def compare(paths: Iterable[Path]) -> Comparison:
    runs, left_out = find_runs(paths)
    task = "correction" if all(run.corrects for run in runs) else "detection"
    over_seeds = defaultdict(list)
    for run in runs:
        over_seeds[fingerprint([run.settings, run.data, run.validation_set])].append(run)
    ranked = sorted(
        over_seeds.values(), key=lambda seeds: -fmean(r.metrics[f"val/{task}_f1"] for r in seeds)
    )
    shown = differences([seeds[0].settings for seeds in ranked])
    if len(set(map(fingerprint, shown))) < len(shown):  # a file changed between the runs
        shown = [
            s | {"checksum": seeds[0].data[:6]} for s, seeds in zip(shown, ranked, strict=True)
        ]
    variants = [Variant(i + 1, shown[i], seeds) for i, seeds in enumerate(ranked)]
    return Comparison(variants, task, left_out)
