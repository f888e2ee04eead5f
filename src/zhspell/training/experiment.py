"""One run: fit, choose the threshold, test and save."""

import logging
import sys
import warnings
from contextlib import nullcontext
from typing import Any

from pytorch_lightning import Callback, Trainer, seed_everything
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from zhspell.data.reading import Reader
from zhspell.data.settings import open_readers
from zhspell.data.splits import Splits, load_splits
from zhspell.errors import UserError, first_line, require
from zhspell.evaluation.counts import changes_between, changes_of, count
from zhspell.evaluation.thresholds import objective
from zhspell.files import remove_drafts, write_json
from zhspell.networks.backbone import Backbone
from zhspell.networks.models import build_network
from zhspell.networks.precision import fastest_dtype
from zhspell.networks.saving import describe, save_networks
from zhspell.text.edits import Correction
from zhspell.training.callbacks import (
    AtomicCheckpointIO,
    History,
    Interrupted,
    LastCheckpoint,
    Progress,
)
from zhspell.training.datamodule import SpellingData
from zhspell.training.loggers import log_results, open_logger
from zhspell.training.losses import Loss, class_weight
from zhspell.training.modules import MODULES, PRECISIONS, SpellingModule
from zhspell.training.run_folder import RunFolder, flatten, read_json
from zhspell.training.settings import Settings
from zhspell.training.summary import describe_data, show_results


def run_experiment(config: dict[str, Any], run: RunFolder) -> None:
    """Take the run in `run` from wherever it stands to its end."""
    quieten_libraries()
    settings = Settings.from_config(config)
    trainer = make_trainer(settings.trainer, run)
    readers = open_readers(settings.data)
    module, data = assemble(settings, readers)
    require(
        data.steps(trainer.world_size) or 0 in (settings.budget, settings.epochs),
        f"the budget does not fill one batch on each of {trainer.world_size} devices: raise it",
    )
    logging_context: Any = nullcontext()
    if trainer.is_global_zero:
        remove_drafts(run.path)
        describe_data(readers, data, settings.data.keep_overlap, run)
        logging_context = open_logger(
            settings, flatten(config), run.path, read_json(run.record)["id"]
        )
    with logging_context as logger:
        trainer.logger = logger
        try:
            _fit(trainer, module, data, run)
        except Interrupted:
            if trainer.is_global_zero:
                print(f"Saved. To go on: zhspell train resume={run.as_argument}", file=sys.stderr)
            raise KeyboardInterrupt from None
        _conclude(trainer, module, data, run)


def quieten_libraries() -> None:
    for library in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(library).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric|torchmetrics")


def make_trainer(options: dict[str, Any], run: RunFolder) -> Trainer:
    fixed = {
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
    backbone = Backbone.pretrained(settings.model.backbone)
    backbone.freeze(settings.model.freeze_embeddings, settings.model.frozen_share)
    network = build_network(backbone, settings.model.network)
    window = describe([network], threshold=0).window
    splits = load_splits(settings.data, readers, settings.synthesis, window)
    data = SpellingData(splits, network.vocabulary, settings)
    weight = 1.0
    if settings.loss.name in ("weighted", "dynamic"):
        weight = settings.loss.weight or class_weight(*data.class_counts(), settings.loss.power)
    loss = Loss(settings.loss.name, weight, settings.loss.gamma)
    return MODULES[settings.model.name](network, loss, settings), data


def _fit(trainer: Trainer, module: SpellingModule, data: SpellingData, run: RunFolder) -> None:
    """Train, unless that is done, and leave the best weights in `module`."""
    settings, steps = module.settings, data.steps(trainer.world_size)
    load = trainer.strategy.checkpoint_io.load_checkpoint
    history = History(data.characters, data.splits.val.marks)
    callbacks: list[Callback] = [
        history,
        Progress(history),
        LastCheckpoint(run.last, settings.checkpoint_seconds, history),
    ]
    if settings.patience:
        callbacks.append(EarlyStopping("best_objective", patience=settings.patience, mode="max"))
    best = ModelCheckpoint(
        run.best.parent,
        run.best.stem,
        monitor="best_objective",
        mode="max",
        save_weights_only=True,
        enable_version_counter=False,
    )
    trainer.callbacks = [*callbacks, best]  # type: ignore[attr-defined]
    trainer.val_check_interval = -(-steps // settings.validations)
    if not steps:
        trainer.validate(module, data, verbose=False)
        for checkpoint in (run.best, run.last):
            trainer.save_checkpoint(checkpoint, weights_only=True)
    elif not run.last.exists() or "optimizer_states" in load(run.last):
        trainer.fit(module, data, ckpt_path=run.last if run.last.exists() else None)
    module.load_state_dict(load(run.best)["state_dict"])
    module.on_load_checkpoint(load(run.last))


def _conclude(trainer: Trainer, module: SpellingModule, data: SpellingData, run: RunFolder) -> None:
    settings, splits = module.settings, data.splits
    trainer.validate(module, data, verbose=False)
    curve, proposals = module.outcome
    threshold = settings.threshold.choose(curve)
    scores = {"val": {**curve[threshold], **splits.val.marks}}
    if splits.test:
        trainer.test(module, data, verbose=False)
        scores["test"] = {**module.outcome.curve[threshold], **splits.test.marks}
    if not trainer.is_global_zero:
        return
    metrics = {f"{split}/{key}": v for split in scores for key, v in scores[split].items()}
    metrics |= {
        "val/objective": objective(scores["val"], settings.beta),
        "val/threshold": threshold,
    }
    corrections = [
        Correction(p.source, [edit for edit in p.edits if edit.score >= threshold])
        for p in proposals
    ]
    sentences = [
        {**correction.as_dict(), "target": pair.target}
        for correction, pair in zip(corrections, splits.val.pairs, strict=True)
    ]
    if not run.model.exists():
        save_networks([module.network], threshold, run.model)
    write_json(run.history, module.history)
    points = [{"threshold": value, **at_value} for value, at_value in curve.items()]
    write_json(run.validation, {"curve": points, "sentences": sentences})
    if trainer.logger:
        # Only text that ships with zhspell or is public may leave the machine unasked.
        shareable = settings.logger.upload_sentences or not settings.data.has_own_validation
        mistakes = _mistakes(corrections, splits, module.network.corrects) if shareable else []
        log_results(trainer.logger, metrics, trainer.global_step, curve, mistakes)
    write_json(run.metrics, metrics)
    show_results(scores, threshold, corrections, run)


def _mistakes(corrections: list[Correction], splits: Splits, corrects: bool) -> list[list[str]]:
    rows = []
    for correction, (source, target) in zip(corrections, splits.val.pairs, strict=True):
        counts = count(changes_between(source, target), changes_of(correction.edits))
        if (counts.erroneous or counts.changed) and not (
            counts.corrected if corrects else counts.detected
        ):
            rows.append([source, target, correction.marked])
    return rows
