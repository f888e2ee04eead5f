"""From edits to counts, and from counts to scores. Counts add up across sentences and devices."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from zhspell.text.edits import Edit

# Position -> the character put there (None from a detector).
type Changes = Mapping[Any, str | None]


class Counts(NamedTuple):
    sentences: int = 0
    erroneous: int = 0
    changed: int = 0
    clean_changed: int = 0
    detected: int = 0
    corrected: int = 0
    characters: int = 0
    char_erroneous: int = 0
    char_changed: int = 0
    char_detected: int = 0
    char_corrected: int = 0

    def is_mistake(self, corrects: bool) -> bool:
        """Whether the one sentence counted here came out wrong."""
        hit = self.corrected if corrects else self.detected
        return bool(self.erroneous or self.changed) and not hit


def changes_between(source: str, text: str) -> Changes:
    if len(source) != len(text):
        return {text: text}  # no positions to compare: only the very same text matches this
    return {i: new for i, (old, new) in enumerate(zip(source, text, strict=True)) if old != new}


def changes_of(edits: Iterable[Edit]) -> Changes:
    return {edit.start: edit.replacement for edit in edits}


def count(truth: Changes, predicted: Changes, characters: int = 0) -> Counts:
    """The counts of one sentence."""
    found = truth.keys() & predicted.keys()
    return Counts(
        sentences=1,
        erroneous=bool(truth),
        changed=bool(predicted),
        clean_changed=bool(predicted) and not truth,
        detected=bool(truth) and truth.keys() == predicted.keys(),
        corrected=bool(truth) and truth == predicted,
        characters=characters,
        char_erroneous=len(truth),
        char_changed=len(predicted),
        char_detected=len(found),
        char_corrected=sum(truth[place] == predicted[place] for place in found),
    )


def count_by_threshold(
    source: str, target: str, edits: Sequence[Edit], thresholds: np.ndarray
) -> np.ndarray:
    """The counts of one sentence at each threshold, (thresholds, counts)."""
    truth = changes_between(source, target)
    ranked = sorted(edits, key=lambda edit: -edit.score)
    made = (np.array([edit.score for edit in ranked]) >= thresholds[:, None]).sum(1)
    sizes, size_at = np.unique(made, return_inverse=True)
    return np.array([count(truth, changes_of(ranked[:n]), len(source)) for n in sizes])[size_at]


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def f_beta(precision: float, recall: float, beta: float = 1.0) -> float:
    return _ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def scores(counts: Counts, corrects: bool = True) -> dict[str, float]:
    """Every score. A bare name is by sentence and strict; see docs/metrics.md."""
    c = counts
    clean = c.sentences - c.erroneous
    result = {"false_positive_rate": _ratio(c.clean_changed, clean)}
    tasks = [("detection", c.detected, c.char_detected)]
    if corrects:
        tasks.append(("correction", c.corrected, c.char_corrected))
    for task, hits, char_hits in tasks:
        accuracy = _ratio(hits + clean - c.clean_changed, c.sentences)
        result |= _four(task, accuracy, hits, c.changed, c.erroneous)
        result |= _four(f"official_{task}", accuracy, hits, hits + c.clean_changed, c.erroneous)
        missed = c.char_erroneous - char_hits + c.char_changed - c.char_detected
        accuracy = max(0.0, 1 - _ratio(missed, c.characters))
        result |= _four(f"char_{task}", accuracy, char_hits, c.char_changed, c.char_erroneous)
        if not c.characters:  # the official truth files do not hold the sentences
            del result[f"char_{task}_accuracy"]
    return result


def _four(name: str, accuracy: float, hits: int, claimed: int, true: int) -> dict[str, float]:
    precision, recall = _ratio(hits, claimed), _ratio(hits, true)
    return {
        f"{name}_accuracy": accuracy,
        f"{name}_precision": precision,
        f"{name}_recall": recall,
        f"{name}_f1": f_beta(precision, recall),
    }


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
