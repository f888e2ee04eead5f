"""`zhspell evaluate`"""

from argparse import ArgumentParser, Namespace

from zhspell.cli.model_options import add_model_options, load_corrector
from zhspell.cli.reading_options import source_from
from zhspell.cli.score_output import add_scoring_options, note_gold, show_scores


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("files", nargs="+", metavar="FILE", help="pairs, or a public set's name")
    add_scoring_options(parser)


def run(args: Namespace) -> None:
    from zhspell.data.gold import read_gold
    from zhspell.data.public import expand
    from zhspell.data.reading import Reader
    from zhspell.inference.scoring import evaluate

    golds = {
        name: read_gold([Reader(source_from(args, name))], args.unequal_as_misses)
        for group in args.files
        for name in expand(group)
    }
    corrector = load_corrector(args)
    for gold in golds.values():
        note_gold(gold)
    show_scores({name: evaluate(corrector, gold) for name, gold in golds.items()}, args.json)
