"""A run's folder: its files, and what they say of its state."""

import csv
import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from zhspell.data.gold import count_reasons
from zhspell.data.reading import Skipped
from zhspell.files import staged


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def config(self) -> Path:
        return self.path / "config.yaml"

    @property
    def record(self) -> Path:
        """Versions, checksums of the data, and the id that loggers know the run by."""
        return self.path / "run.json"

    @property
    def best(self) -> Path:
        return self.path / "checkpoints" / "best.ckpt"

    @property
    def last(self) -> Path:
        return self.path / "checkpoints" / "last.ckpt"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def skipped(self) -> Path:
        return self.path / "skipped.tsv"

    @property
    def history(self) -> Path:
        return self.path / "history.json"

    @property
    def validation(self) -> Path:
        """Scores at each threshold, and every sentence with its edits."""
        return self.path / "validation.json"

    @property
    def metrics(self) -> Path:
        """Written last: a run that has it is finished."""
        return self.path / "metrics.json"

    @property
    def as_argument(self) -> str:
        """The path as a user would type it here."""
        inside = self.path.is_relative_to(Path.cwd())
        return shlex.quote(str(self.path.relative_to(Path.cwd()) if inside else self.path))

    def list_skipped(self, listed: Mapping[str, Sequence[Skipped]]) -> list[str]:
        """Write down the rows under what became of them, and give a line on each outcome."""
        if table := [(*row, what) for what, rows in listed.items() for row in rows]:
            with self.skipped.open("w", encoding="utf-8", newline="") as file:
                header = "file", "line", "reason", "outcome"
                csv.writer(file, "excel-tab").writerows([header, *table])
        return [
            f"{len(rows):,} {what} ({count_reasons(rows)}), from line {rows[0].line}; "
            f"see {self.skipped}"
            for what, rows in listed.items()
            if rows
        ]

    def read_config(self) -> dict[str, Any]:
        return yaml.safe_load(self.config.read_bytes())

    def write_config(self, config: dict[str, Any]) -> None:
        with staged(self.config) as draft:
            draft.write_bytes(
                yaml.safe_dump(config, allow_unicode=True, sort_keys=False, encoding="utf-8")
            )


def read_json(file: Path) -> Any:
    return json.loads(file.read_bytes())


def flatten(config: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Settings under the keys that users type: `model`, `lambda`, `optimizer.lr`."""
    flat: dict[str, Any] = {}
    for key, value in config.items():
        name = prefix if prefix and key in ("name", "value") else f"{prefix}.{key}".lstrip(".")
        flat |= flatten(value, name) if isinstance(value, dict) else {name: value}
    return flat
