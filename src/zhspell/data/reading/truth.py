"""SIGHAN's truth files: an id, then a position and a character for each error."""

import re
from pathlib import Path

from zhspell.data.reading.decoding import read_lines
from zhspell.errors import UserError

_LINE = re.compile(r"([\w.-]+)\s*,\s*(?:0|((?:[1-9]\d*\s*,\s*[^\s\d]\s*(?:,\s*|$))+)),?", re.ASCII)
_POSITIONS_ONLY = re.compile(r"[\w.-]+(?:, \d+)+", re.ASCII)
_CORRECTION = re.compile(r"(\d+)\s*,\s*(\S)", re.ASCII)


def read_truth(
    path: str | Path, encoding: str | None = None, strict: bool = True
) -> dict[str, dict[int, str]] | None:
    """Each id's right characters by position from 0, or None for another kind of file.

    A malformed line is an error, or unless `strict` is left out for the caller to miss.
    """
    truth: dict[str, dict[int, str]] = {}
    for line, text in read_lines(path, encoding):
        if not text.strip():
            continue
        match = _LINE.fullmatch(text.strip())
        if match is None and _POSITIONS_ONLY.fullmatch(text.strip()):
            raise UserError(
                f"{path}, line {line}: positions with no characters. This is the truth of the "
                "detection task; use that of the correction task."
            )
        if match is None and not truth:
            return None
        if match is None and not strict:
            continue
        if match is None:
            raise UserError(
                f'{path}, line {line}: expected "id, 0" or "id, position, character, …" with '
                f"positions from 1, not {text[:60]!r}."
            )
        if match[1] in truth:
            raise UserError(f"{path}, line {line}: the id {match[1]} occurs twice.")
        corrections = _CORRECTION.findall(match[2] or "")
        truth[match[1]] = {int(position) - 1: char for position, char in corrections}
    return truth or None
