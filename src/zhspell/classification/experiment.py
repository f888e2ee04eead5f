"""One labelling run: fit, choose the thresholds, test and save."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pytorch_lightning import Trainer, seed_everything

from zhspell.classification.card import LabelCard
from zhspell.classification.classifier import Classifier
from zhspell.classification.datamodule import LabelledData
from zhspell.classification.module import LabelModule
from zhspell.classification.preparation import Preparer
from zhspell.classification.results import Fitted, record_results
from zhspell.classification.scores import Outcome, indicators
from zhspell.classification.settings import Settings
from zhspell.classification.splits import Example, Splits, load_splits
from zhspell.classification.starting import start_network
from zhspell.classification.summary import describe_data, say
from zhspell.data.reading.terms import read_terms
from zhspell.errors import require
from zhspell.training.fitting import fit, make_trainer
from zhspell.training.loggers import logging_to
from zhspell.training.run_folder import RunFolder


def run_experiment(config: dict[str, Any], run: RunFolder) -> None:
    """Take the run in `run` from wherever it stands to its end."""
    settings = Settings.from_config(config)
    trainer = make_trainer(settings.trainer, run)
    readers = settings.data.readers()
    splits = load_splits(settings.data, readers)
    job = _Job(settings, splits, _card_for(settings, splits))
    if trainer.is_global_zero:
        describe_data(readers, splits, job.card, settings.data.keep_overlap, run)
    with logging_to(trainer, settings, config, run):
        fitted = job.fit_baseline() if settings.model.estimator else job.fit_network(trainer, run)
        if trainer.is_global_zero:
            record_results(fitted, splits, settings, trainer, run)


def _card_for(settings: Settings, splits: Splits) -> LabelCard:
    one_each = all(len(e.labels) == 1 for e in splits.train + splits.val)
    require(
        one_each or settings.model.output != "softmax",
        "softmax needs exactly one label on each text: use model.output=sigmoid",
    )
    return LabelCard(
        settings.model,
        splits.labels,
        exclusive=one_each and settings.model.output != "sigmoid",
        stop_words=read_terms(settings.data.stop_words) if settings.data.stop_words else [],
        thresholds=[0.5] * len(splits.labels),
    )


@dataclass
class _Job:
    settings: Settings
    splits: Splits
    card: LabelCard

    def fit_network(self, trainer: Trainer, run: RunFolder) -> Fitted:
        settings, splits = self.settings, self.splits
        seed_everything(settings.seed, verbose=False)
        texts = (example.text for example in splits.train)
        network, card = start_network(self.card, texts, trainer.precision)
        data = LabelledData(splits, card, settings)
        module = LabelModule(network, card, data, self._outcome_of, settings)
        if trainer.is_global_zero:
            say(f"Budget: {sum(data.characters):,} characters, {data.passes:.3g} passes")
        fit(trainer, module, data, run, marks={})
        outcomes = {"val": module.outcome}
        if splits.test:
            trainer.test(module, data, verbose=False)
            outcomes["test"] = module.outcome
        return Fitted(module.eval().classifier, outcomes, module.history)

    def fit_baseline(self) -> Fitted:
        from zhspell.classification.baseline_fitting import fit_baselines

        splits, preparer = self.splits, Preparer(self.card)
        texts = ["".join(preparer.cut(example.text)) for example in splits.train]
        truth = indicators([example.labels for example in splits.train], splits.labels)
        baselines = fit_baselines(self.card.model, texts, truth, self.settings.seed)
        classifiers = (Classifier(self.card, baseline) for baseline in baselines)
        tried = ((classifier, self._score(classifier, splits.val)) for classifier in classifiers)
        best, outcome = max(tried, key=lambda pair: pair[1].best_objective)
        test = {"test": self._score(best, splits.test)} if splits.test else {}
        return Fitted(best, {"val": outcome} | test, history=[])

    def _score(self, classifier: Classifier, examples: Sequence[Example]) -> Outcome:
        return self._outcome_of(examples, classifier.scores([e.text for e in examples]))

    def _outcome_of(self, examples: Sequence[Example], scores: np.ndarray) -> Outcome:
        truth = indicators([e.labels for e in examples], self.splits.labels + self.splits.unseen)
        return Outcome(scores, truth, self.card.exclusive, self.settings.beta)
