"""Lines from a file or from standard input, for the commands that answer them one by one."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from zhspell.errors import UserError, require

STANDARD_INPUT = "-"
BYTE_ORDER_MARK = "\ufeff"


def encoding_of(name: str, given: str | None) -> str:
    from zhspell.data.reading import detect_encoding

    if name != STANDARD_INPUT:
        require(Path(name).exists(), f"no such file: {name}")
        require(
            not os.path.samestat(Path(name).stat(), os.fstat(sys.stdout.fileno())),
            f"{name} is both input and output: write elsewhere, or correct --in-place",
        )
    try:
        if given or name == STANDARD_INPUT or not Path(name).is_file():
            return codecs.lookup(given or "utf-8").name
    except LookupError:
        raise UserError(f"unknown encoding {given}: try utf-8, gb18030 or big5") from None
    return detect_encoding(name)


@contextmanager
def reading_lines(
    name: str, encoding: str, quiet: bool
) -> Iterator[tuple[Iterator[list[str]], str]]:
    """Chunks of lines, with a progress bar, and the encoding that writes them back as they were."""
    from tqdm import tqdm

    from zhspell.inference.streams import line_chunks

    with ExitStack() as stack:
        piped = name == STANDARD_INPUT
        stream: Any = sys.stdin.buffer if piped else stack.enter_context(Path(name).open("rb"))
        if encoding == "utf-16":  # that codec would write this machine's byte order, not the file's
            encoding += "-be" if stream.peek(2).startswith(codecs.BOM_UTF16_BE) else "-le"
        size = os.fstat(stream.fileno()).st_size or None
        quiet = quiet or not sys.stderr.isatty()
        bar = tqdm(total=size, unit="B", unit_scale=True, delay=2, leave=False, disable=quiet)
        yield line_chunks(stream, name, encoding, stack.enter_context(bar).update), encoding
