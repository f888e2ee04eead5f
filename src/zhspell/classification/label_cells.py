"""The labels in a table's cell, however they were listed."""

import json
import re
from collections import Counter
from collections.abc import Collection

from zhspell.data.reading.rows import ListCell

_ALWAYS_SEPARATE = ",;|，；\r\n"
_MAY_SEPARATE = "、/ "  # these also occur inside names
_QUOTED = re.compile(r"""("(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")|'([^']*)'""")


def find_separators(cells: Collection[str]) -> str:
    """A doubtful mark separates labels if most of its parts also stand in other company."""
    distinct = {cell for cell in cells if not isinstance(cell, ListCell) and "[" not in cell}
    names = {name for cell in distinct for name in labels_in(cell, _ALWAYS_SEPARATE)}

    def separates(mark: str) -> bool:
        company = Counter(part for name in names for part in labels_in(name, mark))
        parts = {part for name in names if mark in name for part in labels_in(name, mark)}
        return 2 * sum(company[part] > 1 for part in parts) > len(parts)

    return _ALWAYS_SEPARATE + "".join(filter(separates, _MAY_SEPARATE))


def labels_in(cell: str, separators: str) -> tuple[str, ...]:
    """Takes a real list, one written out as JSON, Python or NumPy does, or names between marks."""
    text = cell.strip()
    if isinstance(cell, ListCell):
        names = cell.items
    elif text.startswith("[") and text.endswith("]"):
        names = [
            json.loads(double, strict=False) if double else single
            for double, single in _QUOTED.findall(text)
        ] or _split(text[1:-1], "," if "," in text else " ")
    else:
        names = _split(text, separators)
    return tuple(sorted({name.strip() for name in names} - {""}))


def _split(text: str, separators: str) -> list[str]:
    return re.split(f"[{re.escape(separators)}]", text)
