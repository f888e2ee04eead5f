"""Scoring a file of any system's output."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from zhspell.data.gold import GoldSet, is_scored, read_gold
from zhspell.data.reading import Reader, Row, Skipped, Source, read_truth
from zhspell.data.reading.decoding import UNDECODABLE, read_lines
from zhspell.data.reading.formats import is_text
from zhspell.data.reading.reader import without_spacing
from zhspell.errors import UserError, require
from zhspell.evaluation.counts import Changes, changes_between, count, scores, total


class Prediction(NamedTuple):
    text: str
    source: str | None = None  # where the file repeats it
    marks: tuple[int, ...] = ()  # a detector's positions

    def changes(self, source: str) -> Changes:
        return dict.fromkeys(self.marks) or changes_between(source, self.text)


def score_predictions(
    gold: Source, predictions: str, unequal_as_misses: bool
) -> tuple[dict[str, float], GoldSet]:
    require(Path(predictions).is_file(), f"no such file of predictions: {predictions}")
    reader = Reader(gold)
    first = reader.files[0]
    if not gold.targets and is_text(first) and (truth := read_truth(first, reader.encoding)):
        return _score_official(truth, predictions, gold.encoding), GoldSet()
    gold_set = read_gold([reader], unequal_as_misses)
    predicted = _read_predictions(predictions, gold.encoding)
    counts = []
    for row, prediction in _pair_up(reader, predicted, predictions):
        source = row.source or ""
        if is_scored(row, unequal_as_misses):
            truth_here = changes_between(source, row.target)
            counts.append(count(truth_here, prediction.changes(source), len(source)))
    corrects = not any(prediction.marks for prediction in predicted)
    return scores(total(counts), corrects) | gold_set.marks, gold_set


def _score_official(
    truth: dict[str, dict[int, str]], predictions: str, encoding: str | None
) -> dict[str, float]:
    predicted = read_truth(predictions, encoding)
    if predicted is None:
        raise UserError(f'{predictions} must have lines of "id, position, character", as GOLD has')
    odd = truth.keys() ^ predicted.keys()
    require(not odd, f"{len(odd)} ids are in only one of the files, such as {min(odd, default='')}")
    return scores(total(count(truth[key], predicted[key]) for key in truth))


def _pair_up(
    reader: Reader, predicted: list[Prediction], name: str
) -> list[tuple[Row, Prediction]]:
    """There is a prediction for each usable gold row, or for each row, unusable ones included."""
    rows: list[Row | Skipped] = list(reader)
    while len(predicted) > len(rows) + len(reader.skipped) and not predicted[-1].text:
        predicted.pop()
    if len(predicted) != len(rows):
        files = list(map(str, reader.files))
        rows = sorted(rows + reader.skipped, key=lambda row: (files.index(row.file), row.line))
    if len(predicted) != len(rows):
        predicted = [prediction for prediction in predicted if prediction.text] or predicted
    require(
        len(predicted) == len(rows),
        f"{name} has {len(predicted):,} predictions for {len(rows):,} gold rows: "
        "give one for each, in the same order",
    )
    pairs = [(row, p) for row, p in zip(rows, predicted, strict=True) if isinstance(row, Row)]
    for row, prediction in pairs:
        require(
            prediction.source in (None, row.source),
            f"{name} has another source than line {row.line} of {row.file}: keep the same order",
        )
    return pairs


def _read_predictions(name: str, encoding: str | None) -> list[Prediction]:
    """Sentences a line, the lines of `zhspell correct --json`, or pairs of source and output."""
    if is_text(name):
        lines = [text for _, text in read_lines(name, encoding)]
        require(not any(UNDECODABLE in text for text in lines), f"{name} has undecodable bytes")
        filled = [text for text in lines if text.strip()]
        if filled and filled[0].startswith('{"source": ') and '"edits": ' in filled[0]:
            return [_from_json(text, name) for text in filled]
        if not _is_table(name, filled):
            return [Prediction(text.strip()) for text in _unspaced(lines)]
    return [Prediction(row.target, row.source) for row in Reader(Source(name, encoding=encoding))]


def _is_table(name: str, lines: list[str]) -> bool:
    tabs = Counter("\t" in text.strip() for text in lines)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    return tabs[True] > tabs[False] or suffix in (".csv", ".json", ".jsonl")


def _unspaced(lines: list[str]) -> list[str]:
    return [text for _, _, text in without_spacing((0, None, text) for text in lines)]


def _from_json(line: str, name: str) -> Prediction:
    try:
        record = json.loads(line)
        indent = len(record["source"]) - len(record["source"].lstrip())
        marks = [edit["start"] - indent for edit in record["edits"] if edit["replacement"] is None]
        return Prediction(record["text"].strip(), record["source"].strip(), tuple(marks))
    except ValueError, KeyError, TypeError, AttributeError:
        raise UserError(f"{name} has a damaged line: {line[:40]}") from None
