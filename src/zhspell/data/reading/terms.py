"""The user's lists of protected terms and of replacements."""

import re
from collections.abc import Iterator

from zhspell.data.reading.decoding import UNDECODABLE, read_lines
from zhspell.errors import require


def read_terms(path: str) -> list[str]:
    terms = []
    for line, text in _entries(path):
        require("\t" not in text, f"{path}, line {line}: give one term a line, with no columns")
        terms.append(text)
    return terms


def read_replacements(path: str) -> dict[str, str]:
    replacements: dict[str, str] = {}
    for line, text in _entries(path):
        # Only a tab lets the two sides hold spaces and commas.
        cells = [cell.strip() for cell in re.split(r"\t+" if "\t" in text else r"[\s,;]+", text)]
        require(len(cells) == 2, f"{path}, line {line}: expected the wrong text, a tab, the right")
        wrong, right = cells
        require(
            replacements.setdefault(wrong, right) == right,
            f"{path}, line {line}: {wrong} already has the replacement {replacements[wrong]}",
        )
    return replacements


def _entries(path: str) -> Iterator[tuple[int, str]]:
    for line, text in read_lines(path):
        require(UNDECODABLE not in text, f"{path}, line {line}: undecodable; save it as UTF-8")
        if text.strip():
            yield line, text.strip()
