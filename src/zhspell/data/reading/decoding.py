"""Bytes into text and lines, gzipped or not."""

import codecs
import gzip
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from charset_normalizer import from_bytes

from zhspell.data.reading.rows import option
from zhspell.errors import UserError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp950"]  # the last is Big5 as Windows has it
MAX_LINE = 1_000_000  # characters
_BLOCK = 1 << 16

# A noncharacter marks bad bytes, because U+FFFD also occurs in files that decode well.
UNDECODABLE = "\uffff"
_MARK = "zhspell.mark"
codecs.register_error(_MARK, lambda error: (UNDECODABLE, cast(UnicodeDecodeError, error).end))


def open_binary(path: str | Path) -> BinaryIO:
    with Path(path).open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    return cast(BinaryIO, gzip.open(path)) if gzipped else Path(path).open("rb")


def detect_encoding(path: str | Path) -> str:
    with open_binary(path) as file:
        head = file.read(_BLOCK) + file.readline(4 * MAX_LINE)
        if len(head) % 2 and file.read(1):
            head = head[:-1]  # drops the line feed, or the half of it that UTF-16 has so far
    # Padding and the threshold keep a few emoji or much punctuation from counting as garbage.
    match = from_bytes(
        head.ljust(256), cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None:
        raise UserError(
            f"{path} is not valid UTF-8, UTF-16, GB18030 or Big5. If it is text, name its encoding "
            f"with {option('encoding')}: utf-8 if only a few bytes are damaged, or utf-16-le for "
            "UTF-16 with no byte-order mark."
        )
    return codecs.lookup(match.encoding).name


def open_text(path: str | Path, encoding: str | None = None, errors: str = "strict") -> TextIO:
    """Open a file past its byte-order mark, with every kind of line end read as a line feed."""
    encoding = encoding or detect_encoding(path)
    try:
        "".encode(encoding)
    except LookupError:
        raise UserError(f"Unknown encoding {encoding!r}. Try utf-8, gb18030 or big5.") from None
    file = io.TextIOWrapper(open_binary(path), encoding, errors)
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file


def read_text(path: str | Path, encoding: str | None = None, limit: int = -1) -> str:
    """The text, or its first `limit` characters, with UNDECODABLE in place of bad bytes."""
    with open_text(path, encoding, _MARK) as file:
        return file.read(limit)


def read_lines(path: str | Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Lines numbered from 1, without their ends, with UNDECODABLE in place of bad bytes."""
    number = 1
    with open_text(path, encoding, _MARK) as file:
        # By blocks: it is quick, and a file with no line ends never comes into memory.
        while block := file.read(_BLOCK) + file.readline(MAX_LINE + 1):
            # Files that were joined with `cat` have byte-order marks inside.
            lines = block.replace("\ufeff", "").removesuffix("\n").split("\n")
            if len(lines[-1]) > MAX_LINE:
                raise UserError(
                    f"{path}, line {number + len(lines) - 1}: over {MAX_LINE:,} characters long. "
                    "Put each sentence or paragraph on a line of its own."
                )
            yield from enumerate(lines, number)
            number += len(lines)
