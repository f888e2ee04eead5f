"""How `evaluate` and `score` ask for and show scores."""

import json
import sys
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from zhspell.cli.reading_options import add_reading_options

if TYPE_CHECKING:
    from zhspell.data.gold import GoldSet


def add_scoring_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the scores as fractions of 1")
    parser.add_argument(
        "--unequal-as-misses",
        action="store_true",
        help="score gold pairs of unequal length too, instead of leaving them out",
    )
    add_reading_options(parser)


def note_gold(gold: GoldSet) -> None:
    from zhspell.data.gold import count_reasons

    if gold.pairs:
        left_out = f"; {len(gold.left_out):,} left out ({count_reasons(gold.left_out)})"
        scored = f"{len(gold.pairs):,} pairs scored{left_out if gold.left_out else ''}"
        print(f"{', '.join(gold.origins)}: {scored}", file=sys.stderr)


def show_scores(scores: dict[str, dict[str, float]], as_json: bool) -> None:
    """With several sets, each has its scores under its name, and `mean` has their means."""
    from zhspell.evaluation.table import score_table

    first, *others = sets = list(scores.values())
    if others:
        shared = [key for key in first if all(key in other for other in others)]
        scores = scores | {"mean": {k: sum(one[k] for one in sets) / len(sets) for k in shared}}
    if as_json:
        print(json.dumps(scores if others else first, ensure_ascii=False))
    else:
        print(score_table(scores), end="")
