"""The LightningModules. They differ only in their loss."""

import math
from typing import Any, NamedTuple

import torch
from pytorch_lightning import LightningModule
from torch import Tensor

from zhspell.data.batches import Batch
from zhspell.evaluation.metrics import SpellingScores
from zhspell.evaluation.thresholds import Curve, objective
from zhspell.inference.corrector import Corrector
from zhspell.inference.torch_backend import TorchBackend
from zhspell.networks.models import Logits, Network
from zhspell.networks.saving import describe
from zhspell.text.edits import Correction
from zhspell.training.datamodule import Shard
from zhspell.training.losses import Loss
from zhspell.training.optimization import lr_share, make_optimizer, uses_sgd
from zhspell.training.settings import Settings

CHECKPOINT_FORMAT = 1
PRECISIONS = {torch.bfloat16: "bf16-mixed", torch.float16: "16-mixed", torch.float32: "32-true"}
_DTYPES = {name: dtype for dtype, name in PRECISIONS.items()}


class Outcome(NamedTuple):
    """A pass over the validation or test set, before a threshold is chosen."""

    curve: Curve
    proposals: list[Correction]  # each sentence's edits at the lowest threshold


class SpellingModule(LightningModule):
    outcome: Outcome

    def __init__(self, network: Network, loss: Loss, settings: Settings) -> None:
        super().__init__()
        self.network = network
        self.loss = loss
        self.settings = settings
        self.scores = SpellingScores(settings.threshold.grid, network.corrects)
        self.history: list[dict[str, float]] = []
        self.outcome_step: int | None = None  # the step whose weights gave `outcome`
        self._proposals: dict[int, Correction] = {}
        self._progress = 0.0  # the share of the run before the present step

    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        raise NotImplementedError

    def training_step(self, batch: Batch[Tensor], batch_idx: int) -> Tensor:
        return self.compute_loss(self.network(batch.ids, batch.mask, batch.positions), batch)

    def on_train_batch_start(self, batch: Batch[Tensor], batch_idx: int) -> None:
        # Seeding each step gives a resumed run the dropout and noise of an unbroken one.
        seed = hash((self.settings.seed, batch_idx, self.global_rank))
        torch.default_generator.manual_seed(seed)
        torch.cuda.manual_seed(seed)
        settings, steps = self.settings.optimizer, int(self.trainer.num_training_batches)
        before, self._progress = self._progress, batch_idx / steps
        if uses_sgd(settings, self._progress) != uses_sgd(settings, before):
            self.trainer.strategy.setup_optimizers(self.trainer)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = group["peak_lr"] * lr_share(settings, batch_idx, steps)
        if batch_idx == steps - 1:
            self.trainer.should_stop = True  # which makes Lightning validate the last step

    def configure_optimizers(self) -> torch.optim.Optimizer:
        # Under fp16 the fused optimizer unscales gradients itself, too late to clip them.
        fused = self.trainer.precision != "16-mixed"
        return make_optimizer(self.network, self.settings.optimizer, self._progress, fused)

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning's own clipping refuses every fused optimizer under mixed precision.
        if limit := self.settings.optimizer.clip_norm:
            torch.nn.utils.clip_grad_norm_(self.parameters(), limit, foreach=True)

    def validation_step(self, shard: Shard, batch_idx: int) -> None:
        """Score through the Corrector, so that the figures are those that users get."""
        backend = TorchBackend([self.network], _DTYPES.get(self.trainer.precision, torch.float32))
        corrector = Corrector(describe([self.network], self.settings.threshold.grid[0]), backend)
        scans = corrector.scan([pair.source for pair in shard.pairs])
        for index, pair, scan in zip(shard.indices, shard.pairs, scans, strict=True):
            self._proposals[index] = corrector.decide(scan)
            self.scores.update(self._proposals[index], pair.target, scan.scores[:, 0])

    def on_validation_epoch_end(self) -> None:
        by_rank = [self._proposals] * self.trainer.world_size
        if self.trainer.world_size > 1:
            torch.distributed.all_gather_object(by_rank, self._proposals)
        proposals = {index: edits for part in by_rank for index, edits in part.items()}
        self.outcome = Outcome(self.scores.compute(), [proposals[i] for i in sorted(proposals)])
        self.outcome_step = self.global_step
        self.scores.reset()
        self._proposals = {}
        # Checkpoints are chosen at their best threshold, so that no threshold needs its own run.
        best = max(objective(scores, self.settings.beta) for scores in self.outcome.curve.values())
        self.log("best_objective", best, logger=False)
        # A small validation set often ties, and then the later weights are the better bet.
        self.log("checkpoint_merit", best + 1e-5 * self._progress, logger=False)

    def test_step(self, shard: Shard, batch_idx: int) -> None:
        self.validation_step(shard, batch_idx)

    def on_test_epoch_end(self) -> None:
        self.on_validation_epoch_end()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["zhspell"] = {
            "format": CHECKPOINT_FORMAT,
            "progress": self._progress,
            "history": self.history,
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._progress = checkpoint["zhspell"]["progress"]
        self.history = checkpoint["zhspell"]["history"]


class DetectorModule(SpellingModule):
    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        assert logits.detection is not None
        return self.loss.detection(logits.detection, batch.wrong)


class BertModule(SpellingModule):
    def on_train_start(self) -> None:
        # Not sooner: a run that only scores a saved model must keep that model's shift.
        self.network.get_buffer("logit_shift").fill_(math.log(self.loss.weight))

    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        assert logits.correction is not None
        return self.loss.correction(logits.correction, batch.labels, batch.wrong)


class SoftMaskedModule(BertModule):
    def compute_loss(self, logits: Logits, batch: Batch[Tensor]) -> Tensor:
        assert logits.detection is not None and logits.correction is not None
        detection = self.loss.detection(logits.detection, batch.wrong)
        # The imbalance is the detector's to bear: weighting this term too costs accuracy.
        correction = Loss("plain").correction(logits.correction, batch.labels, batch.wrong)
        return self.settings.lambda_ * correction + (1 - self.settings.lambda_) * detection


MODULES: dict[str, type[SpellingModule]] = {
    "detector": DetectorModule,
    "bert": BertModule,
    "soft_masked": SoftMaskedModule,
}
