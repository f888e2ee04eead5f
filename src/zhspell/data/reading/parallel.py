"""Sentences in one file and their corrections in another."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from zhspell.data.reading.rows import Lines, Pair, Skip
from zhspell.errors import UserError

_SIGHAN_INPUT = re.compile(r"\s*\((?:pid|nid)=([^)]+)\)\s*(.*)", re.IGNORECASE)


def parallel_pairs(sources: Lines, targets: Lines, names: str) -> Iterator[Pair]:
    for left, right in zip_longest(sources, targets):
        if left and right:
            if left[1].strip() or right[1].strip():
                yield left[0], left[1], right[1]
        elif (left or right)[1].strip():  # blank lines at the end do no harm
            line, longer = (left[0], "first") if left else (right[0], "second")
            raise UserError(
                f"{names} must have the same number of lines, but only the {longer} has a "
                f"line {line}."
            )


def truth_pairs(sources: Lines, truth: dict[str, dict[int, str]], skip: Skip) -> Iterator[Pair]:
    """SIGHAN's test form: "(pid=id) sentence" lines, and the corrections for each id."""
    for line, text in sources:
        if not text.strip():
            continue
        match = _SIGHAN_INPUT.fullmatch(text.rstrip())
        if match is None:
            skip(line, 'no "(pid=…)" before the sentence')
        elif (corrections := truth.get(match[1])) is None:
            skip(line, "no readable line for its id in the truth file")
        elif max(corrections, default=-1) >= len(match[2]):
            skip(line, "a position is past the end of the sentence")
        else:
            yield line, match[2], "".join(corrections.get(i, c) for i, c in enumerate(match[2]))
