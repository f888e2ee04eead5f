"""Which row of a table is its header, and which columns hold the sentences."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice, takewhile

from rapidfuzz import fuzz

from zhspell.data.reading.rows import Pair, Record, Skip, Source, option, peek
from zhspell.errors import UserError
from zhspell.text.characters import HAN


def _names(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})(?:text|sentence|sent|句子?|语句|語句|文本|文字|内容)?s?")


SOURCE_NAMES = _names(
    "source|src|original|origin|ori|wrong|error|erroneous|incorrect|input|noisy|raw|before|typo"
    "|原始?|原文|源|错误?|錯誤?|病句|输入|輸入|(?:修改|纠错|纠正|改正|校对)前"
)
TARGET_NAMES = _names(
    "target|tgt|trg|correct|corrected|correction|cor|right|output|reference|ref|gold|truth|label"
    "|clean|after|answer|正确|正確|正句|目标|目標|输出|輸出|答案|(?:修改|纠错|纠正|改正|修正|校对)后?"
)
# These are the source beside a target, and the text itself in a table of clean text.
TEXT_NAMES = _names("text|sentence|content|句子|文本|内容|內容|正文")


@dataclass(frozen=True)
class Layout:
    header: list[str]  # empty if there is none
    start: int  # how many records come before the first row of data
    width: int
    source: int | None
    target: int


def table_pairs(
    records: Iterator[Record], source: Source, skip: Skip, header: list[str] | None = None
) -> Iterator[Pair]:
    """The sentences in a table. `header` is for formats that keep it apart from the rows."""
    head, records = peek(records)
    if not head:
        return
    layout = _find_layout([cells for _, cells in head], source, header)
    # What stands above a header of several columns is surely no data; anything else may be.
    for line, cells in head[: layout.start]:
        if cells != layout.header and (not layout.header or layout.width == 1):
            skip(line, "a title or an unknown header")
    header, width, left, right = layout.header, layout.width, layout.source, layout.target
    needed = max(left or 0, right) + 1
    for line, cells in islice(records, layout.start, None):
        if len(cells) < needed:
            skip(line, "too few columns")
        elif len(cells) > width and "".join(cells[width:]).strip():
            skip(line, "too many columns")  # a separator inside a sentence shifts the rest
        elif cells == header:
            skip(line, "the header again")
        else:
            yield line, None if left is None else cells[left], cells[right]


def holds_pair(cells: list[str]) -> bool:
    """Whether two of the cells look like one sentence before and after correction."""
    sentences = [cell.strip()[:500] for cell in islice(filter(HAN.search, cells), 10)]
    return any(fuzz.ratio(a, b) >= 50 for a, b in combinations(sentences, 2))


def is_header(cells: list[str], source: Source) -> bool:
    asked = {plain_name(name) for name in (source.source_column, source.target_column) if name}
    known = sum(
        (name in asked and not name.isdecimal())
        or any(names.fullmatch(name) for names in (SOURCE_NAMES, TARGET_NAMES, TEXT_NAMES))
        for name in map(plain_name, cells)
    )
    return known > 1 or (known == 1 and not holds_pair(cells))


def plain_name(name: str) -> str:
    """A column's name without case, spacing, punctuation or a remark in brackets."""
    return re.sub(r"(?<=.)\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", name)).casefold()


