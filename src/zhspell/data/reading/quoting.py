"""Lines into cells. In CSV a quote mark is syntax; in TSV it is mostly part of the text."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from zhspell.data.reading.columns import holds_pair
from zhspell.data.reading.decoding import MAX_LINE
from zhspell.data.reading.rows import Lines, Record, Skip
from zhspell.errors import UserError

# A spreadsheet would run such a cell as a formula; an apostrophe before it keeps it text.
FORMULA = re.compile(r"'*[=+\-@]")
_QUOTED = r'"(?:[^"]|"")*+"'
_MAX_CELL_LINES = 20


def split_cells(text: str, separator: str) -> list[str]:
    """One record's cells, unquoted if its quoting is sound."""
    if '"' in text and len(separator) == 1:
        with suppress(csv.Error):
            return next(csv.reader([text], delimiter=separator, strict=True))
    return text.split(separator)


def csv_records(lines: Lines, separator: str, file: str, skip: Skip) -> Iterator[Record]:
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
                    f"{file}, line {line}: a quote mark opens a cell and swallows the lines "
                    "below. Close it, or save the file with tabs between its columns."
                ) from None
            skip(line, "a stray quote mark")
            continue
        if "".join(cells).strip():
            yield line, [c[1:] if c[:1] == "'" and FORMULA.match(c) else c for c in cells]


def tsv_records(lines: Lines, separator: str, head: list[str]) -> Iterator[Record]:
    """A record to a line, except where the quoting is plainly a spreadsheet's."""
    quoting = _Quoting(separator, head)
    ahead: deque[tuple[int, str]] = deque()
    while numbered := ahead.popleft() if ahead else next(lines, None):
        line, text = numbered
        cells = text.split(separator)
        if '"' in text and quoting.is_used:
            ahead.extend(islice(lines, _MAX_CELL_LINES - len(ahead)))
            texts, quotes = [text], text.count('"')
            for _, following in ahead:
                if quotes % 2 == 0:
                    break
                texts.append(following)
                quotes += following.count('"')
            if unquoted := quoting.unquote(texts):
                cells = unquoted
                for _ in texts[1:]:
                    ahead.popleft()
        if cells[0].strip() or "".join(cells).strip():
            yield line, cells


class _Quoting:
    """How a tab-separated file uses quote marks, judging by its first lines."""

    def __init__(self, separator: str, head: list[str]) -> None:
        self.separator = separator
        cells = [cell for text in head for cell in text.split(separator) if not cell.isascii()]
        self.is_used = not any('"' in cell.strip('"').replace('""', "") for cell in cells)
        self.is_everywhere = bool(cells) and all(re.fullmatch(_QUOTED, cell) for cell in cells)
        widths = Counter(len(split_cells(text, separator)) for text in head)
        self.width = max(2, widths.most_common(1)[0][0])
        mark = re.escape(separator)
        cell = f'(?:{_QUOTED}|[^"\n{mark}]*+)'
        self.record = re.compile(f"{cell}(?:{mark}{cell})*")

    def unquote(self, texts: list[str]) -> list[str] | None:
        """The cells of the record that these lines make, or None if its quote marks are text."""
        record = "\n".join(texts)
        cells = split_cells(record, self.separator)
        # A spreadsheet quotes only a cell that needs it; "你好" with no such need is dialogue.
        needed = any(mark in cell for cell in cells for mark in ('"', ",", "\n", self.separator))
        swallows = len(texts) > 1 and sum(holds_pair(t.split(self.separator)) for t in texts) > 1
        is_sound = self.record.fullmatch(record) and len(cells) >= self.width and not swallows
        return cells if is_sound and (needed or self.is_everywhere) else None
