"""A labelling run's resolved config, typed and checked."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zhspell.classification.card import ModelSettings
from zhspell.classification.reading import LabelledReader, TableOptions
from zhspell.errors import require, require_share
from zhspell.training.run_settings import OptimizerSettings, RunSettings

BACKBONE_EMBEDDINGS = "bert"


@dataclass
class DataSettings(TableOptions):
    train: str | None = None
    val: str | None = None
    test: str | None = None
    fold: int | None = None
    folds: int = 5
    val_share: float = 0.125
    val_size: int = 2000
    keep_overlap: bool = False
    max_unusable: float = 0.2
    stop_words: str | None = None
    batch_tokens: int = 1024
    workers: int = 0

    def __post_init__(self) -> None:
        require(self.train, "name the training data: data.train=FILE")
        for name in ("val_share", "max_unusable"):
            require_share(f"data.{name}", getattr(self, name))
        for name in ("val_share", "val_size", "batch_tokens"):
            require(getattr(self, name) > 0, f"data.{name} must be above 0")
        require(self.workers >= 0, "data.workers cannot be negative")
        require(self.folds > 1, "data.folds must be 2 or more")
        require(self.fold in (None, *range(self.folds)), f"data.fold is from 0 to {self.folds - 1}")
        require(self.fold is None or not self.test, "with data.test, set data.fold=null")

    def readers(self) -> dict[str, LabelledReader]:
        named = {split: getattr(self, split) for split in ("train", "val", "test")}
        readers = {split: LabelledReader(name, self) for split, name in named.items() if name}
        for split, reader in readers.items():
            require(
                split == "test" or not (reader.public and reader.public.test_only),
                f"{reader.name} is a test set: give it as data.test=",
            )
        return readers


@dataclass
class ThresholdSettings:
    value: Any = "f_beta"
    min_support: int = 10

    def __post_init__(self) -> None:
        if self.value not in ("f_beta", "per_label"):
            require(
                type(self.value) in (int, float),
                f"threshold is f_beta, per_label or a number from 0 to 1, not {self.value}",
            )
            require_share("threshold", self.value)
        require(self.min_support > 0, "threshold.min_support must be above 0")


@dataclass
class SamplingSettings:
    over: float = 0.0
    under: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            require_share(f"sampling.{name}", value)


@dataclass
class NoiseSettings:
    drop: float = 0.0
    swap: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            require_share(f"noise.{name}", value)


@dataclass
class Rates(OptimizerSettings):
    lr: float = 3e-3
    backbone_lr: float = 1e-4

    def peak_lr(self, parameter: str) -> float:
        return self.backbone_lr if parameter.startswith("characters.trunk.") else self.lr


@dataclass(kw_only=True)
class Settings(RunSettings):
    """Mirrors conf/classify/train.yaml."""

    paths = (
        *("data.train", "data.val", "data.test", "data.stop_words"),
        *("model.backbone", "model.embeddings"),
    )

    task: str
    model: ModelSettings
    threshold: ThresholdSettings
    data: DataSettings
    optimizer: Rates
    sampling: SamplingSettings = field(default_factory=SamplingSettings)
    noise: NoiseSettings = field(default_factory=NoiseSettings)

    def input_files(self) -> list[Path]:
        if self.model.estimator:
            require(self.trainer["devices"] == 1, "a baseline runs in one process: trainer=auto")
        vectors = None if self.model.embeddings == BACKBONE_EMBEDDINGS else self.model.embeddings
        own = [Path(name) for name in (self.data.stop_words, vectors) if name]
        for file in own:
            require(file.is_file(), f"no such file: {file}")
        return [reader.file for reader in self.data.readers().values()] + own

    def idle_keys(self) -> list[str]:
        of_networks = ["loss", "optimizer", "sampling", "noise", "budget", "epochs", "validations"]
        return super().idle_keys() + (of_networks if self.model.estimator else [])
