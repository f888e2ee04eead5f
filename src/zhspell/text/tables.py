"""Rows of cells as lines for a terminal."""

from collections.abc import Iterable, Sequence
from unicodedata import east_asian_width


def aligned(rows: Iterable[Sequence[str]]) -> list[str]:
    columns = map(_padded, zip(*rows, strict=True))
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def _padded(cells: Sequence[str]) -> list[str]:
    # A terminal gives each Chinese character two columns.
    widths = [sum(1 + (east_asian_width(c) in "WF") for c in cell) for cell in cells]
    return [cell + " " * (max(widths) - width) for cell, width in zip(cells, widths, strict=True)]
