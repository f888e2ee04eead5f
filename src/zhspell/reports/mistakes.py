"""What a spelling run got wrong on validation: whole sentences, and the characters within them."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from zhspell.evaluation.counts import Changes, Counts, changes_between, count
from zhspell.reports.runs import Run

MISSED, FALSE_ALARM, MISCORRECTED = "Missed", "False alarm", "Changed, but not made right"

# Each character of a text, and whether it is marked.
type Marked = list[tuple[str, bool]]


class Sentence(NamedTuple):
    """A validation sentence, and what a run changed in it."""

    source: str
    target: str
    predicted: Changes

    @property
    def truth(self) -> Changes:
        return changes_between(self.source, self.target)

    @property
    def counts(self) -> Counts:
        return count(self.truth, self.predicted)


class Mistake(NamedTuple):
    source: Marked
    target: Marked
    output: Marked


class Confusion(NamedTuple):
    source: str
    target: str
    output: str | None  # None where a detector marked the place


def corrects(run: Run) -> bool:
    return "val/correction_f1" in run.metrics


def sentences_of(run: Run) -> list[Sentence]:
    return [
        Sentence(a["source"], a["target"], {e["start"]: e["replacement"] for e in a["edits"]})
        for a in run.answers
    ]


def mistakes_by_kind(run: Run) -> dict[str, list[Mistake]]:
    kinds: dict[str, list[Mistake]] = {MISSED: [], FALSE_ALARM: [], MISCORRECTED: []}
    for sentence in sentences_of(run):
        counts = sentence.counts
        if counts.clean_changed:
            kinds[FALSE_ALARM].append(_mistake(sentence))
        elif counts.is_mistake(corrects(run)):
            kinds[MISCORRECTED if counts.changed else MISSED].append(_mistake(sentence))
    return {kind: mistakes for kind, mistakes in kinds.items() if mistakes}


def confusions(run: Run) -> Counter[Confusion]:
    return Counter(
        confusion for sentence in sentences_of(run) for confusion in _confusions(sentence)
    )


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
