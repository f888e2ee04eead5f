"""The `zhspell` command."""

import gc
import io
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from zhspell.errors import plain_failures

# Each names a module of this package with `add_arguments(parser)` and `run(args)`.
COMMANDS = {
    "train": "train a model, or sweep over settings",
    "correct": "correct text with a trained model",
    "evaluate": "score a model on labelled pairs",
    "score": "score any system's output against gold pairs",
    "report": "compare runs in a table and on a page",
    "dashboard": "publish a W&B dashboard that compares runs",
    "ensemble": "join several runs into one model",
    "export": "write a model as ONNX, for fast correction without PyTorch",
    "serve": "correct text over HTTP and in a browser",
    "classify": "label whole texts with a model from experiment=classify",
    "data": "check a data file, or synthesize errors from clean text",
}
_HAVE_SUBCOMMANDS = {"data"}


def main(argv: Sequence[str] | None = None) -> None:
    gc.set_threshold(100_000)  # the default spends a second of PyTorch's import finding no garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale
    argv = sys.argv[1:] if argv is None else argv
    name = _choose_command(argv[:1])
    command, summary = import_module(f"zhspell.cli.{name}"), COMMANDS[name]
    parser = ArgumentParser(f"zhspell {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    command.add_arguments(parser)
    parse = parser.parse_args if name in _HAVE_SUBCOMMANDS else parser.parse_intermixed_args
    with plain_failures():
        command.run(parse(argv[1:]))


def _choose_command(argv: Sequence[str]) -> str:
    parser = ArgumentParser(
        "zhspell", description="Find and correct wrong characters in Chinese text."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser.parse_args(argv).command
