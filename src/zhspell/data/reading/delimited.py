"""Lines of text: TSV, CSV and their relatives, or one clean sentence to a line."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

from zhspell.data.reading.columns import holds_pair, is_header, one_column_error, table_pairs
from zhspell.data.reading.decoding import MAX_LINE, read_lines
from zhspell.data.reading.rows import Pair, Record, Skip, Source, option, peek
from zhspell.errors import UserError

Lines = Iterator[tuple[int, str]]

SEPARATORS = "\t,;|"
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
# A spreadsheet would run such a cell as a formula; an apostrophe before it keeps it text.
FORMULA = re.compile(r"'*[=+\-@]")


def read_delimited(source: Source, skip: Skip, is_csv: bool) -> Iterator[Pair]:
    head, _ = peek(text for _, text in read_lines(source.location, source.encoding) if text.strip())
    if not head:
        return iter(())
    separator = source.separator or _find_separator(head, source, is_csv)
    lines = read_lines(source.location, source.encoding)
    if separator is None:
        if not source.clean:
            raise one_column_error(source)
        return ((line, None, text) for line, text in lines if text.strip())
    separator = _SPELLED.get(separator, separator)
    if separator in (",", ";") or (is_csv and len(separator) == 1 and separator != "\t"):
        return table_pairs(_csv_records(lines, separator, source, skip), source, skip)
    return table_pairs(_line_records(lines, separator, head), source, skip)


def _find_separator(head: list[str], source: Source, is_csv: bool) -> str | None:
    """The separator that makes pairs of the lines. Commas in a sentence make none."""

    def votes(separator: str) -> int:
        rows = (_unquoted(text, separator) or text.split(separator) for text in head)
        return sum(len(row) > 1 and (holds_pair(row) or is_header(row, source)) for row in rows)

    def lines_with(separator: str) -> int:
        return sum(separator in text.strip() for text in head)

    if lines_with("\t") > len(head) / 2:
        return "\t"
    best = max(SEPARATORS, key=votes)
    is_table = is_csv or source.source_column or source.target_column
    if votes(best) > (0 if is_table or (best == "\t" and not source.clean) else len(head) / 2):
        return best
    return max(",;", key=lines_with) if is_table else None


def _unquoted(text: str, separator: str) -> list[str] | None:
    """The cells of a line whose quoting is sound."""
    with suppress(csv.Error, TypeError):  # csv takes no separator of several characters
        return next(csv.reader([text], delimiter=separator, strict=True))
    return None


def _line_records(lines: Lines, separator: str, head: list[str]) -> Iterator[Record]:
    """A record to a line, whatever its quote marks: in a TSV they are mostly part of the text."""
    quoted_cell = re.compile(r'"(?:[^"]|"")*"')
    cells = [cell for text in head for cell in text.split(separator) if cell.strip()]
    quotes_all = all(quoted_cell.fullmatch(cell) or cell.isascii() for cell in cells)
    has_bare_quotes = any('"' in cell.strip('"').replace('""', "") for cell in cells)
    for line, text in lines:
        cells = text.split(separator)
        if '"' in text and not has_bare_quotes and (parsed := _unquoted(text, separator)):
            # Excel quotes only a cell that needs it; "你好" with no such need is dialogue.
            needed = any(mark in cell for cell in parsed for mark in ('"', ",", separator))
            if quotes_all or (needed and _is_excel_quoting(text, separator)):
                cells = parsed
        if cells[0].strip() or "".join(cells).strip():
            yield line, cells


def _is_excel_quoting(text: str, separator: str) -> bool:
    mark = re.escape(separator)
    cell = f'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
    return re.fullmatch(f"{cell}(?:{mark}{cell})*", text) is not None


def _csv_records(lines: Lines, separator: str, source: Source, skip: Skip) -> Iterator[Record]:
    csv.field_size_limit(MAX_LINE)
    texts = (f"{text}\n" for _, text in lines)
    reader = csv.reader(texts, delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if reader.line_num > line:
                raise UserError(
                    f"{source.location}, line {line}: a quote mark opens a cell and swallows the "
                    'lines below. In CSV, write "a" as """a""". If the file is not CSV, use '
                    f"{option('separator')}."
                ) from None
            skip(line, "a stray quote mark")
            continue
        if "".join(cells).strip():
            yield line, [c[1:] if c[:1] == "'" and FORMULA.match(c) else c for c in cells]
