"""What a run tells its user: the data before training, and the results after."""

import sys
from collections.abc import Sequence

from zhspell.data.reading import Reader
from zhspell.data.settings import origin_of
from zhspell.evaluation.table import score_table
from zhspell.text.edits import Correction
from zhspell.training.datamodule import SpellingData
from zhspell.training.run_folder import RunFolder

EXAMPLES = 4
LONGEST_EXAMPLE = 45


def describe_data(
    readers: dict[str, list[Reader]], data: SpellingData, keep_overlap: bool, run: RunFolder
) -> None:
    splits = data.splits
    lines = [f"{split}: {origin_of(reader)}" for split in readers for reader in readers[split]]
    sizes = {"train": len(splits.train), "val": len(splits.val.pairs)}
    listed = {"training rows skipped": splits.skipped, "training rows aligned": splits.aligned}
    listed["val rows left out"] = splits.val.left_out
    if splits.test:
        sizes["test"] = len(splits.test.pairs)
        listed["test rows left out"] = splits.test.left_out
    lines.append("Sentences: " + ", ".join(f"{size:,} {split}" for split, size in sizes.items()))
    passes = sum(data.characters) / data.train_characters
    lines.append(f"Budget: {sum(data.characters):,} characters, {passes:.3g} passes over the data")
    if splits.overlap:
        fate = "kept" if keep_overlap else "dropped"
        lines.append(f"{splits.overlap:,} training sentences {fate}: they occur in val or test")
    lines += run.list_skipped(listed)
    print(*dict.fromkeys(lines), sep="\n", file=sys.stderr, flush=True)


def show_results(
    scores: dict[str, dict[str, float]],
    threshold: float,
    corrections: Sequence[Correction],
    run: RunFolder,
) -> None:
    print(f"\n{score_table(scores)}\nThreshold: {threshold:g}\n")
    changed = [c for c in corrections if c.edits and len(c.source) <= LONGEST_EXAMPLE]
    for correction in changed[:EXAMPLES]:
        print(f"  {correction.source}\n→ {correction.marked}")
    print(f"\nUse the model:\n  zhspell correct {run.as_argument} FILE", flush=True)
