"""Which pairs of neighbouring characters a body of text favours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from zhspell.text.vocabulary import Vocabulary

_SMOOTHING = 0.3  # else one sighting of two rare characters would outweigh any context


@dataclass(frozen=True, eq=False)
class Bigrams:
    """A bonus, in logits, for each pair of candidates that was seen."""

    keys: np.ndarray  # sorted
    bonuses: np.ndarray

    def __post_init__(self) -> None:
        if not (self.keys.ndim == 1 and self.keys.shape == self.bonuses.shape):
            raise ValueError("each bigram needs one bonus")

    @classmethod
    def count(cls, texts: Iterable[str], vocabulary: Vocabulary, weight: float) -> Self:
        """The more often than by chance that a pair occurs, the larger its bonus."""
        ids, _ = vocabulary.encode(["\n".join(dict.fromkeys(texts))])
        text = vocabulary.candidate_index[ids[0]]
        both = (text[:-1] >= 0) & (text[1:] >= 0)
        left, right = text[:-1][both], text[1:][both]
        keys, first, seen = np.unique(_key(left, right), return_index=True, return_counts=True)
        by_chance = np.bincount(left)[left[first]] * np.bincount(right)[right[first]] / len(left)
        return cls(keys, (weight * np.log1p(seen / (by_chance + _SMOOTHING))).astype(np.float32))

    @classmethod
    def union(cls, tables: Sequence[Self | None]) -> Self | None:
        """Each pair with its largest bonus."""
        if not (given := [table for table in tables if table is not None]):
            return None
        keys, places = np.unique(np.concatenate([t.keys for t in given]), return_inverse=True)
        bonuses = np.zeros(len(keys), np.float32)
        np.maximum.at(bonuses, places, np.concatenate([t.bonuses for t in given]))
        return cls(keys, bonuses)

    def bonus(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """For candidate indices, which broadcast. It is 0 beside NOT_A_CANDIDATE."""
        keys = _key(left, right)
        if not len(self.keys):
            return np.zeros(keys.shape)
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.bonuses[places], 0.0)


def _key(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left.astype(np.int64) << 32 | right  # negative if either is
