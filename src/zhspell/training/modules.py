"""The LightningModules for spelling. They differ only in their loss."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from torch import Tensor

from zhspell.data.batches import Batch
from zhspell.data.gold import Pair
from zhspell.evaluation.metrics import SpellingScores
from zhspell.evaluation.thresholds import Curve, objective
from zhspell.inference.corrector import Corrector
from zhspell.inference.scanning import Scan
from zhspell.inference.torch_backend import TorchBackend
from zhspell.networks.models import Logits, Network
from zhspell.networks.saving import describe
from zhspell.text.edits import Correction
from zhspell.training.losses import Loss
from zhspell.training.scheduled_module import ScheduledModule
from zhspell.training.settings import Settings


class Outcome(NamedTuple):
    """A pass over the validation or test set, before a threshold is chosen."""

    curve: Curve
    proposals: list[Correction]  # each sentence's edits at the lowest threshold


class SpellingModule(ScheduledModule):
    network: Network
    settings: Settings
    outcome: Outcome

    def __init__(self, network: Network, loss: Loss, settings: Settings) -> None:
        super().__init__(network, settings)
        self.loss = loss
        self.scores = SpellingScores(settings.threshold.grid, network.corrects)

    @property
    def backend(self) -> TorchBackend:
        return TorchBackend([self.network], self.compute_dtype)

    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        raise NotImplementedError

    def training_step(self, batch: Batch[Tensor], batch_idx: int) -> Tensor:
        return self.compute_loss(self.network(batch.ids, batch.mask, batch.positions), batch)

    def answer(self, examples: list[Pair]) -> Iterator[Correction]:
        """Score through the Corrector, so that the figures are those that users get."""
        tables = self.trainer.datamodule.tables  # type: ignore[attr-defined]
        card = describe([self.network], self.settings.threshold.grid[0], **tables)
        corrector = Corrector(card, self.backend)
        for pair, scan in zip(examples, self.scan(corrector, examples), strict=True):
            proposal = corrector.decide(scan)
            self.scores.update(proposal, pair.target, scan.scores[:, 0])
            yield proposal

    def scan(self, corrector: Corrector, examples: list[Pair]) -> list[Scan]:
        return corrector.scan([pair.source for pair in examples])

    def judge(self, answers: list[Correction]) -> float:
        self.outcome = Outcome(self.scores.compute(), answers)
        self.scores.reset()
        return max(objective(scores, self.settings.beta) for scores in self.outcome.curve.values())

    def judged_scores(self) -> dict[str, float]:
        return dict(self.outcome.curve[self.settings.threshold.choose(self.outcome.curve)])


class DetectorModule(SpellingModule):
    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        assert logits.detection is not None
        return self.loss.binary(logits.detection, batch.wrong)


class BertModule(SpellingModule):
    def on_train_start(self) -> None:
        # Not sooner: a run that only scores a saved model must keep that model's shift.
        self.network.get_buffer("logit_shift").fill_(math.log(self.loss.weight))

    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        assert logits.correction is not None
        return self.loss.categorical(logits.correction, batch.labels, batch.wrong)


class SoftMaskedModule(BertModule):
    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        assert logits.detection is not None and logits.correction is not None
        detection = self.loss.binary(logits.detection, batch.wrong)
        # The imbalance is the detector's to bear: weighting this term too costs accuracy.
        correction = Loss("plain").categorical(logits.correction, batch.labels, batch.wrong)
        return self.settings.lambda_ * correction + (1 - self.settings.lambda_) * detection


MODULES: dict[str, type[SpellingModule]] = {
    "detector": DetectorModule,
    "bert": BertModule,
    "soft_masked": SoftMaskedModule,
}
