"""What a finished labelling run leaves in its folder and sends to its logger."""

from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from pytorch_lightning import Trainer

from zhspell.classification.classifier import Classifier
from zhspell.classification.network_backend import NetworkBackend
from zhspell.classification.public import LABELLED_SETS
from zhspell.classification.report import LABELS_FILE
from zhspell.classification.scores import Outcome
from zhspell.classification.settings import Settings
from zhspell.classification.splits import Splits
from zhspell.classification.summary import show_results
from zhspell.files import write_json
from zhspell.training.loggers import log_results
from zhspell.training.run_folder import RunFolder

_SHADED = 20  # texts with the right labels, and as many with wrong ones
_LONGEST_SHADED = 1000


class Fitted(NamedTuple):
    classifier: Classifier
    outcomes: dict[str, Outcome]  # of val, and of test if there is one
    history: list[dict[str, float]]


def record_results(
    fitted: Fitted, splits: Splits, settings: Settings, trainer: Trainer, run: RunFolder
) -> None:
    classifier, outcomes, history = fitted
    val, labels = outcomes["val"], splits.labels + splits.unseen
    thresholds = val.choose_thresholds(settings.threshold)
    classifier.card = replace(classifier.card, thresholds=thresholds[: len(splits.labels)].tolist())
    scores = {split: o.averages(thresholds) | o.ranking_scores() for split, o in outcomes.items()}
    metrics = {f"{split}/{key}": v for split in scores for key, v in scores[split].items()}
    metrics["val/objective"] = scores["val"]["mean_f_beta"]
    metrics["val/threshold"] = val.shared_threshold(settings.threshold)
    by_split = {split: outcome.by_label(thresholds) for split, outcome in outcomes.items()}
    table = [
        {"label": label, "threshold": thresholds[index], "train_support": splits.support[label]}
        | {split: rows[index] for split, rows in by_split.items()}
        for index, label in enumerate(labels)
    ]
    answers: list[dict[str, Any]] = [
        {"source": text, "target": sorted(truth), "output": sorted(compress(labels, given))}
        for (text, truth), given in zip(splits.val, val.given(thresholds), strict=True)
    ]
    _add_attention(answers, classifier)
    if not run.model.exists():
        classifier.save(run.model)
    write_json(run.history, history)
    write_json(run.path / LABELS_FILE, table)
    points = [{"threshold": value, **at_value} for value, at_value in val.curve.items()]
    write_json(run.validation, {"curve": points, "sentences": answers})
    if trainer.logger:
        # Only public text may leave the machine unasked.
        is_public = (settings.data.val or settings.data.train) in LABELLED_SETS
        mistakes = _mistakes(answers) if is_public or settings.logger.upload_sentences else []
        rates = [[t, s["micro_precision"], s["micro_recall"]] for t, s in val.curve.items()]
        log_results(trainer.logger, metrics, trainer.global_step, rates, mistakes)
    write_json(run.metrics, metrics)
    show_results(scores, table, run.path / LABELS_FILE, run)


def _add_attention(answers: list[dict[str, Any]], classifier: Classifier) -> None:
    backend = classifier.backend
    if isinstance(backend, NetworkBackend) and classifier.card.model.pooling in (
        "attention",
        "max",
    ):
        fit = [a for a in answers if a["output"] and len(a["source"]) <= _LONGEST_SHADED]
        for is_right in (True, False):
            for answer in [a for a in fit if (a["output"] == a["target"]) == is_right][:_SHADED]:
                pieces = classifier.preparer.cut(answer["source"])
                weights = np.round(backend.attention(pieces), 4).tolist()
                answer["attention"] = {"characters": "".join(pieces), "weights": weights}


def _mistakes(answers: list[dict[str, Any]]) -> list[list[str]]:
    return [
        [answer["source"], ", ".join(answer["target"]), ", ".join(answer["output"])]
        for answer in answers
        if answer["target"] != answer["output"]
    ]
