"""Which folder a run takes, whether it has run before, and in which process it runs."""

import os
import platform
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex
from typing import Any

from filelock import FileLock, Timeout

from zhspell.data.public import PUBLIC_SETS
from zhspell.data.settings import EMBEDDED
from zhspell.errors import INTERRUPTED_STATUS, UserError, require
from zhspell.files import checksum, fingerprint, write_json
from zhspell.tasks import task_part
from zhspell.training.run_folder import RunFolder, flatten, read_json

_PACKAGES = ("zhspell", "torch", "pytorch-lightning", "transformers", "hydra-core", "numpy")


def start_run(config: dict[str, Any], run: RunFolder) -> float:
    config = _with_absolute_paths(config)
    checksums = _checksums(config)
    with _claim(run.path / ".lock", wait=False):
        if _is_leader():
            require(
                not any(part.exists() for part in (run.metrics, run.model, run.best.parent)),
                f"{run.path} holds a run already. Choose another hydra.run.dir"
                + ("" if run.metrics.exists() else f", or go on with resume={run.as_argument}"),
            )
            _begin(config, checksums, run)
        return _execute(config, run)


def resume_run(run: RunFolder) -> float:
    require(run.config.exists() and run.record.exists(), f"{run.path} is not a run's folder")
    config = run.read_config()
    with _claim(run.path / ".lock", wait=False):
        if not run.metrics.exists():
            now, then = _checksums(config), read_json(run.record)["checksums"]
            changed = set(now.values()) ^ set(then.values())
            names = {name for name, digest in (now | then).items() if digest in changed}
            require(not names, f"cannot resume: {', '.join(names)} changed since the run began")
        return _execute(config, run)


def sweep_job(config: dict[str, Any], sweep: Path) -> float:
    """Run a job in a folder named after all that decides its result, so that it runs only once."""
    config = _with_absolute_paths(config)
    checksums = _checksums(config)
    decisive = decisive_settings(config)
    threshold = {key: decisive.pop(key) for key in list(decisive) if key.startswith("threshold")}
    training = fingerprint([decisive, list(checksums.values())])[:8]
    family = f"{config['model']['name']}-{config['loss']['name']}-{training}"
    run = RunFolder(sweep / f"{family}-{fingerprint(threshold)[:4]}")
    with _claim(sweep / f".{family}.lock", wait=True):
        if _is_leader() and not run.record.exists():
            # Jobs that differ only in their threshold share one training.
            siblings = (RunFolder(f.parent) for f in sweep.glob(f"{family}-*/{run.metrics.name}"))
            if sibling := next((other for other in siblings if other.best.exists()), None):
                shutil.copytree(sibling.best.parent, run.best.parent, copy_function=os.link)
            _begin(config, checksums, run)
        return _execute(config, run)


def decisive_settings(config: dict[str, Any]) -> dict[str, Any]:
    """The flat settings, less those that cannot change this model's result."""
    idle = tuple(task_part(config, "Settings").from_config(config).idle_keys())
    return {key: value for key, value in flatten(config).items() if not key.startswith(idle)}


def _with_absolute_paths(config: dict[str, Any]) -> dict[str, Any]:
    """So that the run can be resumed from any folder."""

    def absolute(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(absolute, value))
        if not isinstance(value, str) or value == EMBEDDED or value in PUBLIC_SETS:
            return value
        path = Path(value).expanduser()
        return str(path.absolute()) if path.exists() else value

    config = deepcopy(config)
    for group, _, key in (path.rpartition(".") for path in task_part(config, "Settings").paths):
        section = config[group] if group else config
        if key in section:
            section[key] = absolute(section[key])
    return config


def _checksums(config: dict[str, Any]) -> dict[str, str]:
    """Of every data file. A wrong setting or a missing file stops here, before the slow imports."""
    files = task_part(config, "Settings").from_config(config).input_files()
    return {str(file): checksum(file) for file in files}


@contextmanager
def _claim(lock_file: Path, wait: bool) -> Iterator[None]:
    """Keep two jobs out of one folder. The lock ends with its process, however that ends."""
    if not _is_leader():
        yield
        return
    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise UserError(f"another run is at work in {lock_file.parent}") from None
    try:
        yield
    finally:
        lock.release()


def _begin(config: dict[str, Any], checksums: dict[str, str], run: RunFolder) -> None:
    run.write_config(config)
    versions = {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    record = {"settings": decisive_settings(config), "versions": versions, "checksums": checksums}
    write_json(run.record, {"id": token_hex(6), **record})


def _execute(config: dict[str, Any], run: RunFolder) -> float:
    if run.metrics.exists():
        print(f"{run.as_argument} is finished already", file=sys.stderr)
    elif _starts_ranks(config["trainer"]):
        _run_apart(run)
    else:
        task_part(config, "run_experiment")(config, run)
    return read_json(run.metrics)["val/objective"] if _is_leader() else 0.0


def _starts_ranks(trainer: dict[str, Any]) -> bool:
    """Whether Lightning may start other ranks, which torchrun and Slurm do for it."""
    several = trainer["devices"] != 1 or trainer.get("num_nodes", 1) > 1
    return several and not ("RANK" in os.environ or "SLURM_PROCID" in os.environ)


def _run_apart(run: RunFolder) -> None:
    """DDP starts its ranks by replaying the command, which must then name this one job alone."""
    command = [sys.executable, "-m", "zhspell.training.ranks", str(run.path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        handlers = {
            number: signal.signal(number, lambda received, _: process.send_signal(received))
            for number in (signal.SIGINT, signal.SIGTERM)
        }
        status = process.wait()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if status == INTERRUPTED_STATUS:
        raise KeyboardInterrupt
    require(status == 0, f"the run in {run.path} failed with status {status}")


def _is_leader() -> bool:
    return all(os.environ.get(name, "0") == "0" for name in ("RANK", "SLURM_PROCID", "NODE_RANK"))
