"""Where training data comes from, and how it is split and sampled."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from zhspell.data.public import PUBLIC_SETS, expand, refuse_test_set
from zhspell.data.reading import Reader, Source
from zhspell.errors import require, require_share

EMBEDDED = "embedded"
EMBEDDED_FOLDER = Path(__file__).with_name("embedded")


@dataclass
class DataSettings:
    # Each split is a file, the name of a public set, `embedded`, or a list of these.
    train: Any = None
    val: Any = None
    test: Any = None
    weights: list[float] | None = None
    clean: bool = False
    train_targets: str | None = None
    val_targets: str | None = None
    test_targets: str | None = None
    encoding: str | None = None
    separator: str | None = None
    source_column: str | None = None
    target_column: str | None = None
    confusions: str | None = None
    resynthesize: float = 0.0
    val_size: int = 500
    val_from: str | None = None
    keep_overlap: bool = False
    unequal_as_misses: bool = False
    max_unusable: float = 0.2
    batch_tokens: int = 768
    workers: int = 0

    def __post_init__(self) -> None:
        require(self.train, "name the training data: data.train=FILE")
        for name in ("resynthesize", "max_unusable"):
            require_share(f"data.{name}", getattr(self, name))
        for name in ("val_size", "batch_tokens"):
            require(getattr(self, name) > 0, f"data.{name} must be above 0")
        require(self.workers >= 0, "data.workers cannot be negative")
        require(
            self.weights is None
            or (len(self.weights) == len(_listed(self.train)) and min(self.weights) >= 0),
            "data.weights needs a number from 0 up for each entry of data.train, or null",
        )
        require(
            self.val or self.val_from in (None, *_listed(self.train)),
            f"data.val_from={self.val_from} is no entry of data.train: name one, or null",
        )

    @property
    def source_weights(self) -> list[float]:
        return self._by_source(self.weights or [1.0] * len(_listed(self.train)))

    @property
    def source_gives_validation(self) -> list[bool]:
        return self._by_source([self.val_from in (None, entry) for entry in _listed(self.train)])

    def _by_source(self, values: list[Any]) -> list[Any]:
        """From the entries of `train` to `sources("train")`: one entry may stand for several."""
        return [
            value
            for entry, value in zip(_listed(self.train), values, strict=True)
            for _ in replace(self, train=entry, weights=None, val_from=None).sources("train")
        ]

    @property
    def has_own_validation(self) -> bool:
        """Whether validation sentences come from the user's files."""
        sources = self.sources("val") or self.sources("train")
        return not all(is_embedded(s) or s.location in PUBLIC_SETS for s in sources)

    def sources(self, split: str) -> list[Source]:
        names, targets = _listed(getattr(self, split)), getattr(self, f"{split}_targets")
        require(not targets or len(names) == 1, f"data.{split}_targets goes with one data.{split}")
        sources = []
        for name in (member for group in names for member in expand(str(group))):
            if name == EMBEDDED:
                sources += embedded_sources(split)
                continue
            public = PUBLIC_SETS.get(name)
            clean = (self.clean and split == "train") or bool(public and public.clean)
            columns = self.source_column, self.target_column
            sources.append(Source(name, targets, clean, self.encoding, self.separator, *columns))
        return sources


@dataclass
class SamplingSettings:
    """How often an epoch shows each kind of sentence."""

    errors: float = 1.0  # times for each pair with errors
    clean: float = 1.0  # share of the pairs with none
    hardest_by: str | None = None  # a model: keep the clean pairs that it doubts most
    bootstrap: bool = False

    def __post_init__(self) -> None:
        require(self.errors > 0, "sampling.errors must be above 0")
        require_share("sampling.clean", self.clean)


def open_readers(settings: DataSettings) -> dict[str, list[Reader]]:
    """Find or download every file, and refuse to train or tune on a test set."""
    readers = {s: list(map(Reader, settings.sources(s))) for s in ("train", "val", "test")}
    for reader in readers["train"] + readers["val"]:
        refuse_test_set(reader)
    return readers


def is_embedded(source: Source) -> bool:
    return Path(source.location).is_relative_to(EMBEDDED_FOLDER)


def origin_of(reader: Reader) -> str:
    """A source for its user: with credit and terms, or with the encoding that was chosen."""
    if is_embedded(reader.source):
        return "the embedded, model-written set"
    if reader.public:
        return f"{reader.public.name} ({reader.public.credit}; terms: {reader.public.terms})"
    return reader.source.location + (f" ({reader.encoding})" if reader.encoding else "")


def embedded_sources(split: str) -> list[Source]:
    if split != "train":
        return [Source(str(EMBEDDED_FOLDER / f"{split}.tsv"), encoding="utf-8")]
    files = sorted((EMBEDDED_FOLDER / "train").glob("*.txt"))
    return [Source(str(file), clean=True, encoding="utf-8") for file in files]


def _listed(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]
