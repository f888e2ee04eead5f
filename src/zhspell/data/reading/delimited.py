"""Lines of text: TSV, CSV and their relatives, or one clean sentence to a line."""

from collections.abc import Iterator
from typing import Any

from zhspell.data.reading.columns import holds_pair, is_header, one_column_error
from zhspell.data.reading.decoding import read_lines
from zhspell.data.reading.quoting import csv_records, split_cells, tsv_records
from zhspell.data.reading.rows import Interpreter, Skip, Source, peek

_SEPARATORS = "\t,;|"
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_delimited(
    source: Source, skip: Skip, interpret: Interpreter, is_csv: bool
) -> Iterator[Any]:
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
    if separator in (",", ";") or (is_csv and separator == "|"):
        return interpret(csv_records(lines, separator, source.location, skip), source, skip, None)
    return interpret(tsv_records(lines, separator, head), source, skip, None)


def _find_separator(head: list[str], source: Source, is_csv: bool) -> str | None:
    """The separator that makes pairs of the lines. Commas in a sentence make none."""

    def votes(separator: str) -> int:
        rows = (split_cells(text, separator) for text in head)
        return sum(len(row) > 1 and (holds_pair(row) or is_header(row, source)) for row in rows)

    def lines_with(separator: str) -> int:
        return sum(separator in text.strip() for text in head)

    if lines_with("\t") > len(head) / 2:
        return "\t"
    best = max(_SEPARATORS, key=votes)
    if is_csv or source.source_column or source.target_column:  # a table, whatever it holds
        return best if votes(best) else max(",;", key=lines_with)
    if source.clean:  # two clauses of a sentence can be alike, so this takes strong evidence
        return best if votes(best) > max(2, 0.8 * len(head)) else None
    return best if votes(best) > (0 if best == "\t" else len(head) / 2) else None
