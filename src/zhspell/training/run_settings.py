"""The settings that every task has, typed and checked. Free of torch, so mistakes show at once."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self, cast

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from zhspell.errors import UserError, first_line, require, require_share

# A run is planned ahead and scored on whole sets. With these, it would fail or misreport a score.
_TRAINER_CLASHES = {
    **dict.fromkeys(
        ("max_steps", "max_time", "limit_train_batches", "overfit_batches", "fast_dev_run"),
        "for a shorter run, use budget=N",
    ),
    **dict.fromkeys(("val_check_interval", "check_val_every_n_epoch"), "use validations=N"),
    "max_epochs": "use epochs=N",
    "limit_val_batches": "for a smaller set, use data.val_size=N or data.val=FILE",
    "limit_test_batches": "to skip the test, use data.test=null",
    "barebones": "a run needs its checkpoints",
}


@dataclass
class LossSettings:
    name: str = "plain"
    weight: float | None = None  # of the rare class; None takes it from the training counts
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

    def peak_lr(self, parameter: str) -> float:
        raise NotImplementedError


@dataclass
class LoggerSettings:
    name: str = "wandb"
    project: str = "zhspell"
    entity: str | None = None
    upload_sentences: bool = False


@dataclass(kw_only=True)
class RunSettings:
    """conf/run.yaml and the tasks' train.yaml explain each setting."""

    paths: ClassVar[tuple[str, ...]]  # the keys that may name files

    loss: LossSettings
    optimizer: OptimizerSettings
    logger: LoggerSettings
    trainer: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    budget: int | None = None
    epochs: int | None = None
    beta: float = 1.0
    validations: int = 1
    patience: int | None = None
    checkpoint_seconds: float = 120.0
    sweep: str | None = None

    def __post_init__(self) -> None:
        require(self.budget is not None or self.epochs is not None, "set budget=N or epochs=N")
        for name in ("budget", "epochs", "checkpoint_seconds"):
            require((getattr(self, name) or 0) >= 0, f"{name} cannot be negative")
        for name in ("beta", "validations", "patience"):
            require(
                getattr(self, name) is None or getattr(self, name) > 0, f"{name} must be above 0"
            )
        require(0 <= self.seed < 2**32, "seed is a whole number from 0 to 4294967295")
        for name in self.trainer:
            if way_out := _TRAINER_CLASHES.get(name):
                raise UserError(f"zhspell cannot take trainer.{name}: {way_out}")

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        try:
            return cast(Self, OmegaConf.to_object(OmegaConf.merge(cls, _escaped(config))))
        except OmegaConfBaseException as error:
            raise UserError(f"{str(error.full_key).rstrip('_')}: {first_line(error)}") from None

    def input_files(self) -> list[Path]:
        """Find or download every file that decides the result."""
        raise NotImplementedError

    def idle_keys(self) -> list[str]:
        """How the keys begin that cannot change this model's result."""
        return ["logger", "sweep", "checkpoint_seconds", "data.workers"]


def _escaped(value: Any) -> Any:
    """The config is resolved already: a `${` that is left belongs to a file's name."""
    if isinstance(value, dict):
        return {key: _escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return value.replace("${", r"\${") if isinstance(value, str) else value
