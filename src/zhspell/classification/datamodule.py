"""Batches of labelled texts: resampled, with noise, and planned from the seed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from zhspell.classification.card import LabelCard
from zhspell.classification.preparation import Inputs, Pieces, Preparer, lengths_of
from zhspell.classification.scores import indicators
from zhspell.classification.settings import NoiseSettings, SamplingSettings, Settings
from zhspell.classification.splits import Example, Splits
from zhspell.data.sampling import count_characters, draw_rows, plan_batches
from zhspell.training.planned_data import PlannedData


@dataclass
class LabelledBatches:
    """Batch i depends on the seed and i alone, so that any worker, rank or resumed run agrees."""

    texts: list[Pieces]
    examples: list[Example]
    plan: list[np.ndarray]
    card: LabelCard
    noise: NoiseSettings
    seed: int

    def __post_init__(self) -> None:
        self._encoder = Preparer(replace(self.card, stop_words=[]))  # the texts are cut already

    def __len__(self) -> int:
        return len(self.plan)

    def __getitem__(self, index: int) -> tuple[Inputs[np.ndarray], np.ndarray]:
        rng, rows = Random(self.seed << 32 | index), self.plan[index].tolist()
        texts = [[add_noise(piece, self.noise, rng) for piece in self.texts[row]] for row in rows]
        truth = indicators([self.examples[row].labels for row in rows], self.card.labels)
        return self._encoder.encode(texts), truth


class LabelledData(PlannedData):
    def __init__(self, splits: Splits, card: LabelCard, settings: Settings) -> None:
        texts = list(map(Preparer(card).cut, (example.text for example in splits.train)))
        lengths = lengths_of(texts).clip(min=1)
        self.times_shown = times_shown(splits.train, settings.sampling)
        rng = np.random.default_rng(settings.seed)
        plan = plan_batches(
            lengths,
            lambda: draw_rows(self.times_shown, rng),
            rng,
            settings.data.batch_tokens,
            settings.budget,
            settings.epochs,
        )
        batches = LabelledBatches(texts, splits.train, plan, card, settings.noise, settings.seed)
        characters = count_characters(plan, lengths)
        super().__init__(batches, characters, splits.val, splits.test, settings.data.workers)
        self.texts_per_batch = sum(map(len, plan)) / max(1, len(plan))
        self.passes = sum(characters) / (self.times_shown @ lengths)

    def repeated_batches(self) -> range:
        """Those of the first pass, if later passes show the very same texts."""
        repeats = self.passes > 1 and not any(vars(self.batches.noise).values())
        return range(round(len(self.batches) / self.passes) if repeats else 0)

    def label_shares(self) -> np.ndarray:
        """For each label, the share of a pass's texts that have it."""
        shown: dict[str, float] = dict.fromkeys(self.batches.card.labels, 0.0)
        for example, times in zip(self.batches.examples, self.times_shown, strict=True):
            for label in example.labels:
                shown[label] += times
        return np.array(list(shown.values())) / self.times_shown.sum()


def times_shown(examples: Sequence[Example], settings: SamplingSettings) -> np.ndarray:
    """In a pass, by how a text's rarest label compares with the mean. No label is a class too."""
    classes = [example.labels or (None,) for example in examples]
    support = Counter(label for labels in classes for label in labels)
    rarest = np.array([min(support[label] for label in labels) for labels in classes])
    rarity = support.total() / len(support) / rarest
    return rarity ** np.where(rarity > 1, settings.over, settings.under)


def add_noise(text: str, settings: NoiseSettings, rng: Random) -> str:
    """Drop some characters, and swap some with the next."""
    if not (settings.drop or settings.swap):
        return text
    kept = [char for char in text if rng.random() >= settings.drop]
    for place in range(len(kept) - 1):
        if rng.random() < settings.swap:
            kept[place], kept[place + 1] = kept[place + 1], kept[place]
    return "".join(kept)
