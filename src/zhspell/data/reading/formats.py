"""Which format a file is in: by its first bytes where they tell, else by its name."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from zhspell.data.reading.columns import table_pairs
from zhspell.data.reading.decoding import MAX_LINE, open_binary, read_text
from zhspell.data.reading.delimited import read_delimited
from zhspell.data.reading.rows import Interpreter, Pair, Skip, Source
from zhspell.data.reading.sgml import OPENING, read_sgml
from zhspell.data.reading.structured import read_json, read_json_lines, read_parquet
from zhspell.data.reading.workbook import read_workbook, refuse_old_workbook

_BINARY_READERS = {
    b"PAR1": read_parquet,
    b"PK\x03\x04": read_workbook,
    b"\xd0\xcf\x11\xe0": refuse_old_workbook,
}


def _signature(path: str | Path) -> bytes:
    with open_binary(path) as file:
        return file.read(4)


def is_text(path: str | Path) -> bool:
    return _signature(path) not in _BINARY_READERS


def read_pairs(source: Source, skip: Skip) -> Iterator[Pair]:
    start = _start_of(source) if is_text(source.location) else ""
    if start.startswith("<") and OPENING.search(start):
        return read_sgml(source, skip)
    return read_table(source, skip, table_pairs)


def read_table(source: Source, skip: Skip, interpret: Interpreter) -> Iterator[Any]:
    if read_binary := _BINARY_READERS.get(_signature(source.location)):
        return read_binary(source, skip, interpret)
    suffix, start = Path(source.location.lower().removesuffix(".gz")).suffix, _start_of(source)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"', start):
        # A second value that starts a line cannot be part of one document.
        has_lines = re.match(r"[{\[\"].*[}\]\"][ \t]*\n\s*[{\[\"]", start)
        is_document = not has_lines and (suffix == ".json" or re.match(r"\[\s*[{\[\n]|\{\n", start))
        return (read_json if is_document else read_json_lines)(source, skip, interpret)
    return read_delimited(source, skip, interpret, is_csv=suffix == ".csv")


def _start_of(source: Source) -> str:
    return read_text(source.location, source.encoding, MAX_LINE).lstrip()
