"""A user's own table of characters that get typed for one another."""

import re
from pathlib import Path

from zhspell.data.reading.decoding import UNDECODABLE, read_lines
from zhspell.errors import UserError
from zhspell.text.characters import han_only, is_han

_ENTRY = re.compile(r"(\S)\s*[:：\t ,，](.*)")


def read_confusions(path: str | Path, encoding: str | None = None) -> dict[str, str]:
    """Each right character with those typed in its place, from `字:候选` or tab-separated lines."""
    if not Path(path).is_file():
        raise UserError(f"There is no confusion table at {path}.")
    table: dict[str, str] = {}
    for line, text in read_lines(path, encoding):
        text = text.strip()
        if not text or text.startswith("#") or is_han(text):
            continue
        entry = _ENTRY.fullmatch(text)
        if entry is None or not is_han(entry[1]) or UNDECODABLE in text:
            raise UserError(
                f"{path}, line {line}: expected one Han character, a colon or a tab, and the "
                f"characters typed in its place (在:再载), not {text[:40]!r}. "
                "Start a header or a comment with #."
            )
        right = entry[1]
        if typed := han_only(entry[2]).replace(right, ""):
            table[right] = "".join(dict.fromkeys(table.get(right, "") + typed))
    if not table:
        raise UserError(f"{path} holds no confusions. Each line should look like 在:再载.")
    return table
