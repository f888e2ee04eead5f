"""What a run got wrong on validation: whole sentences, and the characters within them."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from zhspell.reports.runs import Run, Sentence

MISSED, FALSE_ALARM, MISCORRECTED = "Missed", "False alarm", "Changed, but not made right"

# Each character of a text, and whether it is marked.
Marked = list[tuple[str, bool]]


class Mistake(NamedTuple):
    source: Marked
    target: Marked
    output: Marked


class Confusion(NamedTuple):
    source: str
    target: str
    output: str | None  # None where a detector marked the place


def mistakes_by_kind(run: Run) -> dict[str, list[Mistake]]:
    kinds: dict[str, list[Mistake]] = {MISSED: [], FALSE_ALARM: [], MISCORRECTED: []}
    for sentence in run.sentences:
        counts = sentence.counts
        if counts.clean_changed:
            kinds[FALSE_ALARM].append(_mistake(sentence))
        elif counts.is_mistake(run.corrects):
            kinds[MISCORRECTED if counts.changed else MISSED].append(_mistake(sentence))
    return {kind: mistakes for kind, mistakes in kinds.items() if mistakes}


def confusions(run: Run) -> Counter[Confusion]:
    return Counter(confusion for sentence in run.sentences for confusion in _confusions(sentence))


def _confusions(sentence: Sentence) -> Iterator[Confusion]:
    if len(sentence.source) != len(sentence.target):
        return
    for place, (source, target) in enumerate(zip(sentence.source, sentence.target, strict=True)):
        output = sentence.predicted.get(place, source)
        is_right = source != target if output is None else output == target
        if not is_right:
            yield Confusion(source, target, output)


def _mistake(sentence: Sentence) -> Mistake:
    source, target, predicted = sentence
    output = "".join(predicted.get(place) or old for place, old in enumerate(source))
    truth = sentence.truth
    return Mistake(_marked(source, truth), _marked(target, truth), _marked(output, predicted))


def _marked(text: str, places: Container[int]) -> Marked:
    return [(character, place in places) for place, character in enumerate(text)]
