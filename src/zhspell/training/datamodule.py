"""The one DataModule that serves all three models."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader

from zhspell.data.batches import PlannedBatches
from zhspell.data.gold import GoldSet, Pair
from zhspell.data.sampling import count_characters, plan_batches, sample_epoch
from zhspell.data.splits import Splits
from zhspell.inference.corrector import Corrector, in_chunks
from zhspell.text.vocabulary import Vocabulary
from zhspell.training.settings import Settings

_SENTENCES_PER_EVALUATION_STEP = 500
_BATCHES_TO_COUNT = 200


@dataclass
class Shard:
    """Sentences to score, with their places in the whole set."""

    indices: list[int]
    pairs: list[Pair]


@dataclass
class _Steps:
    """This rank's batch for each step, from where a resumed run left off."""

    batches: range
    done: Callable[[], int]

    def __len__(self) -> int:
        return len(self.batches)

    def __iter__(self) -> Iterator[int]:
        yield from self.batches[self.done() :]


class SpellingData(LightningDataModule):
    """To Lightning the run is one epoch: the plan holds every pass, so its length is known."""

    def __init__(self, splits: Splits, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        self.splits = splits
        self.workers = settings.data.workers
        self._batches_done = 0
        lengths = splits.corpus.column("length")
        plan = _plan(splits, lengths, settings)
        self.characters = count_characters(plan, lengths)
        self.train_characters = int(lengths[splits.train].sum())
        self.batches = PlannedBatches(
            splits.corpus,
            plan,
            vocabulary,
            splits.synthesizer,
            settings.data.resynthesize,
            settings.model.hide,
            settings.seed,
        )

    def steps(self, world_size: int) -> int:
        """Ranks take equal numbers of batches; a remainder is dropped to stay within budget."""
        return len(self.batches) // world_size

    def class_counts(self) -> tuple[int, int]:
        """Wrong and right characters in the first batches, synthesized errors included."""
        first = range(min(_BATCHES_TO_COUNT, len(self.batches)))
        shown = replace(self.batches, hide=0.0)
        labels = [shown[index].wrong for index in first]
        wrong = sum(int(flags.sum()) for flags in labels)
        return wrong, sum(map(len, labels)) - wrong

    def train_dataloader(self) -> DataLoader:
        rank, size = self._rank_and_size()
        steps = _Steps(range(rank, self.steps(size) * size, size), lambda: self._batches_done)
        return DataLoader(
            self.batches,  # type: ignore[arg-type]
            batch_size=None,
            sampler=steps,
            num_workers=self.workers,
            pin_memory=self.trainer is not None
            and self.trainer.strategy.root_device.type == "cuda",
        )

    def val_dataloader(self) -> DataLoader:
        return self._shards(self.splits.val)

    def test_dataloader(self) -> DataLoader:
        return self._shards(self.splits.test or GoldSet())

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

    def _shards(self, gold: GoldSet) -> DataLoader:
        """Nothing is repeated to even out the ranks; a rank that runs short gets an empty shard."""
        rank, size = self._rank_and_size()
        everything, stride = range(len(gold.pairs)), _SENTENCES_PER_EVALUATION_STEP * size
        own = (everything[start + rank : start + stride : size] for start in everything[::stride])
        shards: Any = [Shard(list(indices), [gold.pairs[i] for i in indices]) for indices in own]
        return DataLoader(shards, batch_size=None)


def _plan(splits: Splits, lengths: np.ndarray, settings: Settings) -> list[np.ndarray]:
    rng = np.random.default_rng(settings.seed)
    sampling = settings.sampling
    rows = rng.choice(splits.train, len(splits.train)) if sampling.bootstrap else splits.train
    errors = splits.corpus.column("errors")[rows]
    weights = np.array(settings.data.source_weights, np.float32).repeat(splits.corpus.sizes)[rows]
    hardness = None
    if sampling.hardest_by:
        judge = Corrector.load(sampling.hardest_by)
        texts = in_chunks(splits.corpus[row][1] for row in rows[errors == 0].tolist())
        hardness = np.array([scan.scores.max() for chunk in texts for scan in judge.scan(chunk)])
    return plan_batches(
        lengths,
        lambda: rows[sample_epoch(weights, errors, sampling, rng, hardness)],
        rng,
        settings.data.batch_tokens,
        settings.budget,
        settings.epochs,
    )
