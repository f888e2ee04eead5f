"""Pairs and clean text from files as people have them, and from the named public sets."""

from zhspell.data.reading.confusions import read_confusions
from zhspell.data.reading.decoding import detect_encoding, open_text
from zhspell.data.reading.reader import Reader
from zhspell.data.reading.rows import Row, Skipped, Source
from zhspell.data.reading.truth import read_truth

__all__ = [
    "Reader",
    "Row",
    "Skipped",
    "Source",
    "detect_encoding",
    "open_text",
    "read_confusions",
    "read_truth",
]
