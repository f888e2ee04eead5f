"""Pairs written so that the readers give them back, and a spreadsheet shows them as text."""

import csv
import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from zhspell.data.reading.quoting import FORMULA
from zhspell.errors import UserError
from zhspell.files import staged

type Pairs = Iterable[tuple[str, str]]

HEADER = ("source", "target")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f]")


def write_pairs(pairs: Pairs, path: Path) -> None:
    """Write in the format that the name ends with. A failure leaves an older file as it was."""
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise UserError(f"Cannot tell a format from {path}. End it with {', '.join(_WRITERS)}.")
    with staged(path) as draft:
        write(pairs, draft)


def write_tsv(pairs: Pairs, file: TextIO) -> None:
    """With no header, as the field's tools expect, and quoted as Excel would."""
    csv.writer(file, delimiter="\t", lineterminator="\n").writerows(pairs)


def _write_csv(pairs: Pairs, file: TextIO) -> None:
    rows = ([f"'{text}" if FORMULA.match(text) else text for text in pair] for pair in pairs)
    csv.writer(file).writerows(chain([HEADER], rows))


def _write_json_lines(pairs: Pairs, file: TextIO) -> None:
    for pair in pairs:
        print(json.dumps(dict(zip(HEADER, pair, strict=True)), ensure_ascii=False), file=file)


def _write_text(
    write: Callable[[Pairs, TextIO], None], encoding: str, pairs: Pairs, path: Path
) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        write(pairs, file)


def _write_workbook(pairs: Pairs, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("pairs")
    try:
        for number, pair in enumerate(chain([HEADER], pairs), 1):
            texts = [_CONTROL.sub(lambda match: f"_x{ord(match[0]):04X}_", text) for text in pair]
            if number > _SHEET_ROWS or max(map(len, texts)) > _CELL_CHARACTERS:
                raise UserError(
                    f"Row {number:,} does not fit: a sheet holds {_SHEET_ROWS:,} rows, and a cell "
                    f"{_CELL_CHARACTERS:,} characters. Write .tsv or .jsonl instead."
                )
            cells = [WriteOnlyCell(sheet, text) for text in texts]
            for cell in cells:
                cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
            sheet.append(cells)
    finally:
        book.save(path)  # also closes and removes openpyxl's own temporary file


_WRITERS: dict[str, Callable[[Pairs, Path], None]] = {
    ".tsv": partial(_write_text, write_tsv, "utf-8"),
    ".txt": partial(_write_text, write_tsv, "utf-8"),
    ".csv": partial(_write_text, _write_csv, "utf-8-sig"),  # Excel needs the mark to see UTF-8
    ".jsonl": partial(_write_text, _write_json_lines, "utf-8"),
    ".xlsx": _write_workbook,
}
