"""A run's resolved config, typed and checked. Free of torch, so that mistakes show at once."""

from dataclasses import dataclass, field
from typing import Any, cast

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from zhspell.data.settings import DataSettings, SamplingSettings
from zhspell.data.synthesis import SynthesisSettings
from zhspell.errors import UserError, first_line, require, require_share
from zhspell.evaluation.thresholds import ThresholdSettings
from zhspell.networks.settings import NetworkSettings


@dataclass
class ModelSettings(NetworkSettings):
    """The network, and how much of it training changes."""

    backbone: str = "google-bert/bert-base-chinese"
    freeze_embeddings: bool = True
    frozen_share: float = 0.0
    hide: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_share("model.frozen_share", self.frozen_share)
        require_share("model.hide", self.hide)

    @property
    def network(self) -> NetworkSettings:
        return NetworkSettings(**{key: getattr(self, key) for key in vars(NetworkSettings())})


@dataclass
class LossSettings:
    name: str = "plain"
    weight: float | None = None  # of a wrong character; None takes it from the training counts
    power: float = 0.5
    gamma: float = 2.0

    def __post_init__(self) -> None:
        names = ("plain", "weighted", "dynamic", "focal")
        require(self.name in names, f"loss is one of {', '.join(names)}, not {self.name}")
        require(self.weight is None or self.weight > 0, "loss.weight must be above 0")
        require_share("loss.power", self.power)
        require(self.gamma >= 0, "loss.gamma cannot be negative")


@dataclass
class OptimizerSettings:
    lr: float | None = None
    detector_lr: float = 2e-3
    prior_lr: float = 1e-2
    weight_decay: float = 0.01
    warmup: float = 0.05
    final_lr_share: float = 0.0
    clip_norm: float = 1.0
    sgd_after: float | None = None
    sgd_lr_factor: float = 10.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            require(value is None or value >= 0, f"optimizer.{name} cannot be negative")
        for name in ("warmup", "final_lr_share", "sgd_after"):
            require_share(f"optimizer.{name}", getattr(self, name) or 0)


@dataclass
class LoggerSettings:
    name: str = "wandb"
    project: str = "zhspell"
    entity: str | None = None
    upload_sentences: bool = False


@dataclass
class Settings:
    """Mirrors conf/train.yaml, which explains each setting."""

    model: ModelSettings
    loss: LossSettings
    lambda_: float
    threshold: ThresholdSettings
    data: DataSettings
    synthesis: SynthesisSettings
    sampling: SamplingSettings
    optimizer: OptimizerSettings
    logger: LoggerSettings
    trainer: dict[str, Any] = field(default_factory=dict)
    init: str | None = None
    seed: int = 0
    budget: int | None = None
    epochs: int | None = None
    beta: float = 1.0
    validations: int = 1
    patience: int | None = None
    checkpoint_seconds: float = 120.0
    sweep: str | None = None

    def __post_init__(self) -> None:
        require_share("lambda", self.lambda_)
        require(self.budget is not None or self.epochs is not None, "set budget=N or epochs=N")
        for name in ("budget", "epochs", "checkpoint_seconds"):
            require((getattr(self, name) or 0) >= 0, f"{name} cannot be negative")
        for name in ("beta", "validations", "patience"):
            require(
                getattr(self, name) is None or getattr(self, name) > 0, f"{name} must be above 0"
            )
        require(0 <= self.seed < 2**32, "seed is a whole number from 0 to 4294967295")

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Settings":
        fields = _escaped({key: value for key, value in config.items() if key != "lambda"})
        try:
            fields["lambda_"] = config["lambda"]["value"]
            return cast(Settings, OmegaConf.to_object(OmegaConf.merge(cls, fields)))
        except OmegaConfBaseException as error:
            raise UserError(f"{str(error.full_key).rstrip('_')}: {first_line(error)}") from None


def _escaped(value: Any) -> Any:
    """The config is resolved already: a `${` that is left belongs to a file's name."""
    if isinstance(value, dict):
        return {key: _escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return value.replace("${", r"\${") if isinstance(value, str) else value
