"""The user's lists of protected terms and of replacements."""

from zhspell.data.reading.columns import SOURCE_NAMES, TARGET_NAMES, plain_name
from zhspell.data.reading.decoding import UNDECODABLE, read_lines
from zhspell.data.reading.quoting import split_cells
from zhspell.data.reading.rows import Record
from zhspell.errors import require


def read_terms(path: str) -> list[str]:
    records = _records(path, "\t")
    for line, cells in records:
        require(len(cells) == 1, f"{path}, line {line}: give one term a line, with no columns")
    return [term for _, (term,) in records]


def read_replacements(path: str) -> dict[str, str]:
    records = _records(path, "\t,; ")
    if records and _is_header(records[0][1][::-1]):
        records = [(line, cells[::-1]) for line, cells in records]
    if records and _is_header(records[0][1]):
        del records[0]
    replacements: dict[str, str] = {}
    for line, cells in records:
        require(len(cells) == 2, f"{path}, line {line}: expected the wrong text, a tab, the right")
        wrong, right = cells
        require(
            replacements.setdefault(wrong, right) == right,
            f"{path}, line {line}: {wrong} already has the replacement {replacements[wrong]}",
        )
    return replacements


def _is_header(cells: list[str]) -> bool:
    wrong, right = plain_name(cells[0]), plain_name(cells[-1])
    return bool(SOURCE_NAMES.fullmatch(wrong) and TARGET_NAMES.fullmatch(right))


def _records(path: str, separators: str) -> list[Record]:
    """The filled cells of each line, split at the first of `separators` that the file uses."""
    lines = [(line, text.strip()) for line, text in read_lines(path)]
    separator = next((s for s in separators if any(s in text for _, text in lines)), "\t")
    records = []
    for line, text in lines:
        require(UNDECODABLE not in text, f"{path}, line {line}: undecodable; save it as UTF-8")
        if cells := [cell.strip() for cell in split_cells(text, separator) if cell.strip()]:
            records.append((line, cells))
    return records
