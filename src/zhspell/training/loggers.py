"""Where a run's figures go besides its folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pytorch_lightning import Trainer
from pytorch_lightning.loggers import CSVLogger, Logger, TensorBoardLogger, WandbLogger
from requests.utils import get_netrc_auth

from zhspell.errors import UserError, first_line, require_extra
from zhspell.training.run_folder import RunFolder, flatten, read_json
from zhspell.training.run_settings import RunSettings

PRECISION_RECALL_KEY = "val/precision_recall"
MISTAKES_KEY = "val/mistakes"
MISTAKES_SHOWN = 200
_FORMER_HOST = "https://api.wandb.ai"  # W&B still accepts a key that was saved under it


@contextmanager
def logging_to(
    trainer: Trainer, settings: RunSettings, config: dict[str, Any], run: RunFolder
) -> Iterator[None]:
    """Give the first rank's trainer its logger for the length of the block."""
    if not trainer.is_global_zero:
        yield
        return
    with _open_logger(settings, flatten(config), run.path, read_json(run.record)["id"]) as logger:
        trainer.logger = logger
        yield


@contextmanager
def _open_logger(
    settings: RunSettings, flat_config: dict[str, Any], folder: Path, run_id: str
) -> Iterator[Logger | None]:
    name = settings.logger.name
    logger: Logger | None = None
    if name == "wandb":
        # Leaving the block finishes the run; without that, a sweep's jobs would merge into one.
        with _staging_in(folder), _start_wandb(settings, flat_config, folder, run_id) as run:
            yield WandbLogger(experiment=run)
        return
    if name == "csv":
        logger = CSVLogger(folder, name="csv")
    elif name == "tensorboard":
        require_extra("tensorboard", "tensorboard")
        logger = TensorBoardLogger(folder, "tensorboard", version="", default_hp_metric=False)
    if logger:
        logger.log_hyperparams(flat_config)
    try:
        yield logger
    finally:
        if logger:
            logger.finalize("finished")


def log_results(
    logger: Logger,
    metrics: dict[str, float],
    step: int,
    rates: list[list[float]],
    mistakes: list[list[str]],
) -> None:
    """`rates` has the threshold, precision and recall; `mistakes` the input, truth and output."""
    logger.log_metrics(metrics, step)
    if not isinstance(logger, WandbLogger):
        return
    import wandb

    columns: list = ["threshold", "precision", "recall"]
    table = wandb.Table(columns=columns, data=[point for point in rates if point[2]])
    charts: dict[str, Any] = {
        PRECISION_RECALL_KEY: wandb.plot.line(table, "recall", "precision", title="Validation")
    }
    if mistakes:
        columns = ["source", "target", "output"]
        charts[MISTAKES_KEY] = wandb.Table(columns=columns, data=mistakes[:MISTAKES_SHOWN])
    logger.experiment.log(charts)


def wandb_settings() -> Any:
    """What W&B finds in the environment and in its own files."""
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("WANDB_SILENT", "true")
    import wandb

    return wandb.setup().settings


def has_key(found: Any) -> bool:
    """Without one W&B prompts or raises; it does not fall back to offline."""
    import wandb

    hosts = [found.base_url]
    if found.base_url == wandb.Settings().base_url:
        hosts.append(_FORMER_HOST)
    return bool(found.api_key or found.identity_token_file or any(map(get_netrc_auth, hosts)))


@contextmanager
def _staging_in(folder: Path) -> Iterator[None]:
    """W&B holds a copy of each table until it is uploaded, by default in a global folder."""
    before = os.environ.get("WANDB_DATA_DIR")
    os.environ["WANDB_DATA_DIR"] = str(folder / "wandb")
    try:
        yield
    finally:
        del os.environ["WANDB_DATA_DIR"]
        if before is not None:
            os.environ["WANDB_DATA_DIR"] = before


def _start_wandb(settings: RunSettings, config: dict[str, Any], folder: Path, run_id: str) -> Any:
    found = wandb_settings()
    import wandb

    mode: Any = found.mode if has_key(found) or found.mode == "disabled" else "offline"
    try:
        return wandb.init(
            project=settings.logger.project,
            entity=settings.logger.entity,
            group=settings.sweep,
            name=folder.name,
            id=run_id,
            resume="allow" if mode == "online" else None,
            mode=mode,
            dir=folder,
            config=config,
            # The console shows corrected examples, which may be the user's own sentences.
            settings=wandb.Settings(
                console="off",
                save_code=False,
                disable_git=True,
                x_disable_machine_info=mode != "online",  # it may ask a cloud's metadata service
            ),
        )
    except wandb.Error as error:
        raise UserError(
            f"W&B did not start: {first_line(error).rstrip('.')}. "
            "Set WANDB_MODE=offline, or use logger=csv"
        ) from error
