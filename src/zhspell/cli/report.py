"""`zhspell report`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="+", type=Path, metavar="RUNS", help="folders of runs or of sweeps"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default="report.html", help="the page (default: %(default)s)"
    )


def run(args: Namespace) -> None:
    from zhspell.reports.comparison import compare
    from zhspell.reports.page import write_page
    from zhspell.reports.table import as_text

    comparison = compare(args.runs)
    write_page(comparison, args.output)
    print(as_text(comparison), flush=True)
    print(f"\nWrote {args.output}", file=sys.stderr)
