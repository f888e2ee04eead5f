"""The SGML of SIGHAN and Wang271K, which has no root element and is too loose for a parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from zhspell.data.reading.decoding import read_lines
from zhspell.data.reading.rows import Pair, Skip, Source

OPENING = re.compile(r"<(?:ESSAY|DOC|SENTENCE)\b", re.IGNORECASE)
_FLAGS = re.IGNORECASE | re.DOTALL
_CLOSING = re.compile(r"</(?:ESSAY|DOC|SENTENCE)>", _FLAGS)
# <TEXT> holds the sentence in Wang271K, and other elements in SIGHAN.
_PASSAGE = re.compile(r"<(PASSAGE|P|TEXT)\b([^>]*)>((?:(?!</?[A-Z]+\b[^<>]*>).)*)</\1>", _FLAGS)
_MISTAKE = re.compile(r"<MISTAKE\b(.*?)</MISTAKE>", _FLAGS)
_ID = re.compile(r"""\bid\s*=\s*["']?([^"'\s>]+)""", _FLAGS)
_LOCATION = re.compile(r"""(?:location|wrong_position)\s*[=>]\s*["']?(\d+)""", _FLAGS)
_WRONG = re.compile(r"<WRONG>(.*?)</", _FLAGS)
_CORRECTION = re.compile(r"<CORRECT(?:ION)?>(.*?)</", _FLAGS)


class _Mistake(NamedTuple):
    passage: str  # an id, or "" where a record has only one passage
    location: str  # of the wrong character, from 1
    wrong: str  # some words around it
    correction: str


class _Unusable(Exception):
    """A passage's labels cannot be trusted, for the reason given."""


def read_sgml(source: Source, skip: Skip) -> Iterator[Pair]:
    for first_line, record in _records(source):
        passages = [match for match in _PASSAGE.finditer(record) if match[3].strip()]
        mistakes = [
            _Mistake(*(_find(field, text) for field in (_ID, _LOCATION, _WRONG, _CORRECTION)))
            for text in _MISTAKE.findall(record)
        ]
        is_whole = _CLOSING.search(record) and len(mistakes) == record.upper().count("<MISTAKE")
        if not passages or not is_whole:
            skip(first_line, "broken markup")
            continue
        ids = [_find(_ID, passage[2]) for passage in passages]
        for passage, passage_id in zip(passages, ids, strict=True):
            line = first_line + record.count("\n", 0, passage.start())
            text = passage[3].strip()
            try:
                if any(mistake.passage not in ids for mistake in mistakes):
                    raise _Unusable("a mistake in its essay names an unknown passage")
                yield line, text, _corrected(text, [m for m in mistakes if m.passage == passage_id])
            except _Unusable as reason:
                skip(line, str(reason))


def _records(source: Source) -> Iterator[tuple[int, str]]:
    """Each top-level element, with the line on which it starts."""
    first_line, parts = 0, list[str]()
    for line, text in read_lines(source.location, source.encoding):
        done = 0
        for opening in OPENING.finditer(text):
            if first_line:
                yield first_line, "\n".join([*parts, text[done : opening.start()]])
            first_line, parts, done = line, [], opening.start()
        parts.append(text[done:])
    if first_line:
        yield first_line, "\n".join(parts)


def _find(field: re.Pattern[str], text: str) -> str:
    return match[1].strip() if (match := field.search(text)) else ""


def _corrected(text: str, mistakes: list[_Mistake]) -> str:
    # Spans overlap when errors are close, so each contributes only the characters it changes.
    changes: dict[int, str] = {}
    for _, location, wrong, correction in mistakes:
        if location == "0" and not wrong:  # SIGHAN 2013's mark of a sentence with no error
            continue
        if not (location and wrong and correction):
            raise _Unusable("broken markup")
        if wrong not in text:
            raise _Unusable("a WRONG span is not in its passage")
        starts = range(max(int(location) - len(wrong), 0), int(location))
        start = next((start for start in starts if text.startswith(wrong, start)), None)
        if start is None:
            raise _Unusable("a location misses its WRONG span")
        for offset, replacement in _differences(wrong, correction).items():
            if changes.setdefault(start + offset, replacement) != replacement:
                raise _Unusable("two mistakes disagree")
    return "".join(changes.get(index, char) for index, char in enumerate(text))


def _differences(wrong: str, correction: str) -> dict[int, str]:
    if len(wrong) != len(correction):
        return dict.fromkeys(range(len(wrong)), "") | {0: correction}
    return {index: char for index, char in enumerate(correction) if char != wrong[index]}
