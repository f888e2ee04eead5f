"""The right character for each position of a sentence, even with characters missing or extra."""

from dataclasses import dataclass
from operator import ne

from rapidfuzz.distance import Levenshtein

UNKNOWN = "\uffff"


@dataclass
class _Change:
    """source[start:end] stands where the target has target[target_start:target_end]."""

    start: int
    end: int
    target_start: int
    target_end: int
    shifts: bool  # whether a character in it is missing or extra


def align(source: str, target: str) -> str:
    """A string as long as `source`: the right characters, and UNKNOWN where they are in doubt."""
    if source == target or (len(source) == len(target) and _only_substituted(source, target)):
        return target
    labels = list(source)
    for change in _changes(source, target):
        start, end = change.start, change.end
        replacement = target[change.target_start : change.target_end]
        is_swap = end - start == len(replacement) == 2
        if is_swap or not change.shifts:
            labels[start:end] = replacement
            continue
        if start == end:  # something is missing here, so neither neighbour is plainly right
            start, end = max(start - 1, 0), min(end + 1, len(source))
        labels[start:end] = UNKNOWN * (end - start)
    return "".join(labels)


def _only_substituted(source: str, target: str) -> bool:
    # A shift costs two edits, so it takes three differences to make one the shorter account.
    differences = sum(map(ne, source, target, strict=True))
    if differences < 3:
        return True
    return Levenshtein.distance(source, target, score_cutoff=differences) == differences


def _changes(source: str, target: str) -> list[_Change]:
    changes: list[_Change] = []
    for tag, start, end, target_start, target_end in Levenshtein.opcodes(source, target).as_list():
        if tag == "equal":
            continue
        shifts = tag != "replace"
        last = changes[-1] if changes else None
        # One matching character beside a shift may match by chance, so it joins the doubt.
        if last and start - last.end <= 1 and (shifts or last.shifts):
            last.end, last.target_end, last.shifts = end, target_end, True
        else:
            changes.append(_Change(start, end, target_start, target_end, shifts))
    return changes
