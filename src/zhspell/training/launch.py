"""Hydra's part: compose the config, and start one job or a sweep."""

import os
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

from zhspell.errors import UserError, first_line, require, require_extra
from zhspell.training.jobs import resume_run, start_run, sweep_job
from zhspell.training.overrides import CONF, expand_sweep, to_overrides, varied_keys
from zhspell.training.run_folder import RunFolder

_PLUGINS = {
    "hydra/sweeper=optuna": "hydra_plugins.hydra_optuna_sweeper",
    "hydra/launcher=joblib": "hydra_plugins.hydra_joblib_launcher",
    "hydra/launcher=submitit": "hydra_plugins.hydra_submitit_launcher",
}


def launch(arguments: Sequence[str], multirun: bool = False, show_config: bool = False) -> None:
    if any(argument.startswith("resume=") for argument in arguments):
        require(len(arguments) == 1, "resume=RUN goes alone: the run keeps its own settings")
        resume_run(RunFolder(Path(arguments[0].removeprefix("resume=")).expanduser().resolve()))
        return
    arguments, is_ready_sweep = expand_sweep(arguments)
    multirun |= is_ready_sweep
    for override, plugin in _PLUGINS.items():
        if any(argument.startswith(override) for argument in arguments):
            require_extra("sweeps", "hydra_plugins", plugin)
    os.environ["HYDRA_FULL_ERROR"] = "1"  # makes Hydra raise its errors instead of printing them
    try:
        overrides = to_overrides(arguments, multirun)
        if multirun and not any(override.startswith("sweep=") for override in overrides):
            overrides.append(f"sweep={'-'.join(['sweep', *varied_keys(overrides)])}")
        flags = ["--cfg=job"] if show_config else ["--multirun"] if multirun else []
        sys.argv[1:] = [*flags, *overrides]
        hydra.main(str(CONF), "train", version_base="1.3")(_job)()
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(_explain(error)) from None


def _job(composed: DictConfig) -> float:
    config = cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True))
    context = HydraConfig.get()
    folder = Path(context.runtime.output_dir).resolve()
    if context.mode != RunMode.MULTIRUN:
        return start_run(config, RunFolder(folder))
    print(f"\nJob {context.job.num}: {' '.join(context.overrides.task)}", file=sys.stderr)
    try:
        return sweep_job(config, folder)
    except Exception as error:
        known = isinstance(error, UserError | OSError)
        print(
            f"Job {context.job.num} failed: {error if known else traceback.format_exc()}",
            file=sys.stderr,
        )
        # Hydra runs the rest of a grid before it raises, but Optuna would stop at once.
        if "optuna" in context.sweeper._target_ and any(folder.glob("*/metrics.json")):
            return 0.0
        raise UserError(f"job {context.job.num} of the sweep failed: {first_line(error)}") from None


def _explain(error: Exception) -> str:
    """Hydra's advice is to add an unknown key with a plus, which would only hide a typo."""
    message = first_line(error)
    if options := getattr(error, "options", None):
        return f"{message.split(': ')[-1]}. Choose from: {', '.join(options)}"
    if message.startswith("Ambiguous value"):
        return f"{message}. Add -m to sweep over the values, or write a list as [a,b]"
    return f"{message.rstrip('.')}. `zhspell train --cfg` lists the settings"
