"""Training, validation and test data, with no sentence on two sides."""

from dataclasses import dataclass
from random import Random

import numpy as np

from zhspell.data.alignment import UNKNOWN
from zhspell.data.corpus import NO_SOURCE, Corpus, sentence_key
from zhspell.data.gold import GoldSet, Pair, read_gold, require_usable
from zhspell.data.reading import Reader, Skipped, read_confusions
from zhspell.data.settings import DataSettings
from zhspell.data.synthesis import SynthesisSettings, Synthesizer
from zhspell.errors import require

MAX_VAL_SHARE = 0.1


@dataclass
class Splits:
    corpus: Corpus
    train: np.ndarray  # the pieces of the corpus to train on
    weights: np.ndarray  # for each piece of the corpus, the times that a pass shows it
    val: GoldSet
    test: GoldSet | None
    synthesizer: Synthesizer
    overlap: int  # training pieces that occur in the validation or test files

    @property
    def skipped(self) -> list[Skipped]:
        """Training rows that could not be used."""
        return [row for reading in self.corpus.readings for row in reading.skipped]

    @property
    def aligned(self) -> list[Skipped]:
        return [row for reading in self.corpus.readings for row in reading.aligned]


def load_splits(
    settings: DataSettings,
    readers: dict[str, list[Reader]],
    synthesis: SynthesisSettings,
    max_length: int,
) -> Splits:
    confusions = read_confusions(settings.confusions) if settings.confusions else None
    synthesizer = Synthesizer(synthesis, confusions)
    val, test = (read_gold(readers[s], settings.unequal_as_misses) for s in ("val", "test"))
    corpus = Corpus(readers["train"], max_length)
    for reader, (rows, skipped, _) in zip(readers["train"], corpus.readings, strict=True):
        advice = "See `zhspell data check FILE`"
        require_usable(reader.source.location, rows, skipped, settings.max_unusable, advice)
    keys = corpus.column("key")
    held = np.array([sentence_key(pair.target) for pair in val.pairs + test.pairs], np.uint64)
    overlapping = _among(keys, held)
    usable = ~overlapping | settings.keep_overlap
    if not val.pairs:
        free = ~overlapping & np.repeat(settings.source_gives_validation, corpus.sizes)
        chosen = _choose_validation(keys, corpus.column("errors"), free, settings.val_size)
        val = _as_gold(corpus, np.flatnonzero(chosen), synthesizer)
        usable &= ~_among(keys, keys[chosen])
    require(
        usable.any(),
        "every training sentence is also in data.val or data.test: use other sentences, "
        "or data.keep_overlap=true",
    )
    train = np.flatnonzero(usable).astype(np.int32)
    weights = np.array(settings.source_weights, np.float32).repeat(corpus.sizes)
    overlap = int(overlapping.sum())
    return Splits(corpus, train, weights, val, test if test.pairs else None, synthesizer, overlap)


def _among(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """`np.isin` without its sort of millions of keys."""
    if not len(wanted):
        return np.zeros(len(keys), bool)
    wanted = np.sort(wanted)
    return wanted.take(wanted.searchsorted(keys), mode="clip") == keys


def _choose_validation(
    keys: np.ndarray, errors: np.ndarray, free: np.ndarray, size: int
) -> np.ndarray:
    """The sentences with the lowest keys: a random choice that no seed or row order changes."""
    real = free & (errors != NO_SOURCE)
    pool = np.sort(keys[real if real.any() else free])
    require(
        len(pool) and pool[0] != pool[-1],
        "too few training sentences to hold some out for validation: add more, or give data.val",
    )
    size = max(1, min(size, int(MAX_VAL_SHARE * len(pool))))
    lowest = np.unique(pool[:size])
    return _among(keys, lowest[lowest != pool[-1]]) & free


def _as_gold(corpus: Corpus, indices: np.ndarray, synthesizer: Synthesizer) -> GoldSet:
    gold, rng = GoldSet(), Random(0)
    for source, target in dict.fromkeys(corpus[index] for index in indices.tolist()):
        if source is None:
            source = synthesizer.corrupt(target, rng)
            gold.caveats.add("synthetic_errors")
        labels = (a if b == UNKNOWN else b for a, b in zip(source, target, strict=True))
        gold.pairs.append(Pair(source, "".join(labels)))
    # Training sets are mostly errors and real text is not. A threshold tuned on them as they are
    # would over-correct, so corrected forms join until half of the sentences are clean.
    mended = [Pair(target, target) for source, target in gold.pairs if source != target]
    gold.pairs += mended[: max(0, 2 * len(mended) - len(gold.pairs))]
    return gold
