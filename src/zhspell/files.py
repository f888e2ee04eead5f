"""Writing that a crash or a full disk cannot leave half done, and checksums."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from zhspell.errors import require

_DRAFT_PREFIX = ".partial-"


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a path for a new file or folder, which replaces `destination` only once it is whole."""
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=destination.parent) as folder:
        draft = Path(folder, destination.name)
        yield draft
        for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
            with file.open("rb+") as handle:
                os.fsync(handle.fileno())
        if destination.exists():
            shutil.copymode(destination, draft)
        draft.replace(destination)


def require_free(folder: Path) -> None:
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    require(is_free, f"{folder} exists already: choose another name, or remove it")


def remove_drafts(folder: Path) -> None:
    """Clear away what a killed process left half written."""
    for draft in list(folder.rglob(f"{_DRAFT_PREFIX}*")):
        shutil.rmtree(draft, ignore_errors=True)


def write_json(destination: Path, content: object) -> None:
    with staged(destination) as draft:
        draft.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def checksum(file: Path) -> str:
    with file.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest()


def fingerprint(content: object) -> str:
    """A short name for JSON-like content, which changes whenever the content does."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
