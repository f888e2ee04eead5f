"""Find and correct wrong characters in Chinese text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zhspell.errors import UserError

if TYPE_CHECKING:
    from zhspell.classification.classifier import Classifier
    from zhspell.inference.corrector import Corrector
    from zhspell.text.edits import Correction, Edit

__all__ = ["Classifier", "Correction", "Corrector", "Edit", "UserError"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `zhspell --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'zhspell' has no attribute {name!r}")
    module = "classification.classifier" if name == "Classifier" else "inference.corrector"
    return getattr(import_module(f"zhspell.{module}"), name)
