"""Training, validation and test texts, with no document or text on two sides."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from zhspell.classification.label_cells import find_separators, labels_in
from zhspell.classification.reading import LabelledReader
from zhspell.classification.settings import DataSettings
from zhspell.data.gold import require_usable
from zhspell.errors import require
from zhspell.files import fingerprint
from zhspell.text.characters import BLANK

MAX_LABELS = 10_000


class Example(NamedTuple):
    text: str
    labels: tuple[str, ...]


type Document = list[Example]


@dataclass
class Splits:
    train: list[Example]
    val: list[Example]
    test: list[Example]
    overlap: int  # training texts that occur in val or test

    def __post_init__(self) -> None:
        self.support = Counter(label for example in self.train for label in example.labels)
        self.labels = sorted(self.support, key=lambda label: (-self.support[label], label))
        held = {label for example in self.val + self.test for label in example.labels}
        self.unseen = sorted(held - self.support.keys())  # scored, as misses
        require(self.labels, "no training text has a label: check data.labels_column")
        require(
            len(self.labels) <= MAX_LABELS,
            f"there are {len(self.labels):,} labels, and {MAX_LABELS:,} is the limit: "
            "check data.labels_column and data.label_separator",
        )
        require(
            any(example.labels for example in self.val),
            "no validation text has a label: raise data.val_share, or give data.val",
        )


def load_splits(settings: DataSettings, readers: Mapping[str, LabelledReader]) -> Splits:
    documents = _read_documents(settings, readers)
    # An order by content is a random one that no seed or order of rows changes.
    pool = sorted(documents["train"], key=lambda document: fingerprint(min(document).text))
    val, test = (_joined(documents.get(split, [])) for split in ("val", "test"))
    if settings.fold is not None:
        test = _joined(pool[settings.fold :: settings.folds])
        del pool[settings.fold :: settings.folds]
    pool, overlap = _without(pool, val + test, settings.keep_overlap)
    if not val:
        size = min(settings.val_size, settings.val_share * sum(map(len, pool)))
        while len(val) < size and len(pool) > 1:
            val += pool.pop()
        require(val, "too few training texts to hold some out: add more, or give data.val")
        pool, copies = _without(pool, val, settings.keep_overlap)
        overlap += copies
    return Splits(_joined(pool), val, test, overlap)


def _read_documents(
    settings: DataSettings, readers: Mapping[str, LabelledReader]
) -> dict[str, list[Document]]:
    rows = {split: list(reader) for split, reader in readers.items()}
    cells = {row.labels for table in rows.values() for row in table}
    separators = settings.label_separator or find_separators(cells)
    documents = {}
    for split, reader in readers.items():
        require(rows[split] or reader.skipped, f"{reader.name} has no rows below its header")
        advice = "Mend the file"
        require_usable(reader.name, len(rows[split]), reader.skipped, settings.max_unusable, advice)
        names = reader.public.names() if reader.public else {}
        grouped = defaultdict(list)
        for row in rows[split]:
            labels = tuple(names.get(code, code) for code in labels_in(row.labels, separators))
            grouped[row.document or row.line].append(Example(row.text, labels))
        documents[split] = list(grouped.values())
    return documents


def _without(pool: list[Document], held: list[Example], keep: bool) -> tuple[list[Document], int]:
    """`pool` less the texts in `held`, unless they are to be kept, and how many there were."""
    taken = {BLANK.sub("", example.text) for example in held}
    rest = [[e for e in document if BLANK.sub("", e.text) not in taken] for document in pool]
    overlap = sum(map(len, pool)) - sum(map(len, rest))
    require(
        keep or any(rest),
        "every training text is also in data.val or data.test: use other texts, "
        "or data.keep_overlap=true",
    )
    return pool if keep else list(filter(None, rest)), overlap


def _joined(documents: Iterable[Document]) -> list[Example]:
    return [example for document in documents for example in document]
