"""One run: fit, choose the threshold, test and save."""

import sys
from contextlib import nullcontext
from typing import Any

from pytorch_lightning import Callback, Trainer
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint

from zhspell.data.gold import Pair
from zhspell.data.settings import open_readers
from zhspell.errors import require
from zhspell.evaluation.counts import changes_between, changes_of, count
from zhspell.evaluation.thresholds import objective
from zhspell.files import remove_drafts, write_json
from zhspell.networks.saving import save_networks
from zhspell.text.edits import Correction
from zhspell.training.assembly import assemble, make_trainer
from zhspell.training.callbacks import History, Interrupted, LastCheckpoint, Progress
from zhspell.training.datamodule import SpellingData
from zhspell.training.loggers import log_results, open_logger
from zhspell.training.modules import SpellingModule
from zhspell.training.run_folder import RunFolder, flatten, read_json
from zhspell.training.settings import Settings
from zhspell.training.summary import describe_data, show_results


def run_experiment(config: dict[str, Any], run: RunFolder) -> None:
    """Take the run in `run` from wherever it stands to its end."""
    settings = Settings.from_config(config)
    trainer = make_trainer(settings.trainer, run)
    readers = open_readers(settings.data)
    module, data = assemble(settings, readers)
    require(
        data.steps(trainer.world_size) or 0 in (settings.budget, settings.epochs),
        "the budget does not give each device one batch: raise it",
    )
    logger_context: Any = nullcontext()
    if trainer.is_global_zero:
        remove_drafts(run.path)
        describe_data(readers, data, settings.data.keep_overlap, run)
        run_id = read_json(run.record)["id"]
        logger_context = open_logger(settings, flatten(config), run.path, run_id)
    with logger_context as logger:
        trainer.logger = logger
        try:
            _fit(trainer, module, data, run)
        except Interrupted:
            if trainer.is_global_zero:
                print(f"Saved. To go on: zhspell train resume={run.as_argument}", file=sys.stderr)
            raise KeyboardInterrupt from None
        _conclude(trainer, module, data, run)


def _fit(trainer: Trainer, module: SpellingModule, data: SpellingData, run: RunFolder) -> None:
    """Train, unless that is done. Leave the best weights, and their validation, in `module`."""
    settings, steps = module.settings, data.steps(trainer.world_size)
    history = History(data.characters, data.splits.val.marks)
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
        trainer.fit(module, data, ckpt_path=run.last if run.last.exists() else None)
    module.on_load_checkpoint(load(run.last))
    if (chosen := load(run.best))["global_step"] != module.outcome_step:
        module.load_state_dict(chosen["state_dict"])
        trainer.validate(module, data, verbose=False)


def _conclude(trainer: Trainer, module: SpellingModule, data: SpellingData, run: RunFolder) -> None:
    settings, splits = module.settings, data.splits
    curve, proposals = module.outcome
    threshold = settings.threshold.choose(curve)
    scores = {"val": {**curve[threshold], **splits.val.marks}}
    if splits.test:
        trainer.test(module, data, verbose=False)
        scores["test"] = {**module.outcome.curve[threshold], **splits.test.marks}
    if not trainer.is_global_zero:
        return
    metrics = {f"{split}/{key}": v for split in scores for key, v in scores[split].items()}
    metrics["val/objective"] = objective(scores["val"], settings.beta)
    metrics["val/threshold"] = threshold
    corrections = [proposal.at_threshold(threshold) for proposal in proposals]
    answers = list(zip(corrections, splits.val.pairs, strict=True))
    if not run.model.exists():
        save_networks([module.network], threshold, run.model)
    write_json(run.history, module.history)
    sentences = [{**answer.as_dict(), "target": pair.target} for answer, pair in answers]
    points = [{"threshold": value, **at_value} for value, at_value in curve.items()]
    write_json(run.validation, {"curve": points, "sentences": sentences})
    if trainer.logger:
        # Only text that ships with zhspell or is public may leave the machine unasked.
        shareable = settings.logger.upload_sentences or not settings.data.has_own_validation
        mistakes = _mistakes(answers, module.network.corrects) if shareable else []
        log_results(trainer.logger, metrics, trainer.global_step, curve, mistakes)
    write_json(run.metrics, metrics)
    show_results(scores, threshold, corrections, run)


def _mistakes(answers: list[tuple[Correction, Pair]], corrects: bool) -> list[list[str]]:
    return [
        [*pair, answer.marked]
        for answer, pair in answers
        if count(changes_between(*pair), changes_of(answer.edits)).is_mistake(corrects)
    ]
