"""Hydra's part: compose the config, and start one job or a sweep."""

import os
import shlex
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from zhspell.errors import UserError, first_line, plain_failures, require, require_extra
from zhspell.training.jobs import resume_run, start_run, sweep_job
from zhspell.training.overrides import (
    CONF,
    SWEEPS,
    config_folder,
    expand_sweep,
    to_overrides,
    varied_keys,
)
from zhspell.training.run_folder import RunFolder

_PLUGINS = {
    "hydra/sweeper=optuna": "hydra_plugins.hydra_optuna_sweeper",
    "hydra/launcher=joblib": "hydra_plugins.hydra_joblib_launcher",
    "hydra/launcher=submitit": "hydra_plugins.hydra_submitit_launcher",
}
_NO_BEST_TRIAL = "No trials are completed", "Record does not exist"  # in memory; in a database


def launch(arguments: Sequence[str], multirun: bool = False, show_config: bool = False) -> None:
    if any(argument.startswith("resume=") for argument in arguments):
        require(len(arguments) == 1, "resume=RUN goes alone: the run keeps its own settings")
        resume_run(RunFolder(Path(arguments[0].removeprefix("resume=")).expanduser().resolve()))
        return
    arguments, is_ready_sweep = expand_sweep(arguments)
    multirun |= is_ready_sweep
    require(
        multirun or not any(argument.startswith("sweep=") for argument in arguments),
        f"the ready sweeps are {', '.join(sorted(file.stem for file in SWEEPS.glob('*.yaml')))}; "
        "to name one of your own, add -m",
    )
    for override, plugin in _PLUGINS.items():
        if any(argument.startswith(override) for argument in arguments):
            require_extra("sweeps", "hydra_plugins", plugin)
    try:
        conf, overrides = config_folder(arguments), to_overrides(arguments, multirun)
        if show_config:
            _run_hydra(conf, "--cfg=job", *overrides)
        elif multirun:
            _sweep(conf, overrides)
        else:
            _run_hydra(conf, *overrides)
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(_explain(error)) from None


def _run_hydra(conf: Path, *arguments: str) -> None:
    os.environ["HYDRA_FULL_ERROR"] = "1"  # makes Hydra raise its errors instead of printing them
    sys.argv[1:] = arguments
    hydra.main(str(conf), "train")(_job)()


def _sweep(conf: Path, overrides: list[str]) -> None:
    if not any(override.startswith("sweep=") for override in overrides):
        overrides = [*overrides, f"sweep={'-'.join(['sweep', *varied_keys(overrides)])}"]
    with hydra.initialize_config_dir(str(CONF)):
        naming = [o for o in overrides if o.startswith(("sweep=", "hydra.sweep.dir="))]
        folder = Path(hydra.compose("train", naming, return_hydra_config=True).hydra.sweep.dir)
    folder.mkdir(parents=True, exist_ok=True)  # Optuna opens its study before Hydra would
    try:
        _run_hydra(conf, "--multirun", *overrides)
    except ValueError as error:
        require(not str(error).startswith(_NO_BEST_TRIAL), "every trial of the search failed")
        raise
    print(f"\nCompare the runs:\n  zhspell report {shlex.quote(str(folder))}")


def _job(composed: DictConfig) -> float:
    config = cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True))
    context = HydraConfig.get()
    folder = Path(context.runtime.output_dir).resolve()
    if context.mode != RunMode.MULTIRUN:
        try:
            with plain_failures():
                return start_run(config, RunFolder(folder))
        finally:
            if not any(folder.iterdir()):  # Hydra made it, and a mistake stopped the run
                folder.rmdir()
    print(f"\nJob {context.job.num}: {' '.join(context.overrides.task)}", file=sys.stderr)
    try:
        return sweep_job(config, folder)
    except Exception as error:
        known = isinstance(error, UserError | OSError)
        print(
            f"Job {context.job.num} failed: {error if known else traceback.format_exc()}",
            file=sys.stderr,
        )
        raise UserError(f"job {context.job.num} of the sweep failed: {first_line(error)}") from None


def _explain(error: Exception) -> str:
    """Hydra's advice is to add an unknown key with a plus, which would only hide a typo."""
    message = first_line(error)
    if options := getattr(error, "options", None):
        return f"{message.split(': ')[-1]}. Choose from: {', '.join(options)}"
    if message.startswith("Ambiguous value"):
        return f"{message}. Add -m to sweep over the values, or write a list as [a,b]"
    return f"{message.rstrip('.')}. `zhspell train --cfg` lists the settings"
