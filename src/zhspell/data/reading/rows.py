"""What the readers take and what they give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, TypeVar

T = TypeVar("T")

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
Pair = tuple[int, str | None, str]
Skip = Callable[[int, str], None]
Lines = Iterator[tuple[int, str]]
# A row of a table, before its columns are chosen: (line, cells).
Record = tuple[int, list[str]]


def peek(items: Iterator[T]) -> tuple[list[T], Iterator[T]]:
    """The first items, from which a file's form is told, and then all of them again."""
    head = list(islice(items, SAMPLE_ROWS))
    return head, chain(head, items)


def option(name: str) -> str:
    """A field of `Source` as the commands and as training spell it, for messages."""
    return f"--{name.replace('_', '-')} (data.{name}= in training)"
