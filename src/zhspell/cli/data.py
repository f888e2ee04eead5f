"""`zhspell data check` and `zhspell data synthesize`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from random import Random
from typing import Any

from zhspell.cli.reading_options import add_reading_options, source_from
from zhspell.data.check import Report, check, read_vocabulary
from zhspell.data.public import PUBLIC_SETS, expand
from zhspell.data.reading import Reader, Skipped, Source, read_confusions
from zhspell.data.synthesis import SynthesisSettings, Synthesizer
from zhspell.data.writing import write_pairs, write_tsv
from zhspell.errors import UserError, require

_LISTED = 10
_RATES = {
    "error_rate": "share of Han characters replaced, in a sentence with errors",
    "clean_share": "share of sentences left as they are",
    "near_sound": "share of errors that sound nearly the same; homophones take what is left",
    "look_alike": "share of errors that look alike",
    "random": "share of errors drawn at random",
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    summary = "show what a file holds, and which rows cannot be used"
    checking = actions.add_parser("check", help=summary, description=f"{summary.capitalize()}.")
    checking.set_defaults(action=_check)
    checking.add_argument("file", metavar="FILE", help="a file, or the name of a public set")
    checking.add_argument("--clean", action="store_true", help="read clean text, not pairs")
    checking.add_argument(
        "--against",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="count the sentences shared with these files or public sets",
    )
    checking.add_argument(
        "--backbone",
        default="google-bert/bert-base-chinese",
        help="list the characters that this model lacks (default: %(default)s)",
    )
    checking.add_argument("--json", action="store_true", help="print the report as JSON")
    add_reading_options(checking)

    summary = "make pairs by putting errors into clean text"
    making = actions.add_parser("synthesize", help=summary, description=f"{summary.capitalize()}.")
    making.set_defaults(action=_synthesize)
    making.add_argument("file", metavar="FILE", help="clean text, or the name of a public set")
    making.add_argument(
        "-o", "--output", type=Path, help=".tsv, .csv, .xlsx or .jsonl (default: print TSV)"
    )
    making.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    making.add_argument(
        "--confusions", metavar="FILE", help="make only the errors in this table of 字:候选 lines"
    )
    for field in fields(SynthesisSettings):
        making.add_argument(
            f"--{field.name.replace('_', '-')}",
            type=float,
            default=field.default,
            metavar="SHARE",
            help=f"{_RATES.get(field.name, '')} (default: %(default)s)",
        )
    add_reading_options(making)


def run(args: Namespace) -> None:
    args.action(args)


def _note(message: str) -> None:
    print(message, file=sys.stderr)


def _open(source: Source) -> Reader:
    reader = Reader(source)
    if reader.public:
        _note(f"{reader.public.name}: {reader.public.credit}. Terms: {reader.public.terms}.")
    return reader


def _check(args: Namespace) -> None:
    clean = args.clean or (args.file in PUBLIC_SETS and PUBLIC_SETS[args.file].clean)
    reader = _open(source_from(args, args.file, clean))
    against = [
        _open(replace(source_from(args, name, clean=True), targets=None))
        for group in args.against
        for name in expand(group)
    ]
    try:
        vocabulary = read_vocabulary(args.backbone)
    except UserError as error:
        _note(f"Not listing the characters that the backbone lacks: {error}")
        vocabulary = None
    report = check(reader, against, vocabulary)
    for other in against:
        _note_skipped(other)
    if args.json:
        print(json.dumps(_as_data(report), ensure_ascii=False))
    else:
        print("\n".join(f"{label:<16}{text}" for label, text in _describe(report)))


def _as_data(report: Report) -> dict[str, Any]:
    return {
        name: [item._asdict() for item in value] if isinstance(value, list) else value
        for name, value in vars(report).items()
    }


def _counts(counts: dict[str, int]) -> str:
    listed = ", ".join(f"{name} {count:,}" for name, count in list(counts.items())[:_LISTED])
    return f"{listed}, …" if len(counts) > _LISTED else listed or "none"


def _describe(report: Report) -> Iterator[tuple[str, str]]:
    yield "File", report.file + (f" ({report.encoding})" if report.encoding else "")
    kind = "pairs" if report.pairs else "clean sentences"
    yield "Rows", f"{report.rows:,}, with {report.sentences:,} usable {kind}"
    if report.pairs:
        share = report.pairs_with_errors / report.pairs
        yield "With errors", f"{report.pairs_with_errors:,} pairs ({share:.1%})"
        yield "Substitutions", f"{report.substitutions:,} ({report.error_rate:.2%} of characters)"
        yield "Unequal length", f"{report.unequal_length:,} pairs"
        yield "Unlabelled", f"{report.unlabelled_characters:,} characters, extra or beside a gap"
        yield "Confusions", _counts({f"{a}→{b}": n for a, b, n in report.confusions})
    yield "Lengths", _counts(report.lengths)
    yield "Script", _counts(report.scripts)
    if report.missing_characters is not None:
        yield "Backbone lacks", _counts(report.missing_characters)
    yield "Duplicates", f"{report.duplicates:,} rows repeat an earlier sentence"
    for file, here, there, rows in report.overlaps:
        yield "Overlap", f"{here:,} rows are in {file}; {there:,} of its {rows:,} are here"
    yield "Unusable", _counts(report.skipped_by_reason)
    for text in _list_skipped(report.skipped):
        yield "", text
    if report.maybe_swapped:
        yield "Warning", "source and target look swapped; see --source-column and --target-column"


def _list_skipped(skipped: list[Skipped]) -> Iterator[str]:
    for file, line, reason in skipped[:_LISTED]:
        yield f"{file}:{line}: {reason}"
    if len(skipped) > _LISTED:
        yield f"and {len(skipped) - _LISTED:,} more; `zhspell data check --json` lists them all"


def _note_skipped(reader: Reader) -> None:
    for text in _list_skipped(reader.skipped):
        _note(f"Skipped {text}")


def _synthesize(args: Namespace) -> None:
    rates = {field.name: getattr(args, field.name) for field in fields(SynthesisSettings)}
    confusions = read_confusions(args.confusions) if args.confusions else None
    synthesizer = Synthesizer(SynthesisSettings(**rates), confusions)
    reader = _open(source_from(args, args.file, clean=True))
    if reader.encoding:
        _note(f"Reading {args.file} as {reader.encoding}.")
    rng = Random(args.seed)
    pairs = ((synthesizer.corrupt(row.target, rng), row.target) for row in reader)
    if args.output:
        inputs = [*reader.files, *filter(None, [args.confusions])]
        require(
            not (args.output.exists() and any(map(args.output.samefile, inputs))),
            f"{args.output} is an input. Give the output another name.",
        )
        write_pairs(pairs, args.output)
    else:
        write_tsv(pairs, sys.stdout)
    _note_skipped(reader)
