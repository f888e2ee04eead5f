"""What training text says of pairs of characters: which are neighbours, and which are typos."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from zhspell.text.vocabulary import Vocabulary

_SMOOTHING = 0.3  # else one sighting of two rare characters would outweigh any context


@dataclass(frozen=True, eq=False)
class PairTable:
    """A bonus, in logits, for each pair of candidates that was seen."""

    keys: np.ndarray  # sorted
    bonuses: np.ndarray

    def __post_init__(self) -> None:
        if not (self.keys.ndim == 1 and self.keys.shape == self.bonuses.shape):
            raise ValueError("each pair needs one bonus")

    @classmethod
    def union(cls, tables: Sequence[Self]) -> Self:
        """Each pair with its largest bonus."""
        keys, places = np.unique(np.concatenate([t.keys for t in tables]), return_inverse=True)
        bonuses = np.zeros(len(keys), np.float32)
        np.maximum.at(bonuses, places, np.concatenate([t.bonuses for t in tables]))
        return cls(keys, bonuses)

    def bonus(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """For candidate indices, which broadcast. It is 0 beside NOT_A_CANDIDATE."""
        keys = _key(left, right)
        if not len(self.keys):
            return np.zeros(keys.shape)
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.bonuses[places], 0.0)


def count_bigrams(texts: Iterable[str], vocabulary: Vocabulary, weight: float) -> PairTable:
    """The more often than by chance that two characters are neighbours, the larger their bonus."""
    text = _as_candidates(dict.fromkeys(texts), vocabulary)
    both = (text[:-1] >= 0) & (text[1:] >= 0)
    left, right = text[:-1][both], text[1:][both]
    keys, first, seen = np.unique(_key(left, right), return_index=True, return_counts=True)
    by_chance = np.bincount(left)[left[first]] * np.bincount(right)[right[first]] / len(left)
    return PairTable(keys, (weight * np.log1p(seen / (by_chance + _SMOOTHING))).astype(np.float32))


def collect_typos(
    pairs: Sequence[tuple[str, str]], vocabulary: Vocabulary, bonus: float
) -> PairTable:
    """One bonus for each (typed, right) character that was seen. How often adds nothing."""
    typed = _as_candidates((source for source, _ in pairs), vocabulary)
    right = _as_candidates((target for _, target in pairs), vocabulary)
    keys = np.unique(_key(typed, right)[(typed >= 0) & (right >= 0) & (typed != right)])
    return PairTable(keys, np.full(len(keys), bonus, np.float32))


def _as_candidates(texts: Iterable[str], vocabulary: Vocabulary) -> np.ndarray:
    ids, _ = vocabulary.encode(["\n".join(texts)])
    return vocabulary.candidate_index[ids[0]]


def _key(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left.astype(np.int64) << 32 | right  # negative if either is
