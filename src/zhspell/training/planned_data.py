"""The part of a DataModule that no task changes: planned batches and examples, dealt to ranks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader

_EXAMPLES_PER_EVALUATION_STEP = 500


@dataclass
class Shard:
    """Examples to score, with their places in the whole set."""

    indices: list[int]
    examples: list[Any]


@dataclass
class _Steps:
    """This rank's batch for each step, from where a resumed run left off."""

    batches: range
    done: Callable[[], int]

    def __len__(self) -> int:
        return len(self.batches)

    def __iter__(self) -> Iterator[int]:
        yield from self.batches[self.done() :]


class PlannedData(LightningDataModule):
    """To Lightning the run is one epoch: the plan holds every pass, so its length is known."""

    def __init__(
        self,
        batches: Any,
        characters: list[int],
        val: Sequence[Any],
        test: Sequence[Any],
        workers: int,
    ) -> None:
        super().__init__()
        self.batches = batches  # has a length, and makes batch i on demand
        self.characters = characters  # in each batch
        self.val, self.test = val, test
        self.workers = workers
        self._batches_done = 0

    def steps(self, world_size: int) -> int:
        """Ranks take equal numbers of batches; a remainder is dropped to stay within budget."""
        return len(self.batches) // world_size

    def train_dataloader(self) -> DataLoader:
        rank, size = self._rank_and_size()
        steps = _Steps(range(rank, self.steps(size) * size, size), lambda: self._batches_done)
        return DataLoader(
            self.batches,
            batch_size=None,
            sampler=steps,
            num_workers=self.workers,
            # A worker ends when its parent does, and a fork server would outlive a killed run.
            multiprocessing_context="spawn" if self.workers else None,
            pin_memory=self.trainer is not None
            and self.trainer.strategy.root_device.type == "cuda",
        )

    def val_dataloader(self) -> DataLoader:
        return self._shards(self.val)

    def test_dataloader(self) -> DataLoader:
        return self._shards(self.test)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        if isinstance(batch, Shard):
            return batch
        return super().transfer_batch_to_device(batch, device, dataloader_idx)

    def state_dict(self) -> dict[str, Any]:
        assert self.trainer is not None
        progress: Any = self.trainer.fit_loop.epoch_loop.batch_progress
        return {"batches_done": progress.total.processed}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._batches_done = state_dict["batches_done"]

    def _rank_and_size(self) -> tuple[int, int]:
        return (self.trainer.global_rank, self.trainer.world_size) if self.trainer else (0, 1)

    def _shards(self, examples: Sequence[Any]) -> DataLoader:
        """Nothing is repeated to even out the ranks; a rank that runs short gets an empty shard."""
        rank, size = self._rank_and_size()
        everything, stride = range(len(examples)), _EXAMPLES_PER_EVALUATION_STEP * size
        own = (everything[start + rank : start + stride : size] for start in everything[::stride])
        shards: Any = [Shard(list(indices), [examples[i] for i in indices]) for indices in own]
        return DataLoader(shards, batch_size=None)
