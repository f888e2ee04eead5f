"""The part of a LightningModule that no task changes: schedule, validation and checkpoints."""

from collections.abc import Iterable
from typing import Any

import torch
from pytorch_lightning import LightningModule
from torch import nn

from zhspell.networks.precision import convert_weights
from zhspell.training.optimization import lr_share, make_optimizer, uses_sgd
from zhspell.training.planned_data import Shard
from zhspell.training.run_settings import RunSettings

CHECKPOINT_FORMAT = 1
PRECISIONS = {torch.bfloat16: "bf16-mixed", torch.float16: "16-mixed", torch.float32: "32-true"}
_DTYPES = {name: dtype for dtype, name in PRECISIONS.items()}


class ScheduledModule(LightningModule):
    def __init__(self, network: nn.Module, settings: RunSettings) -> None:
        super().__init__()
        self.network = network
        self.settings = settings
        self.history: list[dict[str, float]] = []
        self.judged_step: int | None = None  # the step whose weights were last judged
        self._answers: dict[int, Any] = {}
        self._progress = 0.0  # the share of the run before the present step

    def answer(self, examples: list[Any]) -> Iterable[Any]:
        """What the network makes of each of this rank's validation or test examples."""
        raise NotImplementedError

    def judge(self, answers: list[Any]) -> float:
        """Keep the outcome of a whole set, and give its objective at the best threshold.

        Checkpoints are chosen by that, so that no threshold needs its own run.
        """
        raise NotImplementedError

    def judged_scores(self) -> dict[str, float]:
        """The scores of that outcome, at the threshold that the settings ask for."""
        raise NotImplementedError

    @property
    def compute_dtype(self) -> torch.dtype:
        return _DTYPES.get(self.trainer.precision, torch.float32)

    def on_fit_start(self) -> None:
        if self.compute_dtype != torch.float32:
            convert_weights(self.network, self.compute_dtype, frozen_only=True)

    def on_train_batch_start(self, batch: Any, batch_idx: int) -> None:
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
        self._answers.update(zip(shard.indices, self.answer(shard.examples), strict=True))

    def on_validation_epoch_end(self) -> None:
        by_rank = [self._answers] * self.trainer.world_size
        if self.trainer.world_size > 1:
            torch.distributed.all_gather_object(by_rank, self._answers)
        answers = {index: answer for part in by_rank for index, answer in part.items()}
        best = self.judge([answers[index] for index in sorted(answers)])
        self.judged_step, self._answers = self.global_step, {}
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
