"""Excel and WPS workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from zhspell.data.reading.decoding import open_binary
from zhspell.data.reading.rows import Interpreter, Record, Skip, Source
from zhspell.errors import UserError

_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F])_")  # XML cannot hold these characters


def read_workbook(source: Source, skip: Skip, interpret: Interpreter) -> Iterator[Any]:
    from openpyxl import load_workbook

    # openpyxl warns of styles and extensions, which have no bearing on the text.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with (
            open_binary(source.location) as file,
            closing(load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            if sheet := _choose_sheet(
                {sheet.title: sheet for sheet in book.worksheets}, source, interpret
            ):
                yield from interpret(_records(sheet), source, skip, None)
    except BadZipFile, KeyError, OSError, ParseError:
        raise UserError(
            f"{source.location} is a zip archive or a damaged workbook. Unpack it, or save it "
            "again as .xlsx or .csv."
        ) from None


def refuse_old_workbook(source: Source, skip: Skip, interpret: Interpreter) -> Iterator[Any]:
    raise UserError(
        f"{source.location} is an old or password-protected Office file. Save it as .xlsx or .csv."
    )


def _choose_sheet(sheets: dict[str, Any], source: Source, interpret: Interpreter) -> Any:
    if source.sheet in sheets:
        return sheets[source.sheet]
    if source.sheet:
        raise UserError(f"{source.location} has no sheet {source.sheet}, only {', '.join(sheets)}.")
    filled = [name for name, sheet in sheets.items() if next(_records(sheet), None)]
    names = [name for name in filled if _holds_data(sheets[name], source, interpret)] or filled[:1]
    if len(names) > 1:
        raise UserError(
            f"{source.location} has data on several sheets ({', '.join(names)}). "
            f"Name one, as in {source.location}:{names[0]}"
        )
    return sheets[names[0]] if names else None


def _holds_data(sheet: Any, source: Source, interpret: Interpreter) -> bool:
    with suppress(UserError):
        return any(interpret(_records(sheet), source, lambda line, reason: None, None))
    return False


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    width = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        cells = ["" if c.value is None or c.data_type == "e" else _text(c.value) for c in row]
        width = max(width, len(cells))
        if "".join(cells).strip():
            yield line, cells + [""] * (width - len(cells))


def _text(value: object) -> str:
    return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), str(value))
