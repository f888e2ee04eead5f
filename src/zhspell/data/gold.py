"""Labelled pairs to score against."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from zhspell.data.reading import Reader, Row, Skipped
from zhspell.data.settings import is_embedded, origin_of
from zhspell.errors import UserError, require

# Scores on such errors say little about real text, so a mark goes wherever they are shown.
CAVEATS = {
    "model_written": "the model-written set",
    "synthetic_errors": "synthetic errors",
    "true_positions": "errors that were pointed out",
}


class Pair(NamedTuple):
    source: str
    target: str


@dataclass
class GoldSet:
    pairs: list[Pair] = field(default_factory=list)
    left_out: list[Skipped] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)
    caveats: set[str] = field(default_factory=set)

    @property
    def marks(self) -> dict[str, float]:
        """The caveats as entries that stand beside the scores."""
        return dict.fromkeys(sorted(self.caveats), 1.0)


def count_reasons(rows: Iterable[Skipped]) -> str:
    return ", ".join(f"{why}: {n:,}" for why, n in Counter(r.reason for r in rows).most_common())


def require_usable(
    name: str, rows: int, skipped: Sequence[Skipped], max_unusable: float, advice: str
) -> None:
    if not rows or len(skipped) > max_unusable * (rows + len(skipped)):
        raise UserError(
            f"{name}: {len(skipped):,} of {rows + len(skipped):,} rows are unusable "
            f"({count_reasons(skipped)}), the first on line {skipped[0].line}.\n"
            f"{advice}, or raise data.max_unusable."
        )


def is_scored(row: Row, unequal_as_misses: bool) -> bool:
    return unequal_as_misses or len(row.source or "") == len(row.target)


def read_gold(readers: Iterable[Reader], unequal_as_misses: bool) -> GoldSet:
    gold = GoldSet()
    for reader in readers:
        require(
            not reader.source.clean, f"{reader.source.location} is clean text: scoring needs pairs"
        )
        before = len(gold.pairs)
        for row in reader:
            if is_scored(row, unequal_as_misses):
                gold.pairs.append(Pair(row.source or "", row.target))
            else:
                gold.left_out.append(Skipped(row.file, row.line, "unequal length"))
        require(
            len(gold.pairs) > before,
            f"{reader.source.location} has no pair of equal length, so there is nothing to score",
        )
        gold.left_out += reader.skipped
        gold.origins.append(origin_of(reader))
        if is_embedded(reader.source):
            gold.caveats.add("model_written")
    return gold
