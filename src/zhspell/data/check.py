"""What a data file holds, found before any training."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from zhspell.data.alignment import UNKNOWN, align
from zhspell.data.reading import Reader, Row, Skipped
from zhspell.errors import UserError, first_line
from zhspell.text.characters import han_only, is_han
from zhspell.text.script import script_of, to_simplified

_COMMONEST = 20
_SWAP_SAMPLE = 20_000  # pairs


class Confusion(NamedTuple):
    source: str
    target: str
    times: int


class Overlap(NamedTuple):
    file: str
    rows_here: int  # of the checked file, that are also in the other
    rows_there: int  # of the other, that are also in the checked file
    rows_of_other: int


@dataclass
class Report:
    file: str
    encoding: str | None
    rows: int  # usable or not
    sentences: int  # usable rows, of pairs or of clean text
    pairs: int
    pairs_with_errors: int
    unequal_length: int
    characters: int
    substitutions: int
    error_rate: float  # substitutions for each character that has a label
    unlabelled_characters: int  # next to missing characters, or extra
    lengths: dict[str, int]
    confusions: list[Confusion]
    missing_characters: dict[str, int] | None  # None without a vocabulary
    scripts: dict[str, int]
    duplicates: int
    overlaps: list[Overlap]
    maybe_swapped: bool
    skipped_by_reason: dict[str, int]
    skipped: list[Skipped]


def check(
    reader: Reader, against: Sequence[Reader] = (), vocabulary: Collection[str] | None = None
) -> Report:
    tally = _Tally()
    for row in reader:
        tally.add(row)
    lengths, identities = np.array(tally.lengths), np.array(tally.identities)
    characters, substitutions = int(lengths.sum()), tally.confusions.total()
    percentiles = np.percentile(lengths, [0, 50, 95, 100], method="nearest").tolist()
    return Report(
        file=reader.source.location,
        encoding=reader.encoding,
        rows=len(lengths) + len(reader.skipped),
        sentences=len(lengths),
        pairs=0 if reader.source.clean else len(lengths),
        pairs_with_errors=tally.with_errors,
        unequal_length=tally.unequal,
        characters=characters,
        substitutions=substitutions,
        error_rate=substitutions / max(1, characters - tally.unlabelled),
        unlabelled_characters=tally.unlabelled,
        lengths=dict(zip(("min", "median", "p95", "max"), percentiles, strict=True)),
        confusions=[Confusion(*pair, n) for pair, n in tally.confusions.most_common(_COMMONEST)],
        missing_characters=None if vocabulary is None else _missing(tally.characters, vocabulary),
        scripts=dict(tally.scripts.most_common()),
        duplicates=len(identities) - len(np.unique(identities)),
        overlaps=[_overlap(identities, other) for other in against],
        maybe_swapped=looks_swapped(tally.sample),
        skipped_by_reason=dict(Counter(row.reason for row in reader.skipped).most_common()),
        skipped=reader.skipped,
    )


class _Tally:
    """Counts over the rows, in a few bytes for each."""

    def __init__(self) -> None:
        self.lengths, self.identities = array("l"), array("q")
        self.characters, self.scripts = Counter[str](), Counter[str]()
        self.confusions = Counter[tuple[str, str]]()
        self.with_errors = self.unequal = self.unlabelled = 0
        self.sample: list[tuple[str, str]] = []

    def add(self, row: Row) -> None:
        text = row.source or row.target
        self.lengths.append(len(text))
        self.identities.append(_identity(row))
        self.characters.update(text)
        self.scripts[script_of(row.target) or "either"] += 1
        labels = align(text, row.target)
        if len(self.sample) < _SWAP_SAMPLE and row.source:
            self.sample.append((text, labels))
        if text != row.target:
            changes = [(a, b) for a, b in zip(text, labels, strict=True) if b not in (a, UNKNOWN)]
            self.confusions.update(changes)
            self.characters.update(right for _, right in changes)
            self.with_errors += 1
            self.unequal += len(text) != len(row.target)
            self.unlabelled += labels.count(UNKNOWN)


def _identity(row: Row) -> int:
    return hash(han_only(row.target) or row.target)


def _overlap(identities: np.ndarray, other: Reader) -> Overlap:
    theirs = np.fromiter(map(_identity, other), np.int64)
    here, there = np.isin(identities, theirs).sum(), np.isin(theirs, identities).sum()
    return Overlap(other.source.location, int(here), int(there), len(theirs))


def _missing(characters: Counter[str], vocabulary: Collection[str]) -> dict[str, int]:
    return {
        char: count
        for char, count in characters.most_common()
        if is_han(char) and char not in vocabulary and to_simplified(char) not in vocabulary
    }


def looks_swapped(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether the aligned "corrections" break up familiar words more often than they mend them."""
    changed = [(source, labels) for source, labels in pairs if source != labels]
    if not changed:
        return False
    from pypinyin.phrases_dict import phrases_dict

    familiar = {bigram for word in phrases_dict for bigram in pairwise(word)}
    familiar.update(a for pair in pairs for a, b in _bigrams(*pair) if a == b)
    gains = Counter(
        (b in familiar) - (a in familiar)
        for pair in changed
        for a, b in _bigrams(*pair)
        if UNKNOWN not in b
    )
    return gains[-1] > 1.5 * gains[1] + 3


def _bigrams(source: str, labels: str) -> Iterable[tuple[tuple[str, str], tuple[str, str]]]:
    return zip(pairwise(source), pairwise(labels), strict=True)


def read_vocabulary(backbone: str) -> set[str]:
    """The tokens of a masked language model, by folder or Hub name, without loading it."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if Path(backbone).is_dir():
            file = str(Path(backbone, "vocab.txt"))
        else:
            cached = try_to_load_from_cache(backbone, "vocab.txt")
            file = cached if isinstance(cached, str) else hf_hub_download(backbone, "vocab.txt")
        return set(Path(file).read_text(encoding="utf-8").split("\n"))
    except Exception as error:  # each layer of the download has its own
        raise UserError(f"cannot get the vocab.txt of {backbone}: {first_line(error)}") from error
