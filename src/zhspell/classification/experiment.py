"""One labelling run: fit, choose the thresholds, test and save."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pytorch_lightning import Trainer, seed_everything

from zhspell.classification.card import LabelCard, ModelSettings
from zhspell.classification.classifier import Classifier, blend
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

_LINEAR_SHARES = (1 / 3, 0, 1)  # few, since a validation set cannot tell near ones apart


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
        model = settings.model
        fitted = job.fit_baseline(model) if model.estimator else job.fit_network(trainer, run)
        if trainer.is_global_zero:
            if model.with_linear:
                fitted = _best_blend(fitted, job.fit_baseline(replace(model, estimator="linear")))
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


def _best_blend(network: Fitted, linear: Fitted) -> Fitted:
    """A network carries over to other wordings, and n-grams learn a rare keyword far sooner."""

    def outcome(split: str, share: float) -> Outcome:
        ours, theirs = network.outcomes[split], linear.outcomes[split]
        return replace(ours, scores=blend(ours.scores, theirs.scores, share))

    share = max(_LINEAR_SHARES, key=lambda share: outcome("val", share).best_objective)
    say(f"The linear model's share of each score, chosen on validation: {share:.0%}")
    if share in (0, 1):
        return (linear if share else network)._replace(history=network.history)
    card = replace(network.classifier.card, linear_share=share)
    classifier = Classifier(card, network.classifier.backend, linear.classifier.backend)
    return Fitted(classifier, {s: outcome(s, share) for s in network.outcomes}, network.history)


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

    def fit_baseline(self, model: ModelSettings) -> Fitted:
        from zhspell.classification.baseline_fitting import fit_baselines

        splits, card = self.splits, replace(self.card, model=model)
        say(f"Fitting the {model.estimator} model on {model.features} features")
        preparer = Preparer(card)
        texts = ["".join(preparer.cut(example.text)) for example in splits.train]
        truth = indicators([example.labels for example in splits.train], splits.labels)
        baselines = fit_baselines(model, texts, truth, self.settings.seed)
        classifiers = (Classifier(card, baseline) for baseline in baselines)
        tried = ((classifier, self._score(classifier, splits.val)) for classifier in classifiers)
        best, outcome = max(tried, key=lambda pair: pair[1].best_objective)
        test = {"test": self._score(best, splits.test)} if splits.test else {}
        return Fitted(best, {"val": outcome} | test, history=[])

    def _score(self, classifier: Classifier, examples: Sequence[Example]) -> Outcome:
        return self._outcome_of(examples, classifier.scores([e.text for e in examples]))

    def _outcome_of(self, examples: Sequence[Example], scores: np.ndarray) -> Outcome:
        truth = indicators([e.labels for e in examples], self.splits.labels + self.splits.unseen)
        return Outcome(scores, truth, self.card.exclusive, self.settings.beta)
