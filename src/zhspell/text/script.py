"""Simplified and traditional script. Models read simplified; edits go back in the text's own."""

from functools import cache
from typing import Literal

from opencc import OpenCC

from zhspell.text.characters import HAN

type Script = Literal["simplified", "traditional"]

LAST_COMMON_BIG5 = b"\xc6\x7e"

_converter = cache(OpenCC)


def _convert(text: str, config: str) -> str:
    """Convert the Han characters in context, keeping every position where it is."""
    han = "".join(char if HAN.match(char) else " " for char in text)
    converted = _converter(config).convert(han)
    if len(converted) != len(text):
        return text
    return "".join(old if new == " " else new for old, new in zip(text, converted, strict=True))


def to_simplified(text: str) -> str:
    return _convert(text, "tw2s")


def to_traditional(text: str) -> str:
    return _convert(text, "s2tw")


@cache
def script_of_character(char: str) -> Script | None:
    """The only script that uses `char`, if there is one."""
    # The national character sets settle what OpenCC would not: 后, 台 and 著 belong to both.
    in_simplified = char.encode("gb2312", "ignore")
    in_traditional = b"" < char.encode("big5", "ignore") <= LAST_COMMON_BIG5
    if in_simplified and not in_traditional and to_traditional(char) != char:
        return "simplified"
    if not in_simplified and to_simplified(char) != char:
        return "traditional"
    return None


def script_of(text: str) -> Script | None:
    """The script of most of the characters that show one, or None if they do not decide."""
    scripts = list(map(script_of_character, text))
    lead = scripts.count("simplified") - scripts.count("traditional")
    return None if lead == 0 else "simplified" if lead > 0 else "traditional"


def simplified_form(char: str) -> str:
    """With no context to go by, only a character that is plainly traditional changes."""
    return to_simplified(char) if script_of_character(char) == "traditional" else char
