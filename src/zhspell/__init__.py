"""Find and correct wrong characters in Chinese text."""

from typing import TYPE_CHECKING, Any

from zhspell.errors import UserError

if TYPE_CHECKING:
    from zhspell.inference.corrector import Corrector
    from zhspell.text.edits import Correction, Edit

__all__ = ["Correction", "Corrector", "Edit", "UserError"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `zhspell --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'zhspell' has no attribute {name!r}")
    from zhspell.inference import corrector

    return getattr(corrector, name)
