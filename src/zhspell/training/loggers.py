"""Where a run's figures go besides its folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pytorch_lightning.loggers import CSVLogger, Logger, TensorBoardLogger, WandbLogger

from zhspell.errors import UserError, first_line, require_extra
from zhspell.evaluation.thresholds import Curve, headline
from zhspell.training.settings import Settings

MISTAKES_SHOWN = 200


@contextmanager
def open_logger(
    settings: Settings, flat_config: dict[str, Any], folder: Path, run_id: str
) -> Iterator[Logger | None]:
    name = settings.logger.name
    logger: Logger | None = None
    if name == "wandb":
        with _start_wandb(
            settings, flat_config, folder, run_id
        ) as run:  # else a sweep's jobs merge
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
    logger: Logger, metrics: dict[str, float], step: int, curve: Curve, mistakes: list[list[str]]
) -> None:
    logger.log_metrics(metrics, step)
    if not isinstance(logger, WandbLogger):
        return
    import wandb

    columns = ["threshold", "precision", "recall"]
    points = [[t, headline(s, "precision"), headline(s, "recall")] for t, s in curve.items()]
    table = wandb.Table(columns=columns, data=[point for point in points if point[2]])
    charts: dict[str, Any] = {
        "val/precision_recall": wandb.plot.line(table, "recall", "precision", title="Validation")
    }
    if mistakes:
        columns = ["source", "target", "output"]
        charts["val/mistakes"] = wandb.Table(columns=columns, data=mistakes[:MISTAKES_SHOWN])
    logger.experiment.log(charts)


def _start_wandb(settings: Settings, config: dict[str, Any], folder: Path, run_id: str) -> Any:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("WANDB_SILENT", "true")
    import wandb
    from requests.utils import get_netrc_auth

    found = wandb.setup().settings
    has_key = found.api_key or found.identity_token_file or get_netrc_auth(found.base_url)
    mode = found.mode if has_key or found.mode == "disabled" else "offline"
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
            settings=wandb.Settings(console="off", save_code=False, disable_git=True),
        )
    except wandb.Error as error:
        raise UserError(
            f"W&B did not start: {first_line(error)}\nSet WANDB_MODE=offline, or use logger=csv."
        ) from error
