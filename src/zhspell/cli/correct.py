"""`zhspell correct`"""

import codecs
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zhspell.cli.model_options import add_model_options, load_corrector
from zhspell.cli.text_input import BYTE_ORDER_MARK, STANDARD_INPUT, encoding_of, reading_lines
from zhspell.errors import UserError, require

if TYPE_CHECKING:
    from zhspell import Correction, Corrector, Edit


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print source, text and edits per line")
    form.add_argument(
        "--check", action="store_true", help="print file:line:column of each error; exit 1 if any"
    )
    form.add_argument("--diff", action="store_true", help="show each edit in the text, in colour")
    form.add_argument("--in-place", action="store_true", help="replace the files, atomically")
    parser.add_argument(
        "--alternatives",
        type=int,
        choices=range(5),
        default=0,
        metavar="N",
        help="with --json, list up to N other candidates for each edit (4 at most)",
    )
    parser.add_argument("--encoding", help="default: found from a file; UTF-8 for standard input")


def run(args: Namespace) -> None:
    names = args.files or [STANDARD_INPUT]
    require(not (args.in_place and STANDARD_INPUT in names), "--in-place needs a FILE")
    encodings = [encoding_of(name, args.encoding) for name in names]
    corrector = load_corrector(args)
    require(
        corrector.card.corrects or not args.in_place,
        "a detector only marks errors, so it cannot mend a file in place: use --check",
    )
    found = [_process(corrector, *each, args) for each in zip(names, encodings, strict=True)]
    if args.check and any(found):
        sys.exit(1)


def _process(corrector: Corrector, name: str, encoding: str, args: Namespace) -> bool:
    """Correct one input, and say whether it had an error."""
    from zhspell.files import staged

    with ExitStack() as stack:
        output: Any = sys.stdout.buffer
        if args.in_place:
            output = stack.enter_context(stack.enter_context(staged(Path(name))).open("wb"))
        chunks, encoding = stack.enter_context(reading_lines(name, encoding, output.isatty()))
        is_report = args.json or args.check or args.diff or output.isatty()
        encoder = codecs.getincrementalencoder("utf-8" if is_report else encoding)()
        found, line = False, 0
        for corrections in corrector.correct_document(chunks, alternatives=args.alternatives):
            text = "".join(
                part
                for number, correction in enumerate(corrections, line + 1)
                for part in _show(correction, f"{name}:{number}", args)
            )
            try:
                output.write(encoder.encode(text))
            except UnicodeEncodeError as error:
                raise UserError(
                    f"{encoding} has no {text[error.start]}: convert {name} to UTF-8 first"
                ) from None
            output.flush()
            line += len(corrections)
            found |= any(correction.edits for correction in corrections)
    return found


def _show(correction: Correction, place: str, args: Namespace) -> Iterator[str]:
    if args.json:
        record = _content_of(correction).as_dict()
        yield json.dumps(record, ensure_ascii=False) + "\n"
    elif args.check:
        for edit in _content_of(correction).edits:
            advice = "may be wrong" if edit.replacement is None else f"→ {edit.replacement}"
            yield f"{place}:{edit.start + 1}: {edit.source} {advice} ({edit.score:.2f})\n"
    else:
        yield correction.render(_highlight) if args.diff else correction.marked


def _content_of(line: Correction) -> Correction:
    """The line without its end or a byte-order mark."""
    from dataclasses import replace

    skip = int(line.source.startswith(BYTE_ORDER_MARK))
    edits = [replace(edit, start=edit.start - skip, end=edit.end - skip) for edit in line.edits]
    return replace(line, source=line.source[skip:].rstrip("\r\n"), edits=edits)


def _highlight(edit: Edit) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return f"\x1b[31;9m{edit.source}\x1b[0m\x1b[32;1m{edit.replacement or ''}\x1b[0m"
    return f"【{edit.source}→{edit.replacement}】" if edit.replacement else f"【{edit.source}】"
