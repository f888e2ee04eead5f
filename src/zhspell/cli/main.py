"""The `zhspell` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from zhspell.errors import UserError

# Each names a module of this package with `add_arguments(parser)` and `run(args)`.
COMMANDS = {
    "train": "train a model, or sweep over settings",
    "correct": "correct text with a trained model",
    "evaluate": "score a model on labelled pairs",
    "score": "score any system's output against gold pairs",
    "data": "check a data file, or synthesize errors from clean text",
}


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="zhspell", description="Find and correct wrong characters in Chinese text."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in argv[:1]:
            module = import_module(f"zhspell.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except BrokenPipeError:
        # The reader (`head`, say) has all it wants; keep the exit from flushing again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        parser.exit(2, f"zhspell: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130)
