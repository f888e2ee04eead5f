"""One way in for every format and every named set."""

import gzip
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from zhspell.data import public
from zhspell.data.reading.decoding import UNDECODABLE, detect_encoding, read_lines
from zhspell.data.reading.formats import is_text, read_pairs
from zhspell.data.reading.parallel import parallel_pairs, truth_pairs
from zhspell.data.reading.rows import Pair, Row, Skip, Skipped, Source, option, peek
from zhspell.data.reading.truth import read_truth
from zhspell.errors import UserError

_SPACED = re.compile(r"\S(?: +\S)+")


class Reader:
    """Streams a source's rows in file order, and lists in `skipped` those it cannot use."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.public = public.PUBLIC_SETS.get(source.location)
        self.skipped: list[Skipped] = []
        self._parts = _public_parts(self.public, source) if self.public else [own_source(source)]
        self.files = [Path(name) for p in self._parts for name in (p.location, p.targets) if name]
        with naming_damage(self.files):
            self._encodings = {
                file: self._parts[0].encoding or _encoding_of(file)
                for file in filter(is_text, self.files)
            }
        self.encoding = ", ".join(dict.fromkeys(self._encodings.values())) or None

    def __iter__(self) -> Iterator[Row]:
        self.skipped.clear()
        with naming_damage(self.files):
            for part in self._parts:
                yield from self._rows(part)

    def _rows(self, part: Source) -> Iterator[Row]:
        file, clean, found = part.location, part.clean, False
        skipped_before = len(self.skipped)

        def skip(line: int, reason: str) -> None:
            self.skipped.append(Skipped(file, line, reason))

        for line, source, target in without_spacing(self._pairs(part, skip)):
            source = None if clean or source is None else source.strip()
            target = target.strip()
            if not target:
                skip(line, "no text" if clean else "no target")
            elif source == "":
                skip(line, "no source")
            elif UNDECODABLE in target or (source and UNDECODABLE in source):
                skip(line, "undecodable bytes")
            else:
                found = True
                yield Row(file, line, source, target)
        # Formats read ahead, so they report out of order.
        self.skipped[skipped_before:] = sorted(self.skipped[skipped_before:])
        if not found:
            raise _no_rows_error(file, self.skipped[skipped_before:])

    def _pairs(self, part: Source, skip: Skip) -> Iterator[Pair]:
        encoding = self._encodings.get(Path(part.location))
        if part.targets is None:
            return read_pairs(replace(part, encoding=encoding), skip)
        names = f"{part.location} and {part.targets}"
        targets_encoding = self._encodings.get(Path(part.targets))
        if encoding is None or targets_encoding is None:
            raise UserError(f"{names} must both be plain text, a sentence to a line.")
        sources = read_lines(part.location, encoding)
        if truth := read_truth(part.targets, targets_encoding, strict=False):
            return truth_pairs(sources, truth, skip)
        return parallel_pairs(sources, read_lines(part.targets, targets_encoding), names)


@contextmanager
def naming_damage(files: list[Path]) -> Iterator[None]:
    names = " or ".join(map(str, files))
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"{names} is a damaged or unfinished gzip file: {error}.") from None
    except UnicodeError as error:  # utf-16 named for a file with no byte-order mark
        raise UserError(f"{names}: {error}. Check {option('encoding')}.") from None


def _encoding_of(file: Path) -> str:
    public_set = public.set_holding(file)
    return public_set.encoding if public_set else detect_encoding(file)


def own_source(source: Source) -> Source:
    """A user's file, known to exist, with its sheet taken out of its name."""
    if in_workbook := re.fullmatch(r"(.+\.xlsx):(.+)", source.location, re.IGNORECASE):
        source = replace(source, location=in_workbook[1], sheet=in_workbook[2])
    # A configuration file gives column numbers as integers.
    left, right = (
        None if c is None else str(c) for c in (source.source_column, source.target_column)
    )
    return replace(
        source,
        location=_existing(source.location),
        targets=_existing(source.targets) if source.targets else None,
        source_column=left,
        target_column=right,
    )


def _existing(name: str) -> str:
    path = Path(name).expanduser()
    if path.is_file():
        return str(path)
    if name in public.GROUPS:
        raise UserError(f"{name} is a group. Name one of {', '.join(public.expand(name))}.")
    if path.exists():
        raise UserError(f"{name} is a folder or a pipe. Name a file.")
    close = get_close_matches(name, public.PUBLIC_SETS)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    raise UserError(f"There is no file or public set called {name}.{hint}")


def _public_parts(public_set: public.PublicSet, source: Source) -> list[Source]:
    """A named set declares its own form, so options meant for other files leave it alone."""
    if public_set.clean and not source.clean:
        raise UserError(
            f"{public_set.name} is clean text, and has no pairs. To train on it, use data=text."
        )
    return [
        Source(
            location=str(public.fetch(file)),
            targets=str(public.fetch(targets)) if targets else None,
            clean=source.clean,
            encoding=public_set.encoding,
            target_column=public_set.column,
        )
        for file, targets in public_set.parts
    ]


def without_spacing(pairs: Iterator[Pair]) -> Iterator[Pair]:
    """Undo LEMON's form, which has a space after every character of every sentence."""
    head, pairs = peek(pairs)
    texts = [target.strip() for _, _, target in head if len(target.strip()) > 1]
    if sum(_SPACED.fullmatch(text) is not None for text in texts) <= 0.9 * len(texts):
        return pairs
    return ((line, a and a.replace(" ", ""), b.replace(" ", "")) for line, a, b in pairs)


def _no_rows_error(file: str, skipped: list[Skipped]) -> UserError:
    if not skipped:
        return UserError(f"{file} has no rows. Give it a pair or a sentence on each line.")
    reasons = Counter(row.reason for row in skipped).most_common()
    return UserError(
        f"{file} has no usable row: {'; '.join(f'{why} ({n:,})' for why, n in reasons)}, from "
        f"line {skipped[0].line}. Mend the file, or describe it with {option('encoding')}, "
        "--separator, --source-column and --target-column."
    )
