"""Cutting text to the length that a network reads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENDS = "。！？!?"
_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_SENTENCE = re.compile(f"[^{_ENDS}{_LINE_BREAKS}]+(?:[{_ENDS}]+[”’」』）)]*)?")
_UP_TO_LAST_PAUSE = re.compile(f".*[{_ENDS}，,；;：、]")


class Window(NamedTuple):
    """The network reads `span`; only the answers in `owned`, which have context, are kept."""

    span: slice
    owned: slice


def sentences(text: str) -> Iterator[range]:
    return (range(*match.span()) for match in _SENTENCE.finditer(text))


def windows(length: int, size: int) -> Iterator[Window]:
    """Overlapping windows of `size` at most, in which each position is owned exactly once."""
    margin, done = size // 8, 0
    while done < length:
        start = max(0, done - margin)
        end = min(length, start + size)
        owned_end = length if end == length else end - margin
        yield Window(slice(start, end), slice(done, owned_end))
        done = owned_end


def pieces(text: str, size: int) -> Iterator[slice]:
    """Consecutive pieces of `size` at most, ending at punctuation where there is some."""
    start = 0
    while len(text) - start > size:
        pause = _UP_TO_LAST_PAUSE.match(text, start + size // 2, start + size)
        end = pause.end() if pause else start + size
        yield slice(start, end)
        start = end
    yield slice(start, len(text))
