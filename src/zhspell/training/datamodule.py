"""The one DataModule that serves all three spelling models."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from zhspell.data.batches import PlannedBatches
from zhspell.data.sampling import count_characters, plan_batches, sample_epoch
from zhspell.data.splits import Splits
from zhspell.inference.corrector import Corrector
from zhspell.text.bigrams import Bigrams
from zhspell.text.chunks import in_chunks
from zhspell.text.vocabulary import Vocabulary
from zhspell.training.planned_data import PlannedData
from zhspell.training.settings import Settings

_BATCHES_TO_COUNT = 200
_MOST_SENTENCES_FOR_BIGRAMS = 100_000


class SpellingData(PlannedData):
    def __init__(self, splits: Splits, vocabulary: Vocabulary, settings: Settings) -> None:
        lengths = splits.corpus.column("length")
        plan = _plan(splits, lengths, settings)
        batches = PlannedBatches(
            splits.corpus,
            plan,
            vocabulary,
            splits.synthesizer,
            settings.data.resynthesize,
            settings.model.hide,
            settings.seed,
        )
        characters, test = count_characters(plan, lengths), splits.test.pairs if splits.test else []
        super().__init__(batches, characters, splits.val.pairs, test, settings.data.workers)
        self.splits = splits
        self.train_characters = int(lengths[splits.train].sum())
        self._model = settings.model

    @cached_property
    def bigrams(self) -> Bigrams | None:
        """Of the corrected training text. Counted on first use, so that no first step waits."""
        if self._model.name == "detector" or not self._model.bigram_weight:
            return None
        splits = self.splits
        rows = splits.train[splits.weights[splits.train] > 0]
        sample = rows[:: 1 + len(rows) // _MOST_SENTENCES_FOR_BIGRAMS]
        texts = (splits.corpus[row][1] for row in sample.tolist())
        return Bigrams.count(texts, self.batches.vocabulary, self._model.bigram_weight)

    def class_counts(self) -> tuple[int, int]:
        """Wrong and right characters in the first batches, synthesized errors included."""
        first = range(min(_BATCHES_TO_COUNT, len(self.batches)))
        shown = replace(self.batches, hide=0.0)
        labels = [shown[index].wrong for index in first]
        wrong = sum(int(flags.sum()) for flags in labels)
        return wrong, sum(map(len, labels)) - wrong


def _plan(splits: Splits, lengths: np.ndarray, settings: Settings) -> list[np.ndarray]:
    rng = np.random.default_rng(settings.seed)
    sampling = settings.sampling
    rows = rng.choice(splits.train, len(splits.train)) if sampling.bootstrap else splits.train
    errors = splits.corpus.column("errors")[rows]
    weights = splits.weights[rows]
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
