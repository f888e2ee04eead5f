"""Runs gathered over their seeds, and ranked on validation."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from zhspell.data.gold import CAVEATS
from zhspell.errors import require
from zhspell.files import fingerprint
from zhspell.reports.bootstrap import Difference, paired_difference
from zhspell.reports.differences import ABSENT, differences
from zhspell.reports.focus import Focus
from zhspell.reports.runs import Run, find_runs
from zhspell.tasks import task_of, task_part

_SYMBOLS = dict(zip(CAVEATS, "†‡§", strict=True))


@dataclass
class Variant:
    """Runs that differ only in their seed or fold."""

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
    focus: Focus
    left_out: list[str]

    @property
    def metric(self) -> str:
        return f"val/{self.focus.score}_f1"

    @property
    def best_run(self) -> Run:
        return max(self.variants[0].runs, key=lambda run: run.metrics[self.metric])

    @cached_property
    def shares_validation(self) -> bool:
        return len({frozenset(r.validation_set for r in v.runs) for v in self.variants}) == 1

    @cached_property
    def lead(self) -> Difference | None:
        """Of the first variant over the second, where their examples can be paired."""
        sets = {run.validation_set for variant in self.variants for run in variant.runs}
        if len(self.variants) < 2 or len(sets) > 1:
            return None
        return paired_difference(self.variants[0].runs, self.variants[1].runs, self.focus)

    @property
    def lead_in_words(self) -> str:
        return f"{self.lead.in_words(self.focus.unit)}{self.marks('val')}" if self.lead else ""

    def marks(self, split: str) -> str:
        return "".join(sorted({symbol for v in self.variants for symbol in v.marks(split)}))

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
    require(
        len({task_of(run.settings) for run in runs}) == 1,
        "some of these runs correct spelling and some label texts: report on each kind alone",
    )
    focus: Focus = task_part(runs[0].settings, "focus_on")(runs)
    metric = f"val/{focus.score}_f1"
    over_seeds = defaultdict(list)
    for run in runs:
        validation = None if "data.fold" in run.repeat else run.validation_set
        over_seeds[fingerprint([run.settings, run.data, validation])].append(run)
    ranked = sorted(over_seeds.values(), key=lambda seeds: -fmean(r.metrics[metric] for r in seeds))
    shown = differences([seeds[0].settings for seeds in ranked])
    if len(set(map(fingerprint, shown))) < len(shown):  # a file changed between the runs
        shown = [
            s | {"checksum": seeds[0].data[:6]} for s, seeds in zip(shown, ranked, strict=True)
        ]
    variants = [Variant(i + 1, shown[i], seeds) for i, seeds in enumerate(ranked)]
    return Comparison(variants, focus, left_out)