def _width(cells: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def _find_header(rows: list[list[str]], source: Source) -> tuple[list[str], int]:
    """The header, if there is one above the data, and the index of the row after it."""
    usual = Counter(map(_width, rows)).most_common(1)[0][0]
    for index, cells in enumerate(rows[:20]):
        is_title = _width(cells) == 1 < usual
        if is_header(cells, source) and not is_title:
            return cells, index + 1
        if holds_pair(cells) or (source.clean and not is_title and index > 2):
            break
    return [], 0


def _find_layout(rows: list[list[str]], source: Source, header: list[str] | None) -> Layout:
    header, start = (header, 0) if header else _find_header(rows, source)
    body = rows[start:]
    widths = Counter(map(_width, body))
    usual = max(widths, key=lambda width: (width > 1, widths[width], -width), default=0)
    width = max(_width(header), usual) if header and usual > 2 else _width(header) or usual
    if not body:
        return Layout(header, start, width, None, 0)
    left, right = _Columns(header, body, width, source).choose()
    if not header and left is not None:
        first = next((index for index, cells in enumerate(body[:5]) if holds_pair(cells)), 0)
        start = len(list(takewhile(_is_caption, body[:first])))
    width = max(width, right + 1, (left or 0) + 1)
    return Layout(header, start, width, None if source.clean else left, right)


def _is_caption(cells: list[str]) -> bool:
    """Whether a row above the pairs holds a title or short labels, and no sentence."""
    lengths = [len(cell) for cell in cells if cell.strip()]
    if holds_pair(cells) or any(cell.endswith(tuple("。！？")) for cell in cells):
        return False
    return len(lengths) == 1 or 2 < max(lengths) <= 12


class _Columns:
    """Chooses columns by the options, then by their names, then by what they hold."""

    def __init__(self, header: list[str], body: list[list[str]], width: int, source: Source):
        self.header, self.body, self.source = header, body, source
        self.width = max(width, *map(len, body))
        counts = Counter(i for cells in body for i, cell in enumerate(cells) if HAN.search(cell))
        most = max(counts.values(), default=0)
        self.chinese = [i for i in range(width) if counts[i] > most / 4]
        self.has_chinese = set(counts)

    def choose(self) -> tuple[int | None, int]:
        left = self._asked("source_column", self.source.source_column)
        right = self._asked("target_column", self.source.target_column)
        if left is not None and left == right:
            raise self._error("the source and the target are the same column")
        if right is None:
            right = self._named(TARGET_NAMES, "target", taken=left)
        if right is not None and self.source.clean:
            return None, right
        if left is None:
            left = self._named(SOURCE_NAMES, "source", taken=right)
        if left is None:
            left = self._named(TEXT_NAMES, "text", taken=right)
        if left is not None and right is not None:
            return left, right
        return self._by_content(left, right)

    def _asked(self, field: str, column: str | None) -> int | None:
        if column is None:
            return None
        for normalize in (str.strip, plain_name):
            names = list(map(normalize, self.header))
            if not column.isdecimal() and names.count(normalize(column)) == 1:
                return names.index(normalize(column))
        if column.isdecimal() and 1 <= int(column) <= self.width:
            return int(column) - 1
        raise self._error(f"no single column is {column!r}, the {field.replace('_', ' ')}")

    def _named(self, names: re.Pattern[str], side: str, taken: int | None) -> int | None:
        # "label" and "source" also head columns of 0 and 1, or of web addresses.
        found = [
            index
            for index, name in enumerate(self.header)
            if names.fullmatch(plain_name(name)) and index in self.has_chinese and index != taken
        ]
        if len(found) > 1:
            raise self._error(f"more than one column could be the {side}")
        return found[0] if found else None

    def _by_content(self, left: int | None, right: int | None) -> tuple[int | None, int]:
        free = [index for index in self.chinese if index not in (left, right)]
        missing = [left, right].count(None)
        if len(free) == missing:
            pair = free[0] if left is None else left, free[-1] if right is None else right
            if self._alike(*pair):
                return pair
        if self.source.clean and left is not None:
            if TEXT_NAMES.fullmatch(plain_name("".join(self.header[left : left + 1]))) or not free:
                return None, left
        elif self.source.clean and len(free) == 1:
            return None, free[0]
        if not self.chinese:
            raise self._error("no column holds Chinese text")
        if self.source.clean:
            raise self._error("cannot tell which column holds the correct text")
        if len(self.chinese) == 1:
            raise one_column_error(self.source)
        raise self._error("cannot tell which columns hold a sentence and its correction")

    def _alike(self, left: int, right: int) -> bool:
        pairs = [[row[left], row[right]] for row in self.body if len(row) > max(left, right)]
        # A short word and its correction may have nothing in common.
        alike = sum(holds_pair([a, b]) or len(a) == len(b) <= 4 for a, b in pairs)
        return alike > len(pairs) / 4

    def _error(self, problem: str) -> UserError:
        cells = enumerate((self.header or self.body[0])[:12], 1)
        columns = ", ".join(f"{number} {cell[:20]!r}" for number, cell in cells)
        options = option("target_column")
        if not self.source.clean:
            options = f"{option('source_column')} and {options}"
        return UserError(
            f"{self.source.location}: {problem}. Its columns are {columns}. "
            f"Choose by name or number with {options}."
        )


def one_column_error(source: Source) -> UserError:
    return UserError(
        f"{source.location} has one column of Chinese text, and a pair needs two. Name the "
        f"separator with {option('separator')}, or the file of corrected lines with --targets "
        "(data.train_targets= and the like). Clean text takes data=text in training, and --clean "
        "in `zhspell data check`."
    )
