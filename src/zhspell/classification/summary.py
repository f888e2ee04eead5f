"""What a labelling run tells its user: the data before training, and the results after."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from zhspell.classification.card import LabelCard
from zhspell.classification.reading import LabelledReader
from zhspell.classification.splits import Splits
from zhspell.evaluation.table import percent
from zhspell.text.tables import aligned
from zhspell.training.run_folder import RunFolder

_LABELS_SHOWN = 25
_RATES = {"precision": "precision", "recall": "recall", "f1": "F1", "roc_auc": "ROC-AUC"}


def say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)


def describe_data(
    readers: Mapping[str, LabelledReader],
    splits: Splits,
    card: LabelCard,
    keep_overlap: bool,
    run: RunFolder,
) -> None:
    lines = [f"{split}: {reader.origin}" for split, reader in readers.items()]
    sizes = {split: len(getattr(splits, split)) for split in ("train", "val", "test")}
    lines.append("Texts: " + ", ".join(f"{n:,} {split}" for split, n in sizes.items() if n))
    kind = "one on each text, by softmax" if card.exclusive else "each with a sigmoid"
    lines.append(f"Labels: {len(card.labels):,}, {kind}: {_some(card.labels, 3)}")
    if splits.unseen:
        lines.append(
            f"Labels unseen in training ({len(splits.unseen):,}), which count as misses: "
            + _some(splits.unseen, _LABELS_SHOWN)
        )
    if splits.overlap:
        fate = "kept" if keep_overlap else "dropped"
        lines.append(f"{splits.overlap:,} training texts {fate}: they occur in val or test")
    skipped = {f"{split} rows skipped": reader.skipped for split, reader in readers.items()}
    say(*lines, *run.list_skipped(skipped))


def show_results(
    scores: Mapping[str, Mapping[str, float]],
    table: list[dict[str, Any]],
    table_file: Path,
    run: RunFolder,
) -> None:
    split = list(scores)[-1]
    rows = [[f"{split}, by label", "support", *_RATES.values(), "threshold"]]
    for row in table[:_LABELS_SHOWN]:
        support = row[split]["support"]
        shown = [percent(row[split][rate] if support else None) for rate in _RATES]
        rows.append([row["label"], str(support), *shown, f"{row['threshold']:g}"])
    print("", *aligned(rows), sep="\n")
    if len(table) > _LABELS_SHOWN:
        print(f"All {len(table):,} labels are in {table_file}")
    rows = [["", *_RATES.values()]]
    for split, found in scores.items():
        for kind in ("micro", "macro", "mean"):
            rows.append([f"{split}, {kind}", *(percent(found.get(f"{kind}_{r}")) for r in _RATES)])
    print("", *aligned(rows), sep="\n")
    print(f"\nUse the model:\n  zhspell classify {run.as_argument} FILE", flush=True)


def _some(labels: list[str], count: int) -> str:
    return ", ".join(labels[:count] + ["…"] * (len(labels) > count))
