"""The right character for each position of a sentence, even with characters missing or extra."""

from itertools import groupby
from operator import ne

from rapidfuzz.distance import Levenshtein

UNKNOWN = "\uffff"


def align(source: str, target: str) -> str:
    """A string as long as `source`: the right characters, and UNKNOWN where they are in doubt."""
    if len(source) == len(target):
        if source == target:
            return target
        # A shift costs two edits, so it takes three differences to make one the better account.
        differences = sum(map(ne, source, target))
        if differences < 3 or Levenshtein.distance(source, target) == differences:
            return target
    labels = list(source)
    for start, end, replacement in _changes(source, target):
        if len(replacement) == end - start:
            labels[start:end] = replacement
        else:
            if start == end:  # something is missing here, so neither neighbour is plainly right
                start, end = max(start - 1, 0), min(end + 1, len(source))
            labels[start:end] = UNKNOWN * (end - start)
    return "".join(labels)


def _changes(source: str, target: str) -> list[tuple[int, int, str]]:
    """The stretches of `source` that differ, each with what stands there in `target`."""
    spans: list[tuple[int, int, int, int]] = []
    for same, group in groupby(Levenshtein.opcodes(source, target), lambda op: op.tag == "equal"):
        if same:
            continue
        ops = list(group)
        start, end, first, last = (
            ops[0].src_start,
            ops[-1].src_end,
            ops[0].dest_start,
            ops[-1].dest_end,
        )
        if (
            spans
            and start - spans[-1][1] == 1
            and (_shifts(*spans[-1]) or _shifts(start, end, first, last))
        ):
            # One matching character is weak evidence of a shift: it is also how a swap looks.
            start, _, first, _ = spans.pop()
        spans.append((start, end, first, last))
    return [(start, end, target[first:last]) for start, end, first, last in spans]


def _shifts(start: int, end: int, first: int, last: int) -> bool:
    return end - start != last - first
