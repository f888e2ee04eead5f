"""Where each task keeps the parts that the shared commands call, so that they import neither."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from zhspell.errors import require

SPELLING = "spelling"
_MODULES = {
    SPELLING: {
        "Settings": "training.settings",
        "run_experiment": "training.experiment",
        "focus_on": "reports.spelling",
    },
    "classify": {
        "Settings": "classification.settings",
        "run_experiment": "classification.experiment",
        "focus_on": "classification.report",
    },
}


def task_of(settings: Mapping[str, Any]) -> str:
    return settings.get("task", SPELLING)


def task_part(settings: Mapping[str, Any], name: str) -> Any:
    """The class or function `name` of the task that a run's settings belong to."""
    task = task_of(settings)
    require(task in _MODULES, f"this zhspell knows no task called {task}")
    return getattr(import_module(f"zhspell.{_MODULES[task][name]}"), name)
