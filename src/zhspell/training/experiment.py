"""One spelling run: fit, choose the threshold, test and save."""

from typing import Any

from pytorch_lightning import Trainer

from zhspell.data.gold import Pair
from zhspell.data.settings import open_readers
from zhspell.evaluation.counts import changes_between, changes_of, count
from zhspell.evaluation.thresholds import headline, objective
from zhspell.files import write_json
from zhspell.networks.adapters import merge_adapters
from zhspell.networks.saving import save_networks
from zhspell.text.edits import Correction
from zhspell.training.assembly import assemble
from zhspell.training.datamodule import SpellingData
from zhspell.training.fitting import fit, make_trainer
from zhspell.training.loggers import log_results, logging_to
from zhspell.training.modules import SpellingModule
from zhspell.training.run_folder import RunFolder
from zhspell.training.settings import Settings
from zhspell.training.summary import describe_data, show_results


def run_experiment(config: dict[str, Any], run: RunFolder) -> None:
    """Take the run in `run` from wherever it stands to its end."""
    settings = Settings.from_config(config)
    trainer = make_trainer(settings.trainer, run)
    readers = open_readers(settings.data)
    module, data = assemble(settings, readers)
    if trainer.is_global_zero:
        describe_data(readers, data, settings.data.keep_overlap, run)
    with logging_to(trainer, settings, config, run):
        fit(trainer, module, data, run, data.splits.val.marks)
        _conclude(trainer, module, data, run)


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
        merge_adapters(module.network)
        save_networks([module.network], threshold, run.model, **data.tables)
    write_json(run.history, module.history)
    sentences = [{**answer.as_dict(), "target": pair.target} for answer, pair in answers]
    points = [{"threshold": value, **at_value} for value, at_value in curve.items()]
    write_json(run.validation, {"curve": points, "sentences": sentences})
    if trainer.logger:
        # Only text that ships with zhspell or is public may leave the machine unasked.
        shareable = settings.logger.upload_sentences or not settings.data.has_own_validation
        mistakes = _mistakes(answers, module.network.corrects) if shareable else []
        rates = [[t, headline(s, "precision"), headline(s, "recall")] for t, s in curve.items()]
        log_results(trainer.logger, metrics, trainer.global_step, rates, mistakes)
    write_json(run.metrics, metrics)
    show_results(scores, threshold, corrections, run)


def _mistakes(answers: list[tuple[Correction, Pair]], corrects: bool) -> list[list[str]]:
    return [
        [*pair, answer.marked]
        for answer, pair in answers
        if count(changes_between(*pair), changes_of(answer.edits)).is_mistake(corrects)
    ]
