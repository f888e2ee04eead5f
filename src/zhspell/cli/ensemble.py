"""`zhspell ensemble`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from zhspell.errors import require_share


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="models to average")
    parser.add_argument("-o", "--output", required=True, type=Path, help="a new folder")
    parser.add_argument("--threshold", type=float, help="default: the mean of the runs' own")


def run(args: Namespace) -> None:
    require_share("--threshold", args.threshold or 0)
    from zhspell.networks.saving import save_ensemble

    save_ensemble(args.runs, args.output, args.threshold)
    print(f"Saved {len(args.runs)} models as one in {args.output}")
