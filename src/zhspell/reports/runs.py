"""Finished runs, read from their folders."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from zhspell.errors import UserError, first_line, require
from zhspell.evaluation.counts import Changes, Counts, changes_between, count
from zhspell.files import fingerprint
from zhspell.training.run_folder import RunFolder, read_json


class Sentence(NamedTuple):
    """A validation sentence, and what a run changed in it."""

    source: str
    target: str
    predicted: Changes

    @property
    def truth(self) -> Changes:
        return changes_between(self.source, self.target)

    @property
    def counts(self) -> Counts:
        return count(self.truth, self.predicted)


@dataclass
class Run:
    path: Path
    settings: dict[str, Any]  # flat, and without the seed
    seed: int
    data: str  # a fingerprint of its files' contents
    metrics: dict[str, float]
    history: list[dict[str, float]]
    curve: list[dict[str, float]]  # the validation scores at each threshold
    sentences: list[Sentence]

    @classmethod
    def read(cls, folder: RunFolder) -> "Run":
        try:
            record, validation = read_json(folder.record), read_json(folder.validation)
            return cls(
                path=folder.path,
                settings={key: v for key, v in record["settings"].items() if key != "seed"},
                seed=record["settings"]["seed"],
                data=fingerprint(list(record["checksums"].values())),
                metrics=read_json(folder.metrics),
                history=read_json(folder.history),
                curve=validation["curve"],
                sentences=list(map(_sentence, validation["sentences"])),
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else first_line(error)
            raise UserError(f"cannot read the run in {folder.path}: {cause}") from error

    @property
    def corrects(self) -> bool:
        return "val/correction_f1" in self.metrics

    @property
    def validation_set(self) -> str:
        return fingerprint([(sentence.source, sentence.target) for sentence in self.sentences])


def find_runs(paths: Iterable[Path]) -> tuple[list[Run], list[str]]:
    """The finished runs at or below `paths`, and a line on each thing that was left out."""
    folders: dict[Path, RunFolder] = {}
    left_out = []
    for path in paths:
        require(path.exists(), f"{path} does not exist")
        records = sorted(path.rglob(RunFolder(path).record.name))
        folders |= {record.parent.resolve(): RunFolder(record.parent) for record in records}
        if not records:
            left_out.append(f"{path} holds no run")
    left_out += [f"{f.path} is unfinished" for f in folders.values() if not f.metrics.exists()]
    runs = [Run.read(folder) for folder in folders.values() if folder.metrics.exists()]
    require(runs, f"no finished run to report on: {'; '.join(left_out)}")
    return runs, left_out


def _sentence(saved: dict[str, Any]) -> Sentence:
    predicted = {edit["start"]: edit["replacement"] for edit in saved["edits"]}
    return Sentence(saved["source"], saved["target"], predicted)
