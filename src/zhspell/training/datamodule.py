"""The one DataModule that serves all three spelling models."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from zhspell.data.batches import PlannedBatches
from zhspell.data.sampling import count_characters, plan_batches, sample_epoch
from zhspell.data.splits import Splits
from zhspell.inference.corrector import Corrector
from zhspell.text.chunks import in_chunks
from zhspell.text.pair_tables import PairTable, collect_typos, count_bigrams
from zhspell.text.vocabulary import Vocabulary
from zhspell.training.planned_data import PlannedData
from zhspell.training.settings import Settings

_BATCHES_TO_COUNT = 200
_MOST_SENTENCES_FOR_TABLES = 100_000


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
    def tables(self) -> dict[str, PairTable]:
        """Of the training text. Counted on first use, so that no first step waits."""
        model, splits, vocabulary = self._model, self.splits, self.batches.vocabulary
        tables: dict[str, PairTable] = {}
        if model.name == "detector":
            return tables
        rows = splits.train[splits.weights[splits.train] > 0]
        if model.bigram_weight:
            texts = (target for _, target in self._even_sample(rows))
            tables["bigrams"] = count_bigrams(texts, vocabulary, model.bigram_weight)
        if model.typo_bonus:
            mistyped = self._even_sample(rows[splits.corpus.column("errors")[rows] > 0])
            pairs = [(source, target) for source, target in mistyped if source]
            tables["typos"] = collect_typos(pairs, vocabulary, model.typo_bonus)
        return tables

    def _even_sample(self, rows: np.ndarray) -> Iterator[tuple[str | None, str]]:
        sample = rows[:: 1 + len(rows) // _MOST_SENTENCES_FOR_TABLES]
        return (self.splits.corpus[row] for row in sample.tolist())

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
