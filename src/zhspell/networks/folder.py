"""A model's folder, apart from its weights. Free of torch, so that an export can be read."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors.numpy import load, save

from zhspell.errors import UserError, first_line, require
from zhspell.tasks import SPELLING, task_of
from zhspell.text.pair_tables import PairTable
from zhspell.text.vocabulary import Vocabulary

FORMAT = 4
SETTINGS_FILE = "zhspell.json"
VOCABULARY_FILE = "vocabulary.json"
WEIGHTS_FILE = "model.safetensors"
EXPORT_FILE = "model.onnx"
TABLE_FILES = {"bigrams": "bigrams.safetensors", "typos": "typos.safetensors"}
LONGEST_WINDOW = 126


@dataclass
class ModelCard:
    """What correcting needs besides the weights."""

    vocabulary: Vocabulary
    threshold: float
    corrects: bool
    window: int  # the most characters that the network reads at once
    networks: list[dict[str, Any]]  # the settings of each; several make an ensemble
    second_pass: bool = False  # format 1 has none
    tables: dict[str, PairTable] = field(default_factory=dict)  # named as in TABLE_FILES

    def write(self, folder: Path) -> None:
        fields = asdict(self)
        tables = fields.pop("tables")
        write_card(folder, fields | {name: name in tables for name in TABLE_FILES})
        for name, table in tables.items():
            (folder / TABLE_FILES[name]).write_bytes(save(table))

    @classmethod
    def read(cls, folder: Path) -> ModelCard:
        with reading_card(folder, SPELLING) as settings:
            tables = [name for name in TABLE_FILES if settings.pop(name, False)]
            card = cls(**settings)
            if not (0 <= card.threshold <= 1 and card.window > 0):
                raise ValueError("the threshold or the window is out of range")
        for name in tables:
            with reading(folder / TABLE_FILES[name]) as file:
                card.tables[name] = PairTable(**load(file.read_bytes()))
        return card


def write_card(folder: Path, fields: dict[str, Any]) -> None:
    settings = {"format": FORMAT, **fields}
    vocabulary = settings.pop("vocabulary")
    (folder / SETTINGS_FILE).write_text(json.dumps(settings, indent=2), encoding="utf-8")
    (folder / VOCABULARY_FILE).write_text(json.dumps(vocabulary), encoding="utf-8")


@contextmanager
def reading_card(folder: Path, task: str) -> Iterator[dict[str, Any]]:
    """The fields that `write_card` was given, if they are those of a model for `task`."""
    with reading(folder / VOCABULARY_FILE) as file:
        saved = json.loads(file.read_bytes())
        vocabulary = None if saved is None else Vocabulary(**saved)
    with reading(folder / SETTINGS_FILE) as file:
        settings = json.loads(file.read_bytes())
        version, own = settings.pop("format"), task_of(settings)
        require(
            version <= FORMAT,
            f"{folder} has model format {version} and this zhspell reads up to {FORMAT}: "
            "upgrade zhspell",
        )
        command = "correct" if own == SPELLING else own
        require(own == task, f"{folder} is a model for another job: use `zhspell {command}`")
        yield settings | {"vocabulary": vocabulary}


@contextmanager
def reading(file: Path) -> Iterator[Path]:
    """Turn whatever a missing or damaged part of a model raises into one line."""
    require(file.is_file(), f"the model is incomplete: {file} is missing")
    try:
        yield file
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"the model is damaged: {file}: {first_line(error)}") from error


def find_model(location: str | Path) -> Path | None:
    """The folder of our model at `location`, or None for what may be a Hugging Face model."""
    path = Path(location).expanduser()
    for folder in (path, path / "model"):
        if any((folder / name).exists() for name in (SETTINGS_FILE, VOCABULARY_FILE)):
            return folder
    if path.exists():
        require(
            (path / "config.json").exists(),
            f"{path} holds no model: give a finished run, an export or a Hugging Face model",
        )
    else:
        # A mistyped path should not be sent to the Hub as a name.
        is_name = len(path.parts) in (1, 2) and not Path(path.parts[0]).exists()
        require(is_name and not str(location).startswith("."), f"no such model folder: {path}")
    return None
