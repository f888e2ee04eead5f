"""Which settings tell runs apart, and how they are shown."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from pathlib import PurePath
from typing import Any, cast

from omegaconf import OmegaConf

from zhspell.training.overrides import compose
from zhspell.training.run_folder import flatten

ABSENT = "-"
_GROUPS = ("model", "loss")  # each choice of these brings settings of its own

type Flat = dict[str, Any]


def differences(variants: Sequence[Flat]) -> list[dict[str, str]]:
    """For each of `variants`, the settings that differ among them, as text."""
    keys = dict.fromkeys([*_GROUPS, *(key for settings in variants for key in settings)])
    columns = {key: _column(key, variants) for key in keys if _tells_apart(key, variants)}
    return [{key: column[row] for key, column in columns.items()} for row in range(len(variants))]


def _tells_apart(key: str, variants: Sequence[Flat]) -> bool:
    """Whether `key` differs, other than by following from the model or the loss."""
    pairs = [(a, b) for a, b in combinations(variants, 2) if a.get(key) != b.get(key)]
    if key in _GROUPS:
        return bool(pairs)
    return any(
        _choices(a) == _choices(b)
        or (key in a and key in b and not (_is_default(key, a) and _is_default(key, b)))
        for a, b in pairs
    )


def _choices(settings: Flat) -> tuple[str, ...]:
    experiment = [f"experiment={settings['task']}"] if "task" in settings else []
    return (*experiment, *(f"{group}={settings[group]}" for group in _GROUPS if group in settings))


def _is_default(key: str, settings: Flat) -> bool:
    return settings[key] == _defaults(_choices(settings)).get(key)


@cache
def _defaults(choices: tuple[str, ...]) -> Flat:
    return flatten(cast(Flat, OmegaConf.to_container(compose(choices), resolve=True)))


def _column(key: str, variants: Sequence[Flat]) -> list[str]:
    """Files go by their bare names, unless that would make two look the same."""
    short, full = (
        [_shown(settings[key], bare) if key in settings else ABSENT for settings in variants]
        for bare in (True, False)
    )
    return short if len(set(short)) == len(set(full)) else full


def _shown(value: Any, bare: bool) -> str:
    if isinstance(value, list):
        return f"[{','.join(_shown(item, bare) for item in value)}]"
    if isinstance(value, str):
        return PurePath(value).name if bare else value
    if isinstance(value, float):
        return f"{value:g}"
    return "null" if value is None else str(value).lower()
