"""Planned batches as arrays: errors synthesized, characters hidden, labels attached."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from zhspell.data.alignment import UNKNOWN
from zhspell.data.corpus import Corpus
from zhspell.data.gold import Pair
from zhspell.data.synthesis import Synthesizer
from zhspell.text.vocabulary import Vocabulary


class Batch[Array](NamedTuple):
    """NumPy arrays here; the loader turns them into tensors."""

    ids: Array  # (sentences, steps)
    mask: Array  # (sentences, steps): False on padding
    positions: Array  # (labelled,): into the flattened batch
    labels: Array  # (labelled,): the right candidate
    wrong: Array  # (labelled,): whether the typed character is another


def make_batch(
    pairs: Sequence[Pair], vocabulary: Vocabulary, hide: float = 0.0, seed: int = 0
) -> Batch[np.ndarray]:
    """Label the characters that an edit could mend, and hide the share `hide` of the right ones."""
    ids, mask = vocabulary.encode([pair.source for pair in pairs])
    target_ids, _ = vocabulary.encode([pair.target for pair in pairs])
    typed, right = (vocabulary.candidate_index[x.ravel()] for x in (ids, target_ids))
    positions = np.flatnonzero((typed >= 0) & (right >= 0))
    wrong = typed[positions] != right[positions]
    hidden = ~wrong & (np.random.default_rng(seed).random(len(positions)) < hide)
    ids.ravel()[positions[hidden]] = vocabulary.mask_id
    return Batch(ids, mask, positions, right[positions], wrong)


@dataclass
class PlannedBatches:
    """Batch i depends on the seed and i alone, so that any worker, rank or resumed run agrees."""

    corpus: Corpus
    plan: list[np.ndarray]
    vocabulary: Vocabulary
    synthesizer: Synthesizer
    resynthesize: float
    hide: float
    seed: int

    def __len__(self) -> int:
        return len(self.plan)

    def __getitem__(self, index: int) -> Batch[np.ndarray]:
        rng = Random(self.seed << 32 | index)
        pairs = []
        for source, target in map(self.corpus.__getitem__, self.plan[index].tolist()):
            if source is None or (rng.random() < self.resynthesize and UNKNOWN not in target):
                source = self.synthesizer.corrupt(target, rng)
            pairs.append(Pair(source, target))
        return make_batch(pairs, self.vocabulary, self.hide, rng.getrandbits(64))
