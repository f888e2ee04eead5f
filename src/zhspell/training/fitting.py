"""The Trainer, and fitting any task's module with it."""

import logging
import os
import sys
import warnings
from typing import Any

from pytorch_lightning import Callback, Trainer
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from zhspell.errors import UserError, first_line, require
from zhspell.files import remove_drafts
from zhspell.networks.precision import fastest_dtype
from zhspell.training.callbacks import (
    AtomicCheckpointIO,
    History,
    Interrupted,
    LastCheckpoint,
    Progress,
)
from zhspell.training.planned_data import PlannedData
from zhspell.training.run_folder import RunFolder
from zhspell.training.scheduled_module import PRECISIONS, ScheduledModule

_KERNELS_TO_KEEP = 64  # about as many as a step uses


def make_trainer(options: dict[str, Any], run: RunFolder) -> Trainer:
    # On a CPU, oneDNN keeps a kernel for each shape, and nearly every batch has new shapes.
    # Its usual 1,024 lie scattered through the heap, which then grows by gigabytes.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, str(_KERNELS_TO_KEEP))
    for library in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(library).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric|torchmetrics")
    fixed: dict[str, Any] = {
        "default_root_dir": run.path,
        "plugins": [AtomicCheckpointIO()],
        "logger": False,
        "max_epochs": 1,
        "num_sanity_val_steps": 0,
        "use_distributed_sampler": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
        "inference_mode": False,  # metric states made under it could not be updated later
    }
    if clash := fixed.keys() & options.keys():
        raise UserError(f"zhspell sets trainer.{min(clash)} itself")
    try:
        if options["precision"] == "auto":
            probe = Trainer(accelerator=options["accelerator"], devices=1, barebones=True)
            dtype = fastest_dtype(probe.strategy.root_device.type)
            options = options | {"precision": PRECISIONS[dtype]}
        return Trainer(**fixed, **options)
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise UserError(f"trainer: {first_line(error)}") from error


def fit(
    trainer: Trainer,
    module: ScheduledModule,
    data: PlannedData,
    run: RunFolder,
    marks: dict[str, float],
) -> None:
    """Train, unless that is done. Leave the best weights, and their validation, in `module`."""
    settings, steps = module.settings, data.steps(trainer.world_size)
    require(
        steps or 0 in (settings.budget, settings.epochs),
        "the budget does not give each device one batch: raise it",
    )
    if trainer.is_global_zero:
        remove_drafts(run.path)
    history = History(data.characters, marks)
    callbacks: list[Callback] = [
        history,
        Progress(history),
        LastCheckpoint(run.last, settings.checkpoint_seconds, history),
    ]
    if settings.patience:
        callbacks.append(EarlyStopping("best_objective", patience=settings.patience, mode="max"))
    # Its `save_last` would hold the best step again, hence a callback of our own for the last.
    best = ModelCheckpoint(
        run.best.parent,
        run.best.stem,
        monitor="checkpoint_merit",
        mode="max",
        save_weights_only=True,
        enable_version_counter=False,
    )
    trainer.callbacks = [*callbacks, best]  # type: ignore[attr-defined]
    trainer.val_check_interval = -(-steps // settings.validations)
    load = trainer.strategy.checkpoint_io.load_checkpoint
    if not steps:
        trainer.strategy.connect(module)
        for checkpoint in (run.best, run.last):
            trainer.save_checkpoint(checkpoint, weights_only=True)
    elif not run.last.exists() or "optimizer_states" in load(run.last):
        try:
            trainer.fit(module, data, ckpt_path=run.last if run.last.exists() else None)
        except Interrupted:
            if trainer.is_global_zero:
                print(f"Saved. To go on: zhspell train resume={run.as_argument}", file=sys.stderr)
            raise KeyboardInterrupt from None
    module.on_load_checkpoint(load(run.last))
    if (chosen := load(run.best))["global_step"] != module.judged_step:
        module.load_state_dict(chosen["state_dict"])
        trainer.validate(module, data, verbose=False)
