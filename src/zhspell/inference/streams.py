"""Lines from a file or a pipe, as they arrive and with their own line ends."""

import codecs
import io
import re
from collections.abc import Callable, Iterator

from zhspell.errors import UserError, require
from zhspell.inference.corrector import MAX_TEXT_LENGTH
from zhspell.text.chunks import CHUNK_CHARACTERS

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def line_chunks(
    stream: io.BufferedIOBase, name: str, encoding: str, on_read: Callable[[int], object]
) -> Iterator[list[str]]:
    """Whole lines, as many as are ready: a person at a terminal is answered line by line."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), False)
    rest, lines_read = "", 0
    while True:
        block = stream.read1(3 * CHUNK_CHARACTERS)
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            raise UserError(
                f"{name} is not valid {encoding} at or after line {lines_read + 1}: "
                "name its encoding with --encoding"
            ) from error
        end = max(text.rfind("\n"), text.rfind("\r")) + 1 if block else len(text)
        if end or (rest and not block):
            lines, rest = _LINE.findall(rest + text[:end]), ""
            lines_read += len(lines)
            yield lines
        rest += text[end:]
        require(
            len(rest) <= MAX_TEXT_LENGTH,
            f"{name}, line {lines_read + 1}: over {MAX_TEXT_LENGTH:,} characters long; split it",
        )
        on_read(len(block))
        if not block:
            return
