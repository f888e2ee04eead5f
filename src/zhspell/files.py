"""Writing that a crash or a full disk cannot leave half done."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a path for a new file or folder, which replaces `destination` only once it is whole."""
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=destination.parent) as folder:
        draft = Path(folder, destination.name)
        yield draft
        for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
            with file.open("rb+") as handle:
                os.fsync(handle.fileno())
        if destination.exists():
            shutil.copymode(destination, draft)
        draft.replace(destination)
