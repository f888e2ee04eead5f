"""The LightningModule for labelling."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from zhspell.classification.card import LabelCard
from zhspell.classification.classifier import Classifier
from zhspell.classification.datamodule import LabelledData
from zhspell.classification.network import TextNetwork
from zhspell.classification.network_backend import NetworkBackend
from zhspell.classification.preparation import Inputs
from zhspell.classification.scores import Outcome
from zhspell.classification.settings import Settings
from zhspell.classification.splits import Example
from zhspell.training.losses import Loss, class_weight
from zhspell.training.scheduled_module import ScheduledModule

type Judge = Callable[[Sequence[Example], np.ndarray], Outcome]


class LabelModule(ScheduledModule):
    network: TextNetwork
    settings: Settings
    class_weights: Tensor
    outcome: Outcome

    def __init__(
        self,
        network: TextNetwork,
        card: LabelCard,
        data: LabelledData,
        outcome_of: Judge,
        settings: Settings,
    ) -> None:
        super().__init__(network, settings)
        self.card, self._outcome_of = card, outcome_of
        self._data = data
        loss, label_shares = settings.loss, data.label_shares()
        self.loss = Loss(loss.name, gamma=loss.gamma)
        # A label competes with the commonest one under softmax, and else with its own absence.
        rivals = np.where(card.exclusive, label_shares.max(), 1 - label_shares).clip(min=1e-3)
        weights = np.ones(len(label_shares))
        if loss.name in ("weighted", "dynamic"):
            pairs = zip(label_shares, rivals, strict=True)
            weights = np.array([loss.weight or class_weight(*p, loss.power) for p in pairs])
        self.register_buffer("class_weights", torch.tensor(weights, dtype=torch.float32))
        # Starting at the labels' odds spares the first steps from learning that they are rare.
        network.output.bias.data[:] = torch.from_numpy(np.log(weights * label_shares / rivals))

    @property
    def classifier(self) -> Classifier:
        return Classifier(self.card, NetworkBackend(self.network, self.card, self.compute_dtype))

    def on_fit_start(self) -> None:
        super().on_fit_start()
        if self.network.characters.room:
            self._read_ahead()

    def _read_ahead(self) -> None:
        """Let a frozen BERT read first: its slow pass would put the time left at an hour."""
        hidden = not self.trainer.is_global_zero
        backend = NetworkBackend(self.network.eval(), self.card, self.compute_dtype)
        for index in tqdm(
            self._data.repeated_batches(), "Reading", unit=" batches", disable=hidden
        ):
            inputs, _ = self._data.batches[index]
            if self.network.characters.room < inputs.mask.sum():
                break
            backend.run(inputs)
        self.network.train()

    def training_step(self, batch: tuple[Inputs[Tensor], Tensor], batch_idx: int) -> Tensor:
        inputs, truth = batch
        # A batch holds few long texts or many short ones, and each text is to count alike.
        return (
            self._loss(self.network(inputs).values, truth) * len(truth) / self._data.texts_per_batch
        )

    def answer(self, examples: list[Example]) -> Iterable[tuple[Example, np.ndarray]]:
        """Score through the Classifier, so that the figures are those that users get."""
        return zip(examples, self.classifier.scores([e.text for e in examples]), strict=True)

    def judge(self, answers: list[tuple[Example, np.ndarray]]) -> float:
        examples, scores = zip(*answers, strict=True)
        self.outcome = self._outcome_of(examples, np.stack(scores))
        return self.outcome.best_objective

    def judged_scores(self) -> dict[str, float]:
        return self.outcome.averages(self.outcome.choose_thresholds(self.settings.threshold))

    def _loss(self, logits: Tensor, truth: Tensor) -> Tensor:
        if not self.card.exclusive:
            return replace(self.loss, weight=self.class_weights).binary(logits, truth)
        labels = truth.byte().argmax(1)
        loss = replace(self.loss, weight=self.class_weights[labels])
        return loss.categorical(logits, labels, truth.any(1))
