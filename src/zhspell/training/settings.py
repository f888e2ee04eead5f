"""A spelling run's resolved config, typed and checked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from zhspell.data.settings import DataSettings, SamplingSettings, open_readers
from zhspell.data.synthesis import SynthesisSettings
from zhspell.errors import require, require_share
from zhspell.evaluation.thresholds import ThresholdSettings
from zhspell.networks.folder import WEIGHTS_FILE, find_model
from zhspell.networks.settings import NetworkSettings
from zhspell.training.run_settings import OptimizerSettings, RunSettings

_ADAPTER_LR_FACTOR = 10  # a change of low rank moves the weights that much less


@dataclass
class ModelSettings(NetworkSettings):
    """The network, and how much of it training changes."""

    backbone: str = "google-bert/bert-base-chinese"
    freeze_embeddings: bool = True
    frozen_share: float = 0.0
    adapter_rank: int = 0
    hide: float = 0.0
    bigram_weight: float = 0.0
    typo_bonus: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_share("model.frozen_share", self.frozen_share)
        require_share("model.hide", self.hide)
        require(0 <= self.adapter_rank <= 1024, "model.adapter_rank is from 0 to 1024")
        require(0 <= self.bigram_weight <= 5, "model.bigram_weight is from 0 to 5")
        require(0 <= self.typo_bonus <= 5, "model.typo_bonus is from 0 to 5")

    @property
    def network(self) -> NetworkSettings:
        return NetworkSettings(**{key: getattr(self, key) for key in vars(NetworkSettings())})


@dataclass
class Rates(OptimizerSettings):
    lr: float | None = None
    detector_lr: float = 2e-3
    prior_lr: float = 1e-2

    def peak_lr(self, parameter: str) -> float:
        """New layers, and above all the few weights of the prior, need larger steps than BERT."""
        assert self.lr is not None
        if parameter.startswith("prior."):
            return self.prior_lr
        if ".adapter_" in parameter:
            return _ADAPTER_LR_FACTOR * self.lr
        return self.detector_lr if parameter.startswith(("tagger.", "norm.", "gate")) else self.lr


@dataclass(kw_only=True)
class Settings(RunSettings):
    """Mirrors conf/train.yaml."""

    paths = (
        *(f"data.{split}{part}" for split in ("train", "val", "test") for part in ("", "_targets")),
        *("data.val_from", "data.confusions", "model.backbone", "sampling.hardest_by", "init"),
    )

    model: ModelSettings
    lambda_: float
    threshold: ThresholdSettings
    data: DataSettings
    synthesis: SynthesisSettings
    sampling: SamplingSettings
    optimizer: Rates
    init: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_share("lambda", self.lambda_)

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        fields = {key: value for key, value in config.items() if key != "lambda"}
        return super().from_config(fields | {"lambda_": config["lambda"]["value"]})

    def input_files(self) -> list[Path]:
        readers = open_readers(self.data).values()
        files = [file for split in readers for reader in split for file in reader.files]
        files += [Path(self.data.confusions)] if self.data.confusions else []
        start = self.init or self.model.backbone
        folder = find_model(start)
        require(self.init or not folder, f"{start} is a trained model: give it as init={start}")
        files += [folder / WEIGHTS_FILE] if folder and (folder / WEIGHTS_FILE).exists() else []
        return files

    def idle_keys(self) -> list[str]:
        by_model = {"detector": ["lambda"], "bert": ["lambda", "model.encoder"]}
        optional = {
            "data.val_from": self.data.val_from,
            "model.second_pass": self.model.second_pass,
            "model.adapter_rank": self.model.adapter_rank,
            "model.bigram_weight": self.model.bigram_weight,
            "model.typo_bonus": self.model.typo_bonus,
        }
        unset = [key for key, value in optional.items() if not value]
        return super().idle_keys() + by_model.get(self.model.name, []) + unset
