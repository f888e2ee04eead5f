"""Training rows, aligned and cut once, then kept in a memory-mapped Arrow file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from hashlib import blake2b
from importlib.metadata import version
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from zhspell.data.alignment import UNKNOWN, align
from zhspell.data.public import cache_folder
from zhspell.data.reading import Reader, Skipped
from zhspell.files import checksum, fingerprint, staged, write_json
from zhspell.text.characters import BLANK, han_only
from zhspell.text.splitting import pieces

# In place of a count of errors: clean text, whose errors are yet to be synthesized.
NO_SOURCE = -1

_SCHEMA = pa.schema(
    {
        "source": pa.string(),  # null for clean text
        "target": pa.string(),  # as long as the source; UNKNOWN where no label can be trusted
        "length": pa.int16(),
        "errors": pa.int16(),
        "key": pa.uint64(),  # the same for every copy of a sentence, and for each of its pieces
    }
)
_ROWS_IN_MEMORY = 50_000


class Reading(NamedTuple):
    """What became of a source's rows."""

    rows: int
    skipped: list[Skipped]
    aligned: list[Skipped]  # used, but for their missing and extra characters


def sentence_key(target: str) -> int:
    return _hash(han_only(target))


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


class Corpus:
    """The pieces of all training sources. Processes share the mapped pages."""

    def __init__(self, readers: Sequence[Reader], max_length: int) -> None:
        self._folders = [_cached(reader, max_length) for reader in readers]
        self.readings = list(map(_load_reading, self._folders))
        self._map()

    def _map(self) -> None:
        files = (pa.memory_map(str(folder / "rows.arrow")) for folder in self._folders)
        tables = [pa.ipc.open_file(file).read_all() for file in files]
        self.sizes = list(map(len, tables))  # of each source
        self._table = pa.concat_tables(tables)
        self._sources, self._targets = self._table["source"], self._table["target"]

    def column(self, name: str) -> np.ndarray:
        return np.concatenate([chunk.to_numpy() for chunk in self._table[name].chunks])

    def __getitem__(self, index: int) -> tuple[str | None, str]:
        return self._sources[index].as_py(), self._targets[index].as_py()

    # A spawned loader worker maps the files again, instead of receiving a copy of the table.
    def __getstate__(self) -> list[Path]:
        return self._folders

    def __setstate__(self, folders: list[Path]) -> None:
        self._folders = folders
        self._map()


def _cached(reader: Reader, max_length: int) -> Path:
    contents = list(map(checksum, reader.files))
    name = fingerprint([version("zhspell"), asdict(reader.source), contents, max_length])
    folder = cache_folder() / "corpora" / name
    if not folder.exists():
        try:
            with staged(folder) as draft:
                _build(reader, max_length, draft)
        except OSError:
            if not folder.exists():  # else another job built it meanwhile
                raise
    return folder


def _build(reader: Reader, max_length: int, folder: Path) -> None:
    folder.mkdir(mode=0o700)  # it holds the user's sentences
    rows, unusable, aligned = 0, [], []

    def records() -> Iterator[tuple[str | None, str, int, int, int]]:
        nonlocal rows
        for file, line, source, target in tqdm(reader, "Reading", unit=" rows", delay=2):
            if not (han := han_only(target)):
                unusable.append(Skipped(file, line, "no Han characters"))
                continue
            target = BLANK.sub("", target)
            if source is not None:
                source = BLANK.sub("", source)
                target = align(source, target)
                if not han_only(target):
                    unusable.append(Skipped(file, line, "source and target cannot be aligned"))
                    continue
                if UNKNOWN in target:
                    aligned.append(Skipped(file, line, "missing or extra characters"))
            rows += 1
            key = _hash(han)
            for piece in pieces(target, max_length):
                typed, right = source and source[piece], target[piece]
                yield typed, right, len(right), _count_errors(typed, right), key

    with pa.ipc.new_file(str(folder / "rows.arrow"), _SCHEMA) as writer:
        for block in batched(records(), _ROWS_IN_MEMORY, strict=False):
            writer.write(pa.record_batch(list(zip(*block, strict=True)), schema=_SCHEMA))
    write_json(folder / "reading.json", Reading(rows, sorted(reader.skipped + unusable), aligned))


def _count_errors(source: str | None, target: str) -> int:
    if source is None:
        return NO_SOURCE
    return sum([a != b != UNKNOWN for a, b in zip(source, target, strict=True)])


def _load_reading(folder: Path) -> Reading:
    rows, *lists = json.loads((folder / "reading.json").read_bytes())
    return Reading(rows, *([Skipped(*row) for row in listed] for listed in lists))
