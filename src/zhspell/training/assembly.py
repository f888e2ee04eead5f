"""From settings to the Trainer, the LightningModule and the DataModule."""

import logging
import warnings
from dataclasses import replace
from typing import Any

from pytorch_lightning import Trainer, seed_everything
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from zhspell.data.reading import Reader
from zhspell.data.splits import load_splits
from zhspell.errors import UserError, first_line
from zhspell.networks.backbone import Backbone
from zhspell.networks.folder import find_model
from zhspell.networks.models import Network, build_network
from zhspell.networks.precision import fastest_dtype
from zhspell.networks.saving import describe, load_for_training
from zhspell.training.callbacks import AtomicCheckpointIO
from zhspell.training.datamodule import SpellingData
from zhspell.training.losses import Loss, class_weight
from zhspell.training.modules import MODULES, PRECISIONS, SpellingModule
from zhspell.training.optimization import default_lr
from zhspell.training.run_folder import RunFolder
from zhspell.training.settings import Settings


def make_trainer(options: dict[str, Any], run: RunFolder) -> Trainer:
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
    if clash := {*fixed, "max_steps", "max_time"} & options.keys():
        raise UserError(f"zhspell sets trainer.{min(clash)} itself; to stop earlier, use budget=N")
    try:
        if options["precision"] == "auto":
            probe = Trainer(accelerator=options["accelerator"], devices=1, barebones=True)
            dtype = fastest_dtype(probe.strategy.root_device.type)
            options = options | {"precision": PRECISIONS[dtype]}
        return Trainer(**fixed, **options)
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise UserError(f"trainer: {first_line(error)}") from error


def assemble(
    settings: Settings, readers: dict[str, list[Reader]]
) -> tuple[SpellingModule, SpellingData]:
    seed_everything(settings.seed, verbose=False)
    network = _starting_network(settings)
    network.freeze(settings.model.freeze_embeddings, settings.model.frozen_share)
    window = describe([network], threshold=0).window
    splits = load_splits(settings.data, readers, settings.synthesis, window)
    data = SpellingData(splits, network.vocabulary, settings)
    if settings.optimizer.lr is None:
        optimizer = replace(settings.optimizer, lr=default_lr(sum(data.characters)))
        settings = replace(settings, optimizer=optimizer)
    weight = 1.0
    if settings.loss.name in ("weighted", "dynamic"):
        weight = settings.loss.weight or class_weight(*data.class_counts(), settings.loss.power)
    loss = Loss(settings.loss.name, weight, settings.loss.gamma)
    return MODULES[settings.model.name](network, loss, settings), data


def _starting_network(settings: Settings) -> Network:
    if settings.init and (folder := find_model(settings.init)):
        return load_for_training(folder, settings.model.network)
    backbone = Backbone.pretrained(settings.init or settings.model.backbone)
    return build_network(backbone, settings.model.network)
