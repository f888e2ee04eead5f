"""Which characters are Han, and when two sentences count as the same."""

import re

_HAN_RANGES = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
HAN = re.compile(f"[{_HAN_RANGES}]")
# What the backbone never saw, and so is not shown: white space and invisible marks.
BLANK = re.compile("[\\s\u200b-\u200f\u2060\ufeff]")
_NOT_HAN = re.compile(f"[^{_HAN_RANGES}]+")


def is_han(text: str) -> bool:
    """Whether `text` is exactly one Han character."""
    return HAN.fullmatch(text) is not None


def han_only(text: str) -> str:
    """The identity of a sentence: punctuation, spacing and digits vary between its copies."""
    return _NOT_HAN.sub("", text)
