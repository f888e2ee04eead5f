"""`zhspell score`"""

from argparse import ArgumentParser, Namespace

from zhspell.cli.reading_options import source_from
from zhspell.cli.score_output import add_scoring_options, note_gold, show_scores


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="pairs, a public set, or a SIGHAN truth file")
    parser.add_argument(
        "predictions",
        metavar="PREDICTIONS",
        help="a sentence a line, pairs, the output of `correct --json`, or SIGHAN's result format",
    )
    add_scoring_options(parser)


def run(args: Namespace) -> None:
    from zhspell.evaluation.predictions import score_predictions

    scores, gold = score_predictions(
        source_from(args, args.gold), args.predictions, args.unequal_as_misses
    )
    note_gold(gold)
    show_scores({args.predictions: scores}, args.json)
