"""Labelled texts from a table in any format that the readers know."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from zhspell.classification.preparation import MAX_TEXT_LENGTH
from zhspell.classification.public import LABELLED_SETS
from zhspell.data.public import fetch
from zhspell.data.reading import Skipped, Source, detect_encoding
from zhspell.data.reading.columns import TEXT_NAMES, plain_name
from zhspell.data.reading.decoding import UNDECODABLE
from zhspell.data.reading.formats import is_text, read_table
from zhspell.data.reading.reader import naming_damage, own_source
from zhspell.data.reading.rows import Record, Skip, option, peek
from zhspell.errors import UserError, require

_NAMES = {
    "text": TEXT_NAMES,
    "labels": re.compile("labels?|tags?|class(?:es)?|categor(?:y|ies)|标签|標籤|类别|類別|分类"),
    "document": re.compile("(?:doc|document)(?:id)?|文档|文书"),
}
_ROWS_ABOVE_A_HEADER = 5


@dataclass
class TableOptions:
    """What a file may leave open. A column is given by name, or by number from 1."""

    encoding: str | None = None
    separator: str | None = None
    text_column: str | None = None
    labels_column: str | None = None
    document_column: str | None = None
    label_separator: str | None = None


class TextRow(NamedTuple):
    line: int
    text: str
    labels: str = ""  # the cell as it stands
    document: str = ""


class LabelledReader:
    """A file or a named set. With `labelled` off, only its texts are looked for."""

    def __init__(self, name: str, options: TableOptions, labelled: bool = True) -> None:
        self.name, self.public = name, LABELLED_SETS.get(name)
        if self.public:
            name = str(fetch(self.public.file))
            options = TableOptions("utf-8", None, *(self.public.columns or (None, None)))
        text, labels = options.text_column, options.labels_column
        self._asked = {"text": text, "labels": labels, "document": options.document_column}
        self._needed = ["text", "labels"] if labelled else ["text"]
        # Naming the columns tells the readers that this is a table, whatever it holds.
        columns = text or "text", labels or "labels"
        source = own_source(Source(name, None, False, None, options.separator, *columns))
        self.file = Path(source.location)
        with naming_damage([self.file]):
            encoding = options.encoding or (
                detect_encoding(self.file) if is_text(self.file) else None
            )
        self._source = replace(source, encoding=encoding)
        self.skipped: list[Skipped] = []

    @property
    def origin(self) -> str:
        if self.public:
            return f"{self.name} ({self.public.credit}; terms: {self.public.terms})"
        return self.name + (f" ({self._source.encoding})" if self._source.encoding else "")

    def __iter__(self) -> Iterator[TextRow]:
        def skip(line: int, reason: str) -> None:
            self.skipped.append(Skipped(str(self.file), line, reason))

        self.skipped.clear()
        with naming_damage([self.file]):
            for row in read_table(self._source, skip, self._rows):
                if not row.text and "labels" in self._needed:
                    skip(row.line, "no text")
                elif UNDECODABLE in row.text + row.labels:
                    skip(row.line, "undecodable bytes")
                elif len(row.text) > MAX_TEXT_LENGTH:
                    skip(row.line, f"over {MAX_TEXT_LENGTH:,} characters")
                else:
                    yield row
        self.skipped.sort()

    def _rows(
        self, records: Iterator[Record], source: Source, skip: Skip, header: list[str] | None
    ) -> Iterator[TextRow]:
        head, records = peek(records)
        require(head, f"{self.name} has no rows")
        start = 0
        if not header:
            above = [cells for _, cells in head[:_ROWS_ABOVE_A_HEADER]]
            start = next((i + 1 for i, cells in enumerate(above) if self._is_header(cells)), 0)
            header = above[start - 1] if start else []
        places = {role: self._column(role, header) for role in _NAMES}
        if missing := [role for role in self._needed if places[role] is None]:
            raise self._no_column(missing[0], header or head[0][1])
        width = len(header or head[0][1])
        for line, cells in islice(records, start, None):
            if header and "".join(cells[width:]).strip():
                skip(line, "too many columns")  # a separator inside a cell shifts the rest
            elif cells == header:
                skip(line, "the header again")
            else:  # editors drop the empty cells at the end of a line
                text, labels, document = (
                    "" if place is None or place >= len(cells) else cells[place]
                    for place in places.values()
                )
                yield TextRow(line, text.strip(), labels, document.strip())

    def _is_header(self, cells: Sequence[str]) -> bool:
        found = [bool(self._named(role, cells)) for role in self._needed]
        by_number = [(self._asked[role] or "").isdecimal() for role in self._needed]
        return any(found) and all(a or b for a, b in zip(found, by_number, strict=True))

    def _named(self, role: str, header: Sequence[str]) -> list[int]:
        asked = self._asked[role]
        names = _NAMES[role]
        if asked and not asked.isdecimal():
            names = re.compile(re.escape(plain_name(asked)))
        return [place for place, name in enumerate(header) if names.fullmatch(plain_name(name))]

    def _column(self, role: str, header: Sequence[str]) -> int | None:
        asked = self._asked[role]
        if asked and asked.isdecimal():
            return int(asked) - 1
        found = self._named(role, header)
        exact = [place for place in found if plain_name(header[place]) == role]
        if len(exact or found) > 1 or (asked and header and not found):
            raise self._no_column(role, header)
        return next(iter(exact or found), None)

    def _no_column(self, role: str, cells: Sequence[str]) -> UserError:
        columns = ", ".join(f"{number} {cell[:20]!r}" for number, cell in enumerate(cells[:12], 1))
        way_out = option("text_column") if role == "text" else f"data.{role}_column="
        return UserError(
            f"{self.name}: cannot tell which column holds the {role}. Its columns are {columns}. "
            f"Head it `{role}`, or choose by name or number with {way_out}."
        )
