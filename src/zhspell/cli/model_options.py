"""The options that choose and steer a model, shared by the commands that correct text."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from zhspell.errors import require_share

if TYPE_CHECKING:
    from zhspell import Corrector

MODEL_HELP = "a run's folder, its model/, an export, or a Hugging Face masked language model"


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument(
        "--threshold", type=float, help="the score that an edit needs (default: the model's own)"
    )
    parser.add_argument("--protect", metavar="FILE", help="terms never to change, one a line")
    parser.add_argument(
        "--replace", metavar="FILE", help="replacements always to make: wrong, a tab, right"
    )


def load_corrector(args: Namespace) -> Corrector:
    from zhspell import Corrector
    from zhspell.data.reading.terms import read_replacements, read_terms

    require_share("--threshold", args.threshold or 0)
    return Corrector.load(
        args.model,
        threshold=args.threshold,
        protected=read_terms(args.protect) if args.protect else (),
        replacements=read_replacements(args.replace) if args.replace else None,
    )
