"""`zhspell classify`"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from zhspell.cli.text_input import BYTE_ORDER_MARK, STANDARD_INPUT, encoding_of, reading_lines
from zhspell.errors import UserError, require_share

if TYPE_CHECKING:
    from zhspell.classification.classifier import Classification

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a run of experiment=classify, or its model/"
    )
    parser.add_argument(
        "file",
        nargs="?",
        default=STANDARD_INPUT,
        metavar="FILE",
        help="a text on each line, or a table with a text column (default: standard input)",
    )
    parser.add_argument("--json", action="store_true", help="print each text with its labels")
    parser.add_argument(
        "--threshold", type=float, help="the score that a label needs (default: the model's own)"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--whole", action="store_true", help="take all of the input as one text")
    form.add_argument(
        "--text-column", metavar="COLUMN", help="of a table, by name or number from 1"
    )
    parser.add_argument("--encoding", help="default: found from a file; UTF-8 for standard input")


def run(args: Namespace) -> None:
    require_share("--threshold", args.threshold or 0)
    from zhspell.classification.classifier import Classifier

    # The first texts come before the slow imports, so that a mistake in the file shows at once.
    chunks = _table_texts(args) if _is_table(args) else _line_texts(args)
    first = [] if args.file == STANDARD_INPUT else list(islice(chunks, 1))
    classifier = Classifier.load(args.model)
    for texts in chain(first, chunks):
        answers = classifier.classify_many(texts, threshold=args.threshold)
        print(*(_show(answer, args.json) for answer in answers), sep="\n", flush=True)


def _is_table(args: Namespace) -> bool:
    suffix = Path(args.file.lower().removesuffix(".gz")).suffix.partition(":")[0]
    return not args.whole and bool(args.text_column or suffix in TABLE_SUFFIXES)


def _table_texts(args: Namespace) -> Iterator[list[str]]:
    """Answers go by position, so a row that cannot be read stops the command."""
    from zhspell.classification.reading import LabelledReader, TableOptions
    from zhspell.text.chunks import in_chunks

    options = TableOptions(args.encoding, text_column=args.text_column)
    reader = LabelledReader(args.file, options, labelled=False)

    def require_every_row() -> None:
        for _, line, reason in reader.skipped[:1]:
            raise UserError(f"{args.file}, line {line}: {reason}")

    for chunk in in_chunks(row.text for row in reader):
        require_every_row()
        yield chunk
    require_every_row()


def _line_texts(args: Namespace) -> Iterator[list[str]]:
    encoding = encoding_of(args.file, args.encoding)
    with reading_lines(args.file, encoding, quiet=sys.stdout.isatty()) as (chunks, _):
        if args.whole:
            chunks = iter([["".join(line for lines in chunks for line in lines)]])
        for lines in chunks:
            yield [line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n") for line in lines]


def _show(answer: Classification, as_json: bool) -> str:
    if as_json:
        return json.dumps(answer.as_dict(), ensure_ascii=False)
    return "\t".join(f"{name} {score:.3f}" for name, score in answer.labels)
