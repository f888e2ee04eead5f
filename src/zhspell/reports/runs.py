"""Finished runs, read from their folders."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from zhspell.errors import UserError, first_line, require
from zhspell.files import fingerprint
from zhspell.training.run_folder import RunFolder, read_json

_REPEATS = ("seed", "data.fold")


@dataclass
class Run:
    path: Path
    settings: dict[str, Any]  # flat, and without those of `repeat`
    repeat: dict[str, int]  # the seed, and any fold
    data: str  # a fingerprint of its files' contents
    metrics: dict[str, float]
    history: list[dict[str, float]]
    curve: list[dict[str, float]]  # the validation scores at each threshold
    answers: list[dict[str, Any]]  # on validation: each source and target, and what the task adds

    @classmethod
    def read(cls, folder: RunFolder) -> Run:
        try:
            record, validation = read_json(folder.record), read_json(folder.validation)
            settings = record["settings"]
            repeat = {key: settings.pop(key) for key in _REPEATS if settings.get(key) is not None}
            return cls(
                path=folder.path,
                settings=settings,
                repeat=repeat,
                data=fingerprint(list(record["checksums"].values())),
                metrics=read_json(folder.metrics),
                history=read_json(folder.history),
                curve=validation["curve"],
                answers=validation["sentences"],
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else first_line(error)
            raise UserError(f"cannot read the run in {folder.path}: {cause}") from error

    @cached_property
    def validation_set(self) -> str:
        return fingerprint([(answer["source"], answer["target"]) for answer in self.answers])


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
