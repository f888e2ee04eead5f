"""Scores as a table for the terminal."""

from collections.abc import Mapping

from zhspell.data.gold import CAVEATS

_ROWS = {
    "correction": "correction, strict",
    "official_correction": "correction, official",
    "char_correction": "correction, by character",
    "detection": "detection, strict",
    "official_detection": "detection, official",
    "char_detection": "detection, by character",
}
_COLUMNS = {"accuracy": "accuracy", "precision": "precision", "recall": "recall", "f1": "F1"}


def score_table(scores_by_set: Mapping[str, Mapping[str, float]]) -> str:
    """A block of percentages for each set, headed by its name and any caveat."""
    return "\n".join(_block(name, scores) for name, scores in scores_by_set.items())


def _block(name: str, scores: Mapping[str, float]) -> str:
    caveats = [text for mark, text in CAVEATS.items() if mark in scores]
    title = f"{name} (on {' and '.join(caveats)}: real text will score otherwise)"
    lines = [title if caveats else name, _line("", *_COLUMNS.values())]
    for key, label in _ROWS.items():
        if f"{key}_f1" in scores:
            lines.append(_line(label, *(percent(scores.get(f"{key}_{c}")) for c in _COLUMNS)))
    lines.append(_line("false-positive rate", percent(scores["false_positive_rate"])))
    return "\n".join(lines) + "\n"


def _line(label: str, *cells: str) -> str:
    return f"  {label:<26}" + "".join(f"{cell:>10}" for cell in cells)


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.2f}"
