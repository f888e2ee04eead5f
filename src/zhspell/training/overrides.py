"""From arguments as people type them to overrides that Hydra takes."""

import os
from collections.abc import Sequence
from pathlib import Path

import hydra
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig

from zhspell.data.public import PUBLIC_SETS, expand
from zhspell.errors import require

_PACKAGE = Path(__file__).parent.parent
# A wheel holds these folders inside the package; a checkout has them at its top.
_HOME = _PACKAGE if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent.parent
CONF, SWEEPS = _HOME / "conf", _HOME / "sweeps"

_PARSER = OverridesParser.create()


def expand_sweep(arguments: Sequence[str]) -> tuple[list[str], bool]:
    """Put a ready sweep's overrides, but for those given, first. Also says if there was one."""
    given = {key.lstrip("+"): value for key, _, value in (a.partition("=") for a in arguments)}
    name = given.get("sweep", "")
    file = Path(name) if name.endswith(".yaml") else SWEEPS / f"{name}.yaml"
    if not (name.endswith(".yaml") or file.is_file()):
        return list(arguments), False
    ready = yaml.load(file.read_bytes(), yaml.BaseLoader)  # every value stays as it was typed
    require(isinstance(ready, dict), f"{file} must hold a `key: values` line for each override")
    kept = [f"{key}={value}" for key, value in ready.items() if key.lstrip("+") not in given]
    return [*kept, *(f"sweep={file.stem}" if a == f"sweep={name}" else a for a in arguments)], True


def config_folder(arguments: Sequence[str]) -> Path:
    """A task other than spelling has a folder of configs, named as its experiment is."""
    for folder in (root.parent for root in CONF.glob("*/train.yaml")):
        own_data = {f"data={name}" for name in _options(folder / "data") - _options(CONF / "data")}
        chosen = own_data - {f"data={name}" for name in PUBLIC_SETS} | {f"experiment={folder.name}"}
        if chosen & set(arguments):
            return folder
    return CONF


def compose(arguments: Sequence[str]) -> DictConfig:
    """The config that these arguments give, with no run."""
    with hydra.initialize_config_dir(str(config_folder(arguments))):
        return hydra.compose("train", to_overrides(arguments, multirun=False))


def to_overrides(arguments: Sequence[str], multirun: bool) -> list[str]:
    folder = config_folder(arguments)
    overrides = [] if folder == CONF else [f"hydra.searchpath=[{_quote(f'file://{CONF}')}]"]
    for argument in arguments:
        key, equals, value = argument.partition("=")
        require(equals or key.startswith("~"), f"expected key=value, not {argument}")
        names = value.strip("[]").split(",")
        options = _options(folder / key) if key.isidentifier() else set()
        if key in ("threshold", "lambda") and not options.issuperset(names):
            key += ".value"  # a config group cannot take a number
        elif folder != CONF and options and "(" not in value:
            # Hydra would fall back on spelling's option of that name.
            require(
                options.issuperset(names),
                f"experiment={folder.name} has no {argument}. "
                f"Choose from: {', '.join(sorted(options))}",
            )
        elif key == "data" and all(map(_is_public_set, names)):
            overrides.append("data=files")
            key, value = "data.train", value if multirun else f"[{','.join(names)}]"
        overrides.append(f"{key}={_quoted(value, multirun)}" if equals else key)
    return overrides


def varied_keys(overrides: Sequence[str]) -> list[str]:
    swept = (o for o in _PARSER.parse_overrides(list(overrides)) if o.is_sweep_override())
    return [override.key_or_group.removesuffix(".value") for override in swept]


def _options(group: Path) -> set[str]:
    return {file.stem for file in group.glob("*.yaml")}


def _is_public_set(name: str) -> bool:
    return expand(name)[0] in PUBLIC_SETS and name not in _options(CONF / "data")


def _quoted(value: str, multirun: bool) -> str:
    """Quote what Hydra's grammar refuses or would interpret: Chinese, brackets, `=`, `${`."""
    if value == "None":  # as a W&B agent writes null
        return "null"
    if os.path.exists(value) and set(value) & set(",[{$"):  # noqa: PTH110 (no error if too long)
        return _quote(value)
    try:
        _PARSER.parse_override(f"key={value}")
    except HydraException:
        if value.startswith("[") and value.endswith("]"):
            return f"[{_quoted(value[1:-1], multirun=True)}]"
        if multirun and "," in value:
            return ",".join(_quoted(part.strip(), multirun=False) for part in value.split(","))
        return _quote(value)
    return value


def _quote(text: str) -> str:
    return QuotedString(text.replace("${", r"\${"), Quote.single).with_quotes()
