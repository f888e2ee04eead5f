"""What happens around the steps: progress, the learning curve, and checkpoints that survive."""

import signal
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.plugins import TorchCheckpointIO
from tqdm import tqdm

from zhspell.errors import UserError, first_line, require
from zhspell.files import staged
from zhspell.training.scheduled_module import ScheduledModule

_POINTS_ON_THE_CURVE = 100
_MOST_STEPS_BETWEEN_POINTS = 50


class History(Callback):
    """Logs the learning curve and keeps it for the run's folder. Stops at a loss that is NaN."""

    def __init__(self, characters: Sequence[int], marks: dict[str, float]) -> None:
        self.characters = characters  # of each planned batch
        self.marks = marks
        self.seen = 0
        self._losses: list[torch.Tensor] = []

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: Any, outputs: Any, *args: Any
    ) -> None:
        first = args[-1] * trainer.world_size
        self.seen += sum(self.characters[first : first + trainer.world_size])
        self._losses.append(outputs["loss"])
        interval = int(trainer.num_training_batches) // _POINTS_ON_THE_CURVE
        if len(self._losses) >= min(interval, _MOST_STEPS_BETWEEN_POINTS):
            self.flush(trainer)

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        if trainer.state.fn == "fit":
            self.flush(trainer)
            scores = pl_module.judged_scores() | self.marks
            self._add(trainer, {f"val/{name}": value for name, value in scores.items()})

    def flush(self, trainer: Trainer) -> None:
        """Read the losses so far. This waits for the device, so it is not done at every step."""
        if self._losses:
            loss = trainer.strategy.reduce(torch.stack(self._losses).mean())
            self._losses = []
            require(
                loss.isfinite(),
                f"the loss is {loss.item()} by step {trainer.global_step}: "
                "lower optimizer.lr, or try trainer.precision=32",
            )
            self._add(trainer, {"train/loss": loss.item()})

    def _add(self, trainer: Trainer, values: dict[str, float]) -> None:
        point = {"characters": self.seen, **values}
        cast(ScheduledModule, trainer.lightning_module).history.append(point)
        for logger in trainer.loggers:
            logger.log_metrics(point, trainer.global_step)

    def state_dict(self) -> dict[str, Any]:
        return {"seen": self.seen}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.seen = state_dict["seen"]


class Progress(Callback):
    """A bar in characters, with the time left."""

    def __init__(self, history: History) -> None:
        self.history = history

    def on_train_start(self, trainer: Trainer, pl_module: Any) -> None:
        batches = int(trainer.num_training_batches) * trainer.world_size
        self.bar = tqdm(
            desc="Training",
            total=sum(self.history.characters[:batches]),
            initial=self.history.seen,
            unit=" characters",
            unit_scale=True,
            smoothing=0.02,
            mininterval=1,
            disable=not trainer.is_global_zero,
        )

    def on_train_batch_end(self, trainer: Trainer, *args: Any) -> None:
        self.bar.update(self.history.seen - self.bar.n)

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        if trainer.state.fn == "fit":
            self.bar.set_postfix(val=f"{trainer.callback_metrics['best_objective']:.1%}")

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        self.bar.close()

    def on_exception(self, trainer: Trainer, pl_module: Any, exception: BaseException) -> None:
        if hasattr(self, "bar"):
            self.bar.close()


class Interrupted(Exception):
    """Ctrl-C or SIGTERM came, and the checkpoint is saved."""


class LastCheckpoint(Callback):
    """Saves every so often and on Ctrl-C or SIGTERM, always between two steps."""

    def __init__(self, path: Path, seconds: float, history: History) -> None:
        self.path = path
        self.seconds = seconds
        self.history = history
        self._interrupted = False
        self._handlers: dict[int, Any] = {}

    def on_train_start(self, trainer: Trainer, pl_module: Any) -> None:
        self._saved_at = time.monotonic()
        for number in (signal.SIGINT, signal.SIGTERM):
            self._handlers[number] = signal.signal(number, self._note_signal)

    def on_train_batch_end(self, trainer: Trainer, *args: Any) -> None:
        due = self._interrupted or time.monotonic() - self._saved_at >= self.seconds
        agree = trainer.strategy.reduce_boolean_decision
        if trainer.should_stop or not agree(due, all=False):
            return
        self.history.flush(trainer)  # never replace good weights with NaN
        trainer.save_checkpoint(self.path)
        self._saved_at = time.monotonic()
        if agree(self._interrupted, all=False):
            raise Interrupted

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        self._restore_handlers()
        # Training is over, so the optimizer's state would only fill the disk.
        trainer.save_checkpoint(self.path, weights_only=True)
        if trainer.strategy.reduce_boolean_decision(self._interrupted, all=False):
            raise Interrupted

    def on_exception(self, trainer: Trainer, pl_module: Any, exception: BaseException) -> None:
        self._restore_handlers()

    def _note_signal(self, *_: Any) -> None:
        self._interrupted = True

    def _restore_handlers(self) -> None:
        while self._handlers:
            signal.signal(*self._handlers.popitem())


class AtomicCheckpointIO(TorchCheckpointIO):
    """A kill or a full disk leaves the checkpoint before, and loading runs no code."""

    def save_checkpoint(self, checkpoint: Any, path: Any, storage_options: Any = None) -> None:
        with staged(Path(path)) as draft:
            try:
                torch.save(checkpoint, draft)
            except RuntimeError as error:
                raise UserError(f"cannot write {path}. Is the disk full?") from error

    def load_checkpoint(self, path: Any, map_location: Any = None, weights_only: Any = True) -> Any:
        try:
            return torch.load(path, "cpu", weights_only=True, mmap=True)
        except Exception as error:
            raise UserError(f"the checkpoint {path} is damaged: {first_line(error)}") from error
