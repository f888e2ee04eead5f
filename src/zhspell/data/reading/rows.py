"""What the readers take and what they give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Source:
    """Where the data is, and whatever the files themselves leave open."""

    location: str  # a file, or the name of a public set
    targets: str | None = None  # a line-parallel file of corrections, or a SIGHAN truth file
    clean: bool = False  # read clean text: of pairs, only the corrected side
    encoding: str | None = None
    separator: str | None = None
    source_column: str | None = None  # a name, or a number from 1
    target_column: str | None = None
    sheet: str | None = None  # users write it in the location: FILE.xlsx:SHEET


class Row(NamedTuple):
    file: str
    line: int
    source: str | None  # None in clean text
    target: str


class Skipped(NamedTuple):
    file: str
    line: int
    reason: str


# A format yields (line, source, target), and reports what it cannot read to skip(line, reason).
type Pair = tuple[int, str | None, str]
type Skip = Callable[[int, str], None]
type Lines = Iterator[tuple[int, str]]
# A row of a table, before its columns are chosen: (line, cells).
type Record = tuple[int, list[str]]
# Makes rows of a table's records, given its header if the format keeps that apart.
type Interpreter = Callable[[Iterator[Record], Source, Skip, list[str] | None], Iterator[Any]]


class ListCell(str):
    """A cell that holds a list. As text it is its one item, or else empty."""

    items: list[str]

    @classmethod
    def of(cls, items: list[str]) -> ListCell:
        cell = cls(items[0] if len(items) == 1 else "")
        cell.items = items
        return cell


def peek[T](items: Iterator[T]) -> tuple[list[T], Iterator[T]]:
    """The first items, from which a file's form is told, and then all of them again."""
    head = list(islice(items, SAMPLE_ROWS))
    return head, chain(head, items)


def option(name: str) -> str:
    """A field of `Source` as the commands and as training spell it, for messages."""
    return f"--{name.replace('_', '-')} (data.{name}= in training)"
